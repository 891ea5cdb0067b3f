//! Counting fixed and broken cases as runs start, give results and end.

use super::Explorer;
use crate::explorer::state::{Baseline, Verdict};

impl Explorer {
    /// Whether the latest run is one of all the cases, counted from their last results.
    fn is_whole_run(&self) -> bool {
        let state = &self.state;
        let entries = state.list.entries().iter();
        let runnable = entries.filter(|entry| entry.case_ref.is_some()).count();
        let has_all = state.run.as_ref().is_some_and(|run| run.total >= runnable);
        has_all && state.baseline != Baseline::Record
    }

    pub(super) fn start_counting_changes(&mut self) {
        if self.is_whole_run() {
            self.state.list.forget_counted_changes();
        }
    }

    /// The changes of a run that was cut short carry over, since the user may not have seen them.
    pub(super) fn finish_counting_changes(&mut self) {
        let run = self.state.run.as_ref();
        if self.is_whole_run() && run.is_some_and(|run| run.done == run.total) {
            self.state.list.mark_changes_as_counted();
        }
    }

    /// `replaced` is the verdict that the entry at `index` had before its new result.
    pub(super) fn count_change(&mut self, index: usize, replaced: Verdict) {
        let state = &mut self.state;
        if state.is_comparing() || state.baseline == Baseline::Record {
            return;
        }
        state.baseline = Baseline::LastResults;
        state
            .list
            .change(index, |entry| entry.compare_with(replaced));
    }
}
