//! The one place that starts, watches and ends the processes of a case.

#[cfg(unix)]
#[expect(
    unsafe_code,
    reason = "job control has no safe wrappers that also work in a container"
)]
mod job;
#[cfg(target_os = "linux")]
mod orphans;
#[cfg(unix)]
#[expect(
    unsafe_code,
    reason = "the standard library cannot start a session without a fork"
)]
mod spawn;
mod supervisor;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

#[cfg(unix)]
pub use job::{follow_suspension, reclaim_terminal, suspend_job};
#[cfg(target_os = "linux")]
pub use orphans::spare_user_daemons;
pub use supervisor::Supervisor;
pub use system::most_parallel_cases;

use super::Environment;
use crate::observation::{Exit, Halt, StepResult};

pub struct Command<'a> {
    pub program: &'a Path,
    pub arguments: &'a [String],
    pub folder: &'a Path,
    pub env: &'a Environment,
}

/// A request to stop, shared between whoever makes it and whoever works.
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<AtomicBool>);

impl CancelToken {
    pub fn reset(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Readies this process to supervise others. Call it once, from the main thread, which must start none.
///
/// An interrupt, a termination or a hang-up then sets the returned request, in place of ending the process.
pub fn init_supervision() -> CancelToken {
    use signal_hook::consts as signal;
    let mut signals = vec![signal::SIGINT, signal::SIGTERM];
    #[cfg(unix)]
    {
        spawn::expect_children();
        // Under `nohup`, a hang-up is meant to change nothing.
        signals.extend(
            [signal::SIGQUIT]
                .into_iter()
                .chain((!spawn::is_ignored(signal::SIGHUP)).then_some(signal::SIGHUP)),
        );
    }
    #[cfg(windows)]
    signals.extend([signal::SIGBREAK]);
    #[cfg(target_os = "linux")]
    orphans::adopt_orphans();
    let cancel = CancelToken::default();
    for signal in signals {
        // Without the handler, the signal does what it always does.
        let _ = signal_hook::flag::register(signal, Arc::clone(&cancel.0));
    }
    cancel
}

/// Supervises a single command, whose stray children can be told by the folder `home`.
pub fn run_alone(
    command: &Command<'_>,
    home: &Path,
    limit: Duration,
    cancel: &CancelToken,
) -> Result<StepResult, Halt> {
    let mut supervisor = Supervisor::new(home, limit, cancel);
    supervisor.run(command, &mut |_| {})?;
    match supervisor.finish(&mut |_| {}) {
        (_, Some(halt)) => Err(halt),
        (mut steps, None) => Ok(steps.pop().unwrap_or_default()),
    }
}
