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

use std::ffi::c_int;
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

/// Prepares this process to supervise others. Call it once, from the main thread. That thread must
/// never start a child, because its children are taken to be orphans.
///
/// From then on, a signal that would end this process cancels the returned token instead.
pub fn init_supervision() -> CancelToken {
    #[cfg(unix)]
    spawn::reset_child_signal();
    #[cfg(target_os = "linux")]
    orphans::adopt_orphans();
    let cancel = CancelToken::default();
    for signal in cancelling_signals() {
        // If the handler cannot be set, the signal keeps its default effect.
        let _ = signal_hook::flag::register(signal, Arc::clone(&cancel.0));
    }
    cancel
}

#[cfg(unix)]
fn cancelling_signals() -> Vec<c_int> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let mut signals = vec![SIGINT, SIGTERM, SIGQUIT];
    // Under `nohup`, a hang-up is meant to change nothing.
    if !spawn::is_ignored(SIGHUP) {
        signals.push(SIGHUP);
    }
    signals
}

#[cfg(windows)]
fn cancelling_signals() -> Vec<c_int> {
    use signal_hook::consts::{SIGBREAK, SIGINT, SIGTERM};

    vec![SIGINT, SIGTERM, SIGBREAK]
}

/// Runs a single command under supervision. See [`Supervisor::new`] for `home` and `time_limit`.
pub fn run_alone(
    command: &Command<'_>,
    home: &Path,
    time_limit: Duration,
    cancel: &CancelToken,
) -> Result<StepResult, Halt> {
    let mut supervisor = Supervisor::new(home, time_limit, cancel);
    supervisor.run(command, &mut |_| {})?;
    let (mut steps, halt) = supervisor.finish(&mut |_| {});
    match halt {
        Some(halt) => Err(halt),
        None => Ok(steps.pop().unwrap_or_default()),
    }
}
