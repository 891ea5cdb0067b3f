//! Bringing the panes and their viewports into line with the rest of the state.

use crate::explorer::layout::{Regions, inside};
use crate::explorer::panes::{self, Detail, Doc, Shown};
use crate::explorer::state::{Modal, Pane, State, Viewport};

/// Whether it differed.
fn renew<T: PartialEq>(kept: &mut T, current: T) -> bool {
    std::mem::replace(kept, current) != *kept
}

pub fn settle(state: &mut State) {
    let entry = state.list.current();
    let case = entry.map(|entry| (entry.name.clone(), entry.runs, Shown::of(state).is_some()));
    let revision = entry.map(|entry| entry.revision);
    let stays = state.basis.case.as_ref().map(|case| (&case.0, case.2))
        == case.as_ref().map(|case| (&case.0, case.2));
    let is_fresh = renew(&mut state.basis.case, case);
    if is_fresh {
        state.lens.step = None;
    }
    let content = revision.map(|revision| (revision, state.lens.clone()));
    let is_changed = renew(&mut state.basis.content, content) || is_fresh;
    if is_changed {
        remake(state, Pane::Files, panes::files, stays);
        let kept = *state.viewport(Pane::Checks);
        remake(state, Pane::Checks, panes::checks, stays);
        // A new result opens on its first mismatch, unless the one being worked on still fails.
        let fails = |row: usize| {
            state
                .panes
                .checks
                .row(row)
                .is_some_and(|row| row.is_mismatch)
        };
        if is_fresh && fails(state.panes.checks.focus) && !(stays && fails(kept.selected)) {
            state.viewport_mut(Pane::Checks).selected = state.panes.checks.focus;
        }
    }
    let check = state.selected(Pane::Checks);
    let points_elsewhere = renew(&mut state.basis.check, check);
    if is_changed || points_elsewhere {
        let is_live = Shown::of(state).is_some_and(Shown::is_running);
        let follows_check = points_elsewhere && state.source != Pane::Output;
        remake(
            state,
            Pane::Output,
            panes::output,
            !(is_fresh || is_live || follows_check),
        );
    }
    settle_detail(state, is_changed, is_fresh);
    let regions = Regions::of(state);
    state.viewport_mut(Pane::Cases).selected = state.list.selected;
    for pane in Pane::ALL {
        let mut viewport = *state.viewport(pane);
        regions.measure(state, pane, |extent| {
            if pane.is_lower() {
                viewport.scroll(0, extent)
            } else {
                viewport.follow_selection(extent)
            }
        });
        *state.viewport_mut(pane) = viewport;
    }
}

/// Makes an upper pane again, with its selection on the same thing or else on its focus.
fn remake(state: &mut State, pane: Pane, make: fn(Shown<'_>) -> Doc, keeps_selection: bool) {
    let doc = Shown::of(state).map(make).unwrap_or_default();
    let mut viewport = *state.viewport(pane);
    if keeps_selection {
        viewport.selected = state
            .selected(pane)
            .and_then(|target| doc.position_of(&target))
            .unwrap_or(viewport.selected);
    } else {
        viewport = Viewport {
            selected: doc.focus,
            ..Viewport::default()
        };
    }
    *state.viewport_mut(pane) = viewport;
    match pane {
        Pane::Files => state.panes.files = doc,
        Pane::Output => state.panes.output = doc,
        _ => state.panes.checks = doc,
    }
    super::moving::land_on_selectable(state, pane, true);
}

fn settle_detail(state: &mut State, is_changed: bool, is_fresh: bool) {
    let (selection, side_by_side) = (
        state.selection(),
        Regions::of(state).fits_side_by_side_diff(),
    );
    let typed = if let Some(Modal::Pattern { input, .. }) = &state.modal {
        Some(input.value().to_owned())
    } else {
        None
    };
    let is_other = renew(
        &mut state.basis.detail,
        Some((selection.clone(), side_by_side, typed)),
    );
    if is_other || is_changed {
        state.panes.detail = Shown::of(state)
            .map(|shown| panes::detail(shown, selection.as_ref(), side_by_side))
            .unwrap_or_default();
    }
    if state.focus == Pane::Right && !matches!(state.panes.detail, Detail::Pair(_)) {
        state.focus = Pane::Left;
    }
    let regions = Regions::of(state);
    let width = regions.frame(state, Pane::Left).map(|frame| frame.width);
    let is_resized = renew(&mut state.basis.lower_width, width);
    if is_other || is_fresh || is_resized || (is_changed && !state.focus.is_lower()) {
        for pane in [Pane::Left, Pane::Right] {
            let focus = state.doc(pane).map_or(0, |doc| doc.focus);
            reveal(state, &regions, pane, focus);
        }
    }
}

/// Scrolls a lower pane to a row, and to the mark within it.
pub fn reveal(state: &mut State, regions: &Regions, pane: Pane, row: usize) {
    let width = usize::from(inside(regions.frame(state, pane).unwrap_or(state.area)).width);
    let wraps = state.wraps(pane);
    let (line, column) = state
        .doc(pane)
        .and_then(|doc| doc.row(row))
        .map(|row| row.mark(width, wraps))
        .unwrap_or_default();
    let mut viewport = Viewport {
        left: if wraps {
            0
        } else {
            column.saturating_sub(width * 2 / 3)
        },
        ..Viewport::default()
    };
    regions.measure(state, pane, |extent| viewport.reveal(row, line, extent));
    *state.viewport_mut(pane) = viewport;
}
