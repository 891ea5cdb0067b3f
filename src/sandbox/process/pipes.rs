//! A child's stdin, and named pipes.

use std::io::{self, PipeReader, Write};
use std::path::Path;
use std::thread;

use crate::text::Bytes;

/// Every system's pipes take this much without a reader.
const SMALLEST_CAPACITY: usize = 512;

#[derive(Clone, Debug, Default)]
pub enum Input {
    /// The null device.
    #[default]
    Null,
    /// A pipe that gives these bytes, and then ends.
    Pipe(Bytes),
}

impl Input {
    /// `None` for the null device.
    pub(super) fn open(&self) -> io::Result<Option<PipeReader>> {
        let Self::Pipe(content) = self else {
            return Ok(None);
        };
        let (reader, mut writer) = io::pipe()?;
        if content.len() <= SMALLEST_CAPACITY {
            writer.write_all(content)?;
        } else {
            let content = content.clone();
            // The thread ends with an error if the child ends without reading it all.
            thread::Builder::new().spawn(move || writer.write_all(&content))?;
        }
        Ok(Some(reader))
    }
}

/// Whether it could be made.
#[cfg(unix)]
#[expect(unsafe_code, reason = "macOS has no safe wrapper for it")]
pub fn make_named_pipe(path: &Path) -> bool {
    let Ok(path) = std::ffi::CString::new(path.as_os_str().as_encoded_bytes()) else {
        return false;
    };
    // SAFETY: the path ends in NUL, and outlives the call.
    unsafe { libc::mkfifo(path.as_ptr(), 0o600) == 0 }
}

/// Opens the pipe to write and closes it again, if some process is waiting to read it.
#[cfg(unix)]
pub fn touch_named_pipe(path: &Path) -> bool {
    use rustix::fs::{Mode, OFlags, open};

    let flags = OFlags::WRONLY | OFlags::NONBLOCK | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    open(path, flags, Mode::empty()).is_ok()
}

#[cfg(not(unix))]
pub fn make_named_pipe(_: &Path) -> bool {
    false
}

#[cfg(not(unix))]
pub fn touch_named_pipe(_: &Path) -> bool {
    false
}
