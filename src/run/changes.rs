//! Which cases a run fixed, and which it broke.

use std::collections::BTreeMap;
use std::fmt;

use super::{CaseResult, Status};
use crate::observation::EnvId;

/// In the order in which they are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Broke,
    Fixed,
}

/// The names are sorted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Changes {
    pub fixed: Vec<String>,
    pub broke: Vec<String>,
}

/// What is needed of an earlier result to tell whether a case has changed.
#[derive(Clone, Debug)]
pub struct EarlierStatus {
    pub status: Status,
    pub case_sha256: String,
    pub env: EnvId,
}

/// Compares the results of a run, as they arrive, with earlier ones.
#[derive(Default)]
pub struct ChangeCounter {
    earlier: BTreeMap<String, EarlierStatus>,
    changes: Changes,
    compared: usize,
    /// The cases that got a verdict, and had none before.
    pub new: usize,
    /// The fixed and broken cases whose own files have changed too.
    pub edited: usize,
    /// Those whose earlier result is from another environment.
    pub in_other_env: usize,
}

impl Change {
    /// Only the expectations count. Listing a case as a known failure changes nothing.
    pub fn between(before: Status, now: Status) -> Option<Self> {
        if !before.has_verdict() || !now.has_verdict() {
            return None;
        }
        match (before.held(), now.held()) {
            (false, true) => Some(Self::Fixed),
            (true, false) => Some(Self::Broke),
            _ => None,
        }
    }
}

impl ChangeCounter {
    /// `earlier` is by the case's name.
    pub fn new(earlier: BTreeMap<String, EarlierStatus>) -> Self {
        Self {
            earlier,
            ..Self::default()
        }
    }

    pub fn add(&mut self, result: &CaseResult) {
        if !result.status.has_verdict() {
            return;
        }
        let name = &result.case.name;
        let earlier = self.earlier.get(name);
        let Some(earlier) = earlier.filter(|earlier| earlier.status.has_verdict()) else {
            self.new += 1;
            return;
        };
        self.compared += 1;
        let names = match Change::between(earlier.status, result.status) {
            Some(Change::Fixed) => &mut self.changes.fixed,
            Some(Change::Broke) => &mut self.changes.broke,
            None => return,
        };
        names.insert(names.partition_point(|other| other < name), name.clone());
        if earlier.case_sha256 != result.case.files.digest() {
            self.edited += 1;
        }
        if earlier.env != result.observation.env.id {
            self.in_other_env += 1;
        }
    }

    /// `None` if no case had an earlier result to compare with.
    pub fn changes(&self) -> Option<&Changes> {
        (self.compared > 0).then_some(&self.changes)
    }
}

impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { fixed, broke } = self;
        write!(f, "+{} fixed, -{} broke", fixed.len(), broke.len())
    }
}

#[cfg(test)]
mod tests {
    use super::Status::*;
    use super::*;

    #[test]
    fn a_change_is_between_two_verdicts_whatever_is_listed() {
        for passed in [Pass, Xpass] {
            for failed in [Fail, Xfail, Flaky] {
                assert_eq!(Change::between(failed, passed), Some(Change::Fixed));
                assert_eq!(Change::between(passed, failed), Some(Change::Broke));
                assert_eq!(Change::between(Fail, failed), None);
            }
            assert_eq!(Change::between(Pass, passed), None);
            for no_verdict in [Skipped, Unfinished] {
                assert_eq!(Change::between(passed, no_verdict), None);
                assert_eq!(Change::between(no_verdict, passed), None);
            }
        }
    }
}
