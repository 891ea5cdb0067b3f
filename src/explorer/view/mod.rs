//! Draws the state. No I/O, and no change to it.

mod banner;
mod footer;
mod header;
mod list;
mod overlay;
mod pane;

pub use footer::height as footer_height;
pub use overlay::doc as overlay_doc;
use ratatui::Frame;
use ratatui::style::Color;

use super::layout::Regions;
use super::state::{Pane, State};

pub fn draw(state: &State, frame: &mut Frame<'_>) {
    // The terminal has been resized, and the message that says so is on its way.
    if frame.area() != state.area {
        return;
    }
    let regions = Regions::of(state);
    let buffer = frame.buffer_mut();
    header::draw(state, regions.header, buffer);
    banner::draw(state, regions.banner, buffer);
    for (pane, area) in Pane::ALL
        .into_iter()
        .filter_map(|pane| Some((pane, regions.frame(state, pane)?)))
    {
        match pane {
            Pane::Cases => list::draw(state, area, buffer),
            _ => pane::draw(state, &regions, pane, area, buffer),
        }
    }
    overlay::draw(state, buffer);
    let cursor = footer::draw(state, regions.footer, buffer);
    if !state.has_colour {
        buffer
            .content
            .iter_mut()
            .for_each(|cell| (cell.fg, cell.bg) = (Color::Reset, Color::Reset));
    }
    if let Some(position) = cursor {
        frame.set_cursor_position(position);
    }
}
