//! The one way from a result to edits of its case, for the command line and the explorer alike.

use std::sync::Arc;

use super::expect::ExpectationWriter;
use super::{FileEdit, Refusal};
use crate::case::{Location, Place, Stream};
use crate::disk::TreePath;
use crate::observation::{Exit, Halt};
use crate::run::{CaseResult, Plan, Status};
use crate::sandbox::CancelToken;
use crate::verdict::Actual;

/// What the user wants taken from a result into its case.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// Bless every failed expectation that may be blessed.
    BlessAll,
    Bless(Place),
    /// Expect a line of the output, counted from 1.
    ExpectLine {
        stream: Stream,
        line: usize,
    },
    /// Expect a path to be as it was at the end.
    ExpectPath(TreePath),
}

#[derive(Debug, Default)]
pub struct Proposal {
    pub edits: Vec<FileEdit>,
    /// The expectations that [`Request::BlessAll`] left as they are.
    pub refused: Vec<Refused>,
}

#[derive(Debug)]
pub struct Refused {
    pub at: Location,
    pub refusal: Refusal,
}

/// Plans the edits and writes nothing. The case runs again, to show what varies between runs.
pub fn propose(
    plan: &Plan,
    result: &CaseResult,
    request: &Request,
    cancel: &CancelToken,
) -> Result<Proposal, Refusal> {
    check_trustworthy(result)?;
    let run_again = || {
        let again = plan.run_once(Arc::clone(&result.case), cancel);
        check_ends_alike(result, &again).map(|()| again)
    };
    // A result that was remembered from `casebook run` has no snapshots to compare files by.
    let first = match result.observation.snapshots {
        Some(_) => result,
        None => &run_again()?,
    };
    let program = &plan.first_target().binary.path;
    ExpectationWriter::new(first, &run_again()?, program).carry_out(request)
}

/// What [`propose`] gives for a program that does the same in every run.
#[cfg(test)]
pub fn propose_for_steady_program(
    result: &CaseResult,
    request: &Request,
) -> Result<Vec<FileEdit>, Refusal> {
    check_trustworthy(result)?;
    let writer = ExpectationWriter::new(result, result, std::path::Path::new("/bin/tool"));
    Ok(writer.carry_out(request)?.edits)
}

/// Whether the run is one to take any expectation from.
fn check_trustworthy(result: &CaseResult) -> Result<(), Refusal> {
    let observation = &result.observation;
    match &observation.halt {
        Some(Halt::Broken) => return Err(Refusal::Broken),
        Some(halt) => return Err(Refusal::Halted(halt.clone())),
        None => {}
    }
    if let Some(Exit::Signal(_)) = observation.last_exit() {
        return Err(Refusal::Signal);
    }
    match result.status {
        Status::Xfail => return Err(Refusal::Known),
        Status::Flaky => return Err(Refusal::Flaky),
        _ => {}
    }
    let mut mismatches = result.mismatches();
    let exit_is_wrong = mismatches.any(|outcome| matches!(outcome.actual, Actual::Exit { .. }));
    if exit_is_wrong && observation.steps.len() < result.case.steps.len() {
        return Err(Refusal::StepsNeverRan);
    }
    Ok(())
}

/// Beside a run that went another way, every word would seem to vary.
fn check_ends_alike(result: &CaseResult, again: &CaseResult) -> Result<(), Refusal> {
    let exits = |run: &CaseResult| -> Vec<Option<Exit>> {
        let steps = run.observation.steps.iter();
        steps.map(|step| step.exit.clone()).collect()
    };
    if again.observation.halt.is_some() || exits(again) != exits(result) {
        return Err(Refusal::SecondRunDiffers);
    }
    Ok(())
}

impl ExpectationWriter<'_> {
    pub(super) fn carry_out(mut self, request: &Request) -> Result<Proposal, Refusal> {
        let result = self.result;
        let mut refused = Vec::new();
        match request {
            Request::BlessAll => {
                for outcome in result.mismatches() {
                    if let Err(refusal) = self.bless(outcome) {
                        let at = outcome.expectation.at().clone();
                        refused.push(Refused { at, refusal });
                    }
                }
            }
            Request::Bless(place) => {
                let mut mismatches = result.mismatches();
                let outcome = mismatches.find(|outcome| outcome.expectation.place == *place);
                self.bless(outcome.ok_or(Refusal::Holds)?)?;
            }
            Request::ExpectLine { stream, line } => self.expect_line(*stream, *line)?,
            Request::ExpectPath(path) => {
                self.expect_path(path, result.observation.last_tree().get(path))?;
            }
        }
        let edits = self.editor.file_edits();
        Ok(Proposal { edits, refused })
    }
}
