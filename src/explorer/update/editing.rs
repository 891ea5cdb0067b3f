//! Changing cases from the explorer. Every edit is previewed, and can be undone.

use super::Explorer;
use super::edit_request::{self, EditError, case_with_patterns, case_with_result, editable_case};
use crate::author::{CaseChange, Proposal, Refusal, Request, replace_pattern};
use crate::case::Expectation;
use crate::corpus::CaseRef;
use crate::explorer::keys::{self, Action, press_to};
use crate::explorer::message::Effect;
use crate::explorer::state::{
    CasesProposal, EditKind, EditRequest, Item, Modal, PreviewedEdit, Proposing, State,
};
use crate::text::count;

fn pattern_editor(state: &State) -> Result<Modal, EditError> {
    let current = case_with_patterns(state)?;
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

fn edited_files(changes: &[CaseChange]) -> String {
    let [change] = changes else {
        let files = changes.iter().map(|change| change.edits.len()).sum();
        return format!(
            "{} in {}",
            count(files, "file"),
            count(changes.len(), "case")
        );
    };
    let files = change
        .edits
        .iter()
        .map(|one| change.case_ref.name_of_file(&one.file));
    files.collect::<Vec<_>>().join(", ")
}

fn edited_cases(changes: &[CaseChange]) -> Vec<CaseRef> {
    changes.iter().map(|one| one.case_ref.clone()).collect()
}

fn preview_of(request: EditRequest, proposals: Vec<Result<Proposal, Refusal>>) -> CasesProposal {
    let mut preview = CasesProposal::new(match request.request {
        Request::BlessAll | Request::Bless(_) | Request::BlessCause(_) => EditKind::Bless,
        Request::ExpectLine { .. } | Request::ExpectPath(_) => EditKind::Expect,
    });
    for (case_ref, proposal) in request.cases.into_iter().zip(proposals) {
        let name = &case_ref.name;
        let Proposal {
            edits,
            refused,
            caveats,
        } = match proposal {
            Ok(proposal) => proposal,
            Err(refusal) => {
                preview.refusals.push((name.clone(), refusal));
                continue;
            }
        };
        let refusals = refused.into_iter().map(|one| (name.clone(), one.refusal));
        preview.refusals.extend(refusals);
        if !edits.is_empty() {
            let caveats = caveats.into_iter().map(|caveat| (name.clone(), caveat));
            preview.caveats.extend(caveats);
            preview.changes.push(CaseChange { case_ref, edits });
        }
    }
    preview
}

impl Explorer {
    pub(super) fn refuse(&mut self, error: &EditError) {
        self.state.show_error(error.message());
    }

    pub(super) fn refuse_without_a_case(&mut self) {
        self.refuse(&EditError::NoCase);
    }

    pub(super) fn bless(&mut self) {
        self.propose(edit_request::to_bless(&self.state));
    }

    pub(super) fn expect(&mut self) {
        self.propose(edit_request::to_expect(&self.state));
    }

    /// The cases run again before the edit is shown, so this only asks for it.
    fn propose(&mut self, request: Result<EditRequest, EditError>) {
        match request {
            Err(error) => self.refuse(&error),
            Ok(request) if !request.cases.iter().all(|one| self.state.can_run(one)) => {
                self.ask_for_binary()
            }
            Ok(request) => {
                self.effects.push(Effect::Propose(request.clone()));
                self.state.modal = Some(Modal::Proposing(Proposing { request, done: 0 }));
            }
        }
    }

    pub(super) fn proposed_one(&mut self) {
        if let Some(Modal::Proposing(proposing)) = &mut self.state.modal {
            proposing.done += 1;
        }
    }

    pub(super) fn proposed(
        &mut self,
        request: EditRequest,
        proposals: Vec<Result<Proposal, Refusal>>,
    ) {
        if matches!(&self.state.modal, Some(Modal::Proposing(one)) if one.request == request) {
            self.state.modal = None;
            self.preview(preview_of(request, proposals));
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
            Ok(change) if change.edits.is_empty() => self.refuse(&EditError::NoChange),
            Ok(change) => self.preview(CasesProposal {
                changes: vec![change],
                ..CasesProposal::new(EditKind::Pattern)
            }),
            Err(error) => self.refuse(&error),
        }
    }

    fn preview(&mut self, preview: CasesProposal) {
        if !preview.changes.is_empty() {
            self.state.modal = Some(Modal::preview(PreviewedEdit::Cases(preview)));
        } else if let Some((_, refusal)) = preview.refusals.into_iter().next() {
            self.refuse(&EditError::Refused(refusal));
        } else {
            self.refuse(&EditError::NoChange);
        }
    }

    pub(super) fn written(&mut self, changes: Vec<CaseChange>) {
        let files = edited_files(&changes);
        let advice = press_to(Action::Undo, "undo");
        self.rerun_first(edited_cases(&changes));
        self.state.inform(format!("Wrote {files}. {advice}"));
        self.state.history.push(changes);
    }

    pub(super) fn undo(&mut self) {
        // Taken off even if it can no longer be undone, so that it does not block those before it.
        if let Some(changes) = self.state.history.pop() {
            self.effects.push(Effect::Undo(changes));
            return;
        }
        let editing_keys = [Action::Bless, Action::Expect, Action::EditPattern];
        let [bless, expect, pattern] = editing_keys.map(keys::name);
        self.state.inform(format!(
            "Nothing to undo. This undoes what {bless}, {expect} and {pattern} wrote."
        ));
    }

    pub(super) fn undone(&mut self, changes: &[CaseChange]) {
        let files = edited_files(changes);
        self.rerun_first(edited_cases(changes));
        self.state.inform(format!("Undid the edit to {files}."));
    }
}
