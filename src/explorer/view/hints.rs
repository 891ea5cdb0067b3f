//! Which keys the footer offers.

use ratatui::text::Span;

use crate::explorer::keys::{Action, Hint, Mode, Motion};
use crate::explorer::panes::{span, total_width};
use crate::explorer::state::{Item, Modal, Order, Pane, State};
use crate::explorer::theme;

pub fn spans(state: &State) -> Vec<Span<'static>> {
    let scroll = Action::Move(Motion::Down);
    let actions = match state.mode() {
        Mode::Panes => return fitting(state),
        Mode::Help => vec![scroll, Action::Dismiss],
        Mode::Preview => vec![Action::Confirm, Action::Dismiss, scroll],
        Mode::Waiting => vec![Action::Dismiss],
        Mode::Filter | Mode::Search | Mode::Pattern | Mode::BinaryPath | Mode::Offer => {
            vec![Action::Confirm, Action::Dismiss]
        }
    };
    spans_of_all(state, &actions)
}

/// As many as fit, and always help, quit, and the way to get a released mouse back.
fn fitting(state: &State) -> Vec<Span<'static>> {
    let mouse = state.is_mouse_released.then_some(Action::Mouse);
    let always: Vec<Action> = mouse
        .into_iter()
        .chain([Action::Help, Action::Quit])
        .collect();
    let always = spans_of_all(state, &always);
    let room = usize::from(state.area.width).saturating_sub(total_width(&always));
    let mut spans = Vec::new();
    for action in candidates(state.focus) {
        if !is_useful(state, action) {
            continue;
        }
        let hint = spans_of(state, action);
        if total_width(&spans) + total_width(&hint) > room {
            break;
        }
        spans.extend(hint);
    }
    spans.extend(always);
    spans
}

fn spans_of_all(state: &State, actions: &[Action]) -> Vec<Span<'static>> {
    let hints = actions.iter().map(|action| spans_of(state, *action));
    hints.flatten().collect()
}

fn spans_of(state: &State, action: Action) -> Vec<Span<'static>> {
    let Some(Hint { keys, meaning }) = state.mode().hint(action) else {
        return Vec::new();
    };
    let meaning = meaning_here(state, action).unwrap_or(meaning);
    vec![
        span(format!(" {keys} "), theme::KEY),
        span(format!("{meaning} "), theme::PLAIN),
    ]
}

/// A more exact word than the table's, for a key that does several things.
fn meaning_here(state: &State, action: Action) -> Option<&'static str> {
    let is_path_empty =
        matches!(&state.modal, Some(Modal::Binary(prompt)) if prompt.input.value().is_empty());
    let group = state.list.selected_group();
    match action {
        Action::Find if state.focus == Pane::Cases => Some("filter"),
        Action::Find => Some("search"),
        Action::NextMismatch if state.search.is_some() => Some("next hit"),
        Action::NextMismatch if state.is_comparing() => Some("next difference"),
        Action::NextBinary if state.is_comparing() => Some("binary"),
        Action::NextBinary if state.reference.is_shown => Some("hide reference"),
        Action::Open if group.is_some_and(|one| !state.list.is_folded(one)) => Some("fold"),
        Action::Run if group.is_some() && state.list.counts().marked == 0 => Some("run group"),
        Action::Bless if group.is_some() => Some("bless group"),
        Action::NextOrder => Some(match state.list.order().next() {
            Order::Name => "by name",
            Order::Cause => "by cause",
            Order::Tag => "by tag",
        }),
        Action::Earlier => Some("stop comparing"),
        Action::Open if is_fold_selected(state) => Some("fold"),
        Action::Raw if state.has_lines() => None,
        Action::Raw if state.focus == Pane::Expectations && !state.options.is_raw => Some("source"),
        Action::Confirm if is_path_empty && state.origin.release().is_some() => Some("fetch"),
        _ => None,
    }
}

/// The most useful first.
#[rustfmt::skip]
fn candidates(focus: Pane) -> Vec<Action> {
    use Action::*;
    let first = [CancelRun, NextMismatch, Run, Undo];
    let in_list: &[Action] = if focus == Pane::Cases { &[NextOrder, OnlyChanges] } else { &[] };
    let everywhere = [Earlier, NextBinary, UpdateKnown];
    let here: &[Action] = match focus {
        Pane::Cases => &[
            RunAll, Open, Find, Bless, RunFailed, OnlyFailures, Mark, Watch, NextStep, Shell,
        ],
        Pane::Files => &[Back, NextStep, NextPane, Expect, Shell, Edit, GitInternals, Left, Find],
        Pane::Output => &[Back, NextStep, NextPane, Expect, Shell, Find, Zoom, Raw, Copy],
        Pane::Expectations => {
            &[Back, Bless, NextStep, Shell, Edit, NextPane, EditPattern, Raw, Open, Copy]
        }
        Pane::LowerLeft | Pane::LowerRight => &[Back, NextPane, Find, Zoom, Wrap, Raw, Edit, Copy],
    };
    [&first, in_list, &everywhere, here].concat()
}

fn is_useful(state: &State, action: Action) -> bool {
    let counts = state.list.counts();
    let has_failures = counts.failures > 0;
    let has_details = state.details().is_some();
    let can_use_result = state.can_edit() && has_details && !state.is_comparing();
    match action {
        Action::CancelRun => state.is_running(),
        Action::NextMismatch => {
            has_failures || state.selected_mismatch().is_some() || state.search.is_some()
        }
        Action::Undo => !state.history.is_empty() || state.was_list_edited_last(),
        Action::Earlier => state.earlier_view.is_shown,
        Action::UpdateKnown => state.list.counts().now_passing > 0 && !state.is_running(),
        Action::NextBinary => {
            let is_worth_offering =
                state.can_offer_reference() && state.selected_mismatch().is_some();
            state.is_comparing() || state.reference.binary.is_some() || is_worth_offering
        }
        Action::RunFailed | Action::OnlyFailures => has_failures,
        Action::OnlyChanges => counts.fixed + counts.broke > 0,
        Action::NextOrder => counts.failures > 1 || state.list.order() != Order::Name,
        Action::Bless if state.focus == Pane::Cases => {
            let group = state.list.selected_group();
            can_use_result && group.is_some_and(|group| group.score.failed > 0)
        }
        Action::NextStep => has_details,
        Action::Shell => state.list.current().is_some(),
        Action::Edit => state.can_edit(),
        Action::Expect => can_use_result && !state.has_lines(),
        Action::Bless => can_use_result && state.selected_mismatch().is_some(),
        Action::EditPattern => can_use_result && !state.has_lines() && is_pattern_selected(state),
        _ => true,
    }
}

fn is_fold_selected(state: &State) -> bool {
    matches!(state.selection[state.focus], Some(Item::Fold(_)))
}

fn is_pattern_selected(state: &State) -> bool {
    let Some(Item::Expectation(place)) = state.selected_item() else {
        return false;
    };
    let expectation = state.current_case().and_then(|one| one.expectation(place));
    expectation.is_some_and(|expectation| expectation.rule.pattern().is_some())
}
