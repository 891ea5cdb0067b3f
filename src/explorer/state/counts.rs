//! Totals over all the cases. They follow each change, so that no frame has to count.

use super::Entry;
use crate::run::{Change, Tally};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    /// The statuses that the first binary got, apart from those in `now_passing`.
    pub tally: Tally,
    /// Listed as known failures, and passed.
    pub now_passing: usize,
    pub fixed: usize,
    pub broke: usize,
    /// Of the cases that several binaries ran.
    pub same: usize,
    pub differing: usize,
    /// The cases that the keys for failures work on.
    pub failures: usize,
    pub stale: usize,
    pub marked: usize,
    pub detail_bytes: usize,
}

impl Counts {
    pub(super) fn add(&mut self, entry: &Entry) {
        self.combine(entry, |total, share| *total += share);
    }

    pub(super) fn remove(&mut self, entry: &Entry) {
        self.combine(entry, |total, share| *total -= share);
    }

    /// Calls `apply` with each total, and with the entry's share of it.
    fn combine(&mut self, entry: &Entry, apply: fn(&mut usize, usize)) {
        let status = entry.verdicts.first().map(|verdict| verdict.status);
        let tally: Tally = status.filter(|_| !entry.now_passes()).into_iter().collect();
        apply(&mut self.tally.passed, tally.passed);
        apply(&mut self.tally.failed, tally.failed);
        apply(&mut self.tally.known, tally.known);
        apply(&mut self.tally.skipped, tally.skipped);
        apply(&mut self.tally.unfinished, tally.unfinished);
        apply(&mut self.now_passing, entry.now_passes().into());

        let change = entry.change();
        apply(&mut self.fixed, (change == Some(Change::Fixed)).into());
        apply(&mut self.broke, (change == Some(Change::Broke)).into());

        let differs = !entry.differences.is_empty();
        let is_same = entry.is_compared() && !differs;
        apply(&mut self.same, is_same.into());
        apply(&mut self.differing, differs.into());
        apply(&mut self.failures, entry.has_failed().into());
        apply(&mut self.stale, entry.staleness.is_some().into());
        apply(&mut self.marked, entry.is_marked.into());
        apply(&mut self.detail_bytes, entry.held_bytes());
    }
}
