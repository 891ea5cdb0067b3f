//! All the evidence for one result. It is worked out once; reports and the explorer lay it out.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use super::cause::diagnose;
use super::explain::Explainer;
use super::failed_step::follows_from;
use super::judge::Judge;
use super::{Detail, Explanation, FailedStep, Hint, Outcome, Symptoms, Transcript, all_hold};
use crate::case::{Case, Expectation, Place, Scope};
use crate::observation::Observation;
use crate::pattern::TimeLimit;

/// Finding out why a pattern missed costs many times the first search. Once that has been spent
/// on this much text, the remaining misses go unexplained.
const MOST_SEARCHED_BYTES: usize = 128 << 20;

/// What a unit test finds must not depend on how busy the machine is.
const PATIENCE: u64 = if cfg!(test) { 100 } else { 1 };
/// After this long, the remaining failures go unexplained too.
const TIME_LIMIT: Duration = Duration::from_secs(3 * PATIENCE);
/// The part of that which may go into finding diffs for patterns.
const DIFFS_TIME_LIMIT: Duration = Duration::from_millis(1500 * PATIENCE);
/// An expectation is tried while the user types it.
const TRIAL_TIME_LIMIT: Duration = Duration::from_secs(PATIENCE);

#[derive(Debug)]
pub struct Evidence {
    pub transcript: Transcript,
    /// The step that had started last when the case was halted, counted from 0.
    pub halted_step: Option<usize>,
    /// The step that ended a case which was not halted, if other failures follow from that.
    pub failed_step: Option<FailedStep>,
    /// One for each outcome, in the order of the case's expectations.
    pub explanations: Vec<Explanation>,
    /// What went wrong first, in terms that other cases can share.
    pub symptoms: Arc<Symptoms>,
    by_place: HashMap<Place, usize>,
}

/// A failed expectation in a list of all the failures of a case.
pub struct Failure<'a> {
    pub explanation: &'a Explanation,
    /// One cause often fails many expectations. Only the first of them has the hint that says so.
    pub hints: Vec<&'a Hint>,
}

impl Evidence {
    pub fn gather(
        case: &Case,
        observation: &Observation,
        outcomes: &[Outcome],
        is_cancelled: &dyn Fn() -> bool,
    ) -> Self {
        let time = &TimeLimit::or_cancelled(TIME_LIMIT, is_cancelled);
        let transcript = Transcript::new(case, observation);
        let explainer = Explainer {
            case,
            observation,
            transcript: &transcript,
            time,
        };
        let time_for_diffs = TimeLimit::or_cancelled(DIFFS_TIME_LIMIT, is_cancelled);
        let mut nearest_texts = explainer.nearest_texts(outcomes, &time_for_diffs);
        let mut explanations = Vec::new();
        let mut searched = 0;
        for outcome in outcomes {
            let is_past_size = outcome.is_miss() && searched > MOST_SEARCHED_BYTES;
            if is_past_size || (!outcome.holds && time.check().is_err()) {
                explanations.push(Explanation::bare(outcome.clone()));
                continue;
            }
            let nearest = nearest_texts.remove(&outcome.expectation.place);
            let explanation = explainer.explain(outcome.clone(), nearest);
            if let Detail::Search(search) = &explanation.detail
                && outcome.is_miss()
            {
                searched += search.text.len();
            }
            explanations.push(explanation);
        }
        let places = outcomes.iter().map(|one| one.expectation.place.clone());
        let last_step = observation.last_step_in(Scope::Run);
        let halted_step = last_step.filter(|_| observation.halt.is_some());
        let failed_step = FailedStep::of(case, observation, outcomes, &transcript);
        if let Some(step) = halted_step.or(failed_step.as_ref().map(|failed_step| failed_step.step))
        {
            for explanation in &mut explanations {
                explanation.is_consequence = follows_from(step, &explanation.outcome, &transcript);
            }
        }
        let mut evidence = Self {
            halted_step,
            symptoms: Arc::default(),
            failed_step,
            by_place: places.zip(0..).collect(),
            explanations,
            transcript,
        };
        if observation.halt.is_some() || !all_hold(outcomes) {
            evidence.symptoms = Arc::new(diagnose(case, observation, &evidence));
        }
        evidence
    }

    /// The explanation of the expectation at this place, if it was judged.
    pub fn at(&self, place: &Place) -> Option<&Explanation> {
        self.explanations.get(*self.by_place.get(place)?)
    }

    /// The expectations that failed because of the halt or the failed step.
    pub fn consequences(&self) -> impl Iterator<Item = &Explanation> {
        self.explanations.iter().filter(|one| one.is_consequence)
    }

    /// The expectations that failed in their own right.
    pub fn failures(&self) -> Vec<Failure<'_>> {
        let mut failures = Vec::new();
        let mut given = HashSet::new();
        for explanation in &self.explanations {
            if explanation.outcome.holds || explanation.is_consequence {
                continue;
            }
            let is_new = |hint: &&Hint| !hint.is_about_the_run() || given.insert(hint.to_string());
            let hints = explanation.hints.iter().filter(is_new).collect();
            failures.push(Failure { explanation, hints });
        }
        failures
    }

    /// As [`failures`](Self::failures), with the patterns that share a diff in one group.
    pub fn failures_by_diff(&self) -> Vec<Vec<Failure<'_>>> {
        let mut groups: Vec<Vec<Failure<'_>>> = Vec::new();
        for failure in self.failures() {
            let own = failure.explanation.nearest();
            let shares_diff = |group: &&mut Vec<Failure<'_>>| {
                let both = own.zip(group[0].explanation.nearest());
                both.is_some_and(|(own, other)| own.shares_diff_with(other))
            };
            match own.and_then(|_| groups.iter_mut().rfind(shares_diff)) {
                Some(group) => group.push(failure),
                None => groups.push(vec![failure]),
            }
        }
        groups
    }

    /// The failed patterns that find fault with a line that this one does, and this one too.
    pub fn with_same_lines<'a>(&'a self, place: &'a Place) -> impl Iterator<Item = &'a Place> {
        let own = self.at(place).and_then(Explanation::nearest);
        let peers = self.explanations.iter().filter(move |other| {
            let both = own.zip(other.nearest());
            other.outcome.expectation.place == *place
                || both.is_some_and(|(own, other)| own.shares_line_with(other))
        });
        peers.map(|one| &one.outcome.expectation.place)
    }

    /// How an expectation that is not in the case would have fared. It is asked while the user
    /// types, so a pattern that fails gets no diff.
    pub fn try_expectation(
        &self,
        expectation: &Expectation,
        case: &Case,
        observation: &Observation,
    ) -> Explanation {
        let time = &TimeLimit::new(TRIAL_TIME_LIMIT);
        let transcript = &self.transcript;
        let outcome = Judge::new(observation, transcript, time).outcome(expectation);
        let explainer = Explainer {
            case,
            observation,
            transcript,
            time,
        };
        explainer.explain(outcome, None)
    }
}
