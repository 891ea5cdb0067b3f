//! Fitting a row into a width, by wrapping it or by cutting it.

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_segmentation::UnicodeSegmentation;

use super::Row;
use crate::explorer::theme;
use crate::text::width;

struct Cell<'a> {
    text: &'a str,
    width: usize,
    style: Style,
}

impl Row {
    /// At least one line, none wider than `columns` unless the gutter alone is.
    pub fn lines(&self, columns: usize, wraps: bool, scrolled: usize) -> Vec<Line<'static>> {
        let total = |spans: &[Span<'_>]| spans.iter().map(Span::width).sum::<usize>();
        let indent = total(&self.gutter);
        let room = columns.saturating_sub(indent + total(&self.tail)).max(1);
        let mut cells: Vec<Cell<'_>> = self
            .body
            .iter()
            .flat_map(|span| {
                span.content.graphemes(true).map(|text| Cell {
                    text,
                    width: width(text),
                    style: span.style,
                })
            })
            .collect();
        let parts = if wraps || self.is_prose {
            break_up(
                &cells,
                room,
                columns.saturating_sub(indent).max(1),
                self.is_prose,
            )
        } else {
            cut(&mut cells, scrolled, room);
            vec![&cells[..]]
        };
        let line = |(index, part): (usize, &[Cell<'_>])| {
            let mut spans = if index == 0 {
                self.gutter.clone()
            } else {
                vec![Span::raw(" ".repeat(indent))]
            };
            let runs = part.chunk_by(|one, other| one.style == other.style);
            spans.extend(runs.map(|run| {
                Span::styled(
                    run.iter().map(|cell| cell.text).collect::<String>(),
                    run[0].style,
                )
            }));
            if index == 0 && !self.tail.is_empty() {
                spans.push(Span::raw(" ".repeat(
                    room.saturating_sub(part.iter().map(|cell| cell.width).sum()),
                )));
                spans.extend(self.tail.clone());
            }
            Line::from(spans)
        };
        parts.into_iter().enumerate().map(line).collect()
    }

    /// The line, and the column of the body, at which its most telling mark starts.
    pub fn mark(&self, columns: usize, wraps: bool) -> (usize, usize) {
        let place = |is_mark: fn(&Span<'_>) -> bool| {
            let before = self.body.iter().position(is_mark)?;
            let line = self
                .lines(columns, wraps, 0)
                .iter()
                .position(|line| line.spans.iter().any(is_mark));
            Some((
                line.unwrap_or(0),
                self.body[..before].iter().map(Span::width).sum(),
            ))
        };
        let is_reversed = |span: &Span<'_>| {
            span.style
                .add_modifier
                .contains(ratatui::style::Modifier::REVERSED)
        };
        place(is_reversed)
            .or_else(|| place(|span| span.style == theme::MATCHED))
            .unwrap_or_default()
    }
}

/// How many of the cells fit.
fn fitting(cells: &[Cell<'_>], room: usize) -> usize {
    let mut used = 0;
    cells
        .iter()
        .take_while(|cell| {
            used += cell.width;
            used <= room
        })
        .count()
}

fn break_up<'c, 'a>(
    mut cells: &'c [Cell<'a>],
    first_room: usize,
    room: usize,
    is_prose: bool,
) -> Vec<&'c [Cell<'a>]> {
    let mut parts = Vec::new();
    loop {
        let fit = fitting(cells, if parts.is_empty() { first_room } else { room }).max(1);
        if fit >= cells.len() {
            parts.push(cells);
            return parts;
        }
        // Only in prose may the space at a break be left out.
        let space = cells[..fit + usize::from(is_prose)]
            .iter()
            .rposition(|cell| cell.text == " ")
            .filter(|space| *space > fit / 2);
        parts.push(&cells[..space.map_or(fit, |space| space + usize::from(!is_prose))]);
        cells = &cells[space.map_or(fit, |space| space + 1)..];
    }
}

fn cut(cells: &mut Vec<Cell<'_>>, scrolled: usize, room: usize) {
    let ellipsis = || Cell {
        text: "…",
        width: 1,
        style: theme::FAINT,
    };
    if scrolled > 0 && !cells.is_empty() {
        cells.splice(..fitting(cells, scrolled + 1), [ellipsis()]);
    }
    if fitting(cells, room) < cells.len() {
        cells.truncate(fitting(cells, room - 1));
        cells.push(ellipsis());
    }
}
