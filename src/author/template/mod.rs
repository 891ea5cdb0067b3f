//! A text with holes where it will differ in the next run, or on another machine.
//!
//! A hole is made only for what differed between the runs, for the present time, and for a folder
//! of this machine. Everything else is expected to the letter.

mod align;
mod clock;
mod generalizer;
mod pieces;
mod places;
mod wildcard;

use std::collections::HashSet;
use std::ops::Range;

pub use generalizer::{Generalizer, Subject};
pub use places::Folder;

use crate::pattern::{MAX_ITEMS, quote};
use crate::text::{Bytes, is_continuation_byte, line_around, line_ranges};

/// A pattern for each of more lines than this would bury what a case is about.
const MOST_LINE_PATTERNS: usize = 200;
const LONGEST_LINE: usize = 2048;
/// For a pattern, and for the text that it covers. Go takes about 3 million instructions: one for
/// each character, and a few for each wildcard.
pub const LONGEST_PATTERN: usize = 2 << 20;

pub struct Template {
    pub subject: Subject,
    /// As the first run gave it.
    pub text: Bytes,
    /// In order, and without overlaps.
    holes: Vec<Hole>,
    /// Lines that every run has, though they lie in a hole of several lines.
    floating_lines: Vec<Range<usize>>,
}

#[derive(Clone, Debug)]
pub struct Hole {
    /// Empty where only the other runs had some text.
    pub range: Range<usize>,
    pub pattern: String,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// A token stands for exactly the right value, so nothing goes unchecked.
    Token,
    Varies {
        /// What another run had in this place.
        other: Bytes,
    },
    PresentTime,
    Folder(Folder),
    /// The same lines came in another order.
    LineOrder,
    /// The runs had different lines here.
    Lines,
}

/// One pattern for a text from its start.
pub struct WholePattern {
    pub source: String,
    /// Where it stops, if the text is too long for one pattern.
    pub cut_at: Option<usize>,
}

impl Hole {
    pub fn spans_lines(&self) -> bool {
        matches!(self.cause, Cause::LineOrder | Cause::Lines)
    }
}

impl Template {
    pub fn holes(&self) -> &[Hole] {
        &self.holes
    }

    pub fn holes_in(&self, range: &Range<usize>) -> &[Hole] {
        let holes = &self.holes;
        let first = holes.partition_point(|hole| hole.range.start < range.start);
        let count = holes[first..].partition_point(|hole| hole.range.end <= range.end);
        &holes[first..first + count]
    }

    /// The hole that holds the byte at `offset`.
    pub fn hole_at(&self, offset: usize) -> Option<&Hole> {
        let index = self.holes.partition_point(|hole| hole.range.end <= offset);
        let hole = self.holes.get(index)?;
        hole.range.contains(&offset).then_some(hole)
    }

    /// An unanchored pattern for a part of the text, which must not begin or end within a hole.
    pub fn pattern(&self, range: Range<usize>) -> String {
        self.render(range.clone(), self.holes_in(&range))
    }

    /// The same for a part of one line.
    pub fn pattern_in_line(&self, range: Range<usize>) -> String {
        let holes = self.holes_in(&range).iter();
        self.render(range, holes.filter(|hole| !hole.spans_lines()))
    }

    fn render<'a>(&self, range: Range<usize>, holes: impl IntoIterator<Item = &'a Hole>) -> String {
        let mut pattern = String::new();
        let mut quoted = range.start;
        for hole in holes {
            pattern += &self.literal(quoted..hole.range.start);
            pattern += &hole.pattern;
            quoted = hole.range.end;
        }
        pattern + &self.literal(quoted..range.end)
    }

    fn literal(&self, range: Range<usize>) -> String {
        let quoted = quote(&self.text[range]);
        match self.subject {
            // Text that only looks like a token must not be replaced as one.
            Subject::File(_) => quoted.replace("ROOT>", r"ROOT\>"),
            Subject::Stream(_) | Subject::Printed(_) => quoted,
        }
    }

    /// `None` for a line that not every run has.
    pub fn line_pattern(&self, line: Range<usize>) -> Option<String> {
        let is_floating = self.hole_at(line.start).is_some_and(Hole::spans_lines);
        let floating = &self.floating_lines;
        let found = floating.binary_search_by_key(&line.start, |other| other.start);
        if is_floating && found.is_err() {
            return None;
        }
        Some(format!("(?m)^{}$", self.pattern_in_line(line)))
    }

    /// A pattern for each line, which tells at a glance which line is missing.
    pub fn line_patterns(&self) -> Vec<String> {
        let mut lines: Vec<Range<usize>> = line_ranges(&self.text)
            .take(MOST_LINE_PATTERNS + 1)
            .collect();
        if !(2..=MOST_LINE_PATTERNS).contains(&lines.len()) {
            lines.clear();
        }
        lines.retain(|line| (1..=LONGEST_LINE).contains(&line.len()));
        // Nothing else checks these.
        lines.extend(self.floating_lines.iter().cloned());

        let mut seen = HashSet::new();
        let patterns = lines.into_iter().filter_map(|line| self.line_pattern(line));
        patterns
            .filter(|pattern| seen.insert(pattern.clone()))
            .collect()
    }

    /// Patterns are searched for one by one, so only a single pattern that is anchored at both
    /// ends can rule out text that is added, repeated or moved.
    pub fn whole_pattern(&self) -> WholePattern {
        let mut end = self.cut_before(LONGEST_PATTERN);
        loop {
            let body = self.pattern(0..end);
            let holes = self.holes_in(&(0..end)).iter();
            let items: usize = holes.map(|hole| hole.pattern.len() + 2).sum();
            if body.len() > LONGEST_PATTERN || items > MAX_ITEMS - 8 {
                end = self.cut_before(end - end.div_ceil(8));
                continue;
            }
            let cut_at = (end < self.text.len()).then_some(end);
            let closing = if cut_at.is_some() { "" } else { r"\z" };
            let source = format!(r"\A{body}{closing}");
            return WholePattern { source, cut_at };
        }
    }

    /// A place at or before `limit` where a pattern can stop: best of all, the start of a line.
    fn cut_before(&self, limit: usize) -> usize {
        if limit >= self.text.len() {
            return self.text.len();
        }
        let line_start = line_around(&self.text, limit).start;
        let mut cut = limit;
        if limit - line_start <= LONGEST_LINE {
            cut = line_start;
        }
        while cut > 0 && is_continuation_byte(self.text[cut]) {
            cut -= 1;
        }
        self.hole_at(cut).map_or(cut, |hole| hole.range.start)
    }
}
