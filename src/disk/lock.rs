//! Locks between processes. No wait for one is unbounded.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

/// Casebook holds a lock only while it writes a few files, so a longer wait means a stuck holder.
const LONGEST_WAIT: Duration = Duration::from_secs(5);
const RETRY_AFTER: Duration = Duration::from_millis(5);

/// Released when it is dropped, or when the process ends.
pub struct Lock {
    _file: File,
}

/// Locks the file at `path`, which is created if need be.
pub fn lock_file(path: &Path) -> io::Result<Lock> {
    lock(File::create(path)?, LONGEST_WAIT)
}

/// Locks a folder of the user's without leaving a file in it.
pub fn lock_folder(folder: &Path) -> io::Result<Lock> {
    if cfg!(unix) {
        lock(File::open(folder)?, LONGEST_WAIT)
    } else {
        // Windows cannot lock a folder, so one file stands for them all.
        lock_file(&super::temp_dir().join("casebook.lock"))
    }
}

fn lock(file: File, longest_wait: Duration) -> io::Result<Lock> {
    let deadline = Instant::now() + longest_wait;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(Lock { _file: file }),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) if Instant::now() >= deadline => {
                let message = "another process has locked it, and does not let go";
                return Err(io::Error::new(io::ErrorKind::TimedOut, message));
            }
            Err(TryLockError::WouldBlock) => std::thread::sleep(RETRY_AFTER),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_for_a_held_lock_ends() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let held = lock_file(&path).unwrap();
        let refused = lock(File::create(&path).unwrap(), Duration::from_millis(20));
        assert_eq!(refused.err().unwrap().kind(), io::ErrorKind::TimedOut);
        drop(held);
        assert!(lock_file(&path).is_ok());
    }
}
