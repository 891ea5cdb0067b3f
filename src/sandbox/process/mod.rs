//! The one place that starts, watches and ends the processes of a case.

mod capture;
#[cfg(unix)]
#[expect(unsafe_code, reason = "no value owns an inherited descriptor")]
mod descriptors;
#[cfg(unix)]
#[expect(unsafe_code, reason = "a hook that runs after a fork is unsafe")]
mod fork;
mod interrupt;
#[cfg(unix)]
#[expect(
    unsafe_code,
    reason = "job control has no safe wrappers that also work in a container"
)]
mod job;
#[cfg(target_os = "linux")]
mod orphans;
mod pipes;
#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library has no shared memory")]
mod registry;
#[cfg(unix)]
#[expect(
    unsafe_code,
    reason = "the standard library cannot start a session without a fork"
)]
mod spawn;
#[cfg(target_os = "linux")]
mod strays;
mod supervisor;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
#[cfg(unix)]
#[expect(unsafe_code, reason = "a hook that runs after a fork is unsafe")]
mod umask;
#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library cannot fork")]
mod watchdog;
mod writers;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub use interrupt::{count_as_interrupt, on_forced_exit, share_keyboard};
#[cfg(unix)]
pub use job::{follow_suspension, reclaim_terminal, suspend_job};
#[cfg(target_os = "linux")]
pub use orphans::spare_user_daemons;
pub use pipes::{Input, make_named_pipe, touch_named_pipe};
pub use supervisor::Supervisor;
pub use system::most_parallel_cases;
#[cfg(unix)]
pub use umask::{caller_umask, set_umask};
pub use writers::is_open_for_writing;

use super::Environment;
use crate::observation::{Exit, Halt, StepResult};

pub struct Command<'a> {
    pub program: &'a Path,
    pub arguments: &'a [String],
    pub folder: &'a Path,
    pub env: &'a Environment,
    pub input: Input,
}

/// A request to stop, shared between whoever makes it and whoever works.
#[derive(Clone, Debug, Default)]
pub struct CancelToken {
    is_cancelled: Arc<AtomicBool>,
    is_urgent: Arc<AtomicBool>,
}

impl CancelToken {
    pub fn reset(&self) {
        self.is_cancelled.store(false, Ordering::Relaxed);
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// For work that other work is waiting to replace. Its processes get hardly any time to end.
    pub fn cancel_urgently(&self) {
        self.is_urgent.store(true, Ordering::Relaxed);
        self.cancel();
    }

    pub fn is_urgent(&self) -> bool {
        self.is_urgent.load(Ordering::Relaxed)
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}

/// Prepares this process to supervise others. Call it once, from the main thread, before there is
/// any other. That thread must never start a child, because its children are taken to be orphans.
///
/// From then on, a signal that would end this process cancels the returned token instead, and a
/// second one ends the process.
pub fn init_supervision() -> CancelToken {
    #[cfg(unix)]
    {
        spawn::reset_child_signal();
        descriptors::hide_inherited();
        umask::init();
        registry::init();
        watchdog::start();
    }
    #[cfg(target_os = "linux")]
    orphans::adopt_orphans();
    let cancel = CancelToken::default();
    interrupt::listen(&cancel.is_cancelled);
    cancel
}

#[cfg(not(unix))]
pub fn caller_umask() -> Option<u32> {
    None
}

/// Call this just before the process exits, so that it leaves no other behind.
pub fn end_supervision() {
    #[cfg(unix)]
    watchdog::dismiss();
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
    let (mut steps, halt) = supervisor.finish();
    match halt {
        Some(halt) => Err(halt),
        None => Ok(steps.pop().unwrap_or_default()),
    }
}
