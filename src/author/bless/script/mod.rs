//! Blessing a script. It ends at its first failure, so it is mended and run again, over and over.

mod golden;
mod lines;
mod refusal;
#[cfg(test)]
mod tests;
mod variables;

use std::sync::Arc;

use self::golden::{Comparison, compared_file};
pub use self::refusal::ScriptRefusal;
use super::Refused;
use crate::author::caveat::Caveat;
use crate::author::editor::file_edits;
use crate::author::propose::check_trustworthy;
use crate::author::samples::Samples;
use crate::author::{Proposal, Refusal, Request};
use crate::case::{Case, Place};
use crate::disk::{Change, TreePath};
use crate::format::{self, Part};
use crate::observation::{Halt, Observation, Streams};
use crate::run::{CaseResult, Plan, Status};
use crate::sandbox::CancelToken;
use crate::text::Bytes;
use crate::verdict::{Actual, Outcome};

/// A golden file that has its new content. None gets a second one, so the mending comes to an end.
struct Mend {
    comparison: Comparison,
    before: Arc<Case>,
    after: Arc<Case>,
    caveats: Vec<Caveat>,
}

struct Mender<'a> {
    plan: &'a Plan,
    cancel: &'a CancelToken,
    mends: Vec<Mend>,
}

/// Mends the files behind failed comparisons until the script passes, or a failure is refused.
pub fn mend_script(
    plan: &Plan,
    result: &CaseResult,
    request: &Request,
    cancel: &CancelToken,
) -> Result<Proposal, Refusal> {
    let first = result.mismatches().next().ok_or(Refusal::Holds)?;
    let shows_cause = |run: &CaseResult| match request {
        Request::BlessCause(cause) => run.evidence().symptoms.places_of(*cause).is_some(),
        _ => true,
    };
    let has_failed = |place: &Place| {
        result
            .mismatches()
            .any(|one| one.expectation.place == *place)
    };
    if matches!(request, Request::Bless(place) if !has_failed(place)) {
        return Err(Refusal::Holds);
    }
    if !shows_cause(result) {
        return Err(Refusal::OtherCause);
    }
    let mut mender = Mender {
        plan,
        cancel,
        mends: Vec::new(),
    };
    let mut next = mender.mend(result, first);
    while let Ok(run) = &next
        && !is_done(run)
        && shows_cause(run)
    {
        next = mender.go_on(run);
    }
    if cancel.is_cancelled() {
        return Err(Refusal::Halted(Halt::Cancelled));
    }
    let mut proposal = Proposal::default();
    // Each mend builds on those before it.
    if let Some(last) = mender.mends.last() {
        proposal.edits = file_edits(&result.case, &last.after.files);
    }
    proposal
        .caveats
        .extend(mender.mends.into_iter().flat_map(|mend| mend.caveats));
    match (next, request) {
        (Ok(run), _) if is_done(&run) => {}
        (Ok(_), _) => proposal.caveats.push(Caveat::OtherFailures),
        (Err(Refused { place, refusal }), Request::Bless(_)) => {
            if proposal.edits.is_empty() {
                return Err(refusal);
            }
            let at = place.at;
            proposal.caveats.push(Caveat::StopsAt { at, refusal });
        }
        (Err(refused), _) => proposal.refused.push(refused),
    }
    Ok(proposal)
}

fn is_done(run: &CaseResult) -> bool {
    run.status.held() || run.status == Status::Skipped
}

impl Mender<'_> {
    /// Takes the run of a mended script that has not passed.
    fn go_on(&mut self, run: &CaseResult) -> Result<CaseResult, Refused> {
        match (run.mismatches().next(), check_trustworthy(run)) {
            (Some(failure), Ok(())) => self.mend(run, failure),
            (_, trust) => Err(Refused {
                place: last_place(run),
                refusal: trust.err().unwrap_or(Refusal::Holds),
            }),
        }
    }

    /// Gives the run of the mended script.
    fn mend(&mut self, result: &CaseResult, failure: &Outcome) -> Result<CaseResult, Refused> {
        let refused = |refusal| Refused {
            place: failure.expectation.place.clone(),
            refusal,
        };
        let comparison = Comparison::of(result, failure).map_err(refused)?;
        let samples = Samples::take(self.plan, result, self.cancel).map_err(refused)?;
        let (after, caveats) = comparison.mend(&samples).map_err(refused)?;
        let run = self.plan.run_once(after, self.cancel);
        if run.binary.is_some() {
            return Err(refused(Refusal::BinaryChanged));
        }
        if let Some(line) = first_altered_line(&samples, &run, &comparison.golden) {
            let path = comparison.golden;
            return Err(refused(ScriptRefusal::AlsoInput { path, line }.into()));
        }
        self.mends.push(Mend {
            comparison,
            before: Arc::clone(&result.case),
            after: Arc::clone(&run.case),
            caveats,
        });
        self.take_back_what_breaks(&run)?;
        Ok(run)
    }

    /// If a mend is what fails this run, it is dropped with those that came after it.
    fn take_back_what_breaks(&mut self, run: &CaseResult) -> Result<(), Refused> {
        if is_done(run) {
            return Ok(());
        }
        let failed = last_place(run);
        let line = failed.at.line.unwrap_or_default();
        let is_compared =
            |mend: &Mend| compared_file(run, &failed, 1) == Some(&mend.comparison.golden);
        let sharing = self.mends.iter().position(is_compared);
        let Some(index) = sharing.or_else(|| self.culprit(run, &failed)) else {
            return Ok(());
        };
        let Comparison {
            place,
            golden: path,
            ..
        } = self.mends.split_off(index).swap_remove(0).comparison;
        let refusal = match sharing {
            Some(_) if place == failed => ScriptRefusal::Varies,
            Some(_) => ScriptRefusal::Shared { path, line },
            None => ScriptRefusal::AlsoInput { path, line },
        };
        let refusal = refusal.into();
        Err(Refused { place, refusal })
    }

    /// The latest mend without which the line at `failed` holds. To get that far, a script that
    /// lacks some mends has to leave out the comparisons with their files.
    fn culprit(&self, run: &CaseResult, failed: &Place) -> Option<usize> {
        let holds_without = |index: usize| {
            let is_lacking = |path: &TreePath| {
                let mut lacking = self.mends[index..].iter();
                lacking.any(|mend| mend.comparison.golden == *path)
            };
            let places = run.observation.checks.keys();
            let left_out: Vec<&Place> = places
                .filter(|place| compared_file(run, place, 1).is_some_and(is_lacking))
                .collect();
            let trial = lines::without(&self.mends[index].before, &left_out);
            let trial = self.plan.run_once(trial, self.cancel);
            let has_held = |one: &Outcome| one.holds && one.actual != Actual::Waived;
            let mut outcomes = trial.outcomes.iter();
            trial.status == Status::Skipped
                || outcomes.any(|one| one.expectation.place == *failed && has_held(one))
        };
        if !holds_without(0) {
            return None;
        }
        Some(
            (1..self.mends.len())
                .rfind(|index| holds_without(*index))
                .unwrap_or(0),
        )
    }
}

/// The line at which a script failed, or else the command at which it was halted.
fn last_place(run: &CaseResult) -> Place {
    if let Some(failure) = run.mismatches().next() {
        return failure.expectation.place.clone();
    }
    let step = run.observation.steps.len().saturating_sub(1);
    let at = run.case.steps.get(step).and_then(|step| step.at.clone());
    Place::after(
        None,
        at.unwrap_or_else(|| format::location(&run.case, Part::Steps)),
    )
}

/// The first command that did one thing in all the samples, and does another with the new golden
/// file. What it printed or wrote is then no longer what that file was taken from.
fn first_altered_line(samples: &Samples, run: &CaseResult, golden: &TreePath) -> Option<usize> {
    let output = |run: &Observation, step: usize| -> Option<Streams<Bytes>> {
        Some(run.steps.get(step)?.output.clone())
    };
    let changes = |run: &Observation, step: usize| -> Option<Vec<Change>> {
        let all = run.snapshots.as_ref()?.steps.get(step)?.iter();
        Some(
            all.filter(|change| change.path != *golden)
                .cloned()
                .collect(),
        )
    };
    let first = &samples.first().result;
    let steps = first
        .observation
        .steps
        .len()
        .min(run.observation.steps.len());
    let altered = (0..steps).find(|&step| {
        is_altered(samples, run, |one| output(one, step))
            || is_altered(samples, run, |one| changes(one, step))
    })?;
    first.case.steps[altered].at.as_ref()?.line
}

fn is_altered<T: PartialEq>(
    samples: &Samples,
    run: &CaseResult,
    view: impl Fn(&Observation) -> T,
) -> bool {
    let usual = view(&samples.first().result.observation);
    let is_steady = samples
        .iter()
        .all(|sample| view(&sample.result.observation) == usual);
    is_steady && view(&run.observation) != usual
}
