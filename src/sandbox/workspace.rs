//! The temporary folder that holds a case's working directory, its `TMPDIR` and its Git config.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::disk::{ScratchDir, remove_tree};

/// Git reads these files from the home folder even when it has no global config.
const GIT_CONFIG: &str = "[core]\n\texcludesFile = /dev/null\n\tattributesFile = /dev/null\n";

pub struct Workspace {
    scratch: ScratchDir,
    first_path: PathBuf,
    uses: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot work in {}: {error}; set TMPDIR to a writable folder", std::env::temp_dir().display())]
pub struct TempDirError {
    error: io::Error,
}

/// Tells of an unusable `TMPDIR` once, rather than once for every case.
pub fn check_temp_dir() -> Result<(), TempDirError> {
    Workspace::new().map(drop).map_err(|error| TempDirError { error })
}

impl Workspace {
    pub fn new() -> io::Result<Self> {
        let scratch = ScratchDir::new_in(&std::env::temp_dir())?;
        // Tokens are text, and the list of folders that Git must not search has no escapes.
        if scratch.path().to_str().is_none() || std::env::join_paths([scratch.path()]).is_err() {
            return Err(io::Error::other("its path is not UTF-8, or holds the PATH separator"));
        }
        let workspace = Self { first_path: scratch.path().to_owned(), scratch, uses: 0 };
        fs::create_dir(workspace.temp())?;
        fs::write(workspace.git_config(), GIT_CONFIG)?;
        Ok(workspace)
    }

    pub fn path(&self) -> &Path {
        self.scratch.path()
    }

    /// The value of `<ROOT>`.
    pub fn root(&self) -> PathBuf {
        self.path().join("work")
    }

    pub fn temp(&self) -> PathBuf {
        self.path().join("tmp")
    }

    pub fn git_config(&self) -> PathBuf {
        self.path().join("gitconfig")
    }

    /// Making folders is much of a small case's cost, so an untouched workspace serves again.
    /// It gets a new name, so that nothing keyed by a path carries over.
    pub fn recycle(mut self) -> Option<Self> {
        let is_plain_folder =
            |path: &Path| fs::symlink_metadata(path).is_ok_and(|found| found.is_dir() && is_accessible(&found));
        let entries = |path: &Path| fs::read_dir(path).ok().map(|entries| entries.take(3).count());
        if !is_plain_folder(self.path()) {
            return None;
        }
        remove_tree(&self.root()).ok()?;
        let config = crate::disk::read_bounded(&self.git_config(), GIT_CONFIG.len() as u64).ok()?;
        let untouched = entries(self.path()) == Some(2)
            && is_plain_folder(&self.temp())
            && entries(&self.temp()) == Some(0)
            && **config.content()? == *GIT_CONFIG.as_bytes();
        self.uses += 1;
        let mut name = self.first_path.clone().into_os_string();
        name.push(format!("-{}", self.uses));
        (untouched && self.scratch.rename(name.into()).is_ok()).then_some(self)
    }

    pub fn keep(self) {
        self.scratch.keep();
    }
}

#[cfg(unix)]
fn is_accessible(folder: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(folder) & 0o700 == 0o700
}

#[cfg(not(unix))]
fn is_accessible(folder: &fs::Metadata) -> bool {
    !folder.permissions().readonly()
}
