//! The list of known failures that is in force, and the edits that the explorer made to it.

use super::State;
use crate::run::{KnownFailures, KnownPolicy, ListEdit};

#[derive(Default)]
pub struct KnownState {
    pub in_force: InForce,
    /// The edits that can be undone, the latest last.
    pub history: Vec<WrittenList>,
}

#[derive(Clone, Default)]
pub struct InForce {
    pub policy: KnownPolicy,
    /// With `None`, stored results keep the known failures that they were stored with.
    pub list: Option<KnownFailures>,
}

pub struct ListProposal {
    pub edit: ListEdit,
    pub left_out: LeftOut,
    /// What was in force until now.
    pub replaced: InForce,
}

/// How many cases keep their place on the list or off it, though they have a result.
#[derive(Clone, Copy, Default)]
pub struct LeftOut {
    pub stale: usize,
    pub inexcusable: usize,
    pub without_details: usize,
}

pub struct WrittenList {
    pub proposal: ListProposal,
    /// How many edits to cases came before it.
    pub case_edits: usize,
}

impl LeftOut {
    pub fn sentences(self) -> Vec<String> {
        let reasons = [
            (
                self.stale,
                "the case or the binary has changed since the result",
            ),
            (
                self.inexcusable,
                "no list excuses a timeout, a flaky case or an invalid one",
            ),
            (self.without_details, "only the verdict was kept"),
        ];
        let mut sentences = Vec::new();
        for (amount, reason) in reasons.into_iter().filter(|(amount, _)| *amount > 0) {
            let cases = crate::text::count(amount, "case");
            sentences.push(format!("This leaves out {cases}, because {reason}."));
        }
        sentences
    }
}

impl State {
    /// Judges every result by this list from now on.
    pub fn use_known(&mut self, in_force: InForce) {
        let old_flag = self.known.in_force.policy.flag();
        self.verdict_flags
            .retain(|flag| Some(flag) != old_flag.as_ref());
        self.verdict_flags.extend(in_force.policy.flag());
        if let Some(known) = &in_force.list {
            self.list.change_where(
                |entry| !entry.verdicts.is_empty(),
                |entry| entry.verdicts[0].apply_known_failures(&entry.name, known),
            );
            self.list.apply_filters();
        }
        self.known.in_force = in_force;
    }

    /// Whether the latest edit that can be undone is one to the list, rather than to a case.
    pub fn was_list_edited_last(&self) -> bool {
        let last = self.known.history.last();
        last.is_some_and(|written| written.case_edits >= self.history.len())
    }
}
