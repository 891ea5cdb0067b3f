//! Changing a case's files without losing anything.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use crate::case::{ControlText, file};
use crate::disk::{TreePath, read_bounded, write_atomically};
use crate::text::Bytes;
use crate::verdict::Diff;

/// One file of a case. `None` means that it does not exist.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub file: TreePath,
    pub before: Option<Bytes>,
    pub after: Option<Bytes>,
}

#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error("{} has changed on disk since it was read, so it is left as it is; run the case again to work from what is there", .0.display())]
    Stale(PathBuf),
    #[error("{} is reached through a link to {}, so nothing was written; put a copy in place of the link, or edit it by hand", path.display(), target.display())]
    Linked { path: PathBuf, target: PathBuf },
    #[error("cannot write {}: {error}; check that its folder is writable", path.display())]
    Write { path: PathBuf, error: io::Error },
}

impl Edit {
    /// Control files are compared as text, whatever their encoding.
    pub fn diff(&self, patience: Duration) -> Option<Diff> {
        let readable = |content: &Option<Bytes>| {
            let bytes = content.clone().unwrap_or_default();
            let decoded = ControlText::decode(&bytes)
                .ok()
                .filter(|_| self.file.below(file::FILES).is_none());
            decoded.map_or(bytes, |control| control.text.into())
        };
        Diff::new(&readable(&self.before), &readable(&self.after), patience)
    }

    fn reversed(&self) -> Self {
        Self {
            file: self.file.clone(),
            before: self.after.clone(),
            after: self.before.clone(),
        }
    }

    fn is_current(&self, case: &Path) -> bool {
        match (
            read_bounded(
                &self.file.under(case),
                self.before.as_ref().map_or(0, |before| before.len() as u64),
            ),
            &self.before,
        ) {
            (Ok(node), Some(before)) => node.content() == Some(before),
            (Err(error), None) => error.kind() == io::ErrorKind::NotFound,
            _ => false,
        }
    }

    /// Where a link on the way to the file leads. What lies there is not only this expectation's.
    fn linked_to(&self, case: &Path) -> Option<PathBuf> {
        std::iter::once(self.file.clone())
            .chain(self.file.ancestors())
            .find_map(|path| fs::read_link(path.under(case)).ok())
    }

    fn write(&self, case: &Path) -> io::Result<()> {
        let path = self.file.under(case);
        let Some(after) = &self.after else {
            fs::remove_file(path)?;
            // The folders that were made for it go too. One that holds anything refuses.
            let _ = self
                .file
                .ancestors()
                .try_for_each(|folder| fs::remove_dir(folder.under(case)));
            return Ok(());
        };
        write_atomically(&path, after)
    }
}

/// All the edits, or none.
pub fn apply(case: &Path, edits: &[Edit]) -> Result<(), EditError> {
    if let Some(stale) = edits.iter().find(|edit| !edit.is_current(case)) {
        return Err(EditError::Stale(stale.file.under(case)));
    }
    if let Some((path, target)) = edits
        .iter()
        .find_map(|edit| Some((edit.file.under(case), edit.linked_to(case)?)))
    {
        return Err(EditError::Linked { path, target });
    }
    for (done, edit) in edits.iter().enumerate() {
        if let Err(error) = edit.write(case) {
            // The first error is the one to tell.
            let _ = edits[..done]
                .iter()
                .try_for_each(|edit| edit.reversed().write(case));
            return Err(EditError::Write {
                path: edit.file.under(case),
                error,
            });
        }
    }
    Ok(())
}

pub fn undo(case: &Path, edits: &[Edit]) -> Result<(), EditError> {
    apply(case, &edits.iter().map(Edit::reversed).collect::<Vec<_>>())
}
