//! A pane's content: a list of rows, of which long texts are only made when they are looked at.

use std::ops::Range;

use ratatui::style::Style;
use ratatui::text::Span;
use regex::bytes::Regex;

use super::text::TextBlock;
use crate::case::Stream;
use crate::disk::TreePath;
use crate::explorer::theme;
use crate::text::visible;

/// What selecting a row selects.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Path(TreePath),
    FixturePath(TreePath),
    Step(usize),
    Line {
        stream: Stream,
        range: Range<usize>,
    },
    /// The case as a whole, or why it did not run to its end.
    Overview,
    Halt,
    /// Indices into the case, the entry's findings and its differences.
    Expectation(usize),
    Problem(usize),
    Finding(usize),
    Difference(usize),
}

/// The one way that text gets onto the screen, so no control sequence can.
pub fn span(text: impl AsRef<[u8]>, style: Style) -> Span<'static> {
    Span::styled(visible(text), style)
}

#[derive(Clone, Debug, Default)]
pub struct Row {
    /// Stays in place when the body wraps or scrolls.
    pub gutter: Vec<Span<'static>>,
    pub body: Vec<Span<'static>>,
    /// Set flush right.
    pub tail: Vec<Span<'static>>,
    pub target: Option<Target>,
    pub is_mismatch: bool,
    /// Wraps even when wrapping is off.
    pub is_prose: bool,
}

impl Row {
    pub fn new(body: Span<'static>) -> Self {
        Self::of(vec![body])
    }

    pub fn of(body: Vec<Span<'static>>) -> Self {
        Self {
            gutter: vec![Span::raw(" ")],
            body,
            ..Self::default()
        }
    }

    pub fn prose(text: impl AsRef<[u8]>, style: Style) -> Self {
        Self {
            is_prose: true,
            ..Self::new(span(text, style))
        }
    }

    pub fn behind(mut self, gutter: Span<'static>) -> Self {
        self.gutter.push(gutter);
        self
    }

    pub fn selecting(self, target: Target) -> Self {
        Self {
            target: Some(target),
            ..self
        }
    }

    pub fn text(&self) -> String {
        self.body.iter().map(|span| &*span.content).collect()
    }
}

#[derive(Clone)]
enum Block {
    Row(Row),
    Text(TextBlock),
}

#[derive(Clone, Default)]
pub struct Doc {
    pub title: String,
    /// Follows the title, and is the first to go if there is no room.
    pub subtitle: Span<'static>,
    /// The row to open on.
    pub focus: usize,
    /// Each with the index of its first row.
    blocks: Vec<(usize, Block)>,
    rows: usize,
}

impl Doc {
    pub fn new(title: impl AsRef<[u8]>, subtitle: impl AsRef<[u8]>) -> Self {
        Self {
            title: visible(title),
            subtitle: span(subtitle, theme::PLAIN),
            ..Self::default()
        }
    }

    pub fn len(&self) -> usize {
        self.rows
    }

    pub fn push(&mut self, row: Row) {
        self.blocks.push((self.rows, Block::Row(row)));
        self.rows += 1;
    }

    pub fn say(&mut self, text: impl AsRef<[u8]>, style: Style) {
        self.push(Row::prose(text, style));
    }

    pub fn gap(&mut self) {
        self.push(Row::default());
    }

    /// A text with a place to look at also takes the focus.
    pub fn push_text(&mut self, text: TextBlock) {
        let rows = text.lines.len();
        if rows > 0 {
            self.focus = text.focus_row().map_or(self.focus, |row| self.rows + row);
            self.blocks.push((self.rows, Block::Text(text)));
            self.rows += rows;
        }
    }

    pub fn row(&self, index: usize) -> Option<Row> {
        match self.blocks.get(
            self.blocks
                .partition_point(|(first, _)| *first <= index)
                .checked_sub(1)?,
        )? {
            (first, Block::Row(row)) => (*first == index).then(|| row.clone()),
            (first, Block::Text(text)) => text.row(index - first),
        }
    }

    /// How many lines a row takes.
    pub fn height(&self, index: usize, width: usize, wraps: bool) -> usize {
        self.row(index)
            .map_or(1, |row| row.lines(width, wraps, 0).len())
    }

    /// Among the rows that are not part of a text.
    pub fn positions(&self, test: impl Fn(&Row) -> bool) -> Vec<usize> {
        self.blocks
            .iter()
            .filter(|(_, block)| matches!(block, Block::Row(row) if test(row)))
            .map(|(index, _)| *index)
            .collect()
    }

    pub fn position_of(&self, target: &Target) -> Option<usize> {
        self.positions(|row| row.target.as_ref() == Some(target))
            .first()
            .copied()
    }

    /// The first or last of `rows` in which `search` finds something.
    pub fn find(&self, search: &Regex, rows: Range<usize>, last: bool) -> Option<usize> {
        let mut hits = self.blocks.iter().filter_map(|(first, block)| match block {
            Block::Row(row) => {
                (rows.contains(first) && search.is_match(row.text().as_bytes())).then_some(*first)
            }
            Block::Text(text) => Some(
                first
                    + text.find(
                        search,
                        rows.start.saturating_sub(*first)..rows.end.saturating_sub(*first),
                        last,
                    )?,
            ),
        });
        if last { hits.next_back() } else { hits.next() }
    }
}
