//! Which cases count as fixed or broken, and what they are compared with.
//!
//! A case keeps its mark when it is run again with the same verdict, so that looking into a broken
//! case does not take it off the list. A run of all the cases starts the count anew.

use std::sync::Arc;

use super::{CaseList, Entry, ResultDetails, State, Verdict};
use crate::compare::Pair;
use crate::run::Change;

/// The result that a case's present one is compared with.
pub struct Earlier {
    pub verdict: Verdict,
    /// A finished run of all the cases has counted the change, so the next such run will not.
    pub is_counted: bool,
}

/// What the fixed and broken cases are counted from.
#[derive(Default, PartialEq)]
pub enum Baseline {
    /// No case has had a second result yet.
    #[default]
    None,
    LastResults,
    /// The run that `--since` names, whatever is run afterwards.
    Record,
}

/// The current case's earlier result, beside its present one.
#[derive(Default)]
pub struct EarlierView {
    pub is_shown: bool,
    /// The present result for which a comparison was last asked for.
    pub requested: Option<Arc<ResultDetails>>,
    pub comparison: Option<EarlierComparison>,
}

pub struct EarlierComparison {
    pub earlier: Arc<ResultDetails>,
    pub now: Arc<ResultDetails>,
    pub pair: Pair,
}

impl Entry {
    pub fn change(&self) -> Option<Change> {
        let [now] = &self.verdicts[..] else {
            return None;
        };
        Change::between(self.earlier.as_ref()?.verdict.status, now.status)
    }

    /// To be called with the verdict that a new result has just replaced.
    pub fn compare_with(&mut self, replaced: Verdict) {
        if let [now] = &self.verdicts[..]
            && Change::between(replaced.status, now.status).is_some()
        {
            self.earlier = Some(Earlier {
                verdict: replaced,
                is_counted: false,
            });
        }
    }
}

impl CaseList {
    pub fn mark_changes_as_counted(&mut self) {
        let mark = |entry: &mut Entry| {
            if let Some(earlier) = &mut entry.earlier {
                earlier.is_counted = true;
            }
        };
        self.change_where(|entry| entry.earlier.is_some(), mark);
    }

    pub fn forget_counted_changes(&mut self) {
        let is_counted = |entry: &Entry| entry.earlier.as_ref().is_some_and(|one| one.is_counted);
        self.change_where(is_counted, |entry| entry.earlier = None);
    }
}

impl State {
    /// `None` unless the current case has an earlier result with its output and files.
    pub fn earlier_verdict(&self) -> Option<&Verdict> {
        let verdict = &self.list.current()?.earlier.as_ref()?.verdict;
        (verdict.held_details().is_some() || verdict.stored.is_some()).then_some(verdict)
    }

    /// `None` until it has been made for the result that is shown.
    pub fn earlier_comparison(&self) -> Option<&EarlierComparison> {
        self.list.current()?.earlier.as_ref()?;
        let comparison = self.earlier_view.comparison.as_ref()?;
        Arc::ptr_eq(&comparison.now, self.details()?).then_some(comparison)
    }
}
