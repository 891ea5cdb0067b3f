//! The workers that take the cases of a plan, one after another, and do some work on each.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;

use super::{Job, Plan};
use crate::sandbox::process::most_parallel_cases;
use crate::sandbox::{Activity, CancelToken};

/// Compiling a pattern recurses once for each of up to 1000 levels.
const STACK_SIZE: usize = if cfg!(debug_assertions) {
    32 << 20
} else {
    8 << 20
};

/// Every case ends in exactly one `Finished`, even if it never started. Only an urgent cancellation
/// drops the cases that have not started.
pub enum Event<'a, T> {
    Activity(Activity<'a>),
    /// What the work on the case gave.
    Finished(T),
}

/// Starts a thread with room on its stack for any pattern.
pub fn spawn_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> std::io::Result<thread::JoinHandle<T>> {
    thread::Builder::new().stack_size(STACK_SIZE).spawn(work)
}

impl Plan {
    /// Does `work` on every case, and tells `listener` the case's index with each event.
    ///
    /// All that runs a case or takes long belongs in `work`; a listener only takes note. Both are
    /// called on the workers' threads. This returns when every process has ended and every
    /// working directory is gone.
    pub fn execute<T>(
        &self,
        cancel: &CancelToken,
        work: impl Fn(&Job<'_>) -> T + Sync,
        listener: impl Fn(usize, Event<'_, T>) + Sync,
    ) {
        let next = AtomicUsize::new(0);
        let has_failed = AtomicBool::new(false);
        let worker = || {
            // Even to report a case as cancelled it has to be read, and another run is waiting.
            while !cancel.is_urgent() {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(case_ref) = self.cases.get(index) else {
                    return;
                };
                let job = Job {
                    plan: self,
                    index,
                    case: Arc::new(case_ref.load()),
                    cancel,
                    has_failed: &has_failed,
                    listener: &|activity| listener(index, Event::Activity(activity)),
                };
                listener(index, Event::Finished(work(&job)));
            }
        };
        let jobs = self.options.jobs.min(most_parallel_cases());
        thread::scope(|scope| {
            for _ in 1..jobs.min(self.cases.len()) {
                let builder = thread::Builder::new().stack_size(STACK_SIZE);
                // If the system has no more threads to give, fewer do the work.
                let _ = builder.spawn_scoped(scope, worker);
            }
            worker();
        });
    }

    /// As [`execute`](Self::execute), for a listener that only wants what the work gave.
    pub fn for_each_case<T>(
        &self,
        cancel: &CancelToken,
        work: impl Fn(&Job<'_>) -> T + Sync,
        listener: impl Fn(usize, T) + Sync,
    ) {
        self.execute(cancel, work, |index, event| {
            if let Event::Finished(output) = event {
                listener(index, output);
            }
        });
    }
}
