//! The workers that take cases from a plan and turn them into results.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::Instant;

use super::{CaseResult, Flakiness, Plan, Status, Target};
use crate::case::Case;
use crate::observation::{Halt, Observation};
use crate::sandbox::process::most_parallel_cases;
use crate::sandbox::{Activity, CancelToken, Sandbox};
use crate::verdict;

/// Compiling a pattern recurses once for each of up to 1000 levels.
const STACK_SIZE: usize = if cfg!(debug_assertions) {
    32 << 20
} else {
    8 << 20
};

pub struct Event<'a> {
    /// An index into the plan.
    pub case: usize,
    pub kind: EventKind<'a>,
}

/// Every case ends in exactly one `Finished`, even if it never started.
pub enum EventKind<'a> {
    Started,
    Activity(Activity<'a>),
    /// One result for each target.
    Finished(Vec<CaseResult>),
}

/// A thread with room for any pattern.
pub fn spawn_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> std::io::Result<thread::JoinHandle<T>> {
    thread::Builder::new().stack_size(STACK_SIZE).spawn(work)
}

impl Plan {
    /// Returns when every process has ended and every working directory is gone.
    /// The listener is called from the workers' own threads.
    pub fn execute(&self, cancel: &CancelToken, listener: &(dyn Fn(Event<'_>) + Sync)) {
        let (next, has_failed) = (AtomicUsize::new(0), AtomicBool::new(false));
        let work = || {
            let mut worker = Worker {
                plan: self,
                sandbox: self.sandbox(),
                cancel,
            };
            let claimed = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .map_while(|index| Some((index, self.cases.get(index)?)));
            for (index, case) in claimed {
                let skipped = (self.options.fail_fast && has_failed.load(Ordering::Relaxed))
                    .then_some(Halt::Skipped);
                let unstarted = cancel.is_cancelled().then_some(Halt::Cancelled).or(skipped);
                let case = Arc::new(case.load());
                let tell = |kind: EventKind<'_>| listener(Event { case: index, kind });
                let result = |target| match &unstarted {
                    Some(halt) => CaseResult::judged(
                        Arc::clone(&case),
                        Observation::halted(halt.clone()),
                        None,
                    ),
                    None => worker.run(&case, target, &tell),
                };
                let results: Vec<CaseResult> = self.targets.iter().map(result).collect();
                has_failed.fetch_or(
                    results.iter().any(|result| result.status.fails_the_run()),
                    Ordering::Relaxed,
                );
                tell(EventKind::Finished(results));
            }
        };
        thread::scope(|scope| {
            for _ in 1..self
                .options
                .jobs
                .min(self.cases.len())
                .min(most_parallel_cases())
            {
                // If the system has no more threads to give, fewer do the work.
                let _ = thread::Builder::new()
                    .stack_size(STACK_SIZE)
                    .spawn_scoped(scope, work);
            }
            work();
        });
    }

    /// For a listener that only wants the results.
    pub fn for_each_case(
        &self,
        cancel: &CancelToken,
        take: &(dyn Fn(usize, Vec<CaseResult>) + Sync),
    ) {
        self.execute(cancel, &|event| {
            if let EventKind::Finished(results) = event.kind {
                take(event.case, results);
            }
        });
    }

    /// Runs a case that need not be on disk against the first target.
    pub fn try_case(&self, case: Case, cancel: &CancelToken) -> CaseResult {
        let case = Arc::new(case);
        match self.targets.first() {
            Some(target) => Worker {
                plan: self,
                sandbox: self.sandbox(),
                cancel,
            }
            .run(&case, target, &|_| {}),
            None => CaseResult::judged(case, Observation::halted(Halt::Skipped), None),
        }
    }
}

struct Worker<'a> {
    plan: &'a Plan,
    sandbox: Sandbox<'a>,
    cancel: &'a CancelToken,
}

impl Worker<'_> {
    /// Of several attempts, gives the worst.
    fn run(
        &mut self,
        case: &Arc<Case>,
        target: &Target,
        tell: &dyn Fn(EventKind<'_>),
    ) -> CaseResult {
        let mut worst = self.attempt(case, target, self.plan.options.keep, tell);
        let mut counted = Flakiness {
            failed: (!worst.status.held()).into(),
            attempts: 1,
        };
        while counted.attempts < self.plan.options.repeat && worst.status.has_verdict() {
            let attempt = self.attempt(
                case,
                target,
                self.plan.options.keep && worst.observation.kept.is_none(),
                tell,
            );
            if !attempt.status.has_verdict() {
                return if worst.status.fails_the_run() {
                    worst
                } else {
                    attempt
                };
            }
            counted = Flakiness {
                failed: counted.failed + u32::from(!attempt.status.held()),
                attempts: counted.attempts + 1,
            };
            if (!attempt.status.held(), attempt.status) > (!worst.status.held(), worst.status) {
                let kept = worst.observation.kept.take();
                worst = attempt;
                worst.observation.kept = worst.observation.kept.take().or(kept);
            }
        }
        if (1..counted.attempts).contains(&counted.failed) {
            (worst.status, worst.flakiness) = (Status::Flaky, Some(counted));
        }
        worst
    }

    fn attempt(
        &mut self,
        case: &Arc<Case>,
        target: &Target,
        keep: bool,
        tell: &dyn Fn(EventKind<'_>),
    ) -> CaseResult {
        tell(EventKind::Started);
        let started = Instant::now();
        let conditions = self.plan.conditions(target, self.cancel);
        let observation = self.sandbox.observe(
            case,
            conditions,
            verdict::questions(case),
            &mut |activity| tell(EventKind::Activity(activity)),
        );
        let mut result = CaseResult::judged(
            Arc::clone(case),
            observation,
            target.known.reason(&case.name).map(str::to_owned),
        );
        result.millis = started.elapsed().as_millis() as u64;
        if keep && result.status == Status::Fail {
            self.sandbox.keep(&mut result.observation);
        }
        result
    }
}
