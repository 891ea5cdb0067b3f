//! Everything that one run of one case showed, as plain data.
//!
//! The sandbox makes an observation, and the verdict reads it. Neither knows the other.

mod arrival;
mod check;
mod environment;
mod exit;
mod halt;
mod probe;
mod snapshots;
mod streams;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub use self::arrival::{Arrival, ArrivalRecorder, Turn};
pub use self::check::{Check, Origin, Sight};
pub use self::environment::{EnvEntry, EnvId, EnvMode, EnvSource, EnvSummary};
pub use self::exit::Exit;
pub use self::halt::Halt;
pub use self::probe::{MOST_PROBED_BYTES, Probe, ProbeKind};
pub use self::snapshots::Snapshots;
pub use self::streams::Streams;
use crate::case::{Expectation, Place, Scope, Tokens};
use crate::disk::{Node, Tree, TreePath};
use crate::text::Bytes;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Observation {
    pub tokens: Tokens,
    pub env: EnvSummary,
    /// The steps that started.
    pub steps: Vec<StepResult>,
    /// What each line of a script found, if the script got that far.
    pub checks: BTreeMap<Place, Check>,
    pub halt: Option<Halt>,
    /// What each probe found, or `None` if nothing was there.
    pub readings: BTreeMap<Probe, Option<Node>>,
    /// The files at the end. They are listed only if an expected one is missing.
    pub listing: Vec<TreePath>,
    pub snapshots: Option<Snapshots>,
    /// The same for the private home of a clean environment.
    pub home: Option<Snapshots>,
    /// The working directory, if it was left in place.
    pub kept: Option<PathBuf>,
}

impl Observation {
    pub fn halted(halt: Halt) -> Self {
        Self {
            halt: Some(halt),
            ..Self::default()
        }
    }

    /// The step whose exit code counts in this scope, if it started.
    pub fn last_step_in(&self, scope: Scope) -> Option<usize> {
        match scope {
            Scope::Run => self.steps.len().checked_sub(1),
            Scope::Step(step) => (step < self.steps.len()).then_some(step),
        }
    }

    /// For an expectation of one step, that step. A script may look at an earlier one's output.
    pub fn step_behind(&self, expectation: &Expectation) -> Option<usize> {
        let own = expectation.step()?;
        match self.sights(expectation).first().map(|sight| &sight.origin) {
            Some(Origin::Output { step, .. }) => step.or(Some(own)),
            _ => Some(own),
        }
    }

    /// What a line of a script looked at.
    pub fn sights(&self, expectation: &Expectation) -> &[Sight] {
        self.checks
            .get(&expectation.place)
            .map_or(&[], Check::sights)
    }

    /// How the last step that started ended, unless it was cut short.
    pub fn last_exit(&self) -> Option<&Exit> {
        self.steps.last()?.exit.as_ref()
    }

    pub fn exits(&self) -> Vec<Option<Exit>> {
        self.steps.iter().map(|step| step.exit.clone()).collect()
    }

    /// The working directory at the end. Empty if no snapshots were taken.
    pub fn last_tree(&self) -> Tree {
        match &self.snapshots {
            Some(snapshots) => snapshots.last(),
            None => Tree::default(),
        }
    }

    /// The content of the file that an expectation is about.
    pub fn content(&self, expectation: &Expectation) -> Option<&Bytes> {
        let reading = self.readings.get(&Probe::of(expectation)?)?;
        reading.as_ref()?.content()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StepResult {
    /// `None` if it was cut short.
    pub exit: Option<Exit>,
    pub output: Streams<Bytes>,
    /// Only for showing the output. It depends on timing, so no verdict may rest on it.
    pub arrival: Arrival,
    /// How much of stdout came after the exit code, as that of a shell's `EXIT` trap does.
    pub late_bytes: usize,
    pub millis: u64,
    /// A background child still held its output when the case ended.
    pub leaked: bool,
}

impl StepResult {
    pub fn succeeded(&self) -> bool {
        self.exit == Some(Exit::Code(0))
    }

    pub fn ending(&self) -> String {
        match &self.exit {
            Some(exit) => exit.to_string(),
            None => "was cut short".to_owned(),
        }
    }
}
