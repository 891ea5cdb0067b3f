//! A change to a list of known failures, which can be looked at before it is written.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use super::KnownFailures;
use super::list::KnownError;
use crate::disk::{Lock, lock_folder, resolve_output, write_atomically};
use crate::text::count;

/// `None` means that the file does not exist.
#[derive(Clone, Debug, PartialEq)]
pub struct ListEdit {
    pub path: PathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
    pub lines: ChangedLines,
}

/// Each line is trimmed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChangedLines {
    pub added: Vec<String>,
    pub removed: Vec<String>,
    /// Each as it was, and as it will be.
    pub renewed: Vec<[String; 2]>,
}

impl ListEdit {
    /// The list as it is once this has been written.
    pub fn list(&self) -> KnownFailures {
        let content = self.after.as_deref().unwrap_or_default();
        KnownFailures::parse(&self.path, content).unwrap_or_default()
    }

    /// Writes it, unless the file has changed since the edit was planned.
    pub fn apply(&self) -> Result<(), KnownError> {
        self.replace(self.before.as_deref(), self.after.as_deref())
    }

    pub fn undo(&self) -> Result<(), KnownError> {
        self.replace(self.after.as_deref(), self.before.as_deref())
    }

    fn replace(&self, old: Option<&[u8]>, new: Option<&[u8]>) -> Result<(), KnownError> {
        let _lock = lock(&self.path);
        let on_disk = KnownFailures::read_if_present(&self.path)?.content();
        if on_disk.as_deref() != old {
            return Err(KnownError::Changed(self.path.clone()));
        }
        write(&self.path, new)
    }
}

/// The lock only narrows a gap of milliseconds, so its lack is no reason to lose a run.
pub(super) fn lock(list: &Path) -> Option<Lock> {
    let list = resolve_output(list);
    let folder = list.ancestors().skip(1).find(|folder| folder.is_dir())?;
    lock_folder(folder).ok()
}

pub(super) fn write(list: &Path, content: Option<&[u8]>) -> Result<(), KnownError> {
    let target = resolve_output(list);
    let outcome = match content {
        Some(content) => write_atomically(&target, content),
        None => fs::remove_file(target),
    };
    outcome.map_err(|error| KnownError::Write {
        path: list.to_owned(),
        error,
    })
}

impl fmt::Display for ChangedLines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (added, renewed) = (
            count(self.added.len(), "case"),
            count(self.renewed.len(), "reason"),
        );
        let removed = self.removed.len();
        write!(f, "{added} added, {removed} removed, {renewed} renewed")
    }
}
