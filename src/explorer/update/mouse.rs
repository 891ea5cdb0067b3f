//! Clicks and the wheel.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::Explorer;
use crate::explorer::keys::{Action, Motion, press_to};
use crate::explorer::message::Effect;
use crate::explorer::state::Pane;

/// For each notch of the wheel, in a pane that has no selection to move.
const WHEEL_LINES: usize = 3;

impl Explorer {
    pub(super) fn toggle_mouse(&mut self) {
        let is_released = !self.state.is_mouse_released;
        self.state.is_mouse_released = is_released;
        self.effects.push(Effect::CaptureMouse(!is_released));
        if is_released {
            let advice = press_to(Action::Mouse, "take it back");
            self.state.inform(format!(
                "The mouse is released, so you can select text. {advice}"
            ));
        } else {
            self.state.inform("The mouse clicks and scrolls again.");
        }
    }

    pub(super) fn use_mouse(&mut self, event: MouseEvent) {
        let position = Position::new(event.column, event.row);
        match event.kind {
            MouseEventKind::ScrollUp => self.turn_wheel(position, Motion::Up),
            MouseEventKind::ScrollDown => self.turn_wheel(position, Motion::Down),
            MouseEventKind::Down(MouseButton::Left) if self.state.modal.is_none() => {
                self.click(position);
            }
            _ => {}
        }
    }

    fn turn_wheel(&mut self, position: Position, motion: Motion) {
        if self.state.modal.is_some() {
            self.scroll_overlay(motion);
        } else if let Some(pane) = self.layout().pane_at(position) {
            let pane = self.panes.owner_of(pane);
            let only_scrolls = self.state.only_scrolls(pane);
            let steps = if only_scrolls { WHEEL_LINES } else { 1 };
            for _ in 0..steps {
                self.move_in(pane, motion);
            }
        }
    }

    /// Selects what is there, or opens it if it is selected already.
    fn click(&mut self, position: Position) {
        let Some(pane) = self.layout().pane_at(position) else {
            return;
        };
        let row = self.selectable_row_at(pane, position);
        let was_focused = self.state.focus == pane;
        self.state.set_focus(self.panes.owner_of(pane));
        self.keep_sizes_for_new_focus();
        if let Some(search) = &mut self.state.search {
            search.hit = None;
        }
        let Some(row) = row else {
            return;
        };
        if was_focused && self.panes.selected_row(&self.state, pane) == Some(row) {
            self.open();
        } else {
            self.select_item_at(pane, row);
        }
    }

    fn selectable_row_at(&self, pane: Pane, position: Position) -> Option<usize> {
        let layout = self.layout();
        let area = layout.content_area(pane);
        if self.state.only_scrolls(pane) || !area.contains(position) {
            return None;
        }
        let extent = layout.extent(&self.state, &self.panes, pane);
        self.state.viewports[pane].row_at((position.y - area.y).into(), &extent)
    }
}
