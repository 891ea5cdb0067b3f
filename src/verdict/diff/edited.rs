//! A diff whose changes are known already: those that make a text match a pattern.

use std::ops::Range;
use std::time::Instant;

use super::{Diff, DiffLine, DiffRow, Summary, common_prefix_length, words};
use crate::text::{Bytes, line_ranges};
use crate::verdict::nearest::{ExpectedLine, LineEdit, example};

/// How many equal lines are shown before and after a change.
const CONTEXT_LINES: usize = 2;

struct Builder<'a, Lines: Iterator<Item = Range<usize>>> {
    actual: &'a [u8],
    actual_lines: Lines,
    /// Only the lines that are shown.
    expected: Vec<u8>,
    /// Of the next line on each side.
    numbers: [usize; 2],
    rows: Vec<DiffRow>,
    deadline: Instant,
}

impl Diff {
    /// The old side is the text after the edits, with placeholders, and the new side is `actual`.
    pub fn of_edits(actual: &Bytes, edits: &[LineEdit]) -> Self {
        let mut builder = Builder {
            actual,
            actual_lines: line_ranges(actual),
            expected: Vec::new(),
            numbers: [1, 1],
            rows: Vec::new(),
            deadline: Instant::now() + words::TIME_LIMIT,
        };
        for edit in edits {
            let lines = edit.line.saturating_sub(builder.numbers[1]);
            builder.push_equal_lines(lines, CONTEXT_LINES);
            builder.push_edit(edit);
        }
        let rest = (line_ranges(actual).count() + 1).saturating_sub(builder.numbers[1]);
        builder.push_equal_lines(rest, 0);
        let example = example(actual, edits);
        let first = common_prefix_length(&example, actual);
        Self {
            summary: Summary::of(&example, actual, first),
            sides: [builder.expected.into(), actual.clone()],
            first,
            rows: builder.rows,
        }
    }

    /// The row that shows an edit. If another pattern's edit has changed its line further, the
    /// row of that line.
    pub fn row_of(&self, edit: &LineEdit) -> usize {
        let mut wanted = Vec::new();
        if let Some(expected) = &edit.expected {
            expected.show_in(&mut wanted);
        }
        let wanted = wanted.strip_suffix(b"\n").unwrap_or(&wanted);
        let is_it = |row: &DiffRow| match (row, &edit.actual) {
            (DiffRow::Changed([_, Some(line)]), Some(_)) => line.number == edit.line,
            (DiffRow::Changed([Some(line), _]), None) => {
                &self.sides[0][line.range.clone()] == wanted
            }
            _ => false,
        };
        let row = self.rows.iter().position(is_it);
        row.unwrap_or_else(|| self.first_changed_row())
    }
}

impl<Lines: Iterator<Item = Range<usize>>> Builder<'_, Lines> {
    /// Folds all but the context of the changes around them.
    fn push_equal_lines(&mut self, count: usize, context_of_next: usize) {
        let context_of_last = if self.rows.is_empty() {
            0
        } else {
            CONTEXT_LINES
        };
        let folded = count.saturating_sub(context_of_last + context_of_next);
        // Folding a single line would save no room.
        if folded <= 1 {
            return (0..count).for_each(|_| self.push_equal_line());
        }
        (0..context_of_last).for_each(|_| self.push_equal_line());
        self.actual_lines.nth(folded - 1);
        self.numbers = self.numbers.map(|number| number + folded);
        self.rows.push(DiffRow::Folded(folded));
        (0..context_of_next).for_each(|_| self.push_equal_line());
    }

    fn push_equal_line(&mut self) {
        let Some(actual) = self.next_actual_line() else {
            return;
        };
        let expected = self.next_expected_line(&ExpectedLine {
            example: [&self.actual[actual.range.clone()], b"\n"].concat(),
            placeholders: Vec::new(),
        });
        self.rows.push(DiffRow::Same([expected, actual]));
    }

    fn push_edit(&mut self, edit: &LineEdit) {
        let mut expected = edit
            .expected
            .as_ref()
            .map(|line| self.next_expected_line(line));
        let mut actual = edit.actual.as_ref().and_then(|_| self.next_actual_line());
        if let (Some(expected), Some(actual)) = (&mut expected, &mut actual) {
            let marks = words::compare(
                words::Line::new(&self.expected, &expected.range),
                words::Line::new(self.actual, &actual.range),
                self.deadline,
            );
            expected.marks = marks.old;
            actual.marks = marks.new;
        }
        self.rows.push(DiffRow::Changed([expected, actual]));
    }

    fn next_actual_line(&mut self) -> Option<DiffLine> {
        let range = self.actual_lines.next()?;
        self.numbers[1] += 1;
        Some(DiffLine {
            number: self.numbers[1] - 1,
            lacks_newline: range.end == self.actual.len(),
            range,
            ..DiffLine::default()
        })
    }

    fn next_expected_line(&mut self, line: &ExpectedLine) -> DiffLine {
        let start = self.expected.len();
        let placeholders = line.show_in(&mut self.expected);
        let lacks_newline = !line.example.ends_with(b"\n");
        self.numbers[0] += 1;
        DiffLine {
            number: self.numbers[0] - 1,
            range: start..self.expected.len() - usize::from(!lacks_newline),
            marks: Vec::new(),
            placeholders,
            lacks_newline,
        }
    }
}
