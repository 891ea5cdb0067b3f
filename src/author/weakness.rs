//! Weak spots that only a run can show.

use super::{Finding, Issue};
use crate::case::{Case, Location, Rule, file};
use crate::observation::{Exit, StepResult};
use crate::run::{CaseResult, Plan};
use crate::sandbox::CancelToken;
use crate::verdict::{Coverage, Transcript, judge};

/// Whether the case passes against a binary that only exits with the expected 0, 1 or 2.
pub fn idle_finding(plan: &Plan, case: &Case, cancel: &CancelToken) -> Option<Finding> {
    let code = case
        .expectations
        .iter()
        .find_map(|expectation| match expectation.rule {
            Rule::ExitCode { code: code @ 0..=2 } => Some(code),
            _ => None,
        })?;
    // Such a binary leaves the prepared directory as it is, so none has to run.
    let mut observation = plan
        .try_case(
            Case {
                commands: Vec::new(),
                ..case.clone()
            },
            cancel,
        )
        .observation;
    observation.steps.push(StepResult {
        exit: Some(Exit::Code(code)),
        ..StepResult::default()
    });
    judge(case, &observation)
        .iter()
        .all(|outcome| outcome.holds)
        .then(|| Finding {
            at: Location::of(file::EXPECTED),
            issue: Issue::PassesWhenIdle { code },
        })
}

pub fn run_findings(result: &CaseResult) -> Vec<Finding> {
    let mut findings = Vec::new();
    if result.observation.halt.is_some() {
        return findings;
    }
    let (ran, total) = (result.observation.steps.len(), result.case.commands.len());
    if ran < total {
        findings.push(Finding {
            at: Location::of(file::COMMAND),
            issue: Issue::StepsNeverRun { ran, total },
        });
    }
    let coverage = Coverage::new(&result.case, &Transcript::default());
    let unchecked: Vec<_> = result
        .observation
        .history
        .iter()
        .flat_map(|history| coverage.unchecked_changes(history))
        .map(|change| change.path)
        .collect();
    if !unchecked.is_empty() {
        findings.push(Finding {
            at: Location::of(file::EXPECTED),
            issue: Issue::UncheckedChanges(unchecked),
        });
    }
    findings
}
