//! Changes to a text as lines that are changed, missing or extra.

use std::ops::Range;
use std::time::Instant;

use memchr::memchr_iter;

use crate::pattern::{Placeholder, Splice};
use crate::text::{line_around, line_ranges};
use crate::verdict::diff::words;

#[derive(Clone, Debug, PartialEq)]
pub struct LineEdit {
    /// In the actual text, counted from 1. A missing line goes before this one.
    pub line: usize,
    /// With its line end. `None` for a missing line.
    pub actual: Option<Range<usize>>,
    /// `None` for an extra line.
    pub expected: Option<ExpectedLine>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExpectedLine {
    /// A line that would do, with its line end.
    pub example: Vec<u8>,
    /// The parts of the example that the pattern leaves free.
    pub placeholders: Vec<Placeholder>,
}

/// Words of an expected line, and where the actual text has others in their place.
pub struct ChangedWords<'a> {
    pub expected: &'a [u8],
    pub actual: Range<usize>,
}

impl LineEdit {
    /// `None` unless the line is changed, and the pattern spells out what it should be.
    pub fn changed_words(&self, text: &[u8]) -> Option<Vec<ChangedWords<'_>>> {
        let expected = self
            .expected
            .as_ref()
            .filter(|one| one.placeholders.is_empty())?;
        let marks = words::compare(
            words::Line::new(&expected.example, &(0..expected.example.len())),
            words::Line::new(text, self.actual.as_ref()?),
            Instant::now() + words::TIME_LIMIT,
        );
        let pairs = marks.old.into_iter().zip(marks.new);
        let changes = pairs.map(|(old, actual)| ChangedWords {
            expected: &expected.example[old],
            actual,
        });
        Some(changes.collect())
    }
}

/// The whole text after the edits.
pub fn example(actual: &[u8], edits: &[LineEdit]) -> Vec<u8> {
    let mut example = Vec::with_capacity(actual.len());
    let mut edits = edits.iter().peekable();
    let lines = actual.split_inclusive(|byte| *byte == b'\n');
    for (mut line, number) in lines.chain([&b""[..]]).zip(1..) {
        while let Some(edit) = edits.next_if(|edit| edit.line == number) {
            example.extend(edit.expected.iter().flat_map(|line| &line.example));
            if edit.actual.is_some() {
                line = b"";
            }
        }
        example.extend(line);
    }
    example
}

impl ExpectedLine {
    /// Adds the line to `text` with words for its placeholders, and gives where those are.
    pub fn show_in(&self, text: &mut Vec<u8>) -> Vec<Range<usize>> {
        let mut shown = Vec::new();
        let mut copied = 0;
        for Placeholder { range, words } in &self.placeholders {
            text.extend(&self.example[copied..range.start]);
            let start = text.len();
            text.extend(format!("‹{words}›").bytes());
            shown.push(start..text.len());
            copied = range.end;
        }
        text.extend(&self.example[copied..]);
        shown
    }

    fn push_splice(&mut self, splice: &Splice) {
        let shift = self.example.len();
        self.placeholders
            .extend(splice.placeholders.iter().map(|one| one.shifted(shift)));
        self.example.extend(&splice.text);
    }

    /// No placeholder holds a line end.
    fn split(&self) -> Vec<Self> {
        let mut lines = Vec::new();
        for line in line_ranges(&self.example) {
            let own = self.placeholders.iter();
            let own = own.filter(|one| (line.start..=line.end).contains(&one.range.start));
            let shifted = own.map(|Placeholder { range, words }| Placeholder {
                range: range.start - line.start..range.end - line.start,
                words: words.clone(),
            });
            lines.push(Self {
                placeholders: shifted.collect(),
                example: self.example[with_line_end(&self.example, line.clone())].to_vec(),
            });
        }
        lines
    }
}

/// `splices` are in the order of the text.
pub fn of(text: &[u8], splices: &[Splice]) -> Vec<LineEdit> {
    let mut edits = Vec::new();
    let mut line = 1;
    let mut counted = 0;
    for hunk in splices.chunk_by(|one, next| are_one_hunk(text, one, next)) {
        let (first, last) = (&hunk[0], &hunk[hunk.len() - 1]);
        let replaced = if first.is_whole_lines {
            first.range.start..last.range.end
        } else {
            with_line_end(text, line_around(text, first.range.start))
        };
        line += memchr_iter(b'\n', &text[counted..replaced.start]).count();
        counted = replaced.start;
        push_hunk(&mut edits, text, replaced, hunk, line);
    }
    edits
}

fn are_one_hunk(text: &[u8], one: &Splice, next: &Splice) -> bool {
    match (one.is_whole_lines, next.is_whole_lines) {
        (true, true) => one.range.end == next.range.start,
        (false, false) => next.range.start <= line_around(text, one.range.start).end,
        _ => false,
    }
}

/// Pairs the lines that go with those that come. `line` is the number of the first that goes.
fn push_hunk(
    edits: &mut Vec<LineEdit>,
    text: &[u8],
    replaced: Range<usize>,
    splices: &[Splice],
    mut line: usize,
) {
    let mut all = ExpectedLine::default();
    let mut copied = replaced.start;
    for splice in splices {
        all.example.extend(&text[copied..splice.range.start]);
        all.push_splice(splice);
        copied = splice.range.end;
    }
    all.example.extend(&text[copied..replaced.end]);

    let mut expected_lines = all.split().into_iter();
    let start = replaced.start;
    let mut actual_lines = line_ranges(&text[replaced])
        .map(|line| with_line_end(text, start + line.start..start + line.end));
    loop {
        let edit = LineEdit {
            line,
            actual: actual_lines.next(),
            expected: expected_lines.next(),
        };
        if edit.actual.is_none() && edit.expected.is_none() {
            break;
        }
        line += usize::from(edit.actual.is_some());
        edits.push(edit);
    }
}

fn with_line_end(text: &[u8], line: Range<usize>) -> Range<usize> {
    line.start..text.len().min(line.end + 1)
}
