//! Changing a case from the explorer. Every edit is previewed, and can be undone.

use super::running;
use crate::author::{Amendment, Refusal};
use crate::case::{CaseRef, CorpusError, Expectation};
use crate::explorer::message::{CaseChange, Effect};
use crate::explorer::panes::{self, Shown, Target};
use crate::explorer::state::{Inspection, Modal, State, Viewport};
use crate::text::line_around;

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
    #[error("Cases are not mended while binaries are compared. Open the explorer on one binary.")]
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

fn propose(
    state: &mut State,
    title: &str,
    amend: impl FnOnce(&State, &Inspection, &mut Amendment<'_>) -> Result<(), Obstacle>,
) {
    let plan = || {
        let inspection = current_result(state)?;
        let program = state
            .binaries
            .first()
            .map(|binary| binary.path.clone())
            .unwrap_or_default();
        let mut amendment = Amendment::new(&inspection.result, &program, None);
        amend(state, inspection, &mut amendment)?;
        let edits = Some(amendment.edits())
            .filter(|edits| !edits.is_empty())
            .ok_or(Obstacle::Select("That changes nothing."))?;
        Ok::<_, Obstacle>(CaseChange {
            place: writable(state)?,
            edits,
        })
    };
    match plan() {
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

pub fn accept(state: &mut State) {
    propose(
        state,
        "Accept the actual result?",
        |state, inspection, amendment| {
            crate::author::check_trustworthy(&inspection.result)?;
            let outcome = match state.selection() {
                Some(Target::Expectation(index)) => inspection.result.outcomes.get(index),
                Some(Target::Path(path)) => inspection
                    .result
                    .mismatches()
                    .find(|outcome| outcome.expectation.rule.path() == Some(&path)),
                _ => None,
            };
            Ok(amendment.bless(outcome.ok_or(Obstacle::Select(
                "Select a mismatch to accept. Press n for the next one.",
            ))?)?)
        },
    );
}

pub fn expect(state: &mut State) {
    const WHAT: Obstacle = Obstacle::Select(
        "Select an output line or a file that is marked with ?, and press + again.",
    );
    propose(
        state,
        "Add this expectation?",
        |state, inspection, amendment| {
            crate::author::check_trustworthy(&inspection.result)?;
            match state.selection() {
                Some(Target::Line { stream, range })
                    if !inspection.coverage.covers_line(stream, &range) =>
                {
                    let text = inspection.transcript.text(stream);
                    Ok(amendment.expect_line(stream, &text[line_around(text, range.start)])?)
                }
                // Expectations are about the end, whichever step is shown.
                Some(Target::Path(path))
                    if !inspection.coverage.covers_path(&path)
                        && inspection.result.observation.history.is_some() =>
                {
                    Ok(amendment.expect_path(
                        &path,
                        Shown::of(state)
                            .ok_or(WHAT)?
                            .tree(state.steps().1)
                            .get(&path),
                    )?)
                }
                _ => Err(WHAT),
            }
        },
    );
}

pub fn edit_pattern(state: &mut State) {
    let selected = current_result(state).and_then(|inspection| {
        let expectation = match state.selection() {
            Some(Target::Expectation(index)) => inspection
                .result
                .outcomes
                .get(index)
                .map(|outcome| &outcome.expectation),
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
    propose(state, "Save this pattern?", |_, _, amendment| {
        Ok(amendment.replace_pattern(expectation, source)?)
    });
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
