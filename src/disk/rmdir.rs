//! Removing an empty folder without waiting for the disk.
//!
//! Linux frees a folder's block when the last user of the folder lets go of it. On a disk that is
//! told of every freed block, that takes twenty times as long as removing the name. So the folder
//! is held open while its name is removed, and another thread closes it.

use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::LazyLock;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::{fs, io, thread};

use rustix::fs::{Mode, OFlags, open};
use rustix::process::{Resource, getrlimit};

const MOST_WAITING: usize = 6;
/// Under a lower limit on open files, the folders that wait could take those that a case needs.
const LOWEST_FILE_LIMIT: u64 = 128;

static CLOSER: LazyLock<Option<SyncSender<OwnedFd>>> = LazyLock::new(start_closer);

fn start_closer() -> Option<SyncSender<OwnedFd>> {
    let file_limit = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    if file_limit < LOWEST_FILE_LIMIT {
        return None;
    }
    let (sender, folders) = sync_channel(MOST_WAITING);
    let close_each = move || folders.into_iter().for_each(drop);
    thread::Builder::new().spawn(close_each).ok()?;
    Some(sender)
}

/// As with [`fs::remove_dir`], the folder is gone when this returns.
pub fn remove_dir(path: &Path) -> io::Result<()> {
    let Some(closer) = &*CLOSER else {
        return fs::remove_dir(path);
    };
    let flags = OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let held = open(path, flags, Mode::empty());
    fs::remove_dir(path)?;
    if let Ok(folder) = held {
        // If too many are waiting, this one is closed here.
        let _ = closer.try_send(folder);
    }
    Ok(())
}
