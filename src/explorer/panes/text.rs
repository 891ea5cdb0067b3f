//! An output or a file as rows, each of which is built only when it is looked at.

use std::ops::Range;
use std::sync::Arc;

use ratatui::text::Span;
use regex::bytes::Regex;

use super::excerpt::{Excerpt, Mark};
use super::{Row, signs, span};
use crate::case::{FormatId, Stream};
use crate::explorer::state::{Direction, Item, ResultDetails, State};
use crate::explorer::theme;
use crate::text::{Bytes, Lines};

pub struct TextBlock {
    lines: Arc<Lines>,
    gutter: Gutter,
    /// The last is the place to look at.
    marks: Arc<[Mark]>,
    shows_colours: bool,
    /// How many lines of its file come before it.
    lines_before: usize,
}

/// What stands before each line.
pub enum Gutter {
    LineNumbers,
    /// The stream's sign, for a step that is still running.
    Live(Stream, FormatId),
    /// The stream's sign, and whether an expectation checks the line. These can be selected.
    Checked {
        stream: Stream,
        details: Arc<ResultDetails>,
    },
}

impl TextBlock {
    pub fn file(content: &Bytes) -> Self {
        Self {
            lines: Arc::new(Lines::new(content.clone())),
            gutter: Gutter::LineNumbers,
            marks: Arc::default(),
            shows_colours: false,
            lines_before: 0,
        }
    }

    pub fn output(state: &State, lines: &Arc<Lines>) -> Self {
        Self {
            lines: Arc::clone(lines),
            gutter: Gutter::LineNumbers,
            marks: Arc::default(),
            shows_colours: !state.options.is_raw,
            lines_before: 0,
        }
    }

    pub fn with_marks(self, marks: impl Into<Arc<[Mark]>>) -> Self {
        let marks = marks.into();
        Self { marks, ..self }
    }

    pub fn numbered_from(self, first: usize) -> Self {
        let lines_before = first - 1;
        Self {
            lines_before,
            ..self
        }
    }

    pub fn with_gutter(self, gutter: Gutter) -> Self {
        Self { gutter, ..self }
    }

    pub fn row_count(&self) -> usize {
        self.lines.len()
    }

    pub fn is_numbered(&self) -> bool {
        matches!(self.gutter, Gutter::LineNumbers)
    }

    /// The row of the place to look at, if that is in this block.
    pub fn marked_row(&self) -> Option<usize> {
        let offset = self.marks.last()?.range.start;
        let part = self.lines.part();
        let is_at_very_end = offset == part.end && offset == self.lines.text().len();
        (part.contains(&offset) || is_at_very_end).then(|| self.lines.row_of(offset))
    }

    /// The row of a line that can be selected.
    pub fn row_of_line(&self, wanted: Stream, range: &Range<usize>) -> Option<usize> {
        let is_own = matches!(self.gutter, Gutter::Checked { stream, .. } if stream == wanted);
        if !is_own || !self.lines.part().contains(&range.start) {
            return None;
        }
        let row = self.lines.row_of(range.start);
        (self.lines.row(row)?.range == *range).then_some(row)
    }

    pub fn row(&self, index: usize) -> Option<Row> {
        let line = self.lines.row(index)?;
        let mut excerpt = Excerpt::new(self.lines.text(), line.range.clone(), &self.marks);
        excerpt.shows_colours = self.shows_colours;
        let mut row = match &self.gutter {
            Gutter::LineNumbers => self.numbered_row(line.starts_line.then_some(line.number)),
            Gutter::Live(stream, format) => stream_row(*stream, *format, true),
            Gutter::Checked { stream, details } => {
                let is_checked = !details.is_unchecked(*stream, &line.range);
                if !is_checked {
                    excerpt.base_style = theme::UNCHECKED;
                }
                stream_row(*stream, details.result.case.format, is_checked).with_item(Item::Line {
                    stream: *stream,
                    range: line.range.clone(),
                })
            }
        };
        excerpt.append_to(&mut row);
        if self.marked_row() == Some(index) {
            self.mark_line_end(&mut row, line.range.end);
        }
        Some(row)
    }

    /// The later pieces of a very long line have no number.
    fn numbered_row(&self, number: Option<usize>) -> Row {
        let number = number.map_or(String::new(), |own| (self.lines_before + own).to_string());
        let digits = (self.lines_before + self.lines.len()).to_string().len();
        Row::default().with_gutter(span(format!("{number:>digits$} "), theme::FAINT))
    }

    /// A point at the end of a line has no character to be marked on, so it gets a sign.
    fn mark_line_end(&self, row: &mut Row, line_end: usize) {
        let Some(mark) = self.marks.last() else {
            return;
        };
        let point = mark.range.start;
        if !mark.range.is_empty() || point < line_end {
            return;
        }
        let sign = if point > line_end {
            "¶ "
        } else if point < self.lines.text().len() {
            "¶"
        } else {
            " "
        };
        row.anchor = row.text_length();
        row.push_highlighted(sign, mark.style);
    }

    /// The first of `rows`, in this direction, in which `regex` finds something.
    pub fn find(&self, regex: &Regex, rows: Range<usize>, direction: Direction) -> Option<usize> {
        if rows.is_empty() {
            return None;
        }
        let start = self.lines.row(rows.start)?.range.start;
        let end = match self.lines.row(rows.end) {
            Some(next) => next.range.start,
            None => self.lines.part().end,
        };
        let mut hits = regex.find_iter(&self.lines.text()[start..end]);
        let hit = match direction {
            Direction::Forward => hits.next()?,
            Direction::Backward => hits.last()?,
        };
        Some(self.lines.row_of(start + hit.start()))
    }
}

fn stream_row(stream: Stream, format: FormatId, is_checked: bool) -> Row {
    // The streams of a transcript are merged.
    if matches!(format, FormatId::Cram { .. }) {
        return Row::default().with_gutter(Span::raw("    "));
    }
    let unchecked = if is_checked { "  " } else { "? " };
    Row::default()
        .with_gutter(span(unchecked, theme::NOTABLE))
        .with_gutter(signs::of_stream(stream))
}
