//! Changing a case from the explorer. Every edit is previewed, and can be undone.

use super::Explorer;
use crate::author::{Caveat, Proposal, Refusal, Request, replace_pattern};
use crate::case::Expectation;
use crate::corpus::{CaseRef, CorpusError};
use crate::explorer::keys::{self, Action, press_to};
use crate::explorer::message::Effect;
use crate::explorer::state::{
    CaseChange, CurrentCase, EditKind, EditRequest, Item, Modal, Preview, State, Viewport,
};
use crate::text::line_number;

/// Why a case cannot be edited as the user asked.
#[derive(Debug)]
pub enum EditError {
    NoCase,
    GroupSelected,
    Recorded,
    Bundled,
    Comparing,
    NoResult,
    NoMismatchSelected,
    NothingUncheckedSelected,
    NoPatternSelected,
    FileNotInCase,
    NoChange,
    Refused(Refusal),
}

impl EditError {
    fn message(&self) -> String {
        let key = keys::name;
        match self {
            Self::NoCase => {
                let advice = press_to(Action::Back, "see them all");
                format!("No case is selected. {advice}")
            }
            Self::GroupSelected => "That works on one case. Select a case in the group.".to_owned(),
            Self::Recorded => format!(
                "A record is read-only. Press {} to rerun the case here, or write out the bundled \
                 cases with `casebook export DIR`.",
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
            Self::NoChange => "That changes nothing.".to_owned(),
            Self::Refused(refusal) => format!("Not edited: {refusal}."),
        }
    }

    fn no_case(state: &State) -> Self {
        match state.list.selected_group() {
            Some(_) => Self::GroupSelected,
            None => Self::NoCase,
        }
    }
}

/// The current case, if it may be changed.
pub fn editable_case(state: &State) -> Result<CaseRef, EditError> {
    let Some(entry) = state.list.current() else {
        return Err(EditError::no_case(state));
    };
    match &entry.case_ref {
        Some(case_ref) if state.can_edit() => Ok(case_ref.clone()),
        Some(_) if !entry.is_recorded() => Err(EditError::Bundled),
        _ => Err(EditError::Recorded),
    }
}

/// The current case, if it may be changed and has a result to change it by.
fn case_with_result(state: &State) -> Result<CurrentCase<'_>, EditError> {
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

fn pattern_editor(state: &State) -> Result<Modal, EditError> {
    let current = case_with_result(state)?;
    if let Some(Item::Expectation(place)) = state.selected_item()
        && let Some(expectation) = current.expectation(place)
        && let Some(pattern) = expectation.rule.pattern()
    {
        return Ok(Modal::Pattern {
            input: pattern.replace('\n', r"\n").into(),
            expectation: expectation.clone(),
        });
    }
    Err(EditError::NoPatternSelected)
}

fn pattern_change(
    state: &State,
    expectation: &Expectation,
    pattern: &str,
) -> Result<CaseChange, EditError> {
    let current = case_with_result(state)?;
    Ok(CaseChange {
        case_ref: editable_case(state)?,
        edits: replace_pattern(current.case, expectation, pattern).map_err(EditError::Refused)?,
    })
}

fn edited_files(change: &CaseChange) -> String {
    let name = &change.case_ref.name;
    let files = change
        .edits
        .iter()
        .map(|one| format!("{name}/{}", one.file));
    files.collect::<Vec<_>>().join(", ")
}

type ChooseRequest = fn(CurrentCase<'_>) -> Result<Request, EditError>;

impl Explorer {
    pub(super) fn refuse(&mut self, error: &EditError) {
        self.state.show_error(error.message());
    }

    pub(super) fn refuse_without_a_case(&mut self) {
        self.refuse(&EditError::no_case(&self.state));
    }

    pub(super) fn bless(&mut self) {
        if let Err(error) = self.propose(bless_request) {
            self.refuse(&error);
        }
    }

    pub(super) fn expect(&mut self) {
        if let Err(error) = self.propose(expect_request) {
            self.refuse(&error);
        }
    }

    /// The case runs again before the edit is shown, so this only asks for it.
    fn propose(&mut self, choose: ChooseRequest) -> Result<(), EditError> {
        let current = case_with_result(&self.state)?;
        if self.state.binaries().is_empty() {
            self.ask_for_binary();
            return Ok(());
        }
        let request = EditRequest {
            case_ref: editable_case(&self.state)?,
            request: choose(current)?,
        };
        self.state.modal = Some(Modal::Proposing(request.clone()));
        self.effects.push(Effect::Propose(request));
        Ok(())
    }

    pub(super) fn proposed(&mut self, request: EditRequest, proposal: Result<Proposal, Refusal>) {
        if !matches!(&self.state.modal, Some(Modal::Proposing(awaited)) if *awaited == request) {
            return;
        }
        self.state.modal = None;
        let EditRequest { case_ref, request } = request;
        let kind = match request {
            Request::BlessAll | Request::Bless(_) => EditKind::Bless,
            Request::ExpectLine { .. } | Request::ExpectPath(_) => EditKind::Expect,
        };
        match proposal {
            Ok(Proposal { edits, caveats, .. }) => {
                self.preview(kind, CaseChange { case_ref, edits }, caveats);
            }
            Err(refusal) => self.refuse(&EditError::Refused(refusal)),
        }
    }

    pub(super) fn edit_pattern(&mut self) {
        match pattern_editor(&self.state) {
            Ok(modal) => self.state.modal = Some(modal),
            Err(error) => self.refuse(&error),
        }
    }

    pub(super) fn preview_pattern(&mut self, expectation: &Expectation, pattern: &str) {
        match pattern_change(&self.state, expectation, pattern) {
            Ok(change) => self.preview(EditKind::Pattern, change, Vec::new()),
            Err(error) => self.refuse(&error),
        }
    }

    fn preview(&mut self, kind: EditKind, change: CaseChange, caveats: Vec<Caveat>) {
        if change.edits.is_empty() {
            self.refuse(&EditError::NoChange);
            return;
        }
        self.state.modal = Some(Modal::Preview(Preview {
            kind,
            change,
            caveats,
            viewport: Viewport::default(),
            is_drawn: false,
        }));
    }

    pub(super) fn written(&mut self, change: CaseChange) {
        let files = edited_files(&change);
        let advice = press_to(Action::Undo, "undo");
        self.rerun_first(vec![change.case_ref.clone()]);
        self.state.inform(format!("Wrote {files}. {advice}"));
        self.state.history.push(change);
    }

    pub(super) fn undo(&mut self) {
        // Taken off even if it can no longer be undone, so that it does not block those before it.
        if let Some(change) = self.state.history.pop() {
            self.effects.push(Effect::Undo(change));
            return;
        }
        let editing_keys = [Action::Bless, Action::Expect, Action::EditPattern];
        let [bless, expect, pattern] = editing_keys.map(keys::name);
        self.state.inform(format!(
            "Nothing to undo. This undoes what {bless}, {expect} and {pattern} wrote."
        ));
    }

    pub(super) fn undone(&mut self, change: CaseChange) {
        let files = edited_files(&change);
        self.rerun_first(vec![change.case_ref]);
        self.state.inform(format!("Undid the edit to {files}."));
    }
}
