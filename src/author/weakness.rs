//! Weak spots that only a run can show.

use std::sync::Arc;

use crate::case::{Case, Rule};
use crate::format::{self, Finding, FindingKind, Part};
use crate::observation::{Exit, Halt, StepResult};
use crate::run::{CaseResult, Job, Plan, Status};
use crate::sandbox::{CancelToken, Variation};
use crate::verdict::{Coverage, Transcript, judge};

/// The engine's work on one case for `check --run`.
pub fn check_by_running(job: &Job<'_>) -> Vec<Finding> {
    let result = job.run();
    if !job.case.format.needs_binary() {
        return Vec::from_iter(weakness_of_commands(job, &result));
    }
    let mut findings = Vec::new();
    // What a known failure or a halted run left undone says nothing about the case.
    if result.status != Status::Xfail && result.observation.halt.is_none() {
        findings.extend(steps_never_run(&result));
        findings.extend(unchecked_changes(&result));
    }
    findings.extend(passes_when_idle(job.plan, &job.case, job.cancel));
    findings
}

fn finding(case: &Case, part: Part<'_>, kind: FindingKind) -> Finding {
    kind.at(format::location(case, part))
}

/// For a transcript or a script, whose commands decide for themselves which files to look at.
fn weakness_of_commands(job: &Job<'_>, result: &CaseResult) -> Option<Finding> {
    let found = |kind| Some(finding(&job.case, Part::Expectations, kind));
    if let Some(Halt::Skipped { reason }) = &result.observation.halt {
        return found(FindingKind::Skipped(reason.clone()));
    }
    if !job.plan.first_target().binary.is_given() {
        return None;
    }
    let idle = Variation {
        program: Some(which::which("true").ok()?),
        ..Variation::default()
    };
    let run = job
        .plan
        .run_varied(Arc::clone(&job.case), &idle, job.cancel);
    if !run.status.held() {
        return None;
    }
    found(FindingKind::PassesWhenIdle { code: 0 })
}

fn steps_never_run(result: &CaseResult) -> Option<Finding> {
    let ran = result.observation.steps.len();
    let total = result.case.steps.len();
    let kind = FindingKind::StepsNeverRun { ran, total };
    (ran < total).then(|| finding(&result.case, Part::Steps, kind))
}

fn unchecked_changes(result: &CaseResult) -> Option<Finding> {
    let coverage = Coverage::new(&result.case, &Transcript::default());
    let changes = coverage.unchecked_changes(result.observation.snapshots.as_ref()?);
    if changes.is_empty() {
        return None;
    }
    let paths = changes.into_iter().map(|change| change.path).collect();
    let kind = FindingKind::UncheckedChanges(paths);
    Some(finding(&result.case, Part::Expectations, kind))
}

/// Finds that the case passes against a binary that only exits with the expected 0, 1 or 2.
pub fn passes_when_idle(plan: &Plan, case: &Case, cancel: &CancelToken) -> Option<Finding> {
    let code = case.rules().find_map(|rule| match rule {
        Rule::ExitCode { code: code @ 0..=2 } => Some(*code),
        _ => None,
    })?;
    // Such a binary leaves the prepared directory as it is, so none has to run.
    let without_steps = Case {
        steps: Vec::new(),
        ..case.clone()
    };
    let mut observation = plan.run_once(without_steps, cancel).observation;
    observation.steps.push(StepResult {
        exit: Some(Exit::Code(code)),
        ..StepResult::default()
    });
    let passes = judge(case, &observation).iter().all(|one| one.holds);
    let kind = FindingKind::PassesWhenIdle { code };
    passes.then(|| finding(case, Part::Expectations, kind))
}
