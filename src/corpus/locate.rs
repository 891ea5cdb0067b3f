//! A folder of cases, and the cases in it.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::nested::Listing;
use super::part::Part as NamedPart;
use super::{CaseRef, bundle, files, nested, skipped};
use crate::case::FormatId;
use crate::disk::{ScratchDir, Tree, TreePath, path_label, relative_path};
use crate::format::{self, Part};
use crate::git_a2a;
use crate::project::{Project, ProjectError};

/// How many folders are looked at to tell which program a corpus is for.
const MOST_SAMPLED: usize = 100;

/// Where cases may lie, and what they may be called.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// At the top, and with a number in front, as protocol 2 has it.
    Flat,
    Nested,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Folder,
    /// Unpacked from the executable, and so not for editing.
    Bundled,
}

pub struct Corpus {
    pub folder: PathBuf,
    pub origin: Origin,
    pub layout: Layout,
    /// Where the project file is. It keeps the corpus nested, whatever is put at its top.
    pub project_folder: Option<PathBuf>,
    /// How many spaces stand before the commands of a transcript.
    pub(super) indent: u8,
    pub(super) parts: Vec<NamedPart>,
    /// Whether nothing is listed but the `parts`.
    pub(super) is_only_parts: bool,
    /// A folder above this one that the user has named, and that stands for this one.
    pub(super) named_above: Option<PathBuf>,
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
    #[error(
        "`{0}` belongs to a protocol 2 corpus, and the other paths are not in it; run them apart"
    )]
    Several(String),
    #[error(transparent)]
    Project(#[from] ProjectError),
}

impl Corpus {
    pub fn at(folder: &Path, project: &Project) -> Result<Self, CorpusError> {
        let resolved = dunce::canonicalize(folder).map_err(|error| CorpusError::Unreadable {
            folder: folder.to_owned(),
            error,
        })?;
        // A `new` or a `bless` that was killed may have left a draft here.
        crate::disk::sweep(&resolved);
        let is_flat = project.file.is_none() && has_case_at_top(&resolved, project.indent());
        Ok(Self {
            folder: resolve_parent_only(folder).unwrap_or(resolved),
            origin: Origin::Folder,
            layout: if is_flat {
                Layout::Flat
            } else {
                Layout::Nested
            },
            project_folder: project.folder().map(Path::to_owned),
            indent: project.indent(),
            parts: Vec::new(),
            is_only_parts: false,
            named_above: None,
            _scratch: None,
        })
    }

    pub(super) fn bundled(project: &Project) -> Result<Self, CorpusError> {
        let unpacked = bundle::unpack().map_err(CorpusError::Unpack)?;
        let corpus = Self::at(&unpacked.folder, &Project::default())?;
        Ok(Self {
            origin: Origin::Bundled,
            project_folder: project.folder().map(Path::to_owned),
            indent: project.indent(),
            _scratch: unpacked.scratch,
            ..corpus
        })
    }

    pub fn check_writable(&self) -> Result<(), CorpusError> {
        match self.origin {
            Origin::Bundled => Err(CorpusError::ReadOnly),
            Origin::Folder => Ok(()),
        }
    }

    /// Whether `path` leads to the corpus's folder, or to one above it.
    pub fn lies_within(&self, path: &Path) -> bool {
        lies_within(&self.folder, path)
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
        let mut cases = self.list()?.cases;
        cases.sort_unstable_by(|one, other| one.name.cmp(&other.name));
        cases.dedup();
        Ok(cases)
    }

    pub(super) fn list(&self) -> Result<Listing, CorpusError> {
        let mut listing = match self.layout {
            _ if self.is_only_parts => Listing::default(),
            Layout::Nested => nested::list(&self.folder, "", self.indent)?,
            Layout::Flat => self.list_top()?,
        };
        let parts = self.parts.iter().filter(|part| !part.name.is_empty());
        for NamedPart { name, path, .. } in parts {
            if path.is_dir() {
                let below = nested::list(path, &format!("{name}/"), self.indent)?;
                listing.cases.extend(below.cases);
                listing.near_misses.extend(below.near_misses);
            } else if let Ok(format) = files::recognize_named(path, self.indent) {
                listing
                    .cases
                    .push(CaseRef::new(name.clone(), path.clone(), format));
            }
        }
        Ok(listing)
    }

    fn list_top(&self) -> Result<Listing, CorpusError> {
        let unreadable = |error| CorpusError::Unreadable {
            folder: self.folder.clone(),
            error,
        };
        let mut listing = Listing::default();
        for entry in fs::read_dir(&self.folder).map_err(unreadable)? {
            listing
                .cases
                .extend(CaseRef::from_entry(&entry.map_err(unreadable)?));
        }
        Ok(listing)
    }

    /// Empty if the folder cannot be read.
    pub fn case_names(&self) -> Vec<String> {
        let cases = self.cases().unwrap_or_default();
        cases.into_iter().map(|case| case.name).collect()
    }

    /// The folders that look like cases, but never run because of their name or their place.
    pub fn skipped_folders(&self) -> Vec<TreePath> {
        match self.layout {
            Layout::Flat if !self.is_only_parts => skipped::find(&self.folder),
            _ => skipped::inside(&self.cases().unwrap_or_default()),
        }
    }

    /// Whether these are git-a2a's cases, so that advice about its releases and its runner applies.
    pub fn is_for_git_a2a(&self) -> bool {
        let manifest = TreePath::new(git_a2a::MANIFEST);
        let place = format::get(FormatId::Protocol2)
            .location(&Tree::default(), Part::InitialFile(&manifest));
        let mut folders = skipped::visible_entries(&self.folder).take(MOST_SAMPLED);
        self.origin == Origin::Bundled || folders.any(|one| place.file.under(&one.path()).exists())
    }

    /// Names what looks like a case but does not run, if there is any such thing.
    pub fn skipped_notice(&self) -> Option<String> {
        let notices = skipped::notices(self);
        (!notices.is_empty()).then(|| notices.join(". "))
    }

    /// The same for files alone.
    pub fn skipped_file_notices(&self) -> Vec<String> {
        skipped::file_notices(self, self.list().unwrap_or_default())
    }

    /// The folder as seen from the current one, if it lies below that.
    pub fn relative_folder(&self) -> &Path {
        relative_path(&self.folder)
    }

    pub fn label(&self) -> String {
        match self.origin {
            Origin::Bundled => "bundled cases".to_owned(),
            Origin::Folder => path_label(&self.folder),
        }
    }
}

pub(super) fn lies_within(inner: &Path, outer: &Path) -> bool {
    let real = [inner, outer].map(dunce::canonicalize);
    matches!(real, [Ok(inner), Ok(outer)] if inner.starts_with(&outer))
}

/// Whether a protocol 2 case lies at the top. Beside scripts, a numbered folder is only their data.
pub(super) fn has_case_at_top(folder: &Path, indent: u8) -> bool {
    let has_scripts = LazyCell::new(|| files::has_case_in(folder, indent));
    let entries = skipped::visible_entries(folder);
    let mut cases = entries.filter_map(|entry| CaseRef::from_entry(&entry));
    cases.any(|case| {
        format::recognize_by_files(&case.path).is_some()
            || !(*has_scripts || nested::is_group(&case.path, indent))
    })
}

/// `<CORPUS_ROOT>` is the parent of `cases` as it was named, even if `cases` is a link.
pub(super) fn resolve_parent_only(folder: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(folder).ok()?;
    let parent = dunce::canonicalize(absolute.parent()?).ok()?;
    Some(parent.join(absolute.file_name()?))
}
