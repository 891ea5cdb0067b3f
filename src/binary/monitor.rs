//! Noticing that a binary was replaced while cases ran against it.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use parking_lot::Mutex;

use super::Binary;

/// What the file system says of a file. It is cheap to read, and changes whenever the file does.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
    #[cfg(unix)]
    inode: u64,
    /// A program can set the modification time back, but not this.
    #[cfg(unix)]
    changed_nanos: i128,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        Some(Self::from(&fs::metadata(path).ok()?))
    }
}

impl From<&fs::Metadata> for Stamp {
    fn from(file: &fs::Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;

        Self {
            size: file.len(),
            modified: file.modified().ok(),
            #[cfg(unix)]
            inode: file.ino(),
            #[cfg(unix)]
            changed_nanos: i128::from(file.ctime()) * 1_000_000_000 + i128::from(file.ctime_nsec()),
        }
    }
}

/// Follows the file at one binary's path through a run.
#[derive(Debug, Default)]
pub struct Monitor(Mutex<State>);

#[derive(Debug, Default)]
struct State {
    /// What was last seen there, once the file has been touched.
    latest: Option<Binary>,
    has_changed: bool,
}

impl Monitor {
    /// The build that is there now, if it is not the `original`.
    pub fn replacement(&self, original: &Binary) -> Option<Binary> {
        let stamp = Stamp::of(&original.path);
        let mut state = self.0.lock();
        if stamp != state.latest.as_ref().unwrap_or(original).stamp {
            state.latest = Some(Binary::at(original.path.clone(), original.wrapper.clone()));
        }
        let latest = state.latest.clone()?;
        // A file that was only touched, or built again to the same bytes, is the same binary.
        if latest.sha256.is_some() && latest.sha256 == original.sha256 {
            return None;
        }
        state.has_changed = true;
        Some(latest)
    }

    pub fn has_changed(&self) -> bool {
        self.0.lock().has_changed
    }
}
