//! Changing a case's files on disk without losing anything.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::case::FormatId;
use crate::corpus::CaseRef;
use crate::disk::{AtomicFile, TreePath, read_bounded};
use crate::format;
use crate::text::Bytes;
use crate::verdict::Diff;

/// A change to one file of a case. `None` means that the file does not exist.
#[derive(Clone, Debug, PartialEq)]
pub struct FileEdit {
    pub format: FormatId,
    pub file: TreePath,
    pub before: Option<Bytes>,
    pub after: Option<Bytes>,
}

#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error(
        "{} has changed on disk since it was read, so it is left as it is; \
         run the case again to work from what is there",
        .0.display()
    )]
    Stale(PathBuf),
    #[error(
        "{} is reached through a link to {}, so nothing was written; \
         put a copy in place of the link, or edit it by hand",
        path.display(),
        target.display()
    )]
    Linked { path: PathBuf, target: PathBuf },
    #[error("cannot write {}: {error}; check that its folder is writable", path.display())]
    Write { path: PathBuf, error: io::Error },
}

impl FileEdit {
    /// The change as the case's author would see it, whatever the file's encoding.
    pub fn diff(&self, time_limit: Duration) -> Option<Diff> {
        let readable = |content: &Option<Bytes>| {
            let content = content.clone().unwrap_or_default();
            format::get(self.format).readable_text(&self.file, &content)
        };
        Diff::new(&readable(&self.before), &readable(&self.after), time_limit)
    }

    fn reversed(&self) -> Self {
        Self {
            before: self.after.clone(),
            after: self.before.clone(),
            ..self.clone()
        }
    }

    /// Whether the file on disk is still the one that the edit was planned for.
    fn is_current(&self, case: &Path) -> bool {
        let length = self.before.as_ref().map_or(0, |before| before.len() as u64);
        match (read_bounded(&self.file.under(case), length), &self.before) {
            (Ok(node), Some(before)) => node.content() == Some(before),
            (Err(error), None) => error.kind() == io::ErrorKind::NotFound,
            _ => false,
        }
    }

    /// Where a link on the way to the file leads. Other cases may share what lies there.
    fn linked_to(&self, case: &Path) -> Option<PathBuf> {
        std::iter::once(self.file.clone())
            .chain(self.file.ancestors())
            .find_map(|path| fs::read_link(path.under(case)).ok())
    }

    fn write(&self, case: &Path) -> io::Result<()> {
        let path = self.file.under(case);
        if let Some(after) = &self.after {
            // No runner takes a draft for a case of one file, since it has another extension.
            if self.format.is_single_file() {
                return write_from(case, &path, after);
            }
            return replace_file(case, &path, after);
        }
        fs::remove_file(path)?;
        // The folders that were made for the file go too, as far as they are empty.
        for folder in self.file.ancestors() {
            if fs::remove_dir(folder.under(case)).is_err() {
                break;
            }
        }
        Ok(())
    }
}

/// The draft does not lie beside the file. If Casebook were killed, any runner would take a draft
/// that was left there for an expectation or an initial file.
fn replace_file(case: &Path, file: &Path, content: &[u8]) -> io::Result<()> {
    let corpus = case.parent().unwrap_or(case);
    // The corpus may be read-only, or on another disk than a case that is linked into it.
    write_from(corpus, file, content).or_else(|_| write_from(case, file, content))
}

fn write_from(folder: &Path, file: &Path, content: &[u8]) -> io::Result<()> {
    let mut draft = AtomicFile::drafted_in(folder, file)?;
    draft.write_all(content)?;
    draft.commit()
}

/// The edits of one case.
#[derive(Clone, Debug, PartialEq)]
pub struct CaseChange {
    pub case_ref: CaseRef,
    pub edits: Vec<FileEdit>,
}

/// Writes all the edits of all the cases, or none.
pub fn apply(changes: &[CaseChange]) -> Result<(), EditError> {
    let mut edits = Vec::new();
    for change in changes {
        let case = change.case_ref.folder();
        edits.extend(change.edits.iter().map(|edit| (case, edit)));
    }
    for (case, edit) in &edits {
        let path = edit.file.under(case);
        if !edit.is_current(case) {
            return Err(EditError::Stale(path));
        }
        if let Some(target) = edit.linked_to(case) {
            return Err(EditError::Linked { path, target });
        }
    }
    for (done, (case, edit)) in edits.iter().enumerate() {
        if let Err(error) = edit.write(case) {
            roll_back(&edits[..done]);
            let path = edit.file.under(case);
            return Err(EditError::Write { path, error });
        }
    }
    Ok(())
}

fn roll_back(written: &[(&Path, &FileEdit)]) {
    for (case, edit) in written.iter().rev() {
        // The error that started the rollback is the one to report.
        let _ = edit.reversed().write(case);
    }
}

pub fn undo(changes: &[CaseChange]) -> Result<(), EditError> {
    let reversed = |change: &CaseChange| CaseChange {
        case_ref: change.case_ref.clone(),
        edits: change.edits.iter().map(FileEdit::reversed).collect(),
    };
    apply(&Vec::from_iter(changes.iter().map(reversed)))
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;
    use crate::disk::{Tree, TreeReader};

    fn case_with_one_file() -> TempDir {
        let case = tempfile::tempdir().unwrap();
        fs::write(case.path().join("a"), "old").unwrap();
        case
    }

    fn edit(file: &str, before: Option<&str>) -> FileEdit {
        FileEdit {
            format: FormatId::Protocol2,
            file: TreePath::new(file),
            before: before.map(Into::into),
            after: Some("new".into()),
        }
    }

    fn change(case: &TempDir, edits: &[FileEdit]) -> CaseChange {
        let case_ref = CaseRef {
            name: "001-case".into(),
            path: case.path().into(),
            format: FormatId::Protocol2,
        };
        CaseChange {
            case_ref,
            edits: edits.to_vec(),
        }
    }

    #[test]
    fn a_file_that_changed_in_one_case_stops_the_edits_and_the_undoing_of_all() {
        let cases = [case_with_one_file(), case_with_one_file()];
        let changes = cases
            .each_ref()
            .map(|case| change(case, &[edit("a", Some("old"))]));
        let file = |case: usize| cases[case].path().join("a");
        fs::write(file(1), "mine").unwrap();
        assert!(matches!(apply(&changes), Err(EditError::Stale(_))));
        assert_eq!(fs::read(file(0)).unwrap(), b"old");

        fs::write(file(1), "old").unwrap();
        apply(&changes).unwrap();
        fs::write(file(1), "mine").unwrap();
        assert!(matches!(undo(&changes), Err(EditError::Stale(_))));
        assert_eq!(fs::read(file(0)).unwrap(), b"new");
    }

    fn on_disk(case: &TempDir) -> Tree {
        TreeReader::WHOLE.read(case.path()).unwrap().tree
    }

    #[test]
    fn a_file_that_changed_on_disk_stops_every_edit() {
        let case = case_with_one_file();
        let original = on_disk(&case);
        let edits = [edit("d/f", None), edit("a", Some("older"))];
        assert!(matches!(
            apply(&[change(&case, &edits)]),
            Err(EditError::Stale(_))
        ));
        assert_eq!(on_disk(&case), original);
    }

    #[test]
    fn undo_restores_changed_files_and_removes_new_ones() {
        let case = case_with_one_file();
        let original = on_disk(&case);
        let edits = [edit("d/f", None), edit("a", Some("old"))];
        apply(&[change(&case, &edits)]).unwrap();
        assert_eq!(fs::read(case.path().join("a")).unwrap(), b"new");
        undo(&[change(&case, &edits)]).unwrap();
        assert_eq!(on_disk(&case), original);
    }

    #[test]
    fn a_failed_write_rolls_back_the_edits_before_it() {
        let case = case_with_one_file();
        let original = on_disk(&case);
        // The last cannot be written, because the one before has made its folder a file.
        let edits = [
            edit("a", Some("old")),
            edit("d/e/f", None),
            edit("d/e/f/g", None),
        ];
        let error = apply(&[change(&case, &edits)]).unwrap_err();
        assert!(
            matches!(&error, EditError::Write { path, .. } if path.ends_with("g")),
            "{error}"
        );
        assert_eq!(on_disk(&case), original);
    }
}
