//! This process's place among the jobs and sessions of a terminal.
//!
//! In a PID namespace, a group or a session that began outside has the id 0. The wrappers in
//! `rustix` assume that this cannot happen, so these ids are read through `libc`.

use std::ffi::c_int;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd};
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::process::{Pid, Signal, getpid, kill_current_process_group, setpgid};
use rustix::termios::tcsetpgrp;

/// Set once this process has left its shell's job for a process group of its own. No shell would
/// resume it after that, so it must not stop.
static LEFT_THE_JOB: AtomicBool = AtomicBool::new(false);

/// `None` if the process is gone, or its session began outside this namespace.
#[cfg(target_os = "linux")]
pub fn session_of(process: Pid) -> Option<Pid> {
    // SAFETY: the call takes no pointer and only reads.
    let session = unsafe { libc::getsid(process.as_raw_pid()) };
    if session < 0 {
        return None;
    }
    Pid::from_raw(session)
}

/// Stops this job as Ctrl-Z would if it had no handler, and returns once the job is resumed.
pub fn suspend_job() {
    if LEFT_THE_JOB.load(Ordering::Relaxed) {
        return;
    }
    // SAFETY: the handler is only swapped for the default and then put back as it was read, and a
    // zeroed `sigaction` is valid and means the default.
    unsafe {
        let default: libc::sigaction = std::mem::zeroed();
        let mut handler: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGTSTP, &default, &mut handler);
        // Any thread may take the signal that goes to the job. This one also sends itself the
        // signal, which arrives when it is unblocked, so it cannot run on before the job stops.
        with_blocked(libc::SIGTSTP, || {
            libc::raise(libc::SIGTSTP);
            libc::kill(0, libc::SIGTSTP);
        });
        libc::sigaction(libc::SIGTSTP, &handler, ptr::null_mut());
    }
}

/// Call this when another process of the job, such as an editor, has suspended it. This process
/// stops too, unless no shell would resume the job. Then it resumes the others instead.
pub fn follow_suspension() {
    // If either fails, this process just goes on.
    if LEFT_THE_JOB.load(Ordering::Relaxed) {
        let _ = kill_current_process_group(Signal::CONT);
    } else {
        let _ = signal_hook::low_level::emulate_default_handler(libc::SIGTSTP);
    }
}

/// Puts this process in the terminal's foreground again. A shell that was killed leaves it out.
pub fn reclaim_terminal(terminal: impl AsFd) {
    // SAFETY: the call takes no pointer and only reads.
    let foreground = unsafe { libc::tcgetpgrp(terminal.as_fd().as_raw_fd()) };
    // SAFETY: the call takes no pointer and only reads.
    let own_group = unsafe { libc::getpgrp() };
    if foreground == own_group {
        return;
    }
    // A group that began outside this namespace has no id, so it cannot be given the terminal.
    let group = Pid::from_raw(own_group).unwrap_or_else(start_own_group);
    // SIGTTOU would stop a background process that does this.
    with_blocked(libc::SIGTTOU, || {
        // If the terminal is gone, there is nothing to reclaim.
        let _ = tcsetpgrp(terminal, group);
    });
}

/// Moves this process to a new process group, and returns the group's id.
fn start_own_group() -> Pid {
    let has_moved = setpgid(None, None).is_ok();
    LEFT_THE_JOB.store(has_moved, Ordering::Relaxed);
    getpid()
}

fn with_blocked(signal: c_int, action: impl FnOnce()) {
    let mut blocked = MaybeUninit::uninit();
    let mut before = MaybeUninit::uninit();
    // SAFETY: `blocked` is initialized by `sigemptyset`, and `before` by the first
    // `pthread_sigmask`, which cannot fail with these arguments. Only this thread's mask changes,
    // and it is put back.
    unsafe {
        libc::sigemptyset(blocked.as_mut_ptr());
        libc::sigaddset(blocked.as_mut_ptr(), signal);
        libc::pthread_sigmask(libc::SIG_BLOCK, blocked.as_ptr(), before.as_mut_ptr());
        action();
        libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), ptr::null_mut());
    }
}
