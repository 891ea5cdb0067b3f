//! Rows from the bytes of an output or a file, with marks, colours and stand-ins.

use std::ops::Range;
use std::sync::Arc;

use ratatui::style::{Color, Modifier, Style};
use ratatui::text::Span;
use regex::bytes::Regex;

use super::{Row, Target, span};
use crate::case::Stream;
use crate::explorer::state::Inspection;
use crate::explorer::theme;
use crate::text::{
    Bytes, Colour, Fidelity, Lines, StyleChange, colour_codes, glyphs, style_changes,
};

/// How far back to look for a colour that is still on at the start of a row.
const COLOUR_REACH: usize = 1024;

pub type Mark = (Range<usize>, Style);

#[derive(Clone)]
pub struct TextBlock {
    pub lines: Arc<Lines>,
    /// In the Output pane: the stream, and what tells whether a line is checked.
    pub stream: Option<(Stream, Option<Arc<Inspection>>)>,
    /// The last is the place to look at. An empty one marks a point.
    pub marks: Vec<Mark>,
    pub shows_colours: bool,
}

impl TextBlock {
    pub fn numbered(lines: Arc<Lines>) -> Self {
        Self {
            lines,
            stream: None,
            marks: Vec::new(),
            shows_colours: false,
        }
    }

    pub fn of(content: &Bytes) -> Self {
        Self::numbered(Arc::new(Lines::new(content.clone())))
    }

    pub(super) fn focus_row(&self) -> Option<usize> {
        let (place, part) = (self.marks.last()?.0.start, self.lines.part());
        (part.contains(&place) || (place == part.end && place == self.lines.text().len()))
            .then(|| self.lines.row_of(place))
    }

    pub(super) fn row(&self, index: usize) -> Option<Row> {
        let line = self.lines.row(index)?;
        let is_focus = self.focus_row() == Some(index);
        let mut row = Row {
            body: styled(
                self.lines.text(),
                line.range.clone(),
                &self.marks,
                Fidelity::Readable,
                self.shows_colours,
            ),
            ..Row::default()
        };
        // A point at a line's end has no character to be marked on.
        if let Some((point, style)) = self
            .marks
            .last()
            .filter(|(mark, _)| is_focus && mark.is_empty() && mark.start >= line.range.end)
        {
            let sign = [
                (point.start > line.range.end, "¶ "),
                (point.start < self.lines.text().len(), "¶"),
                (true, " "),
            ];
            row.body.extend(
                sign.into_iter()
                    .find(|(applies, _)| *applies)
                    .map(|(_, sign)| span(sign, *style)),
            );
        }
        match &self.stream {
            Some((stream, inspection)) => {
                let is_checked = inspection
                    .as_ref()
                    .is_none_or(|inspection| inspection.coverage.covers_line(*stream, &line.range));
                let number = if *stream == Stream::Stdout {
                    "1> "
                } else {
                    "2> "
                };
                row.gutter = vec![
                    Span::raw(" "),
                    span(if is_checked { "  " } else { "? " }, theme::NOTABLE),
                    span(
                        number,
                        if is_checked {
                            theme::FAINT
                        } else {
                            theme::NOTABLE
                        },
                    ),
                ];
                row.body
                    .iter_mut()
                    .filter(|piece| !is_checked && piece.style == theme::PLAIN)
                    .for_each(|piece| piece.style = theme::UNCHECKED);
                row.target = inspection.is_some().then_some(Target::Line {
                    stream: *stream,
                    range: line.range,
                });
            }
            None => {
                let number = if line.starts_line {
                    line.number.to_string()
                } else {
                    String::new()
                };
                let digits = self.lines.len().to_string().len();
                row.gutter = vec![
                    span(if is_focus { "▸" } else { " " }, theme::KEY),
                    span(format!("{number:>digits$} "), theme::FAINT),
                ];
            }
        }
        Some(row)
    }

    pub(super) fn find(&self, search: &Regex, rows: Range<usize>, last: bool) -> Option<usize> {
        let start = self
            .lines
            .row(rows.start)
            .filter(|_| !rows.is_empty())?
            .range
            .start;
        let end = self
            .lines
            .row(rows.end)
            .map_or(self.lines.part().end, |row| row.range.start);
        let mut hits = search.find_iter(&self.lines.text()[start..end]);
        Some(
            self.lines
                .row_of(start + if last { hits.last() } else { hits.next() }?.start()),
        )
    }
}

/// Part of `text` as spans. A later mark wins over an earlier one.
pub fn styled(
    text: &[u8],
    range: Range<usize>,
    marks: &[Mark],
    fidelity: Fidelity,
    shows_colours: bool,
) -> Vec<Span<'static>> {
    let reach = range.start.saturating_sub(COLOUR_REACH);
    let searched = if shows_colours {
        &text[reach..range.end]
    } else {
        &[]
    };
    let mut codes = colour_codes(searched)
        .map(|code| reach + code.start..reach + code.end)
        .peekable();
    let (mut colour, mut hidden_until) = (Style::new(), 0);
    let mut spans: Vec<Span<'static>> = Vec::new();
    for glyph in glyphs(&text[range.clone()], fidelity) {
        let offset = range.start + glyph.offset;
        while let Some(code) = codes.next_if(|code| code.start <= offset) {
            colour = apply_code(colour, &text[code.clone()]);
            hidden_until = code.end;
        }
        if offset < hidden_until {
            continue;
        }
        let mark = marks
            .iter()
            .rev()
            .find(|(mark, _)| mark.contains(&offset) || (mark.is_empty() && mark.start == offset));
        let style = mark.map_or(
            if glyph.stands_in {
                theme::STAND_IN
            } else {
                colour
            },
            |(_, style)| *style,
        );
        match spans.last_mut() {
            Some(last) if last.style == style => last.content.to_mut().push_str(&glyph.text),
            _ => spans.push(Span::styled(glyph.text.into_owned(), style)),
        }
    }
    spans
}

fn apply_code(mut style: Style, code: &[u8]) -> Style {
    for change in style_changes(code) {
        match change {
            StyleChange::Reset => style = Style::new(),
            StyleChange::Bold => style.add_modifier.insert(Modifier::BOLD),
            StyleChange::Dim => style.add_modifier.insert(Modifier::DIM),
            StyleChange::Italic => style.add_modifier.insert(Modifier::ITALIC),
            StyleChange::NotBoldOrDim => style.add_modifier.remove(Modifier::BOLD | Modifier::DIM),
            StyleChange::NotItalic => style.add_modifier.remove(Modifier::ITALIC),
            StyleChange::Foreground(colour) => style.fg = colour.map(terminal_colour),
            StyleChange::Background(colour) => style.bg = colour.map(terminal_colour),
        }
    }
    style
}

fn terminal_colour(colour: Colour) -> Color {
    match colour {
        Colour::Indexed(index) => Color::Indexed(index),
        Colour::Rgb(red, green, blue) => Color::Rgb(red, green, blue),
    }
}
