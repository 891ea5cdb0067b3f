//! What the editing keys ask for, given what is selected, or why they cannot be used there.

use crate::author::{Refusal, Request};
use crate::corpus::{CaseRef, CorpusError};
use crate::explorer::keys::{self, Action, press_to};
use crate::explorer::state::{CurrentCase, EditRequest, Entry, Fate, Group, GroupKey, Item, State};
use crate::run::Status;
use crate::text::line_number;

/// Why a case cannot be edited as the user asked.
#[derive(Debug)]
pub enum EditError {
    NoCase,
    Recorded,
    Bundled,
    Comparing,
    NoResult,
    NoMismatchSelected,
    NoFailureInGroup,
    NothingUncheckedSelected,
    NoPatternSelected,
    FileNotInCase,
    /// In a transcript or a script.
    FileNotInArchive,
    OnlyByHand,
    NoChange,
    Refused(Refusal),
}

impl EditError {
    pub fn message(&self) -> String {
        let key = keys::name;
        match self {
            Self::NoCase => {
                let advice = press_to(Action::Back, "see them all");
                format!("No case is selected. {advice}")
            }
            Self::Recorded => format!(
                "A record is read-only. Press {} to rerun the case here, which needs its files: \
                 pass --cases, or get the bundled ones with `casebook export DIR`.",
                key(Action::Run)
            ),
            Self::Bundled => format!("Not edited: {}.", CorpusError::ReadOnly),
            Self::Comparing => "Cases are not edited while binaries are compared. Open the \
                                explorer on one binary."
                .to_owned(),
            Self::NoResult => {
                let advice = press_to(Action::Run, "run the case");
                format!("There is no current result to work from. {advice}")
            }
            Self::NoMismatchSelected => format!(
                "Select a mismatch to bless. Press {} for the next one.",
                key(Action::NextMismatch)
            ),
            Self::NoFailureInGroup => "This group has no failure that can be blessed.".to_owned(),
            Self::NothingUncheckedSelected => format!(
                "Select an output line or a file that is marked with ?, and press {} again.",
                key(Action::Expect)
            ),
            Self::NoPatternSelected => format!(
                "Select a pattern in the Expectations pane, and press {} again.",
                key(Action::EditPattern)
            ),
            Self::FileNotInCase => format!(
                "The run made this file, so it is not in the case. Press {} for a shell that has \
                 it, or {} to expect it.",
                key(Action::Shell),
                key(Action::Expect)
            ),
            Self::FileNotInArchive => format!(
                "The run made this file, so it is not in the case. Press {} for a shell that has \
                 it.",
                key(Action::Shell)
            ),
            Self::OnlyByHand => format!(
                "In a transcript or a script, checks and patterns are written by hand. {}",
                press_to(Action::Edit, "open the line")
            ),
            Self::NoChange => "That changes nothing.".to_owned(),
            Self::Refused(refusal) => format!("Not edited: {refusal}."),
        }
    }
}

/// The current case, if it may be changed.
pub fn editable_case(state: &State) -> Result<CaseRef, EditError> {
    let Some(entry) = state.list.current() else {
        return Err(EditError::NoCase);
    };
    match &entry.case_ref {
        Some(case_ref) if state.can_edit() => Ok(case_ref.clone()),
        Some(_) if !entry.is_recorded() => Err(EditError::Bundled),
        _ => Err(EditError::Recorded),
    }
}

/// The current case, if it may be changed and has a result to change it by.
pub fn case_with_result(state: &State) -> Result<CurrentCase<'_>, EditError> {
    editable_case(state)?;
    if state.is_comparing() {
        return Err(EditError::Comparing);
    }
    match state.current_case() {
        Some(current) if current.details.is_some() && current.entry.staleness.is_none() => {
            Ok(current)
        }
        _ => Err(EditError::NoResult),
    }
}

/// The same, if checks can be added to it and its patterns changed.
pub fn case_with_patterns(state: &State) -> Result<CurrentCase<'_>, EditError> {
    editable_case(state)?;
    match state.current_case() {
        Some(current) if current.has_lines() => Err(EditError::OnlyByHand),
        _ => case_with_result(state),
    }
}

fn bless_request(current: CurrentCase<'_>) -> Result<Request, EditError> {
    let place = match current.state.selected_item() {
        Some(Item::Halt | Item::Error(_)) => return Ok(Request::BlessAll),
        Some(Item::FailedStep) => match current
            .failed_step()
            .and_then(|one| one.exit_expectation.as_ref())
        {
            Some(place) => Some(place),
            None => return Ok(Request::BlessAll),
        },
        Some(Item::Expectation(place)) => Some(place),
        Some(Item::Path(path)) => {
            let failure = current.failure_about(path);
            failure.map(|failure| &failure.outcome.expectation.place)
        }
        Some(item) if current.has_lines() => {
            let lines = current
                .step_of(item)
                .map(|step| current.expectations_of(step));
            let mut lines = lines.unwrap_or_default().iter();
            lines
                .find(|one| current.fate(one) == Fate::Failed)
                .map(|one| &one.place)
        }
        _ => None,
    };
    let place = place.ok_or(EditError::NoMismatchSelected)?;
    Ok(Request::Bless(place.clone()))
}

fn expect_request(current: CurrentCase<'_>) -> Result<Request, EditError> {
    let details = current.details.ok_or(EditError::NoResult)?;
    let coverage = &details.coverage;
    match current.state.selected_item().cloned() {
        Some(Item::Line { stream, range }) if !coverage.covers_line(stream, &range) => {
            let line = line_number(details.transcript().text(stream), range.start);
            Ok(Request::ExpectLine { stream, line })
        }
        Some(Item::Path(path)) if !coverage.covers_path(&path) && current.snapshots().is_some() => {
            Ok(Request::ExpectPath(path))
        }
        _ => Err(EditError::NothingUncheckedSelected),
    }
}

pub fn to_bless(state: &State) -> Result<EditRequest, EditError> {
    match state.list.selected_group() {
        Some(group) => of_group(state, group),
        None => of_case(state, bless_request(case_with_result(state)?)?),
    }
}

pub fn to_expect(state: &State) -> Result<EditRequest, EditError> {
    of_case(state, expect_request(case_with_patterns(state)?)?)
}

fn of_case(state: &State, request: Request) -> Result<EditRequest, EditError> {
    let cases = vec![editable_case(state)?];
    Ok(EditRequest { cases, request })
}

/// Of a cause, only what shows it is blessed. Of any other group, all that fails.
fn of_group(state: &State, group: &Group) -> Result<EditRequest, EditError> {
    editable_case(state)?;
    if state.is_comparing() {
        return Err(EditError::Comparing);
    }
    let request = match group.key {
        GroupKey::Cause(cause) => Request::BlessCause(cause),
        GroupKey::KnownCause(_) => return Err(EditError::Refused(Refusal::Known)),
        _ => Request::BlessAll,
    };
    let indices = state.list.selected_indices().into_iter();
    let entries = indices.map(|index| &state.list.entries()[index]);
    let mut cases: Vec<CaseRef> = entries.filter_map(blessable).collect();
    cases.sort_by(|one, other| one.name.cmp(&other.name));
    if cases.is_empty() {
        return Err(EditError::NoFailureInGroup);
    }
    Ok(EditRequest { cases, request })
}

/// A new run would not show that a case is flaky, or that it is listed as a known failure.
fn blessable(entry: &Entry) -> Option<CaseRef> {
    let has_failed = entry.verdicts.first()?.status == Status::Fail;
    entry
        .case_ref
        .clone()
        .filter(|_| has_failed && !entry.is_recorded())
}
