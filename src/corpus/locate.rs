//! Finding the folder of cases, and the cases in it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{CaseRef, bundle, skipped};
use crate::disk::{ScratchDir, TreePath};
use crate::format;
use crate::text::visible;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Folder,
    /// Unpacked from the executable, and so not for editing.
    Bundled,
}

pub struct Corpus {
    pub folder: PathBuf,
    pub origin: Origin,
    /// Holds the bundled corpus where there is no cache to unpack it into.
    _scratch: Option<ScratchDir>,
}

#[derive(Debug, thiserror::Error)]
pub enum CorpusError {
    #[error(
        "cannot read the cases in {}: {error}; pass --cases the folder that holds them",
        folder.display()
    )]
    Unreadable { folder: PathBuf, error: io::Error },
    #[error(
        "cannot unpack the bundled cases: {0}; pass --cases, or set TMPDIR to a writable folder"
    )]
    Unpack(io::Error),
    #[error(
        "the bundled cases are read-only; write them out with `casebook export DIR`, and edit those"
    )]
    ReadOnly,
}

impl Corpus {
    /// The `given` folder, or else the nearest folder of cases, or else the bundled cases.
    pub fn locate(given: Option<&Path>) -> Result<Self, CorpusError> {
        match given.map(Path::to_owned).or_else(Self::nearest) {
            Some(folder) => Self::at(&folder),
            None => Self::bundled(),
        }
    }

    /// Looks from the current folder upward, and last in the current folder itself.
    pub fn nearest() -> Option<PathBuf> {
        let here = std::env::current_dir().ok()?;
        for parent in here.ancestors() {
            for folder in [
                parent.join("conformance").join("cases"),
                parent.join("cases"),
            ] {
                if readable_cases(&folder).next().is_some() || !skipped::find(&folder).is_empty() {
                    return Some(folder);
                }
            }
        }
        is_meant_as_corpus(&here).then_some(here)
    }

    pub fn at(folder: &Path) -> Result<Self, CorpusError> {
        let resolved = dunce::canonicalize(folder).map_err(|error| CorpusError::Unreadable {
            folder: folder.to_owned(),
            error,
        })?;
        // A `new` or a `bless` that was killed may have left a draft here.
        crate::disk::sweep(&resolved);
        Ok(Self {
            folder: resolve_parent_only(folder).unwrap_or(resolved),
            origin: Origin::Folder,
            _scratch: None,
        })
    }

    fn bundled() -> Result<Self, CorpusError> {
        let unpacked = bundle::unpack().map_err(CorpusError::Unpack)?;
        Ok(Self {
            folder: Self::at(&unpacked.folder)?.folder,
            origin: Origin::Bundled,
            _scratch: unpacked.scratch,
        })
    }

    pub fn check_writable(&self) -> Result<(), CorpusError> {
        match self.origin {
            Origin::Bundled => Err(CorpusError::ReadOnly),
            Origin::Folder => Ok(()),
        }
    }

    /// The value of `<CORPUS_ROOT>`.
    pub fn root(&self) -> &Path {
        let parent = self.folder.parent().unwrap_or(&self.folder);
        if parent.ends_with("conformance") {
            parent.parent().unwrap_or(parent)
        } else {
            parent
        }
    }

    /// In the order of their names' bytes.
    pub fn cases(&self) -> Result<Vec<CaseRef>, CorpusError> {
        let unreadable = |error| CorpusError::Unreadable {
            folder: self.folder.clone(),
            error,
        };
        let mut cases = Vec::new();
        for entry in fs::read_dir(&self.folder).map_err(unreadable)? {
            cases.extend(CaseRef::from_entry(&entry.map_err(unreadable)?));
        }
        cases.sort_unstable_by(|one, other| one.name.cmp(&other.name));
        Ok(cases)
    }

    /// Empty if the folder cannot be read.
    pub fn case_names(&self) -> Vec<String> {
        let cases = self.cases().unwrap_or_default();
        cases.into_iter().map(|case| case.name).collect()
    }

    /// The folders that look like cases, but are misnamed or nested and so never run.
    pub fn skipped_folders(&self) -> Vec<TreePath> {
        skipped::find(&self.folder)
    }

    /// Names those folders, if there are any.
    pub fn skipped_notice(&self) -> Option<String> {
        skipped::notice(&self.skipped_folders())
    }

    /// The folder as seen from the current one, if it lies below that.
    pub fn relative_folder(&self) -> &Path {
        if let Ok(here) = std::env::current_dir()
            && let Ok(relative) = self.folder.strip_prefix(here)
            && !relative.as_os_str().is_empty()
        {
            return relative;
        }
        &self.folder
    }

    pub fn label(&self) -> String {
        match self.origin {
            Origin::Bundled => "bundled cases".to_owned(),
            Origin::Folder => {
                let folder = Path::new(".").join(self.relative_folder());
                visible(folder.as_os_str().as_encoded_bytes())
            }
        }
    }
}

/// Whether a folder of any name holds cases, or groups of them. Most folders hold neither, and in
/// those the bundled cases are meant.
fn is_meant_as_corpus(folder: &Path) -> bool {
    let is_grouped_case = |entry: fs::DirEntry| {
        let name = entry.file_name();
        let is_numbered = name
            .as_encoded_bytes()
            .first()
            .is_some_and(u8::is_ascii_digit);
        // A copy of the bundled cases is no sign that other cases are meant.
        is_numbered && format::resembles_case(&entry.path()) && !bundle::has_case(&name)
    };
    skipped::visible_entries(folder).any(|entry| {
        let path = entry.path();
        format::resembles_case(&path) || skipped::visible_entries(&path).any(is_grouped_case)
    })
}

fn readable_cases(folder: &Path) -> impl Iterator<Item = CaseRef> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| CaseRef::from_entry(&entry))
}

/// `<CORPUS_ROOT>` is the parent of `cases` as it was named, even if `cases` is a link.
fn resolve_parent_only(folder: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(folder).ok()?;
    let parent = dunce::canonicalize(absolute.parent()?).ok()?;
    Some(parent.join(absolute.file_name()?))
}
