//! The temporary folder that holds a case's working directory, its `TMPDIR` and its Git config.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::disk::{ScratchDir, Tree, temp_dir, write_tree};

/// Git reads these files from the home folder even when it has no global config.
const GIT_CONFIG: &str = "[core]\n\texcludesFile = /dev/null\n\tattributesFile = /dev/null\n";

/// Serves one run of one case, and is removed when it is dropped.
///
/// Nothing in it is ever reused: a process that escaped an earlier case could still hold a
/// folder open and write to it. Every workspace has a path of the same length, because output
/// that is padded or wrapped depends on the length of `<ROOT>`.
pub struct Workspace {
    scratch: ScratchDir,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot work in {}: {error}; set TMPDIR to a writable folder", temp_dir().display())]
pub struct TempDirError {
    error: io::Error,
}

/// Reports an unusable `TMPDIR` once, rather than once for every case.
pub fn check_temp_dir() -> Result<(), TempDirError> {
    match Workspace::new() {
        Ok(_) => Ok(()),
        Err(error) => Err(TempDirError { error }),
    }
}

impl Workspace {
    pub fn new() -> io::Result<Self> {
        let scratch = ScratchDir::new_in(&temp_dir())?;
        // Tokens are text, and the list of folders that Git must not search has no escapes.
        let is_text = scratch.path().to_str().is_some();
        let fits_in_path_list = std::env::join_paths([scratch.path()]).is_ok();
        if !is_text || !fits_in_path_list {
            return Err(io::Error::other(
                "its path is not UTF-8, or holds the PATH separator",
            ));
        }
        let workspace = Self { scratch };
        write_tree(&Tree::default(), &workspace.temp())?;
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

    pub fn keep(self) {
        self.scratch.keep();
    }
}
