//! Draws the screen. It does no I/O, and changes nothing.

mod footer;
mod header;
mod hints;
mod pane;

use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::widgets::Widget;

use super::layout::ScreenLayout;
use super::panes::{Emphasis, Fit, Panes, Row, banner};
use super::state::{Pane, State};

pub fn draw(state: &State, panes: &Panes, frame: &mut Frame<'_>) {
    // The terminal has been resized, and the message that says so is on its way.
    if frame.area() != state.area {
        return;
    }
    let layout = ScreenLayout::new(state, panes);
    let buffer = frame.buffer_mut();
    header::draw(state, layout.header, buffer);
    for (row, line) in banner(state).iter().zip(layout.banner.rows()) {
        draw_row(row, 0, line, buffer);
    }
    for pane in Pane::ALL {
        pane::draw(state, panes, &layout, pane, buffer);
    }
    if let Some(document) = &panes.overlay {
        pane::draw_overlay(state, document, buffer);
    }
    let cursor = footer::draw(state, layout.footer, buffer);
    if !state.has_colour {
        for cell in &mut buffer.content {
            cell.set_fg(Color::Reset).set_bg(Color::Reset);
        }
    }
    if let Some(position) = cursor {
        frame.set_cursor_position(position);
    }
}

/// On one line, cut to fit, with this many columns scrolled away.
fn draw_row(row: &Row, scrolled: usize, line: Rect, buffer: &mut Buffer) {
    let mut fit = Fit::new(line.width, false);
    fit.scrolled = scrolled;
    if let Some(first) = row.lines(fit, Emphasis::None).first() {
        first.render(line, buffer);
    }
}
