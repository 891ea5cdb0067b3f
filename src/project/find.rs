//! Finding the one file that applies, and reading it.

use std::path::{Path, PathBuf};

use super::error::{Mistake, ProjectError};
use super::{FILE_NAME, Project, parse};
use crate::disk::read_bounded;
use crate::text::Bytes;

const LARGEST_FILE: u64 = 1 << 20;

impl Project {
    /// The nearest file from `start` upward, as far as the root of a repository.
    pub fn find(start: &Path) -> Result<Self, ProjectError> {
        for folder in real_folders(start) {
            let file = folder.join(FILE_NAME);
            if file.symlink_metadata().is_ok() {
                return Self::read(&file);
            }
            if folder.join(".git").exists() {
                break;
            }
        }
        Ok(Self::default())
    }

    fn read(file: &Path) -> Result<Self, ProjectError> {
        let invalid = |mistake: Mistake| ProjectError::Invalid {
            file: file.to_owned(),
            mistake,
        };
        parse::parse(&read_trusted(file)?, file).map_err(invalid)
    }
}

pub(super) fn read_trusted(file: &Path) -> Result<Bytes, ProjectError> {
    if is_planted(file) {
        return Err(ProjectError::Foreign(file.to_owned()));
    }
    let unreadable = |cause: String| ProjectError::Unreadable {
        file: file.to_owned(),
        cause,
    };
    let node = read_bounded(file, LARGEST_FILE).map_err(|e| unreadable(e.to_string()))?;
    let content = node.content().cloned();
    content.ok_or_else(|| unreadable(format!("it is {node}")))
}

/// `start`, which need not exist yet, and the folders above it. If `start` is a link, these are
/// the folders above the link.
fn real_folders(start: &Path) -> Vec<PathBuf> {
    let start = std::path::absolute(start).unwrap_or_else(|_| start.to_owned());
    let mut folders = Vec::from_iter(dunce::canonicalize(&start));
    let named_parents = start.ancestors().skip(1);
    let above = match folders.first() {
        Some(real) if !start.is_symlink() => real.parent().map(Path::to_owned),
        _ => named_parents.flat_map(dunce::canonicalize).next(),
    };
    let ancestors = above.iter().flat_map(|folder| folder.ancestors());
    folders.extend(ancestors.map(Path::to_owned));
    folders
}

/// The file names programs to run, and anyone could have left one in a folder such as `/tmp`.
#[cfg(unix)]
fn is_planted(file: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    let folder = file.parent().map(Path::metadata);
    let (Ok(own), Some(Ok(folder))) = (file.symlink_metadata(), folder) else {
        return false;
    };
    let trusted = [rustix::process::geteuid().as_raw(), folder.uid()];
    folder.mode() & 0o002 != 0 && !trusted.contains(&own.uid())
}

#[cfg(not(unix))]
fn is_planted(_: &Path) -> bool {
    false
}
