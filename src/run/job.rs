//! One case in the hands of a worker, and the ways to run it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::{CaseResult, Flakiness, Plan, Status, Target};
use crate::binary::Binary;
use crate::case::Case;
use crate::observation::{Halt, Observation};
use crate::pattern::TimeLimit;
use crate::sandbox::{Activity, CancelToken, NO_VARIATION, Sandbox, Variation};
use crate::verdict::{Outcome, judge_within};

pub struct Job<'a> {
    pub plan: &'a Plan,
    /// The case's position in the plan.
    pub index: usize,
    pub case: Arc<Case>,
    pub cancel: &'a CancelToken,
    /// Whether any case of the plan has failed so far.
    pub(super) has_failed: &'a AtomicBool,
    pub(super) listener: &'a dyn Fn(Activity<'_>),
}

impl Job<'_> {
    /// Runs the case as the plan's options say, and gives one result for each target.
    pub fn run_on_all(&self) -> Vec<CaseResult> {
        let targets = self.plan.targets();
        targets.iter().map(|target| self.run_on(target)).collect()
    }

    /// The same for the first target alone.
    pub fn run(&self) -> CaseResult {
        self.run_on(self.plan.first_target())
    }

    /// One more run against the first target, which no listener hears of.
    pub fn run_again(&self) -> CaseResult {
        self.plan.run_once(Arc::clone(&self.case), self.cancel)
    }

    fn run_on(&self, target: &Target) -> CaseResult {
        if let Some(halt) = self.reason_not_to_start() {
            return CaseResult::new(
                Arc::clone(&self.case),
                Observation::halted(halt),
                Vec::new(),
            );
        }
        let result = self.worst_attempt(target);
        if result.status.fails_the_run() {
            self.has_failed.store(true, Ordering::Relaxed);
        }
        result
    }

    fn reason_not_to_start(&self) -> Option<Halt> {
        if self.cancel.is_cancelled() {
            Some(Halt::Cancelled)
        } else if self.plan.options.fail_fast && self.has_failed.load(Ordering::Relaxed) {
            Some(Halt::NotRun)
        } else {
            None
        }
    }

    /// Makes as many attempts as `--repeat` asks for.
    fn worst_attempt(&self, target: &Target) -> CaseResult {
        let options = &self.plan.options;
        let mut worst = self.attempt(target, options.keep);
        let mut flakiness = Flakiness::default();
        flakiness.count(worst.status);
        let mut attempts = 1;
        while attempts < options.repeat && worst.status.is_finished() {
            let keep = options.keep && worst.observation.kept.is_none();
            let mut attempt = self.attempt(target, keep);
            if !attempt.status.is_finished() {
                // A failure stands, but passes prove nothing until every attempt has been made.
                let has_failed = worst.status.fails_the_run();
                return if has_failed { worst } else { attempt };
            }
            attempts += 1;
            flakiness.count(attempt.status);
            if severity(attempt.status) > severity(worst.status) {
                attempt.observation.kept = attempt.observation.kept.or(worst.observation.kept);
                worst = attempt;
            }
        }
        if flakiness.is_flaky() {
            worst.status = Status::Flaky;
            worst.flakiness = Some(flakiness);
        } else if flakiness.attempts > 0
            && let Some(Halt::Skipped { reason }) = &mut worst.observation.halt
        {
            let skips = attempts - flakiness.attempts;
            *reason += &format!(" (in {skips} of {attempts} attempts; the others passed)");
        }
        worst
    }

    fn attempt(&self, target: &Target, keep: bool) -> CaseResult {
        let attempt = Attempt {
            plan: self.plan,
            target,
            cancel: self.cancel,
            variation: &NO_VARIATION,
            keep,
        };
        attempt.run(Arc::clone(&self.case), self.listener)
    }
}

/// An attempt whose expectations failed is worse than any other, listed or not. A skip is worse
/// than a pass, since a case has not passed unless every attempt has.
fn severity(status: Status) -> (bool, Status) {
    (status.has_verdict() && !status.held(), status)
}

impl Plan {
    /// Runs a case, which need not be on disk, once against the first target.
    pub fn run_once(&self, case: impl Into<Arc<Case>>, cancel: &CancelToken) -> CaseResult {
        self.run_varied(case, &NO_VARIATION, cancel)
    }

    /// The same, but in surroundings that differ from the usual ones.
    pub fn run_varied(
        &self,
        case: impl Into<Arc<Case>>,
        variation: &Variation,
        cancel: &CancelToken,
    ) -> CaseResult {
        let attempt = Attempt {
            plan: self,
            target: self.first_target(),
            cancel,
            variation,
            keep: false,
        };
        attempt.run(case.into(), &|_| {})
    }
}

struct Attempt<'a> {
    plan: &'a Plan,
    target: &'a Target,
    cancel: &'a CancelToken,
    variation: &'a Variation,
    /// Whether to leave the working directory in place if the case fails.
    keep: bool,
}

impl Attempt<'_> {
    fn run(&self, case: Arc<Case>, listener: &dyn Fn(Activity<'_>)) -> CaseResult {
        listener(Activity::Preparing);
        // Which build was in place as each step began, and at the end.
        let mut builds = Vec::new();
        let started = Instant::now();
        let settings = self.plan.settings(self.target, self.cancel);
        let mut sandbox = Sandbox::prepare_varied(&case, settings, self.variation);
        let mut observation = match &mut sandbox {
            Ok(sandbox) => sandbox.observe(&mut |activity| {
                if let Activity::StepStarted { .. } = activity {
                    builds.push(self.target.replacement());
                }
                listener(activity);
            }),
            Err(halt) => Observation::halted(halt.clone()),
        };
        // A case that could not be prepared has a verdict too.
        observation.env.id = self.plan.options.env_id();
        builds.push(self.target.replacement());
        let mut result = self.judge(Arc::clone(&case), observation);
        result.binary = self.binary_used(builds);
        result.millis = started.elapsed().as_millis() as u64;
        let Some(known) = self.target.list_for(&case.name, self.cancel) else {
            let observation = Observation::halted(Halt::Cancelled);
            return CaseResult::new(Arc::clone(&case), observation, Vec::new());
        };
        result.apply_known_failures(known);
        let is_worth_keeping =
            result.status == Status::Fail && !result.observation.steps.is_empty();
        if self.keep
            && is_worth_keeping
            && let Ok(sandbox) = sandbox
        {
            result.observation.kept = Some(sandbox.keep());
        }
        result
    }

    /// `None` for the target's own. If it changed during the case, the build is not known.
    fn binary_used(&self, mut builds: Vec<Option<Binary>>) -> Option<Binary> {
        builds.dedup();
        if let [only] = &builds[..] {
            return only.clone();
        }
        Some(Binary {
            path: self.target.binary.path.clone(),
            ..Binary::default()
        })
    }

    fn judge(&self, case: Arc<Case>, mut observation: Observation) -> CaseResult {
        let limit = case.timeout.unwrap_or(self.plan.options.timeout);
        let is_cancelled = || self.cancel.is_cancelled();
        let time = TimeLimit::for_judging(limit, &is_cancelled);
        let mut outcomes = judge_within(&case, &observation, &time);
        if is_cancelled() && !outcomes.iter().all(Outcome::is_judged) {
            observation.halt = Some(Halt::Cancelled);
        }
        if observation.halt == Some(Halt::Cancelled) {
            outcomes.clear();
        }
        CaseResult::new(case, observation, outcomes)
    }
}
