//! Clicks and the wheel.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::moving::{focus, go, open, select};
use crate::explorer::keys::Motion;
use crate::explorer::layout::{Regions, inside};
use crate::explorer::panes::Detail;
use crate::explorer::state::{Pane, State};

const WHEEL_LINES: usize = 3;

pub fn handle(state: &mut State, event: MouseEvent) {
    let wheel = match event.kind {
        MouseEventKind::ScrollUp => Some(Motion::Up),
        MouseEventKind::ScrollDown => Some(Motion::Down),
        _ => None,
    };
    if state.modal.is_some() {
        if let Some(motion) = wheel {
            super::modal::scroll(state, motion);
        }
        return;
    }
    let (regions, place) = (Regions::of(state), Position::new(event.column, event.row));
    let under = |pane: Pane| {
        regions
            .frame(state, pane)
            .filter(|frame| frame.contains(place))
            .map(|frame| (pane, inside(frame)))
    };
    let Some((pane, area)) = Pane::ALL.into_iter().find_map(under) else {
        return;
    };
    let pane = if pane == Pane::Right && !matches!(state.panes.detail, Detail::Pair(_)) {
        Pane::Left
    } else {
        pane
    };
    if let Some(motion) = wheel {
        (0..if pane.is_lower() { WHEEL_LINES } else { 1 }).for_each(|_| go(state, pane, motion));
    } else if event.kind == MouseEventKind::Down(MouseButton::Left) {
        let row = area
            .contains(place)
            .then(|| {
                regions.measure(state, pane, |extent| {
                    state
                        .viewport(pane)
                        .row_at((place.y - area.y).into(), extent)
                })
            })
            .flatten();
        let is_second_click =
            state.focus == pane && row == Some(state.viewport(pane).selected) && !pane.is_lower();
        focus(state, pane);
        if let Some(row) = row {
            select(state, pane, row, true);
        }
        if is_second_click {
            open(state);
        }
    }
}
