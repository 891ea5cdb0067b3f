//! A second process, which kills the steps if Casebook is itself killed and cannot.
//!
//! It sleeps on a pipe that only Casebook can write to. The system closes that pipe however
//! Casebook ends.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsRawFd;
use std::sync::OnceLock;

use rustix::io::retry_on_intr;
use rustix::process::{Pid, WaitOptions, setsid, waitpid};

use super::{descriptors, registry};

static WATCHDOG: OnceLock<Watchdog> = OnceLock::new();

struct Watchdog {
    id: Pid,
    lifeline: PipeWriter,
}

/// Call this before there is a second thread. If it fails, Casebook runs without a watchdog.
pub fn start() {
    let Ok((reader, lifeline)) = io::pipe() else {
        return;
    };
    // SAFETY: there is no other thread, so the copy inherits no lock that is held.
    let id = unsafe { libc::fork() };
    if id == 0 {
        watch(reader);
    }
    if id > 0
        && let Some(id) = Pid::from_raw(id)
    {
        WATCHDOG.get_or_init(|| Watchdog { id, lifeline });
    }
}

#[cfg(target_os = "linux")]
pub fn id() -> Option<Pid> {
    WATCHDOG.get().map(|watchdog| watchdog.id)
}

/// Ends the watchdog, and any step that a thread in the background is still waiting for.
pub fn dismiss() {
    if !registry::groups().is_empty() {
        registry::kill_before_exit();
    }
    let Some(watchdog) = WATCHDOG.get() else {
        return;
    };
    // If either fails, the watchdog is gone already.
    let _ = (&watchdog.lifeline).write_all(b"\n");
    let _ = retry_on_intr(|| waitpid(Some(watchdog.id), WaitOptions::UNTRACED));
}

/// The whole life of the watchdog.
fn watch(mut lifeline: PipeReader) -> ! {
    // What kills Casebook's whole job, or every process of its name, must miss this one.
    let _ = setsid();
    #[cfg(target_os = "linux")]
    // SAFETY: the call copies the name, which ends in a NUL.
    unsafe {
        libc::prctl(libc::PR_SET_NAME, c"step-watchdog".as_ptr())
    };
    // Whoever reads Casebook's output must not have to wait for this process too.
    // SAFETY: this function never returns, so no owner of a descriptor is used or dropped.
    unsafe { descriptors::close_all_but(lifeline.as_raw_fd()) };

    let was_dismissed = lifeline.read_exact(&mut [0]).is_ok();
    if !was_dismissed {
        kill_steps();
    }
    signal_hook::low_level::exit(0)
}

fn kill_steps() {
    let groups = registry::groups();
    registry::kill_groups(&groups);
    // A process that is just being started can slip through one search.
    #[cfg(target_os = "linux")]
    for _ in 0..3 {
        super::strays::kill(&groups);
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
}
