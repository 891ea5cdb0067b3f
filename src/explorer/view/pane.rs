//! A bordered pane with rows in it.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Clear, Widget};
use regex::bytes::Regex;

use crate::explorer::layout::{ScreenLayout, inside, overlay_extent, overlay_frame};
use crate::explorer::panes::{
    Document, Emphasis, Fit, Highlight, Panes, Row, case_list, list_row, span,
};
use crate::explorer::state::{Extent, Modal, Pane, RowLine, State, Viewport};
use crate::explorer::theme;
use crate::text::{clip, width};

/// Where room is short, these starts of a subtitle are left out, since they say least.
const DISPENSABLE_PREFIXES: [&str; 2] = ["expected/", "after "];

struct PaneView<'a> {
    /// Gives the title.
    document: &'a Document,
    row_at: &'a dyn Fn(usize) -> Option<Row>,
    extent: Extent<'a>,
    viewport: Viewport,
    wraps: bool,
    is_focused: bool,
    selected_row: Option<usize>,
    search: Option<&'a Regex>,
}

pub fn draw(state: &State, panes: &Panes, layout: &ScreenLayout, pane: Pane, buffer: &mut Buffer) {
    let Some(frame) = layout.frames[pane] else {
        return;
    };
    let list = (pane == Pane::Cases).then(|| case_list(state));
    let Some(document) = list.as_ref().or(panes.document(pane)) else {
        return;
    };
    let row_at = |index: usize| match pane {
        Pane::Cases if state.list.row_count() > 0 => list_row(state, index),
        _ => document.row(index),
    };
    let owner = panes.owner_of(pane);
    let is_focused = state.focus == owner;
    let shows_selection =
        matches!(pane, Pane::Cases | Pane::Expectations) || pane == state.upper_focus;
    let selected_row = panes.selected_row(state, pane);
    let search = state.search.as_ref().filter(|_| is_focused);
    let view = PaneView {
        document,
        row_at: &row_at,
        extent: layout.extent(state, panes, owner),
        viewport: state.viewports[owner],
        wraps: state.wraps(pane),
        is_focused,
        selected_row: selected_row.filter(|_| shows_selection),
        search: search.map(|search| &search.regex),
    };
    view.draw(frame, buffer);
}

pub fn draw_overlay(state: &State, document: &Document, buffer: &mut Buffer) {
    let frame = overlay_frame(state, document);
    let viewport = state.modal.as_ref().and_then(Modal::viewport);
    let view = PaneView {
        document,
        row_at: &|index| document.row(index),
        extent: overlay_extent(state, document),
        viewport: viewport.unwrap_or_default(),
        wraps: true,
        is_focused: true,
        selected_row: None,
        search: None,
    };
    Clear.render(frame, buffer);
    view.draw(frame, buffer);
}

impl PaneView<'_> {
    fn draw(&self, frame: Rect, buffer: &mut Buffer) {
        let first_unfinished_row = self.draw_rows(inside(frame), buffer);
        let border_style = if self.is_focused {
            theme::ACCENT
        } else {
            theme::FAINT
        };
        Block::bordered()
            .border_type(BorderType::Rounded)
            .border_style(border_style)
            .title(self.title(frame.width.into()))
            .title_bottom(Line::from(self.position(first_unfinished_row)).right_aligned())
            .render(frame, buffer);
    }

    /// Returns the first row that was not drawn to its end.
    fn draw_rows(&self, area: Rect, buffer: &mut Buffer) -> usize {
        let mut fit = Fit::new(area.width, self.wraps);
        fit.scrolled = self.viewport.left;
        let mut free_lines = area.rows();
        let mut index = self.viewport.top.row;
        let mut scrolled_away = self.viewport.top.line;
        while let Some(mut row) = (self.row_at)(index) {
            if let Some(regex) = self.search {
                highlight_hits(&mut row, regex);
            }
            let mut lines = row.lines(fit, self.emphasis(index));
            // The other side of a diff may be taller.
            let height = (self.extent.height_of)(index).max(lines.len());
            lines.resize(height, Line::default());
            for line in lines.iter().skip(scrolled_away) {
                let Some(free) = free_lines.next() else {
                    return index;
                };
                line.render(free, buffer);
            }
            scrolled_away = 0;
            index += 1;
        }
        index
    }

    fn emphasis(&self, row: usize) -> Emphasis {
        let is_selected = self.selected_row == Some(row);
        if is_selected && self.is_focused {
            Emphasis::Bar
        } else if is_selected {
            Emphasis::Bold
        } else if self.document.arrow_row == Some(row) {
            Emphasis::Arrow
        } else {
            Emphasis::None
        }
    }

    /// Says which rows are in view, if some are not.
    fn position(&self, first_unfinished_row: usize) -> String {
        let mut arrows = String::new();
        if self.viewport.top != RowLine::default() {
            arrows.push('↑');
        }
        if first_unfinished_row < self.extent.rows {
            arrows.push('↓');
        }
        if arrows.is_empty() {
            return arrows;
        }
        let last_in_view = first_unfinished_row.max(1);
        format!(" {arrows} {last_in_view}/{} ", self.extent.rows)
    }

    fn title(&self, frame_width: usize) -> Line<'static> {
        // The corners, and a space on each side.
        let room = frame_width.saturating_sub(4);
        let style = if self.is_focused {
            theme::SELECTED
        } else {
            theme::TITLE
        };
        let title = format!(" {} ", clip(&self.document.title, room));
        let mut line = Line::from(span(title, style.patch(theme::STRONG)));
        let room_left = room.saturating_sub(width(&self.document.title) + 1);
        if let Some(subtitle) = self.subtitle(room_left) {
            let style = theme::TITLE.patch(self.document.subtitle.style);
            line.push_span(span(subtitle, style));
        }
        line
    }

    fn subtitle(&self, room: usize) -> Option<String> {
        let mut text: &str = &self.document.subtitle.content;
        if width(text) > room {
            let mut prefixes = DISPENSABLE_PREFIXES.iter();
            text = prefixes
                .find_map(|one| text.strip_prefix(one))
                .unwrap_or(text);
        }
        if text.is_empty() || room <= 3 {
            return None;
        }
        let separator = if self.is_focused {
            " "
        } else if width(text) + 2 <= room {
            "· "
        } else {
            ""
        };
        Some(format!("{separator}{} ", clip(text, room)))
    }
}

fn highlight_hits(row: &mut Row, regex: &Regex) {
    for hit in regex.find_iter(row.text().as_bytes()) {
        row.highlights.push(Highlight {
            range: hit.range(),
            colour: theme::NOTABLE,
        });
    }
}
