//! Taking in what is read from the disk, at the start and whenever it changes.

use super::Explorer;
use crate::binary::Binary;
use crate::explorer::message::{ChangedCase, Effect, RestoredCase};
use crate::explorer::state::{Details, Entry, LoadedCase, ResultSource, limit_details};

impl Explorer {
    pub(super) fn cases_loaded(&mut self, cases: Vec<LoadedCase>) {
        let list = &mut self.state.list;
        for loaded in cases {
            let Some(index) = list.index_of(&loaded.case.name) else {
                continue;
            };
            // A run may have brought a newer version already.
            let known = list.entries()[index].loaded.as_ref();
            if known.is_none_or(|known| known.sha256 == loaded.sha256) {
                list.change(index, |entry| entry.loaded = Some(loaded));
            }
        }
        if list.is_filtered() {
            list.apply_filters();
        }
    }

    pub(super) fn restored(&mut self, cases: Vec<RestoredCase>) {
        for restored in cases {
            self.restore(restored);
        }
        limit_details(&mut self.state.list);
    }

    fn restore(&mut self, restored: RestoredCase) {
        let RestoredCase {
            name,
            loaded,
            mut verdict,
        } = restored;
        self.awaited_details.take_if(|awaited| *awaited == name);
        let state = &mut self.state;
        let Some(index) = state.list.index_of(&name) else {
            return;
        };
        let own = state.list.entries()[index].verdicts.first();
        let has_run = own.is_some_and(|own| own.source == ResultSource::Run);
        if verdict.source == ResultSource::OtherMemory && !state.binaries().is_empty() {
            return;
        }
        if has_run || verdict.source == ResultSource::Earlier {
            self.restore_earlier(index, verdict);
        } else if own.is_none_or(|own| own.held_details().is_none()) {
            if let Some(known) = &state.known.in_force.list {
                verdict.apply_known_failures(&name, known);
            }
            state.list.change(index, |entry| {
                entry.loaded = entry.loaded.take().or(loaded);
                entry.set_result(vec![verdict], Vec::new());
            });
        }
    }

    /// Puts this binary's remembered results in the place of any other's. A record's results stay.
    pub(super) fn recall(&mut self, binary: &Binary) {
        let state = &mut self.state;
        if state.origin.recorded_with.is_some() {
            return;
        }
        state.origin.remembered_with = None;
        let forget = |entry: &mut Entry| entry.set_result(Vec::new(), Vec::new());
        state
            .list
            .change_where(|entry| !entry.verdicts.is_empty(), forget);
        self.awaited_details = None;
        self.effects.push(Effect::Recall(binary.clone()));
    }

    /// Only for a case that has reached the screen, and so not for those that keys rush past.
    pub(super) fn load_shown_details(&mut self) {
        if let Some(entry) = self.state.list.current()
            && let Some(verdict) = self.state.verdict()
            && matches!(verdict.details, Details::Stored)
            && self.awaited_details.as_ref() != Some(&entry.name)
        {
            self.awaited_details = Some(entry.name.clone());
            self.effects.push(Effect::LoadDetails(entry.name.clone()));
        }
    }

    pub(super) fn cases_changed(&mut self, changed: Vec<ChangedCase>, removed: &[String]) {
        let mut added = Vec::new();
        if self.state.origin.takes_new_cases {
            added.extend(changed.iter().map(|one| one.case_ref.clone()));
        }
        let list = &mut self.state.list;
        list.add_and_remove(added, removed);
        let mut to_rerun = Vec::new();
        for ChangedCase { case_ref, loaded } in changed {
            let Some(index) = list.index_of(&case_ref.name) else {
                continue;
            };
            let entry = &list.entries()[index];
            let known = entry.loaded.as_ref();
            let differs = known.is_none_or(|known| known.sha256 != loaded.sha256);
            if differs && (self.state.is_watching || !entry.verdicts.is_empty()) {
                to_rerun.push(case_ref);
            }
            list.change(index, |entry| entry.loaded = Some(loaded));
        }
        self.rerun_first(to_rerun);
    }
}
