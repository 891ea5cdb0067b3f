//! The bottom of the screen: any notice, and then what is being typed or the keys to press.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::text::Line;
use ratatui::widgets::Widget;
use tui_input::Input;

use super::{draw_row, hints};
use crate::explorer::panes::{Row, notice_lines, span, total_width};
use crate::explorer::state::{Modal, State};
use crate::explorer::theme;
use crate::text::{visible, width};

/// A narrower footer is all for the input.
const WIDTH_FOR_HINTS: u16 = 60;
/// The columns that are kept free after the cursor.
const CURSOR_MARGIN: usize = 2;

/// Returns where the cursor goes, if something is being typed.
pub fn draw(state: &State, area: Rect, buffer: &mut Buffer) -> Option<Position> {
    let mut lines = area.rows();
    let last = lines.next_back()?;
    for (notice, line) in notice_lines(state).iter().zip(lines) {
        notice.render(line, buffer);
    }
    match &state.modal {
        Some(Modal::Filter(input)) => draw_input(state, "filter", input, last, buffer),
        Some(Modal::Search(input)) => draw_input(state, "search", input, last, buffer),
        Some(Modal::Pattern { input, .. }) => draw_input(state, "pattern", input, last, buffer),
        Some(Modal::Binary(prompt)) if !prompt.is_busy => {
            draw_input(state, "path", &prompt.input, last, buffer)
        }
        _ => {
            Line::from(hints::spans(state)).render(last, buffer);
            None
        }
    }
}

fn draw_input(
    state: &State,
    label: &str,
    input: &Input,
    line: Rect,
    buffer: &mut Buffer,
) -> Option<Position> {
    let prompt = span(format!("{label}: "), theme::KEY);
    let mut row = Row::new(input.value(), theme::PLAIN).with_gutter(prompt);
    if line.width >= WIDTH_FOR_HINTS {
        row.tail = hints::spans(state);
    }
    let taken = row.indent() + total_width(&row.tail) + CURSOR_MARGIN;
    let room = usize::from(line.width).saturating_sub(taken);
    let before_cursor: String = input.value().chars().take(input.cursor()).collect();
    let cursor_column = width(&visible(before_cursor));
    let scrolled = cursor_column.saturating_sub(room);
    draw_row(&row, scrolled, line, buffer);

    let x = u16::try_from(row.indent() + cursor_column - scrolled).ok()?;
    let cursor = Position::new(line.x + x, line.y);
    line.contains(cursor).then_some(cursor)
}
