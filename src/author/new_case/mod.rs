//! Making a new case by watching the binary.

mod files;
mod store;

use std::io;
use std::path::PathBuf;

pub use store::{free_name, links_in, without_number};

use super::Refusal;
use super::caveat::Caveat;
use super::expect::ExpectationWriter;
use super::samples::Samples;
use super::template::Cause;
use super::weakness::passes_when_idle;
use crate::case::{Case, CaseError, Stream};
use crate::corpus::CorpusError;
use crate::format::{self, CaseEdit, CaseSpec};
use crate::observation::Exit;
use crate::run::{CaseResult, MissingVariables, Plan};
use crate::sandbox::CancelToken;
use crate::text::clip;

/// How often a failed trial is taken as one more sample, before the result counts as too erratic.
const MOST_REWRITES: usize = 4;
/// Lines that come and go, or change places, often agree by chance in a few runs.
const TRIALS_FOR_LOOSE_LINES: usize = 4;

pub struct NewCase {
    pub case: Case,
    pub caveats: Vec<Caveat>,
    /// Set if the failure that the case expects comes from the clean environment.
    pub missing: Option<MissingVariables>,
}

/// What to do if the binary succeeds, and a binary that does nothing would pass as well.
#[derive(Clone, Copy, PartialEq)]
pub enum SilentSuccess {
    Refuse,
    Allow,
}

#[derive(Debug, thiserror::Error)]
pub enum NewCaseError {
    #[error("`{0}` cannot be a case's name; use letters, digits and dashes, such as sorts-numbers")]
    BadName(String),
    #[error("{0} is a case, and no case can lie inside another; choose another folder")]
    InsideCase(String),
    #[error(
        "a numbered case at the top would keep the other cases from running; \
         leave the number out, put the case in a folder, or add a casebook.toml"
    )]
    WouldHideOthers,
    #[error("{} exists already, and is left as it is; choose another name", .0.display())]
    Exists(PathBuf),
    #[error("every number up to 999 is taken; start the name with a number of your own")]
    NoNumber,
    #[error("no case was written: {0}")]
    Run(String),
    #[error("no case was written: step {step} {exit}, so the steps after it never ran{said}")]
    EndedEarly {
        step: usize,
        exit: Exit,
        said: String,
    },
    #[error(
        "no case was written: the result differs from run to run in a way that no pattern caught \
         ({0})"
    )]
    Erratic(String),
    #[error(
        "no case was written: the binary printed nothing and changed nothing that can be \
         expected, so a binary that does nothing would pass; add a step that shows the effect \
         with --then, or pass --allow-silent if silence is the right result"
    )]
    ShowsNothing,
    #[error("no case was written: {0}")]
    Missing(MissingVariables),
    #[error("no case was written, because it could not be read back: {0}")]
    Unreadable(CaseError),
    #[error("no case was written: {0}")]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Corpus(#[from] CorpusError),
    #[error("cannot write the case: {0}")]
    Write(#[from] io::Error),
}

impl NewCase {
    /// Runs the case several times to learn what varies, and then tries what was written.
    pub fn record(
        spec: &CaseSpec,
        silent_success: SilentSuccess,
        plan: &Plan,
        cancel: &CancelToken,
    ) -> Result<Self, NewCaseError> {
        let first = plan.run_once(format::new_case(spec), cancel);
        let mut missing = MissingVariables::of_draft(plan, &first, cancel);
        let ran_to_end = check_ran_to_end(&first);
        // Any other variable may be one whose absence the case is meant to test.
        if let Some(found) = missing.take_if(|one| one.is_about_toolchain || ran_to_end.is_err()) {
            return Err(NewCaseError::Missing(found));
        }
        ran_to_end?;
        let succeeded = first.observation.last_exit() == Some(&Exit::Code(0));
        let mut samples = Samples::of(first, &plan.first_target().binary.path);
        samples.run_elsewhere(plan, cancel)?;
        let new_case = Self::that_passes(samples, plan, cancel)?;
        if succeeded
            && silent_success == SilentSuccess::Refuse
            && passes_when_idle(plan, &new_case.case, cancel).is_some()
        {
            return Err(NewCaseError::ShowsNothing);
        }
        Ok(Self {
            missing,
            ..new_case
        })
    }

    fn that_passes(
        mut samples: Samples,
        plan: &Plan,
        cancel: &CancelToken,
    ) -> Result<Self, NewCaseError> {
        let mut rewrites = 0;
        loop {
            let new_case = Self::from_samples(&samples)?;
            let Some(failed) = new_case.failed_trial(plan, cancel) else {
                return Ok(new_case);
            };
            check_ran_to_end(&failed)?;
            if rewrites == MOST_REWRITES {
                return Err(NewCaseError::Erratic(
                    failed.first_failure().unwrap_or_default(),
                ));
            }
            samples.add(failed)?;
            rewrites += 1;
        }
    }

    /// Expects all that the samples agree on.
    pub fn from_samples(samples: &Samples) -> Result<Self, Refusal> {
        let mut writer = ExpectationWriter::new(samples);
        let exit = samples.first().result.observation.last_exit();
        let code = exit.ok_or(Refusal::StepsNeverRan)?.code();
        writer.editor.apply(CaseEdit::SetExitCode(code))?;
        if code != 0 && samples.first().result.case.steps.len() > 1 {
            writer.caveats.push(Caveat::MayFailEarlier(code));
        }
        for stream in Stream::BOTH {
            writer.expect_stream(stream)?;
        }
        files::expect_changes(&mut writer);
        let written = writer.finish()?;
        Ok(Self {
            case: written.editor.edited(),
            caveats: written.caveats,
            missing: None,
        })
    }

    fn failed_trial(&self, plan: &Plan, cancel: &CancelToken) -> Option<CaseResult> {
        let has_loose_lines = self.caveats.iter().any(|caveat| match caveat {
            Caveat::Wildcards(found) => matches!(found.cause, Cause::LineOrder | Cause::Lines),
            _ => false,
        });
        let trials = if has_loose_lines {
            TRIALS_FOR_LOOSE_LINES
        } else {
            1
        };
        let mut results = (0..trials).map(|_| plan.run_once(self.case.clone(), cancel));
        results.find(|result| !result.status.held())
    }
}

fn check_ran_to_end(result: &CaseResult) -> Result<(), NewCaseError> {
    let observation = &result.observation;
    let (None, Some(exit)) = (&observation.halt, observation.last_exit()) else {
        return Err(NewCaseError::Run(
            result.first_failure().unwrap_or_default(),
        ));
    };
    if let Exit::Signal(_) = exit {
        return Err(Refusal::Signal.into());
    }
    let step = observation.steps.len();
    if step == result.case.steps.len() {
        return Ok(());
    }
    let stderr = String::from_utf8_lossy(&observation.steps[step - 1].output.stderr);
    let first_line = stderr.lines().next();
    let said = first_line.map(|line| format!("; it said: {}", clip(line, 200)));
    Err(NewCaseError::EndedEarly {
        step,
        exit: exit.clone(),
        said: said.unwrap_or_default(),
    })
}
