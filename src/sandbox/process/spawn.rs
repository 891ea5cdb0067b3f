//! Starting children, with the system calls that have no safe wrapper.
//!
//! `std::process` can only start a new session from a `pre_exec` hook, which forces a full `fork`.
//! `posix_spawn` does it without copying this process.

use std::ffi::{CString, c_char, c_int, c_short};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::ptr;

use rustix::process::Pid;

use super::Command;
use crate::observation::Streams;

#[cfg(not(target_vendor = "apple"))]
const NEW_SESSION: c_short = libc::POSIX_SPAWN_SETSID;
/// `POSIX_SPAWN_SETSID`, and `POSIX_SPAWN_CLOEXEC_DEFAULT` because pipes are not made atomically here.
#[cfg(target_vendor = "apple")]
const NEW_SESSION: c_short = 0x0400 | 0x4000;

/// Starts `command` as the leader of a new session, with null input and default signal handling.
pub fn spawn_detached(command: &Command<'_>, output: &Streams<OwnedFd>) -> io::Result<Pid> {
    let program = CString::new(command.program.as_os_str().as_bytes())?;
    let folder = CString::new(command.folder.as_os_str().as_bytes())?;
    let arguments = command
        .arguments
        .iter()
        .map(|argument| CString::new(argument.as_bytes()));
    let arguments: Vec<CString> = std::iter::once(Ok(program.clone()))
        .chain(arguments)
        .collect::<Result<_, _>>()?;
    let variables = command.env.iter().map(|(name, value)| {
        CString::from_vec_with_nul([name.as_bytes(), b"=", value.as_bytes(), b"\0"].concat())
    });
    let variables: Vec<CString> = variables
        .collect::<Result<_, _>>()
        .map_err(io::Error::other)?;
    let (argv, envp) = (pointers(&arguments), pointers(&variables));
    let (mut actions, mut attributes) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    let (actions, attributes) = (actions.as_mut_ptr(), attributes.as_mut_ptr());
    let mut pid = 0;

    let _permit = crate::disk::spawn_permit();
    // SAFETY: `actions`, `attributes` and `signals` point to locals that do not move, and each is
    // used only after its initializer succeeded. The strings and the null-ended pointer lists
    // outlive the calls, which copy what they keep.
    unsafe {
        check(libc::posix_spawn_file_actions_init(actions))?;
        let spawned = check(libc::posix_spawnattr_init(attributes)).and_then(|()| {
            let mut signals = MaybeUninit::uninit();
            let mut configure_and_spawn = || {
                check(libc::posix_spawn_file_actions_adddup2(
                    actions,
                    output.stdout.as_raw_fd(),
                    1,
                ))?;
                check(libc::posix_spawn_file_actions_adddup2(
                    actions,
                    output.stderr.as_raw_fd(),
                    2,
                ))?;
                check(libc::posix_spawn_file_actions_addopen(
                    actions,
                    0,
                    c"/dev/null".as_ptr(),
                    libc::O_RDONLY,
                    0,
                ))?;
                check(libc::posix_spawn_file_actions_addchdir_np(
                    actions,
                    folder.as_ptr(),
                ))?;
                libc::sigemptyset(signals.as_mut_ptr());
                check(libc::posix_spawnattr_setsigmask(
                    attributes,
                    signals.as_ptr(),
                ))?;
                libc::sigfillset(signals.as_mut_ptr());
                check(libc::posix_spawnattr_setsigdefault(
                    attributes,
                    signals.as_ptr(),
                ))?;
                let reset_signals =
                    (libc::POSIX_SPAWN_SETSIGMASK | libc::POSIX_SPAWN_SETSIGDEF) as c_short;
                check(libc::posix_spawnattr_setflags(
                    attributes,
                    NEW_SESSION | reset_signals,
                ))?;
                check(libc::posix_spawn(
                    &mut pid,
                    program.as_ptr(),
                    actions,
                    attributes,
                    argv.as_ptr(),
                    envp.as_ptr(),
                ))
            };
            let spawned = configure_and_spawn();
            libc::posix_spawnattr_destroy(attributes);
            spawned
        });
        libc::posix_spawn_file_actions_destroy(actions);
        spawned?;
    }
    Pid::from_raw(pid).ok_or_else(|| io::Error::other("the system gave no process id"))
}

fn pointers(strings: &[CString]) -> Vec<*mut c_char> {
    strings
        .iter()
        .map(|string| string.as_ptr().cast_mut())
        .chain([ptr::null_mut()])
        .collect()
}

fn check(code: c_int) -> io::Result<()> {
    if code == 0 {
        Ok(())
    } else {
        Err(io::Error::from_raw_os_error(code))
    }
}

pub fn is_ignored(signal: c_int) -> bool {
    // SAFETY: a zeroed `sigaction` is valid, and with no new action the call only reads.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut current);
        current.sa_sigaction == libc::SIG_IGN
    }
}

/// If SIGCHLD was left ignored by whoever started this process, exit codes would be thrown away.
pub fn expect_children() {
    // SAFETY: the default action runs no code of ours.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
}
