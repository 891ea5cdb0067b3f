//! Bringing the list of known failures up to date. The edit is previewed, and can be undone.

use super::Explorer;
use crate::explorer::keys::{Action, press_to};
use crate::explorer::message::Effect;
use crate::explorer::state::{InForce, ListProposal, Modal, PreviewedEdit, WrittenList};
use crate::run::{KnownPolicy, ListEdit};
use crate::text::shell_line;

impl Explorer {
    pub(super) fn update_known_failures(&mut self) {
        let state = &mut self.state;
        let mut entries = state.list.entries().iter();
        if state.is_comparing() {
            state.show_error("A list of known failures is about one binary. Open just that one.");
        } else if state.origin.binary_changed {
            state.show_error("The binary changed while this was recorded, so no list is written.");
        } else if state.is_running() {
            let advice = press_to(Action::CancelRun, "end it now");
            state.inform(format!(
                "The list can be written once the run ends. {advice}"
            ));
        } else if entries.all(|entry| entry.verdicts.is_empty()) {
            let advice = press_to(Action::RunAll, "run them all");
            state.inform(format!("No case has a result to list it by. {advice}"));
        } else {
            state.modal = Some(Modal::ProposingList);
            self.effects.push(Effect::ProposeList);
        }
    }

    pub(super) fn list_proposed(&mut self, proposal: Result<ListProposal, String>) {
        let state = &mut self.state;
        if state
            .modal
            .take_if(|modal| matches!(modal, Modal::ProposingList))
            .is_none()
        {
            return;
        }
        match proposal {
            Ok(ListProposal { edit, left_out, .. }) if edit.lines == Default::default() => {
                let path = edit.path.display();
                let mut sentences = vec![match edit.before {
                    Some(_) => format!("There is nothing to change in {path}."),
                    None => "There is no failure to list.".to_owned(),
                }];
                sentences.extend(left_out.sentences());
                state.inform(sentences.join(" "));
            }
            Ok(proposal) => {
                state.modal = Some(Modal::preview(PreviewedEdit::List(Box::new(proposal))));
            }
            Err(error) => state.show_error(format!("Not written: {error}.")),
        }
    }

    /// The edit counts as made from here on, unless [`list_refused`](Self::list_refused) follows.
    pub(super) fn write_list(&mut self, proposal: ListProposal) {
        self.effects.push(Effect::WriteList(proposal.edit.clone()));
        let case_edits = self.state.history.len();
        self.state.known.history.push(WrittenList {
            proposal,
            case_edits,
        });
    }

    pub(super) fn list_refused(&mut self, error: &str) {
        self.state.known.history.pop();
        self.state.show_error(format!("Not written: {error}."));
    }

    pub(super) fn list_written(&mut self, edit: &ListEdit) {
        let policy = KnownPolicy::File(edit.path.clone());
        let path = edit.path.to_string_lossy();
        let mut sentences = vec![format!("Wrote {path}: {}.", edit.lines)];
        if policy != self.state.known.in_force.policy {
            let flag = shell_line(["--known-failures", &path]);
            sentences.push(format!("Pass {flag} to use it next time."));
        }
        sentences.push(press_to(Action::Undo, "undo"));
        let list = Some(edit.list());
        self.use_known(InForce { policy, list });
        self.state.inform(sentences.join(" "));
    }

    pub(super) fn undo_list(&mut self) {
        if let Some(written) = self.state.known.history.last() {
            let edit = written.proposal.edit.clone();
            self.effects.push(Effect::UndoList(edit));
        }
    }

    pub(super) fn list_undone(&mut self) {
        if let Some(WrittenList { proposal, .. }) = self.state.known.history.pop() {
            self.use_known(proposal.replaced);
            let path = proposal.edit.path.display();
            self.state.inform(format!("Undid the edit to {path}."));
        }
    }

    fn use_known(&mut self, in_force: InForce) {
        self.effects.push(Effect::UseKnown(in_force.policy.clone()));
        self.state.use_known(in_force);
    }
}
