//! Counting results.

use std::fmt;

use super::Status;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub passed: usize,
    /// With the flaky, and the known failures that passed.
    pub failed: usize,
    pub known: usize,
    pub skipped: usize,
    pub unfinished: usize,
}

impl Tally {
    pub fn add(&mut self, status: Status) {
        match status {
            Status::Pass => self.passed += 1,
            Status::Xfail => self.known += 1,
            Status::Skipped => self.skipped += 1,
            Status::NotRun | Status::Unfinished => self.unfinished += 1,
            Status::Xpass | Status::Flaky | Status::Fail => self.failed += 1,
        }
    }

    /// A run that skips everything has shown nothing.
    pub fn is_all_skipped(self) -> bool {
        self.skipped > 0
            && self
                == Self {
                    skipped: self.skipped,
                    ..Self::default()
                }
    }

    pub fn is_as_expected(self) -> bool {
        self.failed == 0 && self.unfinished == 0 && !self.is_all_skipped()
    }
}

impl FromIterator<Status> for Tally {
    fn from_iter<I: IntoIterator<Item = Status>>(statuses: I) -> Self {
        let mut tally = Self::default();
        for status in statuses {
            tally.add(status);
        }
        tally
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed, {} failed", self.passed, self.failed)?;
        if self.known > 0 {
            write!(f, ", {} known", self.known)?;
        }
        if self.skipped > 0 {
            write!(f, ", {} skipped", self.skipped)?;
        }
        Ok(())
    }
}
