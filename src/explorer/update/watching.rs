//! What runs when the program under test changes, and in which order.

use std::collections::HashSet;

use super::Explorer;
use super::running::case_refs;
use crate::corpus::CaseRef;
use crate::explorer::keys::{Action, press_to};
use crate::explorer::message::Effect;
use crate::explorer::state::{CaseList, Entry, Warning};

/// How long a case is assumed to take until it has run.
const ASSUMED_MILLIS: u64 = 1000;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Interest {
    Selected,
    Shown,
    Hidden,
}

/// Of the `wanted` cases, the selected first, then those shown, then the rest, each quickest first.
pub fn by_interest(list: &CaseList, wanted: impl Fn(&Entry) -> bool) -> Vec<CaseRef> {
    let name_at = |index: usize| &list.entries()[index].name;
    let selected: HashSet<&String> = list.selected_indices().into_iter().map(name_at).collect();
    let shown: HashSet<&String> = list.listed().map(|entry| &entry.name).collect();
    let interest = |entry: &Entry| {
        if selected.contains(&entry.name) {
            Interest::Selected
        } else if shown.contains(&entry.name) {
            Interest::Shown
        } else {
            Interest::Hidden
        }
    };
    let mut entries: Vec<&Entry> = list.entries().iter().filter(|one| wanted(one)).collect();
    entries.sort_by_cached_key(|entry| (interest(entry), last_millis(entry)));
    case_refs(entries.into_iter())
}

fn last_millis(entry: &Entry) -> u64 {
    let millis = entry.verdicts.first().and_then(|verdict| verdict.millis);
    millis.unwrap_or(ASSUMED_MILLIS)
}

impl Explorer {
    pub(super) fn toggle_watch(&mut self) {
        self.state.is_watching = !self.state.is_watching;
        if !self.state.is_watching {
            self.state.inform("No longer watching.");
            self.effects.push(Effect::StopWatching);
            return;
        }
        let watched = if self.state.watch_paths.is_empty() {
            "it or the binary"
        } else {
            // Nothing says what those files held when the results so far were made.
            self.outdate_results();
            "it, the binary or a watched path"
        };
        let advice = press_to(Action::Watch, "stop");
        let text = format!("Watching: a case reruns when {watched} changes. {advice}");
        self.state.inform(text);
        self.effects.push(Effect::Watch);
    }

    pub(super) fn watch_failed(&mut self, reason: &str) {
        self.state.is_watching = false;
        self.state.notice = None;
        let warning = Warning::FromWatcher(format!("watching is off, because {reason}"));
        self.state.add_warning(warning);
    }

    /// The new build cannot run yet, but there is no more use in testing the old one.
    pub(super) fn binary_changing(&mut self) {
        if self.state.is_watching {
            self.outdate_results();
            self.abandon_run();
            let text = "The binary is changing. The cases will run when it is complete.";
            self.state.inform(text);
        }
    }

    pub(super) fn binary_changed(&mut self) {
        if !self.state.is_watching || self.state.binaries().is_empty() {
            return;
        }
        self.outdate_results();
        let cases = by_interest(&self.state.list, |_| true);
        if !cases.is_empty() {
            self.run(cases);
        }
    }

    /// Nothing says which transcripts read the file, so all of them run.
    pub(super) fn helper_changed(&mut self) {
        if !self.state.is_watching {
            return;
        }
        let is_transcript =
            |entry: &Entry| entry.case_ref.as_ref().is_some_and(CaseRef::is_transcript);
        let list = &mut self.state.list;
        list.change_where(is_transcript, |one| one.is_outdated = true);
        let cases = by_interest(list, |one| is_transcript(one) || !one.is_idle());
        if cases.iter().any(|case_ref| self.state.can_run(case_ref)) {
            self.run(cases);
        }
    }

    fn outdate_results(&mut self) {
        let list = &mut self.state.list;
        list.change_where(|one| !one.is_outdated, |one| one.is_outdated = true);
    }
}
