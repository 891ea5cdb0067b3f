//! Moving within and between panes.

use super::settle::settle;
use crate::disk::Node;
use crate::explorer::keys::Motion;
use crate::explorer::layout::Regions;
use crate::explorer::panes::{Detail, Shown, Target, is_folded};
use crate::explorer::state::{Extent, Pane, State, Viewport};

const SIDEWAYS_COLUMNS: usize = 8;

pub fn scroll(viewport: &mut Viewport, motion: Motion, extent: &Extent<'_>) {
    match motion {
        Motion::Top => (viewport.top, viewport.skip) = (0, 0),
        Motion::Bottom => viewport.top = extent.rows,
        _ => {}
    }
    viewport.scroll(
        distance(motion, extent).clamp(-(extent.lines as isize), extent.lines as isize),
        extent,
    );
}

fn distance(motion: Motion, extent: &Extent<'_>) -> isize {
    let page = extent.lines.saturating_sub(1).max(1) as isize;
    match motion {
        Motion::Up => -1,
        Motion::Down => 1,
        Motion::PageUp => -page,
        Motion::PageDown => page,
        Motion::Top => isize::MIN,
        Motion::Bottom => isize::MAX,
    }
}

pub fn go(state: &mut State, pane: Pane, motion: Motion) {
    let mut viewport = Viewport {
        selected: if pane == Pane::Cases {
            state.list.selected
        } else {
            state.viewport(pane).selected
        },
        ..*state.viewport(pane)
    };
    Regions::of(state).measure(state, pane, |extent| {
        if pane.is_lower() {
            scroll(&mut viewport, motion, extent);
            viewport.selected = viewport.top;
        } else {
            viewport.selected = viewport
                .selected
                .saturating_add_signed(distance(motion, extent))
                .min(extent.rows.saturating_sub(1));
        }
    });
    *state.viewport_mut(pane) = viewport;
    select(
        state,
        pane,
        viewport.selected,
        matches!(motion, Motion::Down | Motion::PageDown | Motion::Top),
    );
}

pub fn select(state: &mut State, pane: Pane, row: usize, downward: bool) {
    state.viewport_mut(pane).selected = row;
    match pane {
        Pane::Cases => {
            state.list.selected = row;
            state.list.follow_results();
        }
        _ if pane.is_lower() => {}
        _ => land_on_selectable(state, pane, downward),
    }
}

/// Steps off a heading: onward if possible, else back.
pub fn land_on_selectable(state: &mut State, pane: Pane, downward: bool) {
    let Some(doc) = state.doc(pane) else { return };
    let from = state
        .viewport(pane)
        .selected
        .min(doc.len().saturating_sub(1));
    let is_selectable = |row: &usize| doc.row(*row).is_some_and(|row| row.target.is_some());
    let (below, above) = (
        (from..doc.len()).take(4).find(is_selectable),
        (0..=from).rev().take(4).find(is_selectable),
    );
    state.viewport_mut(pane).selected = if downward {
        below.or(above)
    } else {
        above.or(below)
    }
    .unwrap_or(from);
}

pub fn focus(state: &mut State, pane: Pane) {
    if state.focus != pane {
        state.search = None;
    }
    state.focus = pane;
    if !pane.is_lower() {
        state.source = pane;
    }
}

pub fn cycle_panes(state: &mut State, forward: bool) {
    let count = Pane::ALL.len() - usize::from(!matches!(state.panes.detail, Detail::Pair(_)));
    focus(
        state,
        Pane::ALL[(state.focus as usize + if forward { 1 } else { count - 1 }) % count],
    );
}

/// The folder that is selected in the Files pane.
fn selected_folder(state: &State) -> Option<Target> {
    let (shown, target) = (Shown::of(state)?, state.selected(Pane::Files)?);
    let node = match &target {
        Target::Path(path) => [state.steps().0, state.steps().0.saturating_sub(1), 0]
            .into_iter()
            .find_map(|step| shown.tree(step).get(path).cloned()),
        Target::FixturePath(path) => shown.case.fixture.as_ref()?.files.get(path).cloned(),
        _ => None,
    };
    (node? == Node::Folder).then_some(target)
}

fn toggle_fold(state: &mut State, folder: Target) {
    if !state.lens.toggled.remove(&folder) {
        state.lens.toggled.insert(folder);
    }
}

pub fn sideways(state: &mut State, right: bool) {
    match state.focus {
        Pane::Cases if right => open(state),
        Pane::Cases => {}
        Pane::Files => match selected_folder(state) {
            Some(folder) if is_folded(&state.lens, &folder) == right => toggle_fold(state, folder),
            _ if right => go(state, Pane::Files, Motion::Down),
            _ => select_parent(state),
        },
        pane if state.wraps(pane) => {
            state.tell("Long lines wrap here. Press W to scroll sideways instead.")
        }
        pane => {
            let left = &mut state.viewport_mut(pane).left;
            *left = if right {
                *left + SIDEWAYS_COLUMNS
            } else {
                left.saturating_sub(SIDEWAYS_COLUMNS)
            };
        }
    }
}

fn select_parent(state: &mut State) {
    let parent = match state.selected(Pane::Files) {
        Some(Target::Path(path)) => path.ancestors().next().map(Target::Path),
        Some(Target::FixturePath(path)) => path.ancestors().next().map(Target::FixturePath),
        _ => None,
    };
    if let Some(row) = parent.and_then(|parent| state.panes.files.position_of(&parent)) {
        select(state, Pane::Files, row, false);
    }
}

pub fn open(state: &mut State) {
    match (state.focus, selected_folder(state)) {
        (Pane::Cases, _) if state.list.current().is_some() => {
            state.zoomed = false;
            focus(state, Pane::Checks);
        }
        (Pane::Cases, _) => {}
        (Pane::Files, Some(folder)) => toggle_fold(state, folder),
        (Pane::Left | Pane::Right, _) => state.zoomed ^= true,
        _ => {
            state.zoomed = true;
            focus(state, Pane::Right);
        }
    }
}

pub fn back(state: &mut State) {
    let list = &mut state.list;
    if state.search.is_some() {
        state.search = None;
    } else if state.zoomed || state.focus.is_lower() {
        state.zoomed = false;
        focus(state, state.source);
    } else if state.focus != Pane::Cases {
        focus(state, Pane::Cases);
    } else if !list.filter.is_empty() || list.only_failures {
        (list.filter, list.only_failures) = (String::new(), false);
        list.apply_filter();
    } else {
        list.entries
            .iter_mut()
            .for_each(|entry| entry.is_marked = false);
    }
}

pub fn mark(state: &mut State) {
    if let Some(entry) = state.list.current_mut() {
        entry.is_marked ^= true;
    }
    if state.focus == Pane::Cases {
        go(state, Pane::Cases, Motion::Down);
    }
}

pub fn step(state: &mut State, forward: bool) {
    let (step, last) = state.steps();
    if state
        .inspection()
        .is_none_or(|inspection| inspection.result.observation.snapshots.is_none())
    {
        return state.tell("Press r to run this case. Then [ and ] walk through its steps.");
    }
    let step = if forward {
        last.min(step + 1)
    } else {
        step.saturating_sub(1)
    };
    state.lens.step = Some(step);
    settle(state);
    let heading = state
        .panes
        .output
        .position_of(&Target::Step(step.saturating_sub(1)))
        .unwrap_or(0);
    *state.viewport_mut(Pane::Output) = Viewport {
        selected: heading,
        top: heading,
        ..Viewport::default()
    };
    if Regions::of(state).frame(state, Pane::Files).is_none() {
        state.tell(if step == 0 {
            "Before the first step.".to_owned()
        } else {
            format!("After step {step} of {last}.")
        });
    }
}
