//! Jumping to the next mismatch or search hit.

use super::moving::{focus, select};
use super::settle::{reveal, settle};
use crate::explorer::layout::Regions;
use crate::explorer::panes::Detail;
use crate::explorer::state::{Pane, State};

/// Moves to the next hit of the search, starting `from` this row. Gives whether there is any.
pub fn seek(state: &mut State, from: usize, forward: bool) -> bool {
    let pane = state.focus;
    let is_aligned = pane.is_lower() && matches!(state.panes.detail, Detail::Aligned(_));
    let find = |rows: std::ops::Range<usize>| {
        let docs = state
            .doc(pane)
            .into_iter()
            .chain(state.doc(Pane::Right).filter(|_| is_aligned));
        let hits = docs.filter_map(|doc| doc.find(state.search.as_ref()?, rows.clone(), !forward));
        if forward { hits.min() } else { hits.max() }
    };
    let (before, after) = (0..from, from..usize::MAX);
    let Some(row) = (if forward {
        find(after).or_else(|| find(before))
    } else {
        find(before).or_else(|| find(after))
    }) else {
        return false;
    };
    if pane.is_lower() {
        reveal(state, &Regions::of(state), pane, row);
    }
    state.viewport_mut(pane).selected = row;
    true
}

/// The next hit while there is a search; else the next mismatch, on through the cases.
pub fn next_of_interest(state: &mut State, forward: bool) {
    if state.search.is_some() {
        if !seek(
            state,
            state.viewport(state.focus).selected + usize::from(forward),
            forward,
        ) {
            state.tell("Nothing found. Press Esc to clear the search.");
        }
        return;
    }
    let at = state.viewport(Pane::Checks).selected;
    // From the list, the mismatch on show has not been visited yet.
    let is_ahead = |row: &usize| {
        (state.source != Pane::Checks && *row == at) || if forward { *row > at } else { *row < at }
    };
    let pick = |rows: Vec<usize>| {
        if forward {
            rows.first().copied()
        } else {
            rows.last().copied()
        }
    };
    let mut row = pick(
        state
            .panes
            .checks
            .positions(|row| row.is_mismatch)
            .into_iter()
            .filter(is_ahead)
            .collect(),
    );
    if row.is_none() {
        let (list, count) = (&state.list, state.list.shown.len());
        let mut others = (1..=count)
            .map(|offset| (list.selected + if forward { offset } else { count - offset }) % count);
        let Some(case) = others.find(|case| list.entries[list.shown[*case]].has_failed()) else {
            return state.tell(if state.is_running() {
                "No mismatch so far."
            } else {
                "No mismatch among the cases shown. R runs them all."
            });
        };
        select(state, Pane::Cases, case, forward);
        settle(state);
        row = pick(state.panes.checks.positions(|row| row.is_mismatch));
    }
    if let Some(row) = row {
        select(state, Pane::Checks, row, forward);
    }
    state.source = Pane::Checks;
    if !state.focus.is_lower() {
        state.focus = Pane::Checks;
    }
    // Where only one pane fits, the one that explains is the one to show.
    if Regions::of(state).frame(state, Pane::Left).is_none() {
        focus(state, Pane::Right);
    }
}
