//! Writing the lines of a transcript that take the place of those that failed.

use std::ops::Range;

use super::{TranscriptRefusal, glob};
use crate::author::Refusal;
use crate::author::bless::fit::Fitter;
use crate::author::bless::outline::{Outline, Part, PartKind, join};
use crate::author::bless::resemblance::{LineWords, PatternWords};
use crate::author::template::{Cause, Hole, Template};
use crate::pattern::{self, LinePattern, LineStyle};
use crate::text::Bytes;
use crate::verdict::Alignment;

/// An error message about a path has a colon, and so does not match.
const WHOLE_PATH: &str = "/[^:]*";

/// A failed pattern looks for its line among this many.
const MOST_CANDIDATES: usize = 200;

pub struct LineWriter<'a> {
    /// All have the same number of lines.
    pub runs: &'a [Alignment],
    /// For the lines of the first run, which lie at `ranges` in its text.
    pub template: &'a Template,
    pub ranges: &'a [Range<usize>],
    pub style: &'a LineStyle,
    pub indent: u8,
}

pub struct NewLine {
    pub text: Vec<u8>,
    /// Those whose wildcards it has.
    pub holes: Vec<Hole>,
}

/// A line that failed, and was a `(re)` or a `(glob)`.
struct OldPattern {
    regex: String,
    is_glob: bool,
}

impl OldPattern {
    fn of(line: &[u8]) -> Option<Self> {
        // A stray space after the annotation may be all that made the line fail.
        let line = str::from_utf8(line).ok()?.trim_end();
        let glob = line.strip_suffix(" (glob)").map(glob::to_regex);
        Some(Self {
            is_glob: glob.is_some(),
            regex: glob.or_else(|| line.strip_suffix(" (re)").map(str::to_owned))?,
        })
    }
}

impl LineWriter<'_> {
    /// The lines for these printed ones, which stand where the `old` ones were expected.
    pub fn replace(&self, old: &[Bytes], printed: Range<usize>) -> Result<Vec<NewLine>, Refusal> {
        let mut lines = Vec::new();
        let mut next = printed.start;
        for pattern in old.iter().filter_map(|line| OldPattern::of(line)) {
            let Some((index, refitted)) = self.refit(&pattern, next..printed.end) else {
                continue;
            };
            for before in next..index {
                lines.push(self.afresh(before)?);
            }
            lines.push(refitted);
            next = index + 1;
        }
        for index in next..printed.end {
            lines.push(self.afresh(index)?);
        }
        Ok(lines)
    }

    fn afresh(&self, index: usize) -> Result<NewLine, Refusal> {
        let range = &self.ranges[index];
        if self.has_moved(index) {
            return Err(TranscriptRefusal::LinesMove.into());
        }
        let line = &self.runs[0].printed[index];
        let holes = self.template.holes_in(range).iter();
        let holes = holes.filter(|hole| !hole.spans_lines());
        let mut holes: Vec<Hole> = holes.map(|hole| self.for_escaped_text(hole)).collect();
        if holes.is_empty() {
            let text = self.style.write(line);
            return Ok(NewLine { text, holes });
        }
        let within = |hole: &Hole| hole.range.start - range.start..hole.range.end - range.start;
        let wildcards: Vec<_> = holes
            .iter()
            .map(|hole| (within(hole), &*hole.pattern))
            .collect();
        let mut regex = line.pattern(&wildcards);
        // A path of this machine may be all that there is to a line.
        let is_path = |hole: &Hole| matches!(hole.cause, Cause::Folder(_));
        if matches_any_line(&regex) {
            if !holes.iter().all(is_path) {
                return Err(TranscriptRefusal::NothingSteady(index + 1).into());
            }
            regex = WHOLE_PATH.into();
            holes
                .iter_mut()
                .for_each(|hole| hole.pattern = WHOLE_PATH.into());
        }
        let text = regex_line(&regex);
        if !self.holds(&text, index, true) {
            return Err(TranscriptRefusal::NoFit(index + 1).into());
        }
        Ok(NewLine { text, holes })
    }

    /// A wildcard sees the escapes of a line, so only a wide one fits text that has some.
    fn for_escaped_text(&self, hole: &Hole) -> Hole {
        let text = &self.template.text[hole.range.clone()];
        let is_plain = |byte: &u8| (b' '..=b'~').contains(byte);
        let mut hole = hole.clone();
        if !text.iter().all(is_plain) && !matches_any_line(&hole.pattern) && hole.pattern != r"\S*"
        {
            hole.pattern = if text.contains(&b' ') { ".+" } else { r"\S+" }.to_owned();
        }
        hole
    }

    fn has_moved(&self, index: usize) -> bool {
        let hole = self.template.hole_at(self.ranges[index].start);
        hole.is_some_and(Hole::spans_lines)
    }

    /// Finds the line that a pattern was meant for, and keeps the parts of it that still hold.
    fn refit(&self, old: &OldPattern, among: Range<usize>) -> Option<(usize, NewLine)> {
        let outline = Outline::of(&old.regex)?;
        let [parts] = &outline.lines[..] else {
            return None;
        };
        let index = self.closest_line(parts, among)?;
        let range = &self.ranges[index];
        let fitter = Fitter {
            flags: outline.flags,
            template: self.template,
            tokens: None,
        };
        let body = fitter.fit(parts, range.clone());
        let fitted = Outline::of(&body)?;
        if self.has_moved(index) || matches_any_line(&body) || !is_worth_keeping(&fitted, &outline)
        {
            return None;
        }
        let glob = glob::from_regex(&fitted).filter(|glob| old.is_glob && !is_prompt(glob));
        let text = match glob {
            Some(glob) => format!("{glob} (glob)").into_bytes(),
            None => regex_line(&format!("{}{body}{}", outline.flags, outline.closing)),
        };
        let holes = self.template.holes_in(range).iter();
        let is_new =
            |hole: &&Hole| body.contains(&hole.pattern) && !old.regex.contains(&hole.pattern);
        let holes = holes.filter(is_new).cloned().collect();
        // Only prysk ever matched a pattern with more than ASCII in it.
        let holds = self.holds(&text, index, old.regex.is_ascii());
        holds.then_some((index, NewLine { text, holes }))
    }

    fn closest_line(&self, parts: &[Part<'_>], among: Range<usize>) -> Option<usize> {
        let words = PatternWords::of(parts);
        let resemblance = |index: usize| {
            let line = LineWords::of(&self.template.text, &self.ranges[index], |_| true);
            Some((words.resemblance(&line)?, std::cmp::Reverse(index)))
        };
        let closest = among.take(MOST_CANDIDATES).filter_map(resemblance).max()?;
        Some(closest.1.0)
    }

    fn holds(&self, text: &[u8], index: usize, for_both_runners: bool) -> bool {
        let pattern = LinePattern::new(text, self.indent);
        let mut lines = self.runs.iter().map(|run| &run.printed[index]);
        lines.all(|line| match for_both_runners {
            true => pattern.matches_in_both_runners(line),
            false => pattern.matches(line) == Ok(true),
        })
    }
}

/// Not if it has become plain text, or has only been loosened.
fn is_worth_keeping(new: &Outline<'_>, old: &Outline<'_>) -> bool {
    new.wildcard_count() > 0 && !has_lost_wildcard(new, old) && !swallows_change(new, old)
}

/// As `\d*` has, if it was `[1-9]\d*`.
fn has_lost_wildcard(new: &Outline<'_>, old: &Outline<'_>) -> bool {
    let mut old_parts = old.lines.iter().flatten();
    let mut new_parts = new.lines.iter().flatten();
    let has_only_lost = new_parts.all(|part| old_parts.any(|own| own.source == part.source));
    has_only_lost && new.wildcard_count() < old.wildcard_count()
}

/// As `wrote .* files` does, if it was `wrote .* small files`: the old line would pass as well.
fn swallows_change(new: &Outline<'_>, old: &Outline<'_>) -> bool {
    let mut example = String::new();
    for part in old.lines.iter().flatten() {
        match part.kind {
            PartKind::Word => example += part.source,
            PartKind::Sign(sign) => example.push(sign),
            PartKind::Wildcard => example.push('0'),
            PartKind::Assertion => {}
        }
    }
    let is_same = new
        .lines
        .iter()
        .map(|parts| join(parts))
        .eq(old.lines.iter().map(|parts| join(parts)));
    !is_same && pattern::find(&format!(r"\A(?:{})\z", new.source), example.as_bytes()).is_some()
}

fn matches_any_line(regex: &str) -> bool {
    [".*", ".+"].contains(&regex)
}

fn is_prompt(text: &str) -> bool {
    text.starts_with("$ ") || text.starts_with("> ")
}

fn regex_line(regex: &str) -> Vec<u8> {
    let escape = if is_prompt(regex) { "\\" } else { "" };
    format!("{escape}{regex} (re)").into_bytes()
}
