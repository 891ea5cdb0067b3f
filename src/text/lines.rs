//! Finding lines in bytes, including in texts too large to split up front.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memrchr};

use super::Bytes;

/// The range of every line, without its LF.
pub fn line_ranges(text: &[u8]) -> impl Iterator<Item = Range<usize>> + '_ {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let line = start..start + memchr(b'\n', rest).unwrap_or(rest.len());
        start = line.end + 1;
        Some(line)
    })
}

/// The line that holds `offset`, without its LF.
pub fn line_around(text: &[u8], offset: usize) -> Range<usize> {
    let offset = offset.min(text.len());
    let start = memrchr(b'\n', &text[..offset]).map_or(0, |newline| newline + 1);
    start..memchr(b'\n', &text[offset..]).map_or(text.len(), |newline| offset + newline)
}

/// Counted from 1.
pub fn line_number(text: &[u8], offset: usize) -> usize {
    memchr_iter(b'\n', &text[..offset.min(text.len())]).count() + 1
}

/// At most `most` bytes of `line`, starting a little before `focus`, cut between characters.
pub fn window(text: &[u8], line: Range<usize>, focus: usize, most: usize) -> Range<usize> {
    if line.len() <= most {
        return line;
    }
    let boundary = |at: usize| {
        at + text[at..line.end]
            .iter()
            .take(3)
            .take_while(|byte| *byte & 0xC0 == 0x80)
            .count()
    };
    let start = focus
        .saturating_sub(most / 2)
        .clamp(line.start, line.end - most);
    boundary(start)..boundary(start + most)
}

/// Longer lines take several rows, so that drawing a row has a bounded cost.
const LONGEST_ROW: usize = 2048;
/// One row in this many is indexed, which keeps the index tiny for millions of lines.
const INDEX_STRIDE: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct LineRow {
    pub range: Range<usize>,
    pub number: usize,
    pub starts_line: bool,
}

/// Random access to the rows of part of a text. Offsets are those of the whole text.
#[derive(Debug)]
pub struct Lines {
    text: Bytes,
    end: usize,
    index: Vec<LineRow>,
    rows: usize,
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
            rows: 0,
        };
        let mut next = lines.row_at(part.start, 1, true);
        while let Some(row) = next {
            next = lines.after(&row);
            if lines.rows.is_multiple_of(INDEX_STRIDE) {
                lines.index.push(row);
            }
            lines.rows += 1;
        }
        lines
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    pub fn len(&self) -> usize {
        self.rows
    }

    pub fn part(&self) -> Range<usize> {
        self.index.first().map_or(self.end, |row| row.range.start)..self.end
    }

    pub fn row(&self, row: usize) -> Option<LineRow> {
        self.walk_from(row / INDEX_STRIDE).nth(row % INDEX_STRIDE)
    }

    /// The row that shows `offset`, or the nearest one.
    pub fn row_of(&self, offset: usize) -> usize {
        let block = self
            .index
            .partition_point(|row| row.range.start <= offset)
            .saturating_sub(1);
        let passed = self
            .walk_from(block)
            .take_while(|row| row.range.start <= offset)
            .count();
        block * INDEX_STRIDE + passed.saturating_sub(1)
    }

    fn walk_from(&self, block: usize) -> impl Iterator<Item = LineRow> + '_ {
        std::iter::successors(self.index.get(block).cloned(), |row| self.after(row))
    }

    fn after(&self, row: &LineRow) -> Option<LineRow> {
        let ended = self.text.get(row.range.end) == Some(&b'\n');
        self.row_at(
            row.range.end + usize::from(ended),
            row.number + usize::from(ended),
            ended,
        )
    }

    fn row_at(&self, start: usize, number: usize, starts_line: bool) -> Option<LineRow> {
        let rest = self
            .text
            .get(start..self.end)
            .filter(|rest| !rest.is_empty())?;
        let reach = rest.len().min(LONGEST_ROW);
        let length = memchr(b'\n', &rest[..reach]).unwrap_or_else(|| {
            let rest_of_character = rest[reach..]
                .iter()
                .take(3)
                .take_while(|byte| *byte & 0xC0 == 0x80);
            reach + rest_of_character.count()
        });
        Some(LineRow {
            range: start..start + length,
            number,
            starts_line,
        })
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
