//! One row of a pane. It takes several lines if it wraps.

use std::ops::Range;

use ratatui::style::Style;
use ratatui::text::Span;

use crate::explorer::state::Item;
use crate::text::visible;

/// The one way that text gets onto the screen, so that no control sequence can.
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
    /// A later one is drawn over an earlier one.
    pub highlights: Vec<Highlight>,
    /// The offset in the body's text that scrolling to this row brings into view.
    pub anchor: usize,
    /// What the row stands for, if it can be selected.
    pub item: Option<Item>,
    /// Wraps even when wrapping is off.
    pub is_prose: bool,
}

/// A part of a row's body that stands out from the rest, even when the row is selected.
#[derive(Clone, Debug)]
pub struct Highlight {
    /// In bytes of the body's text.
    pub range: Range<usize>,
    pub colour: Style,
}

impl Row {
    pub fn new(text: impl AsRef<[u8]>, style: Style) -> Self {
        Self::from_spans(vec![span(text, style)])
    }

    pub fn from_spans(body: Vec<Span<'static>>) -> Self {
        Self {
            body,
            ..Self::default()
        }
    }

    pub fn prose(text: impl AsRef<[u8]>, style: Style) -> Self {
        Self {
            is_prose: true,
            ..Self::new(text, style)
        }
    }

    pub fn with_gutter(mut self, sign: Span<'static>) -> Self {
        self.gutter.push(sign);
        self
    }

    pub fn with_tail(mut self, note: Span<'static>) -> Self {
        self.tail.push(note);
        self
    }

    pub fn with_item(mut self, item: Item) -> Self {
        self.item = Some(item);
        self
    }

    pub fn push_highlighted(&mut self, text: &str, colour: Style) {
        let start = self.text_length();
        self.body.push(span(text, colour));
        let range = start..self.text_length();
        self.highlights.push(Highlight { range, colour });
    }

    /// The text of the body.
    pub fn text(&self) -> String {
        self.body.iter().map(|span| &*span.content).collect()
    }

    pub fn text_length(&self) -> usize {
        self.body.iter().map(|span| span.content.len()).sum()
    }
}
