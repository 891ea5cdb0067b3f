//! What a case can change about a folder or file itself, and must not pass on to the next.

use std::io;
use std::path::Path;

#[derive(PartialEq)]
pub struct Marks {
    mode: u32,
    owner: (u32, u32),
    device: u64,
    /// A folder that once held many entries may stay large.
    has_grown: bool,
    /// The length of the names of its extended attributes, among which are its access lists.
    attribute_bytes: Option<usize>,
    /// Those that `chattr` sets.
    flags: Option<u32>,
}

impl Marks {
    /// Also sets the times to now, since those can be put right.
    #[cfg(target_os = "linux")]
    pub fn read_and_touch(path: &Path) -> io::Result<Self> {
        use std::os::unix::fs::MetadataExt;

        use rustix::fs::{Mode, OFlags, Timespec, Timestamps, UTIME_NOW};

        let found = std::fs::symlink_metadata(path)?;
        // A file with a second name may be one of the user's.
        if !(found.is_dir() || found.is_file() && found.nlink() == 1) {
            return Err(io::ErrorKind::InvalidInput.into());
        }
        let handle = rustix::fs::open(
            path,
            OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC,
            Mode::empty(),
        )?;
        let now = Timespec {
            tv_sec: 0,
            tv_nsec: UTIME_NOW,
        };
        rustix::fs::futimens(
            &handle,
            &Timestamps {
                last_access: now,
                last_modification: now,
            },
        )?;
        Ok(Self {
            mode: found.mode(),
            owner: (found.uid(), found.gid()),
            device: found.dev(),
            has_grown: found.size() > 4096,
            attribute_bytes: rustix::fs::flistxattr_query(&handle).ok(),
            flags: rustix::fs::ioctl_getflags(&handle)
                .ok()
                .map(|flags| flags.bits()),
        })
    }

    #[cfg(not(target_os = "linux"))]
    pub fn read_and_touch(_: &Path) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
