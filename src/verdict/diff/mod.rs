//! Where two contents differ, as rows that pair their lines.
//!
//! Every array of two holds the old side first and the new side second.

mod edited;
mod phrase;
mod rows;
mod summary;
pub(super) mod words;

use std::ops::Range;
use std::time::{Duration, Instant};

pub use summary::Summary;

use crate::text::{Bytes, line_ranges};

/// How many bytes one row of a hex dump shows.
pub const HEX_ROW: usize = 8;

#[derive(Clone, Debug)]
pub struct Diff {
    pub sides: [Bytes; 2],
    /// The offset of the first byte that differs.
    pub first: usize,
    pub summary: Summary,
    /// Empty for binary content.
    pub rows: Vec<DiffRow>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DiffRow {
    Same([DiffLine; 2]),
    /// A line that was only removed or only added has `None` on the other side.
    Changed([Option<DiffLine>; 2]),
    /// This many equal lines are left out.
    Folded(usize),
    /// The rest is not shown.
    Cut,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DiffLine {
    /// Counted from 1.
    pub number: usize,
    /// Where the line is in its side, without the LF.
    pub range: Range<usize>,
    /// The parts that differ from the line that it is paired with.
    pub marks: Vec<Range<usize>>,
    /// The parts that are words for what a pattern leaves free, such as `‹40 hex digits›`.
    pub placeholders: Vec<Range<usize>>,
    pub lacks_newline: bool,
}

impl Diff {
    /// `None` if they are equal. If the timeout passes, the diff is still correct, but it may be
    /// longer than it need be.
    pub fn new(old: &Bytes, new: &Bytes, timeout: Duration) -> Option<Self> {
        if old == new {
            return None;
        }
        let first = common_prefix_length(old, new);
        let summary = Summary::of(old, new, first);
        let rows = match summary {
            Summary::Binary { .. } => Vec::new(),
            _ => rows::compare(old, new, first, Instant::now() + timeout),
        };
        Some(Self {
            sides: [old.clone(), new.clone()],
            first,
            summary,
            rows,
        })
    }

    /// Shows `old` on the old side. It has as many lines, and only lines in equal rows may differ.
    pub fn with_old_lines(mut self, old: Bytes) -> Self {
        let lines: Vec<Range<usize>> = line_ranges(&old).collect();
        for row in &mut self.rows {
            if let DiffRow::Same([line, _]) | DiffRow::Changed([Some(line), _]) = row
                && let Some(range) = lines.get(line.number - 1)
            {
                let moved = |offset: usize| range.end.min(offset - line.range.start + range.start);
                line.marks = line
                    .marks
                    .iter()
                    .map(|mark| moved(mark.start)..moved(mark.end))
                    .collect();
                line.range = range.clone();
            }
        }
        self.sides[0] = old;
        self
    }

    /// The offsets of the hex row with the first difference, and of some rows before and after it.
    pub fn hex_offsets(&self, before: usize, after: usize) -> impl Iterator<Item = usize> {
        let [old, new] = &self.sides;
        let length = old.len().max(new.len());
        let row = self.first / HEX_ROW;
        (row.saturating_sub(before)..=row + after)
            .map(|row| row * HEX_ROW)
            .filter(move |offset| *offset < length)
    }

    /// The rows in the order of a unified diff: in each run of changes, all the old lines come
    /// before all the new ones.
    pub fn unify(rows: &[DiffRow]) -> Vec<DiffRow> {
        let mut unified = Vec::new();
        // The new lines of the current run, which wait for it to end.
        let mut added = Vec::new();
        for row in rows {
            let DiffRow::Changed([old, new]) = row else {
                unified.append(&mut added);
                unified.push(row.clone());
                continue;
            };
            if old.is_some() {
                unified.push(DiffRow::Changed([old.clone(), None]));
            }
            if new.is_some() {
                added.push(DiffRow::Changed([None, new.clone()]));
            }
        }
        unified.append(&mut added);
        unified
    }
}

/// The bytes from `offset` on, each as two digits, or as blanks past the end.
pub fn hex_row(bytes: &[u8], offset: usize) -> [String; HEX_ROW] {
    std::array::from_fn(|column| match bytes.get(offset + column) {
        Some(byte) => format!("{byte:02x}"),
        None => "  ".to_owned(),
    })
}

fn common_prefix_length(old: &[u8], new: &[u8]) -> usize {
    let pairs = old.iter().zip(new);
    pairs.take_while(|(old, new)| old == new).count()
}
