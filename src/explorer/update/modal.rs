//! Keys while something is being typed, asked or previewed.

use crossterm::event::{Event, KeyCode, KeyEvent};
use regex::bytes::RegexBuilder;
use tui_input::backend::crossterm::to_input_request;
use tui_input::{Input, InputRequest};

use super::{mending, moving, seeking};
use crate::binary::BinaryRequest;
use crate::explorer::keys::{self, Action, Motion};
use crate::explorer::layout::{inside, overlay};
use crate::explorer::message::Effect;
use crate::explorer::state::{Extent, Modal, Pane, State};
use crate::explorer::view::overlay_doc;

const LONGEST_PASTE: usize = 16 << 10;

pub fn press(state: &mut State, key: KeyEvent) -> Option<Effect> {
    match (state.modal.as_ref()?, key.code, keys::action(&key)) {
        (_, KeyCode::Esc, _)
        | (Modal::Help(_), _, Some(Action::Help | Action::Quit))
        | (Modal::Preview { .. }, KeyCode::Char('n' | 'q'), _) => return cancel(state),
        (_, KeyCode::Enter, _) | (Modal::Preview { .. }, KeyCode::Char('y'), _) => {
            return confirm(state);
        }
        (Modal::Help(_) | Modal::Preview { .. }, _, Some(Action::Move(motion))) => {
            scroll(state, motion)
        }
        (Modal::Filter(_), KeyCode::Up | KeyCode::Down, Some(Action::Move(motion))) => {
            moving::go(state, Pane::Cases, motion)
        }
        _ => type_in(state, to_input_request(&Event::Key(key))),
    }
    None
}

/// Outside an input, pasted text is dropped rather than taken for keys.
pub fn paste(state: &mut State, text: &str) {
    type_in(
        state,
        text.chars()
            .filter(|c| !c.is_control())
            .take(LONGEST_PASTE)
            .map(InputRequest::InsertChar),
    );
}

fn input(state: &mut State) -> Option<&mut Input> {
    match state.modal.as_mut()? {
        Modal::Filter(input)
        | Modal::Search(input)
        | Modal::Pattern { input, .. }
        | Modal::Binary {
            input,
            is_busy: false,
            ..
        } => Some(input),
        _ => None,
    }
}

fn type_in(state: &mut State, requests: impl IntoIterator<Item = InputRequest>) {
    let Some(input) = input(state) else { return };
    let changes = requests
        .into_iter()
        .filter_map(|request| input.handle(request))
        .filter(|changed| changed.value)
        .count();
    let text = input.value().to_owned();
    match state.modal {
        _ if changes == 0 => {}
        Some(Modal::Filter(_)) => {
            state.list.filter = text;
            state.list.apply_filter();
            state.list.selected = 0;
        }
        Some(Modal::Search(_)) => {
            let search = RegexBuilder::new(&regex::escape(&text))
                .case_insensitive(!text.contains(char::is_uppercase))
                .build();
            state.search = search.ok().filter(|_| !text.is_empty());
            if state.search.is_some()
                && !seeking::seek(state, state.viewport(state.focus).selected, true)
            {
                state.tell("Nothing found in this pane.");
            }
        }
        _ => {}
    }
}

pub fn scroll(state: &mut State, motion: Motion) {
    let area = inside(overlay(state));
    let Some(doc) = overlay_doc(state, area.width.into()).map(|doc| doc.into_owned()) else {
        return;
    };
    if let Some(Modal::Help(viewport) | Modal::Preview { viewport, .. }) = &mut state.modal {
        moving::scroll(
            viewport,
            motion,
            &Extent {
                rows: doc.len(),
                lines: area.height.into(),
                height_of: &|row| doc.height(row, area.width.into(), true),
            },
        );
    }
}

fn cancel(state: &mut State) -> Option<Effect> {
    match state.modal.take()? {
        Modal::Filter(_) => {
            state.list.filter.clear();
            state.list.apply_filter();
        }
        Modal::Search(_) => state.search = None,
        Modal::Binary { is_busy, .. } => {
            state.waiting.clear();
            return is_busy.then_some(Effect::Cancel);
        }
        Modal::Proposing(_) => return Some(Effect::CancelProposal),
        Modal::Help(_) | Modal::Preview { .. } | Modal::Pattern { .. } => {}
    }
    None
}

fn confirm(state: &mut State) -> Option<Effect> {
    match state.modal.take()? {
        Modal::Preview { change, .. } => {
            return Some(Effect::Write {
                change,
                undo: false,
            });
        }
        Modal::Pattern { input, expectation } => {
            mending::save_pattern(state, &expectation, input.value());
            // What was typed is not lost to a refusal.
            state
                .modal
                .get_or_insert(Modal::Pattern { input, expectation });
        }
        Modal::Binary { input, is_busy, .. } => {
            let named = Some(input.value().trim()).filter(|named| !named.is_empty());
            let request = (!is_busy).then(|| {
                Effect::Resolve(named.map_or_else(
                    || state.origin.release(),
                    |named| BinaryRequest::parse(named.as_ref()),
                ))
            });
            state.modal = Some(Modal::Binary {
                input,
                error: None,
                is_busy: true,
            });
            return request;
        }
        waiting @ Modal::Proposing(_) => state.modal = Some(waiting),
        Modal::Help(_) | Modal::Filter(_) | Modal::Search(_) => {}
    }
    None
}
