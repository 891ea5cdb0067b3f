//! The open files that this process inherited from its caller.

use std::ffi::c_int;
use std::fs;

use rustix::process::{Resource, getrlimit};

/// Where descriptors cannot be listed and have no lower limit, numbers are tried up to this one.
const HIGHEST_TRIED: u64 = 1 << 20;

/// Keeps every descriptor above 2 from reaching a child. They stay open here, since the user may
/// have named one in a path such as `/dev/fd/3`.
///
/// Once is enough. Whatever this process opens later is marked close-on-exec as it is opened, or
/// on macOS is closed by the way that steps are spawned.
pub fn hide_inherited() {
    for descriptor in candidates() {
        if descriptor > libc::STDERR_FILENO {
            // SAFETY: the call takes no pointer, and does nothing if the descriptor is not open.
            unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) };
        }
    }
}

/// Closes every descriptor except `kept`.
///
/// # Safety
///
/// No value that owns one of the others may be used or dropped afterwards.
pub unsafe fn close_all_but(kept: c_int) {
    for descriptor in candidates() {
        if descriptor != kept {
            // SAFETY: the caller promises that nothing uses the descriptor again.
            unsafe { libc::close(descriptor) };
        }
    }
}

/// Includes the number of every open descriptor.
fn candidates() -> Vec<c_int> {
    listed().unwrap_or_else(|| {
        let limit = getrlimit(Resource::Nofile).maximum.unwrap_or(u64::MAX);
        (0..limit.min(HIGHEST_TRIED) as c_int).collect()
    })
}

fn listed() -> Option<Vec<c_int>> {
    let folder = if cfg!(target_vendor = "apple") {
        "/dev/fd"
    } else {
        "/proc/self/fd"
    };
    let entries = fs::read_dir(folder).ok()?;
    entries
        .map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
        .collect()
}
