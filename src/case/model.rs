//! A case: an initial tree, the steps to run in it, and what is expected of them.

use std::time::Duration;

use super::{
    Action, CaseError, Expectation, Fixture, Place, Rule, Scope, ScriptLine, Step, Stream,
};
use crate::disk::Tree;

/// A case with `errors` is broken: it holds what could be read, and must not be run.
#[derive(Clone, Debug, Default)]
pub struct Case {
    pub name: String,
    pub format: FormatId,
    /// The case's files as they were read. Every field below is derived from them.
    pub files: Tree,
    pub description: String,
    pub tags: Vec<String>,
    pub timeout: Option<Duration>,
    /// What the working directory holds before the first step, apart from the fixture.
    pub initial_tree: Tree,
    pub fixture: Option<Fixture>,
    pub env: Vec<Variable>,
    pub steps: Vec<Step>,
    pub expectations: Vec<Expectation>,
    pub errors: Vec<CaseError>,
}

/// The formats that a case can be written in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum FormatId {
    #[default]
    Protocol2,
    Cram {
        /// How many spaces stand before commands and output.
        indent: u8,
    },
    Testscript,
}

impl FormatId {
    /// Whether every step is a run of the binary. In other formats it is one program among many.
    pub fn needs_binary(self) -> bool {
        self == Self::Protocol2
    }

    /// Whether tokens are filled into its files, and put back into the output before it is judged.
    pub fn has_tokens(self) -> bool {
        self == Self::Protocol2
    }

    /// In a transcript, stdout has all that was printed to either stream.
    pub fn name_of(self, stream: Stream) -> &'static str {
        match (self, stream) {
            (Self::Cram { .. }, _) => "output",
            (_, Stream::Stdout) => "stdout",
            (_, Stream::Stderr) => "stderr",
        }
    }

    /// Whether a case is one file, and not a folder.
    pub fn is_single_file(self) -> bool {
        self != Self::Protocol2
    }
}

/// An environment variable that a case sets for all its steps.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: String,
    pub value: String,
}

impl Case {
    pub fn is_broken(&self) -> bool {
        !self.errors.is_empty()
    }

    /// Only for a case of one file, whose expectations are in the order of their places.
    pub fn expectation_at(&self, place: &Place) -> Option<&Expectation> {
        let found = self
            .expectations
            .binary_search_by(|one| one.place.cmp(place));
        self.expectations.get(found.ok()?)
    }

    /// Empty unless the case is a script.
    pub fn script_lines(&self) -> impl Iterator<Item = &ScriptLine> {
        self.steps.iter().flat_map(|step| match &step.action {
            Action::Script { lines } => &lines[..],
            Action::Binary { .. } | Action::Shell { .. } => &[],
        })
    }

    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.expectations
            .iter()
            .map(|expectation| &expectation.rule)
    }

    /// Whether the step has an exit code of its own to meet. If so, no code ends the case there.
    pub fn expects_exit_code_of(&self, step: usize) -> bool {
        self.expectations.iter().any(|expectation| {
            expectation.scope == Scope::Step(step)
                && matches!(expectation.rule, Rule::ExitCode { .. })
        })
    }
}
