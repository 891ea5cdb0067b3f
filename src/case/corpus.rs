//! Finding the folder of cases, and the cases in it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{bundle, file};
use crate::disk::ScratchDir;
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

/// A case that has been found but not read.
#[derive(Clone, Debug, PartialEq)]
pub struct CaseRef {
    pub name: String,
    pub folder: PathBuf,
}

#[derive(Debug, thiserror::Error)]
pub enum CorpusError {
    #[error("cannot read the cases in {}: {error}; pass --cases the folder that holds them", folder.display())]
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
    /// `given`, else the nearest folder of cases, else the bundled ones.
    pub fn locate(given: Option<&Path>) -> Result<Self, CorpusError> {
        match given.map(Path::to_owned).or_else(Self::nearest) {
            Some(folder) => Self::at(&folder),
            None => {
                let (folder, scratch) = bundle::unpack().map_err(CorpusError::Unpack)?;
                Ok(Self {
                    origin: Origin::Bundled,
                    _scratch: scratch,
                    ..Self::at(&folder)?
                })
            }
        }
    }

    /// From the current folder upward, or failing that the current folder itself.
    pub fn nearest() -> Option<PathBuf> {
        let here = std::env::current_dir().ok()?;
        let cases_in = |folder: &Path| {
            fs::read_dir(folder)
                .into_iter()
                .flatten()
                .filter_map(|entry| as_case(&entry.ok()?))
        };
        let mut candidates = here.ancestors().flat_map(|folder| {
            [
                folder.join("conformance").join("cases"),
                folder.join("cases"),
            ]
        });
        let is_here = || cases_in(&here).any(|case| case.folder.join(file::COMMAND).exists());
        candidates
            .find(|folder| cases_in(folder).next().is_some())
            .or_else(|| is_here().then(|| here.clone()))
    }

    pub fn at(folder: &Path) -> Result<Self, CorpusError> {
        let unreadable = |error| CorpusError::Unreadable {
            folder: folder.to_owned(),
            error,
        };
        let resolved = dunce::canonicalize(folder).map_err(unreadable)?;
        // The corpus root is the parent of `cases` as named, even if `cases` is a link.
        let named = std::path::absolute(folder).ok().and_then(|path| {
            Some(
                dunce::canonicalize(path.parent()?)
                    .ok()?
                    .join(path.file_name()?),
            )
        });
        Ok(Self {
            folder: named.unwrap_or(resolved),
            origin: Origin::Folder,
            _scratch: None,
        })
    }

    pub fn check_writable(&self) -> Result<(), CorpusError> {
        if self.origin == Origin::Bundled {
            Err(CorpusError::ReadOnly)
        } else {
            Ok(())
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
        let listed = fs::read_dir(&self.folder).and_then(|entries| {
            entries
                .filter_map(|entry| entry.map(|entry| as_case(&entry)).transpose())
                .collect()
        });
        let mut cases: Vec<CaseRef> = listed.map_err(|error| CorpusError::Unreadable {
            folder: self.folder.clone(),
            error,
        })?;
        cases.sort_unstable_by(|one, other| one.name.cmp(&other.name));
        Ok(cases)
    }

    /// The folder as seen from the current one, where it lies below that.
    pub fn relative_folder(&self) -> &Path {
        let below_here = std::env::current_dir()
            .ok()
            .and_then(|here| self.folder.strip_prefix(here).ok());
        below_here
            .filter(|path| !path.as_os_str().is_empty())
            .unwrap_or(&self.folder)
    }

    pub fn label(&self) -> String {
        let folder = self.relative_folder();
        match self.origin {
            Origin::Bundled => "bundled cases".to_owned(),
            Origin::Folder => visible(Path::new(".").join(folder).as_os_str().as_encoded_bytes()),
        }
    }
}

/// The digits before a name's first dash.
pub fn number_of(name: &str) -> Option<&str> {
    let (digits, _) = name.split_once('-')?;
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(digits)
}

/// Whether upstream's runner takes a folder of this name for a case.
pub fn is_portable_name(name: &str) -> bool {
    number_of(name).is_some_and(|digits| digits.len() == 3)
}

fn as_case(entry: &fs::DirEntry) -> Option<CaseRef> {
    let name = entry
        .file_name()
        .into_string()
        .unwrap_or_else(|name| visible(name.as_encoded_bytes()));
    number_of(&name)?;
    let folder = entry.path();
    let is_case = (is_portable_name(&name) && entry.file_type().is_ok_and(|kind| kind.is_dir()))
        || folder.join(file::COMMAND).symlink_metadata().is_ok();
    is_case.then_some(CaseRef { name, folder })
}
