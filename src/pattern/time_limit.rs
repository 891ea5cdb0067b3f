//! A limit on the time that searches may take together.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// A longer gap between two checks was spent suspended, which does not count.
const LONGEST_GAP: Duration = Duration::from_secs(1);

const SHORTEST_JUDGING_LIMIT: Duration = Duration::from_secs(5);

pub struct TimeLimit<'a> {
    pub limit: Duration,
    is_cancelled: &'a dyn Fn() -> bool,
    spent: Cell<Duration>,
    last_check: Cell<Instant>,
}

/// A search was given up. That says nothing of whether the pattern matches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OutOfTime;

impl<'a> TimeLimit<'a> {
    pub fn new(limit: Duration) -> Self {
        Self::or_cancelled(limit, &|| false)
    }

    /// The time is also up as soon as `is_cancelled` says so.
    pub fn or_cancelled(limit: Duration, is_cancelled: &'a dyn Fn() -> bool) -> Self {
        Self {
            limit,
            is_cancelled,
            spent: Cell::new(Duration::ZERO),
            last_check: Cell::new(Instant::now()),
        }
    }

    /// Judging may take as long as the steps may, but a short limit on those must not fail a case
    /// on a busy machine.
    pub fn for_judging(timeout: Duration, is_cancelled: &'a dyn Fn() -> bool) -> Self {
        Self::or_cancelled(timeout.max(SHORTEST_JUDGING_LIMIT), is_cancelled)
    }

    #[cfg(test)]
    pub fn unlimited() -> Self {
        Self::new(Duration::MAX)
    }

    pub fn check(&self) -> Result<(), OutOfTime> {
        let now = Instant::now();
        let gap = now - self.last_check.replace(now);
        self.spent.set(self.spent.get() + gap.min(LONGEST_GAP));
        if self.spent.get() >= self.limit || (self.is_cancelled)() {
            return Err(OutOfTime);
        }
        Ok(())
    }
}
