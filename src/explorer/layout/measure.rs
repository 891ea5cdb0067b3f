//! Measuring what the panes hold. No more is looked at than could fit on the screen.

use super::{BORDER, ScreenLayout, frame_height};
use crate::explorer::panes::{Document, Fit, LowerPanes, Panes};
use crate::explorer::state::{Order, Pane, State};

/// Room for a title with a filter in it.
const NARROWEST_LIST: u16 = 28;
/// Beside a case's name: the border, the pointer, a mark, and a note such as ` broken`.
const AROUND_A_NAME: usize = 12;
const SIGN_WIDTH: usize = 2;
/// Room for the title `Files · step 2`.
const NARROWEST_FILES: u16 = 18;
/// Room for the title `Expectations · 10 failed`.
const NARROWEST_PANE: u16 = 28;
/// What the Output pane keeps free for a case that has yet to print anything.
const WIDTH_FOR_LIVE_OUTPUT: u16 = 44;
const HEIGHT_FOR_LIVE_OUTPUT: u16 = 10;

/// By all the names, so that the list keeps its width while it is scrolled or filtered.
pub fn list_width(state: &State) -> u16 {
    if state.list.order() == Order::Cause {
        return u16::MAX;
    }
    // Bytes are quick to count, and never fewer than columns.
    let lengths = state.list.entries().iter().map(|entry| entry.name.len());
    let signs = SIGN_WIDTH * state.binaries().len().max(1);
    let wanted = lengths.max().unwrap_or(0) + signs + AROUND_A_NAME;
    u16::try_from(wanted).map_or(u16::MAX, |width| width.max(NARROWEST_LIST))
}

/// Of one of the upper panes.
pub fn pane_width(state: &State, panes: &Panes, pane: Pane) -> u16 {
    let least = match pane {
        Pane::Files => NARROWEST_FILES,
        Pane::Output if state.details().is_none() => WIDTH_FOR_LIVE_OUTPUT,
        _ => NARROWEST_PANE,
    };
    let Some(document) = panes.document(pane) else {
        return least;
    };
    let screen = state.area;
    let content = document.width_up_to(screen.width.into(), screen.height.into()) as u16;
    content.saturating_add(BORDER).max(least)
}

/// At the widths that the layout gives the upper panes.
pub fn upper_height(state: &State, panes: &Panes, layout: &ScreenLayout) -> u16 {
    let limit = state.area.height;
    let mut tallest = match state.details() {
        Some(_) => 0,
        None => HEIGHT_FOR_LIVE_OUTPUT,
    };
    for pane in Pane::UPPER {
        if let Some(document) = panes.document(pane) {
            tallest = tallest.max(frame_height(document, layout.fit(state, pane), limit));
        }
    }
    tallest
}

/// At the widths that the layout gives the lower panes.
pub fn lower_height(state: &State, panes: &Panes, layout: &ScreenLayout) -> u16 {
    let limit = state.area.height;
    let height = |document, pane| frame_height(document, layout.fit(state, pane), limit);
    match &panes.lower {
        LowerPanes::Single(only) => height(only, Pane::LowerLeft),
        LowerPanes::SideBySide(sides) => {
            level_height(sides, layout.fit(state, Pane::LowerLeft), limit)
        }
        LowerPanes::Pair([left, right]) if layout.fits_a_pair() => {
            height(left, Pane::LowerLeft).max(height(right, Pane::LowerRight))
        }
        LowerPanes::Pair([first, second]) | LowerPanes::Stacked([first, second]) => {
            height(first, Pane::LowerLeft).saturating_add(height(second, Pane::LowerRight))
        }
    }
}

/// For two sides whose rows stay level, so that each row is as tall as its taller side.
fn level_height([left, right]: &[Document; 2], fit: Fit, limit: u16) -> u16 {
    let mut height = usize::from(BORDER);
    for row in 0..left.row_count().max(right.row_count()) {
        height += left.row_height(row, fit).max(right.row_height(row, fit));
        if height >= limit.into() {
            return limit;
        }
    }
    height as u16
}
