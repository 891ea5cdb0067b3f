//! Counting fixed and broken cases, and showing what a case gave before.

use std::sync::Arc;

use super::Explorer;
use crate::explorer::message::Effect;
use crate::explorer::state::{Baseline, Earlier, EarlierComparison, Pane, ResultSource, Verdict};

impl Explorer {
    /// Calls `start`. If that starts a run of all the cases, the changes are counted anew.
    pub(super) fn counting_anew(&mut self, start: impl FnOnce(&mut Self)) {
        let last_run = self.state.run.as_ref().map(|run| run.id);
        start(self);
        let state = &mut self.state;
        let entries = state.list.entries().iter();
        let runnable = entries.filter(|entry| entry.case_ref.is_some()).count();
        if let Some(run) = &state.run
            && Some(run.id) != last_run
            && run.total >= runnable
            && state.baseline != Baseline::Record
        {
            state.whole_run = Some(run.id);
            state.list.forget_counted_changes();
        }
    }

    /// The changes of a run that was cut short carry over, since the user may not have seen them.
    pub(super) fn finish_counting_changes(&mut self) {
        if let Some(run) = &self.state.run
            && self.state.whole_run == Some(run.id)
            && run.done == run.total
        {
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
        let list = &mut state.list;
        list.change(index, |entry| entry.compare_with(replaced));
    }

    /// Takes in a stored result that is not the case's present one.
    pub(super) fn restore_earlier(&mut self, index: usize, verdict: Verdict) {
        let state = &mut self.state;
        if state.baseline == Baseline::Record {
            return;
        }
        let is_counted = match &state.list.entries()[index].earlier {
            // These are the details of a result whose status came first.
            Some(own) if own.verdict.source == verdict.source => own.is_counted,
            None if verdict.source == ResultSource::Earlier && state.whole_run.is_none() => true,
            _ => return,
        };
        state.baseline = Baseline::LastResults;
        let earlier = Earlier {
            verdict,
            is_counted,
        };
        let list = &mut state.list;
        list.change(index, |entry| entry.earlier = Some(earlier));
    }

    pub(super) fn toggle_earlier(&mut self) {
        let state = &mut self.state;
        let has_earlier = state.list.current().map(|entry| entry.earlier.is_some());
        match has_earlier {
            _ if state.earlier_view.is_shown && !state.reference.is_shown => {
                state.earlier_view.is_shown = false;
            }
            None => return self.refuse_without_a_case(),
            Some(false) => return state.inform("This case was neither fixed nor broken."),
            Some(true) if state.earlier_verdict().is_none() => {
                return state.inform("Of the earlier result, only the verdict was kept.");
            }
            Some(true) => {
                state.earlier_view.is_shown = true;
                state.reference.is_shown = false;
                // Where only one pane fits, the one with the comparison is the one to show.
                if self.layout().frames[Pane::LowerLeft].is_none() {
                    self.state.set_focus(Pane::LowerLeft);
                }
            }
        }
        self.show_changed_counterpart();
    }

    /// Asks for the comparison that the case on the screen needs, if it has not been asked for.
    pub(super) fn follow_with_earlier(&mut self) {
        let state = &self.state;
        let view = &state.earlier_view;
        let has_changed = state.list.current().and_then(|one| one.change()).is_some();
        if (has_changed || view.is_shown)
            && state.earlier_verdict().is_some()
            && let Some(now) = state.details()
            && view.requested.as_ref().map(Arc::as_ptr) != Some(Arc::as_ptr(now))
        {
            self.state.earlier_view.requested = Some(Arc::clone(now));
            self.effects.push(Effect::CompareWithEarlier);
        }
    }

    pub(super) fn compared_with_earlier(&mut self, comparison: EarlierComparison) {
        self.state.earlier_view.comparison = Some(comparison);
        if self.state.earlier_view.is_shown {
            self.show_changed_counterpart();
        }
    }
}
