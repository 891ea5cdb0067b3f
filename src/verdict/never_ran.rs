//! The steps that a case left out because an earlier one exited non-zero.

use std::fmt;

use crate::case::Case;
use crate::observation::{Exit, Observation};

/// Steps count from 1.
#[derive(Clone, Debug, PartialEq)]
pub struct StepsNeverRan {
    /// The step that ended the case.
    pub step: usize,
    pub exit: Exit,
    /// The case's last step.
    pub last: usize,
}

impl StepsNeverRan {
    pub fn of(case: &Case, observation: &Observation) -> Option<Self> {
        // In the other formats, no exit code ends a case by itself.
        let exit = observation
            .last_exit()
            .filter(|_| case.format.needs_binary())?
            .clone();
        let step = observation.steps.len();
        let last = case.steps.len();
        (exit.code() != 0 && step < last).then_some(Self { step, exit, last })
    }
}

impl fmt::Display for StepsNeverRan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { step, exit, last } = self;
        let next = step + 1;
        if next == *last {
            write!(f, "step {step} {exit}, so step {last} never ran")
        } else {
            write!(f, "step {step} {exit}, so steps {next} to {last} never ran")
        }
    }
}
