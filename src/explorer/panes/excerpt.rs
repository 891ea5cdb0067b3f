//! Bytes as styled text: with marks, the colours of their own codes, and stand-ins.

use std::ops::Range;

use ratatui::style::{Color, Modifier, Style};
use ratatui::text::Span;

use super::{Highlight, Row};
use crate::explorer::theme;
use crate::text::{
    Colour, Fidelity, StyleChange, colour_codes, glyphs_with_placeholders, style_changes,
};

/// How far back to look for a colour that is still on at the start of an excerpt.
const COLOUR_LOOKBACK: usize = 1024;

/// A part of a text that is shown in a style of its own. An empty one marks a point.
#[derive(Clone)]
pub struct Mark {
    pub range: Range<usize>,
    pub style: Style,
    is_highlight: bool,
}

pub struct Excerpt<'a> {
    pub text: &'a [u8],
    pub range: Range<usize>,
    /// A later one wins over an earlier one.
    pub marks: &'a [Mark],
    /// The parts that are words of Casebook's own.
    pub placeholders: &'a [Range<usize>],
    pub fidelity: Fidelity,
    /// Whether colour codes are obeyed, rather than shown.
    pub shows_colours: bool,
    /// For what has neither a mark nor a colour.
    pub base_style: Style,
}

impl Mark {
    pub fn styled(range: Range<usize>, style: Style) -> Self {
        Self {
            range,
            style,
            is_highlight: false,
        }
    }

    /// For the very place where something is wrong.
    pub fn highlighted(range: Range<usize>, colour: Style) -> Self {
        Self {
            is_highlight: true,
            ..Self::styled(range, colour)
        }
    }

    fn covers(&self, offset: usize) -> bool {
        self.range.contains(&offset) || self.range == (offset..offset)
    }
}

impl<'a> Excerpt<'a> {
    pub fn new(text: &'a [u8], range: Range<usize>, marks: &'a [Mark]) -> Self {
        Self {
            text,
            range,
            marks,
            placeholders: &[],
            fidelity: Fidelity::Readable,
            shows_colours: false,
            base_style: theme::PLAIN,
        }
    }

    /// Adds it to the row's body, and anchors the row at its first highlight, or else mark.
    pub fn append_to(&self, row: &mut Row) {
        let mut codes = self.colour_codes().into_iter().peekable();
        let mut colour = self.base_style;
        let mut end_of_code = 0;
        let mut length = row.text_length();
        let mut first_mark = None;
        let range = self.range.clone();
        for glyph in glyphs_with_placeholders(self.text, range, self.fidelity, self.placeholders) {
            let offset = self.range.start + glyph.offset;
            while let Some(code) = codes.next_if(|code| code.start <= offset) {
                end_of_code = code.end;
                colour = self.apply_code(colour, &self.text[code]);
            }
            if offset < end_of_code {
                continue;
            }
            let range = length..length + glyph.text.len();
            length = range.end;
            let mut style = theme::legible(colour);
            if let Some(mark) = self.marks.iter().rfind(|mark| mark.covers(offset)) {
                style = mark.style;
                first_mark.get_or_insert(range.start);
                if mark.is_highlight {
                    let colour = mark.style;
                    row.highlights.push(Highlight { range, colour });
                }
            } else if glyph.stands_in {
                style = theme::STAND_IN;
            }
            match row.body.last_mut() {
                Some(last) if last.style == style => last.content.to_mut().push_str(&glyph.text),
                _ => row.body.push(Span::styled(glyph.text.into_owned(), style)),
            }
        }
        let first_highlight = row.highlights.first().map(|one| one.range.start);
        row.anchor = first_highlight.or(first_mark).unwrap_or(0);
    }

    /// The codes to obey, as ranges of the whole text.
    fn colour_codes(&self) -> Vec<Range<usize>> {
        if !self.shows_colours {
            return Vec::new();
        }
        let start = self.range.start.saturating_sub(COLOUR_LOOKBACK);
        let codes = colour_codes(&self.text[start..self.range.end]);
        codes
            .map(|code| start + code.start..start + code.end)
            .collect()
    }

    fn apply_code(&self, mut style: Style, code: &[u8]) -> Style {
        for change in style_changes(code) {
            let modifiers = &mut style.add_modifier;
            match change {
                StyleChange::Reset => style = self.base_style,
                StyleChange::Bold => modifiers.insert(Modifier::BOLD),
                StyleChange::Dim => modifiers.insert(Modifier::DIM),
                StyleChange::Italic => modifiers.insert(Modifier::ITALIC),
                StyleChange::NotBoldOrDim => modifiers.remove(Modifier::BOLD | Modifier::DIM),
                StyleChange::NotItalic => modifiers.remove(Modifier::ITALIC),
                StyleChange::Foreground(colour) => style.fg = colour.map(terminal_colour),
                StyleChange::Background(colour) => style.bg = colour.map(terminal_colour),
            }
        }
        style
    }
}

fn terminal_colour(colour: Colour) -> Color {
    match colour {
        Colour::Indexed(index) => Color::Indexed(index),
        Colour::Rgb(red, green, blue) => Color::Rgb(red, green, blue),
    }
}
