//! The comparison of two texts line by line.

use std::ops::Range;
use std::time::Instant;

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};

use super::{DiffLine, DiffRow, words};
use crate::text::{line_around, line_number, line_ranges};

/// How many equal lines are shown before and after a change.
const CONTEXT_LINES: usize = 3;
/// How many lines of each side are compared, starting just before the first difference.
const MAX_COMPARED_LINES: usize = 20_000;
const MAX_ROWS: usize = 2000;

/// `first` is the offset of the first byte that differs.
pub fn compare(old: &[u8], new: &[u8], first: usize, deadline: Instant) -> Vec<DiffRow> {
    let start = context_start(old, first);
    let skipped_lines = line_number(old, start) - 1;
    let comparison = Comparison {
        old: Side::new(old, start, skipped_lines),
        new: Side::new(new, start, skipped_lines),
        deadline,
    };
    let mut rows = Vec::new();
    if skipped_lines > 0 {
        rows.push(DiffRow::Folded(skipped_lines));
    }
    comparison.push_rows(&mut rows);
    rows
}

/// The start of the first line of context before `offset`.
fn context_start(text: &[u8], offset: usize) -> usize {
    let mut start = line_around(text, offset).start;
    for _ in 0..CONTEXT_LINES {
        start = line_around(text, start.saturating_sub(1)).start;
    }
    start
}

struct Comparison<'a> {
    old: Side<'a>,
    new: Side<'a>,
    deadline: Instant,
}

impl Comparison<'_> {
    fn push_rows(&self, rows: &mut Vec<DiffRow>) {
        let operations = capture_diff_slices_deadline(
            Algorithm::Myers,
            &self.old.contents(),
            &self.new.contents(),
            Some(self.deadline),
        );
        let is_truncated = self.old.is_truncated() || self.new.is_truncated();
        for (index, operation) in operations.iter().enumerate() {
            let is_last = index + 1 == operations.len();
            // The last change may come only from the truncation, which took its lines' partners.
            // The first two operations are always kept, as they hold the first difference.
            if is_truncated && is_last && operation.tag() != DiffTag::Equal && index > 1 {
                break;
            }
            let folded = folded_offsets(operation, is_last);
            let length = operation.old_range().len().max(operation.new_range().len());
            for offset in 0..length {
                if rows.len() >= MAX_ROWS {
                    rows.push(DiffRow::Cut);
                    return;
                }
                if !folded.contains(&offset) {
                    rows.push(self.row(operation, offset));
                } else if offset == folded.start {
                    rows.push(DiffRow::Folded(folded.len()));
                }
            }
        }
        if is_truncated {
            rows.push(DiffRow::Cut);
        }
    }

    /// Pairs the lines that are `offset` lines into the operation on each side.
    fn row(&self, operation: &DiffOp, offset: usize) -> DiffRow {
        let old_index = operation.old_range().nth(offset);
        let new_index = operation.new_range().nth(offset);
        let old = old_index.map(|index| self.old.line(index));
        let new = new_index.map(|index| self.new.line(index));
        match (old, new) {
            (Some(old), Some(new)) if operation.tag() == DiffTag::Equal => {
                DiffRow::Same([old, new])
            }
            (Some(mut old), Some(mut new)) => {
                let marks = words::compare(
                    words::Line::new(self.old.text, &old.range),
                    words::Line::new(self.new.text, &new.range),
                    self.deadline,
                );
                old.marks = marks.old;
                new.marks = marks.new;
                DiffRow::Changed([Some(old), Some(new)])
            }
            (old, new) => DiffRow::Changed([old, new]),
        }
    }
}

/// The lines of an operation that are left out, because they are equal and far from any change.
fn folded_offsets(operation: &DiffOp, is_last: bool) -> Range<usize> {
    if operation.tag() != DiffTag::Equal {
        return 0..0;
    }
    let context_of_next_change = if is_last { 0 } else { CONTEXT_LINES };
    let length = operation.old_range().len();
    let folded = CONTEXT_LINES..length.saturating_sub(context_of_next_change);
    // Folding a single line would save no room.
    if folded.len() > 1 { folded } else { 0..0 }
}

/// The lines of one text that are compared.
struct Side<'a> {
    text: &'a [u8],
    /// How many lines come before those.
    skipped_lines: usize,
    /// Without their LFs.
    lines: Vec<Range<usize>>,
}

impl<'a> Side<'a> {
    fn new(text: &'a [u8], start: usize, skipped_lines: usize) -> Self {
        let lines = line_ranges(&text[start..])
            .take(MAX_COMPARED_LINES)
            .map(|line| start + line.start..start + line.end)
            .collect();
        Self {
            text,
            skipped_lines,
            lines,
        }
    }

    fn is_truncated(&self) -> bool {
        self.lines.len() == MAX_COMPARED_LINES
    }

    /// Each line with its LF, so that a missing final newline is a difference.
    fn contents(&self) -> Vec<&'a [u8]> {
        let with_newline = |line: &Range<usize>| {
            let end = self.text.len().min(line.end + 1);
            &self.text[line.start..end]
        };
        self.lines.iter().map(with_newline).collect()
    }

    fn line(&self, index: usize) -> DiffLine {
        let range = self.lines[index].clone();
        DiffLine {
            number: self.skipped_lines + index + 1,
            lacks_newline: range.end == self.text.len(),
            range,
            ..DiffLine::default()
        }
    }
}
