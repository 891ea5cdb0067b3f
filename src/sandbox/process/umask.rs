//! The umask of this process, and another for a child.
//!
//! A umask belongs to the whole process. Changing it around a spawn would change the mode of a
//! report that another thread creates meanwhile, so only the child ever changes its own.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::OnceLock;

use rustix::fs::{Mode, RawMode};
use rustix::process::umask;

static OF_CALLER: OnceLock<u32> = OnceLock::new();

/// It can be read only by changing it, so this must be called before there is a second thread.
pub fn init() {
    let own = umask(Mode::RWXG | Mode::RWXO);
    umask(own);
    #[allow(clippy::useless_conversion, reason = "a mode has 16 bits on macOS")]
    OF_CALLER.get_or_init(|| u32::from(own.as_raw_mode()));
}

pub fn caller_umask() -> Option<u32> {
    OF_CALLER.get().copied()
}

/// Whether a child that is to have this umask cannot just inherit it.
pub fn must_be_set(wanted: Option<u32>) -> bool {
    wanted.is_some() && wanted != caller_umask()
}

pub fn set_umask(command: &mut Command, wanted: Option<u32>) {
    let Some(mask) = wanted else {
        return;
    };
    let hook = move || {
        umask(Mode::from_raw_mode(mask as RawMode));
        Ok(())
    };
    // SAFETY: the hook makes one system call, which is safe after a fork.
    unsafe { command.pre_exec(hook) };
}
