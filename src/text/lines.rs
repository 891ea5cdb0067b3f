//! Finding lines in bytes, including in texts too large to split up front.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memrchr};

use super::Bytes;

/// Longer lines take several rows, so that drawing a row has a bounded cost.
const MAX_ROW_BYTES: usize = 2048;
/// Only the first row of each block is indexed, which keeps the index small for millions of lines.
const ROWS_PER_BLOCK: usize = 64;

/// The range of every line, without its LF.
pub fn line_ranges(text: &[u8]) -> impl Iterator<Item = Range<usize>> + '_ {
    let mut start = 0;
    std::iter::from_fn(move || {
        if start >= text.len() {
            return None;
        }
        let line = start..line_end(text, start);
        start = line.end + 1;
        Some(line)
    })
}

/// Each line with an LF after it.
pub fn join_lines(lines: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Bytes {
    let mut text = Vec::new();
    for line in lines {
        text.extend(line.as_ref());
        text.push(b'\n');
    }
    text.into()
}

/// The line that holds `offset`, without its LF.
pub fn line_around(text: &[u8], offset: usize) -> Range<usize> {
    let offset = offset.min(text.len());
    line_start(text, offset)..line_end(text, offset)
}

fn line_start(text: &[u8], offset: usize) -> usize {
    memrchr(b'\n', &text[..offset]).map_or(0, |newline| newline + 1)
}

fn line_end(text: &[u8], offset: usize) -> usize {
    memchr(b'\n', &text[offset..]).map_or(text.len(), |distance| offset + distance)
}

/// The number of the line that holds `offset`, counted from 1.
pub fn line_number(text: &[u8], offset: usize) -> usize {
    let before = &text[..offset.min(text.len())];
    memchr_iter(b'\n', before).count() + 1
}

/// About `length` bytes of `line` with `focus` in their middle, cut between characters.
pub fn window(text: &[u8], line: Range<usize>, focus: usize, length: usize) -> Range<usize> {
    if line.len() <= length {
        return line;
    }
    let centred = focus.saturating_sub(length / 2);
    let start = centred.clamp(line.start, line.end - length);
    let text = &text[..line.end];
    next_boundary(text, start)..next_boundary(text, start + length)
}

/// Whether it is the second, third or fourth byte of a character in UTF-8.
pub fn is_continuation_byte(byte: u8) -> bool {
    byte & 0b1100_0000 == 0b1000_0000
}

/// `offset`, or the end of the character that it is inside.
fn next_boundary(text: &[u8], offset: usize) -> usize {
    let rest_of_character = text[offset..]
        .iter()
        .take(3)
        .take_while(|byte| is_continuation_byte(**byte));
    offset + rest_of_character.count()
}

/// A line, or one piece of a very long line.
#[derive(Clone, Debug, PartialEq)]
pub struct LineRow {
    /// Without the LF.
    pub range: Range<usize>,
    /// The number of the line, counted from 1.
    pub number: usize,
    /// False for the later pieces of a long line.
    pub starts_line: bool,
}

/// Random access to the rows of part of a text. Offsets are those of the whole text.
#[derive(Debug)]
pub struct Lines {
    text: Bytes,
    /// Where the part ends.
    end: usize,
    /// The first row of each block.
    index: Vec<LineRow>,
    row_count: usize,
}

impl Lines {
    pub fn new(text: Bytes) -> Self {
        let whole = 0..text.len();
        Self::of_part(text, whole)
    }

    pub fn of_part(text: Bytes, part: Range<usize>) -> Self {
        let mut lines = Self {
            text,
            end: part.end,
            index: Vec::new(),
            row_count: 0,
        };
        let mut next = lines.first_row_of_line(part.start, 1);
        while let Some(row) = next {
            next = lines.row_after(&row);
            if lines.row_count.is_multiple_of(ROWS_PER_BLOCK) {
                lines.index.push(row);
            }
            lines.row_count += 1;
        }
        lines
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// How many rows there are.
    pub fn len(&self) -> usize {
        self.row_count
    }

    /// The part of the text that the rows cover.
    pub fn part(&self) -> Range<usize> {
        let start = self.index.first().map_or(self.end, |row| row.range.start);
        start..self.end
    }

    pub fn row(&self, row: usize) -> Option<LineRow> {
        let block = row / ROWS_PER_BLOCK;
        self.rows_from(block).nth(row % ROWS_PER_BLOCK)
    }

    /// The row that shows `offset`, or the nearest one.
    pub fn row_of(&self, offset: usize) -> usize {
        let has_begun = |row: &LineRow| row.range.start <= offset;
        let block = self.index.partition_point(has_begun).saturating_sub(1);
        let rows_begun = self.rows_from(block).take_while(has_begun).count();
        block * ROWS_PER_BLOCK + rows_begun.saturating_sub(1)
    }

    /// Every row from the start of `block` on.
    fn rows_from(&self, block: usize) -> impl Iterator<Item = LineRow> + '_ {
        let first = self.index.get(block).cloned();
        std::iter::successors(first, |row| self.row_after(row))
    }

    fn row_after(&self, row: &LineRow) -> Option<LineRow> {
        let ends_line = self.text.get(row.range.end) == Some(&b'\n');
        if ends_line {
            return self.first_row_of_line(row.range.end + 1, row.number + 1);
        }
        Some(LineRow {
            range: self.row_range(row.range.end)?,
            number: row.number,
            starts_line: false,
        })
    }

    fn first_row_of_line(&self, start: usize, number: usize) -> Option<LineRow> {
        Some(LineRow {
            range: self.row_range(start)?,
            number,
            starts_line: true,
        })
    }

    /// The range of the row that begins at `start`. `None` at the end of the part.
    fn row_range(&self, start: usize) -> Option<Range<usize>> {
        let rest = self.text.get(start..self.end)?;
        if rest.is_empty() {
            return None;
        }
        let limit = rest.len().min(MAX_ROW_BYTES);
        let length = match memchr(b'\n', &rest[..limit]) {
            Some(newline) => newline,
            None => next_boundary(rest, limit),
        };
        Some(start..start + length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_found_by_index_and_by_offset() {
        let text: String = (0..1000).map(|n| format!("line {n}\n")).collect();
        let lines = Lines::new(text.as_str().into());
        assert_eq!(lines.len(), 1000);
        let row = lines.row(777).unwrap();
        assert_eq!((&text[row.range.clone()], row.number), ("line 777", 778));
        assert_eq!(lines.row_of(row.range.end), 777);
        assert_eq!(lines.row(1000), None);
    }

    #[test]
    fn a_long_line_is_split_between_characters() {
        let text = format!("a{}\nend", "é".repeat(2000));
        let lines = Lines::new(text.as_str().into());
        let rows: Vec<_> = (0..lines.len()).map(|n| lines.row(n).unwrap()).collect();
        assert_eq!(
            rows.iter()
                .map(|row| (row.number, row.starts_line))
                .collect::<Vec<_>>(),
            [(1, true), (1, false), (2, true)]
        );
        assert!(text.is_char_boundary(rows[1].range.start));
    }
}
