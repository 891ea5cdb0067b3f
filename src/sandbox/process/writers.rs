//! Asking whether some process is still writing a file.

use std::path::Path;

/// False where the system will not say, as for another user's file.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "file leases have no safe wrapper")]
pub fn is_open_for_writing(path: &Path) -> bool {
    use std::os::fd::AsRawFd;

    use rustix::fs::{Mode, OFlags, open};

    /// `libc` lacks it.
    const F_SETSIG: libc::c_int = 10;

    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let Ok(file) = open(path, flags, Mode::empty()) else {
        return false;
    };
    let control = |command, value: libc::c_int| {
        // SAFETY: the descriptor is open, and each of the commands takes an integer.
        unsafe { libc::fcntl(file.as_raw_fd(), command, value) == 0 }
    };
    // A writer that comes during the lease raises a signal, and the usual one would be fatal.
    if !control(F_SETSIG, libc::SIGURG) {
        return false;
    }
    // Linux refuses a lease for reading exactly while the file is open for writing.
    if control(libc::F_SETLEASE, libc::F_RDLCK) {
        control(libc::F_SETLEASE, libc::F_UNLCK);
        return false;
    }
    std::io::Error::last_os_error().kind() == std::io::ErrorKind::WouldBlock
}

#[cfg(not(target_os = "linux"))]
pub fn is_open_for_writing(_: &Path) -> bool {
    false
}
