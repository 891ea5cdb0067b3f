//! Changing a case from the explorer. Every edit is previewed, and can be undone.

use super::running;
use crate::author::{FileEdit, Refusal, Request, replace_pattern};
use crate::case::Expectation;
use crate::corpus::{CaseRef, CorpusError};
use crate::explorer::message::{CaseChange, EditRequest, Effect};
use crate::explorer::panes::{self, Target};
use crate::explorer::state::{Inspection, Modal, State, Viewport};
use crate::text::line_number;

/// Why a key does nothing here.
#[derive(Debug, thiserror::Error)]
pub enum Obstacle {
    #[error("No case is selected. Press Esc to see them all.")]
    NoCase,
    #[error(
        "A record is read-only. Press r to rerun the case here, or write out the bundled cases with `casebook export DIR`."
    )]
    Recorded,
    #[error("Not edited: {}.", CorpusError::ReadOnly)]
    Bundled,
    #[error("Cases are not edited while binaries are compared. Open the explorer on one binary.")]
    Comparing,
    #[error("There is no current result to work from. Press r to run the case.")]
    NoResult,
    #[error("{0}")]
    Select(&'static str),
    #[error("Not edited: {0}.")]
    Refused(#[from] Refusal),
}

/// The current case's folder, if it may be changed.
pub fn writable(state: &State) -> Result<CaseRef, Obstacle> {
    let entry = state.list.current().ok_or(Obstacle::NoCase)?;
    let place = entry.own_place().ok_or(Obstacle::Recorded)?;
    if state.can_edit() {
        Ok(place.clone())
    } else {
        Err(Obstacle::Bundled)
    }
}

fn current_result(state: &State) -> Result<&Inspection, Obstacle> {
    writable(state)?;
    if state.is_comparing() {
        return Err(Obstacle::Comparing);
    }
    let is_fresh = state
        .list
        .current()
        .is_some_and(|entry| entry.staleness(&state.binaries).is_none());
    Ok(state
        .inspection()
        .filter(|_| is_fresh)
        .ok_or(Obstacle::NoResult)?)
}

/// The case runs again before the edit is shown, so this only asks for it.
fn request(
    state: &mut State,
    choose: fn(&State, &Inspection) -> Result<Request, Obstacle>,
) -> Option<Effect> {
    if state.binaries.is_empty() && current_result(state).is_ok() {
        return running::ask_for_binary(state);
    }
    let asked = current_result(state).and_then(|inspection| {
        Ok(EditRequest {
            place: writable(state)?,
            request: choose(state, inspection)?,
        })
    });
    match asked {
        Ok(asked) => {
            state.modal = Some(Modal::Proposing(asked.clone()));
            Some(Effect::Propose(asked))
        }
        Err(obstacle) => {
            state.warn(obstacle.to_string());
            None
        }
    }
}

pub fn proposed(state: &mut State, asked: EditRequest, edits: Result<Vec<FileEdit>, Refusal>) {
    if !matches!(&state.modal, Some(Modal::Proposing(awaited)) if *awaited == asked) {
        return;
    }
    state.modal = None;
    let title = match asked.request {
        Request::BlessAll | Request::Bless(_) => "Bless the actual result?",
        Request::ExpectLine { .. } | Request::ExpectPath(_) => "Add this expectation?",
    };
    let change = edits.map(|edits| CaseChange {
        place: asked.place,
        edits,
    });
    preview(state, title, change.map_err(Obstacle::from));
}

fn preview(state: &mut State, title: &str, change: Result<CaseChange, Obstacle>) {
    match change {
        Ok(change) if change.edits.is_empty() => state.warn("That changes nothing."),
        Ok(change) => {
            state.modal = Some(Modal::Preview {
                doc: panes::preview(title, &change.edits),
                change,
                viewport: Viewport::default(),
            })
        }
        Err(obstacle) => state.warn(obstacle.to_string()),
    }
}

pub fn bless(state: &mut State) -> Option<Effect> {
    request(state, |state, inspection| {
        let result = &inspection.result;
        let expectation = match state.selection() {
            Some(Target::Expectation(index)) => result.case.expectations.get(index),
            Some(Target::Path(path)) => result
                .mismatches()
                .map(|outcome| &outcome.expectation)
                .find(|expectation| expectation.rule.path() == Some(&path)),
            Some(Target::Halt | Target::Problem(_)) => return Ok(Request::BlessAll),
            _ => None,
        };
        let expectation = expectation.ok_or(Obstacle::Select(
            "Select a mismatch to bless. Press n for the next one.",
        ))?;
        Ok(Request::Bless(expectation.place.clone()))
    })
}

pub fn expect(state: &mut State) -> Option<Effect> {
    request(state, |state, inspection| match state.selection() {
        Some(Target::Line { stream, range })
            if !inspection.coverage.covers_line(stream, &range) =>
        {
            let line = line_number(inspection.transcript().text(stream), range.start);
            Ok(Request::ExpectLine { stream, line })
        }
        Some(Target::Path(path))
            if !inspection.coverage.covers_path(&path)
                && inspection.result.observation.snapshots.is_some() =>
        {
            Ok(Request::ExpectPath(path))
        }
        _ => Err(Obstacle::Select(
            "Select an output line or a file that is marked with ?, and press + again.",
        )),
    })
}

pub fn edit_pattern(state: &mut State) {
    let selected = current_result(state).and_then(|inspection| {
        let expectation = match state.selection() {
            Some(Target::Expectation(index)) => inspection.result.case.expectations.get(index),
            _ => None,
        };
        let modal = expectation.and_then(|expectation| {
            Some(Modal::Pattern {
                input: expectation.rule.pattern()?.replace('\n', r"\n").into(),
                expectation: expectation.clone(),
            })
        });
        modal.ok_or(Obstacle::Select(
            "Select a pattern in the Expectations pane, and press p again.",
        ))
    });
    match selected {
        Ok(modal) => state.modal = Some(modal),
        Err(obstacle) => state.warn(obstacle.to_string()),
    }
}

pub fn save_pattern(state: &mut State, expectation: &Expectation, source: &str) {
    let change = current_result(state).and_then(|inspection| {
        Ok(CaseChange {
            place: writable(state)?,
            edits: replace_pattern(&inspection.result.case, expectation, source)?,
        })
    });
    preview(state, "Save this pattern?", change);
}

pub fn undo(state: &mut State) -> Option<Effect> {
    // Taken off even if it can no longer be undone, so that it does not block the ones before it.
    let change = state.undo.pop();
    if change.is_none() {
        state.tell("Nothing to undo. This undoes what a, + and p wrote.");
    }
    change.map(|change| Effect::Write { change, undo: true })
}

pub fn written(state: &mut State, change: CaseChange, undone: bool) -> Option<Effect> {
    let files: Vec<String> = change
        .edits
        .iter()
        .map(|edit| format!("{}/{}", change.place.name, edit.file))
        .collect();
    state.tell(if undone {
        format!("Undid the edit to {}.", files.join(", "))
    } else {
        format!("Wrote {}. Press u to undo.", files.join(", "))
    });
    let rerun = running::rerun(state, vec![change.place.clone()]);
    if !undone {
        state.undo.push(change);
    }
    rerun
}
