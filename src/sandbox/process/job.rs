//! This process's place among the jobs and sessions of a terminal.
//!
//! In a PID namespace, a group or a session that began outside has the id 0. The wrappers in `rustix`
//! take that to be impossible, so these ids are asked of `libc`.

use std::ffi::c_int;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd};
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::process::{Pid, Signal, getpid, kill_current_process_group, setpgid};
use rustix::termios::tcsetpgrp;

/// Set once this process has a group that no shell knows of, and so none would resume.
static LEFT_THE_JOB: AtomicBool = AtomicBool::new(false);

/// `None` if the process is gone, or its session began outside this namespace.
#[cfg(target_os = "linux")]
pub fn session_of(process: Pid) -> Option<Pid> {
    // SAFETY: the call takes no pointer and only reads.
    Pid::from_raw(unsafe { libc::getsid(process.as_raw_pid()) }.max(0))
}

/// Stops this job as Ctrl-Z would, though there is a handler for that, and returns once it is resumed.
pub fn suspend_job() {
    if LEFT_THE_JOB.load(Ordering::Relaxed) {
        return;
    }
    // SAFETY: the handler is only swapped for the default and then put back as it was read, and a
    // zeroed `sigaction` is valid and means the default.
    unsafe {
        let (default, mut handler) = (std::mem::zeroed(), std::mem::zeroed());
        libc::sigaction(libc::SIGTSTP, &default, &mut handler);
        // Pending for this thread, the signal keeps it from running on before the job has stopped.
        with_blocked(libc::SIGTSTP, || {
            libc::raise(libc::SIGTSTP);
            libc::kill(0, libc::SIGTSTP);
        });
        libc::sigaction(libc::SIGTSTP, &handler, ptr::null_mut());
    }
}

/// For when another member has suspended the job: stops too, or resumes it if no shell would.
pub fn follow_suspension() {
    // If either fails, this process just goes on.
    if LEFT_THE_JOB.load(Ordering::Relaxed) {
        let _ = kill_current_process_group(Signal::CONT);
    } else {
        let _ = signal_hook::low_level::emulate_default_handler(libc::SIGTSTP);
    }
}

/// Makes this process the terminal's foreground again, which a killed shell does not do.
pub fn reclaim_terminal(terminal: impl AsFd) {
    // SAFETY: neither call takes a pointer, and both only read.
    let (foreground, own) = unsafe {
        (
            libc::tcgetpgrp(terminal.as_fd().as_raw_fd()),
            libc::getpgrp(),
        )
    };
    if foreground == own {
        return;
    }
    let group = Pid::from_raw(own).unwrap_or_else(|| {
        // A group with no id cannot be given the terminal, so only a new one can get it back.
        LEFT_THE_JOB.store(setpgid(None, None).is_ok(), Ordering::Relaxed);
        getpid()
    });
    // If the terminal is gone, there is nothing to reclaim.
    with_blocked(libc::SIGTTOU, || tcsetpgrp(terminal, group).unwrap_or(()));
}

fn with_blocked(signal: c_int, action: impl FnOnce()) {
    let (mut blocked, mut before) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: `blocked` is initialized by `sigemptyset` and `before` by the first `pthread_sigmask`,
    // which cannot fail with these arguments. Only this thread's mask changes, and it is put back.
    unsafe {
        libc::sigemptyset(blocked.as_mut_ptr());
        libc::sigaddset(blocked.as_mut_ptr(), signal);
        libc::pthread_sigmask(libc::SIG_BLOCK, blocked.as_ptr(), before.as_mut_ptr());
        action();
        libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), ptr::null_mut());
    }
}
