//! A case that has been found but not read.

use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use crate::case::{Case, CaseError, FormatId, Location};
use crate::disk::TreePath;
use crate::format;
use crate::text::visible;

#[derive(Clone, Debug, PartialEq)]
pub struct CaseRef {
    pub name: String,
    /// Its folder, or its one file.
    pub path: PathBuf,
    pub format: FormatId,
}

impl CaseRef {
    pub(super) fn new(name: String, path: PathBuf, format: FormatId) -> Self {
        Self { name, path, format }
    }

    /// `prefix` is the path of the entry's folder in the corpus, with a final `/`.
    pub(super) fn name_of(entry: &DirEntry, prefix: &str) -> String {
        let name = entry.file_name().into_string();
        prefix.to_owned() + &name.unwrap_or_else(|raw| visible(raw.as_encoded_bytes()))
    }

    /// `None` if this entry of a corpus folder is not a case.
    pub(super) fn from_entry(entry: &DirEntry) -> Option<Self> {
        let format = format::recognize(entry)?;
        Some(Self::new(Self::name_of(entry, ""), entry.path(), format))
    }

    /// A case that cannot be read comes back broken, so that it fails and hides no other.
    pub fn load(&self) -> Case {
        let format = format::get(self.format);
        match format.read(&self.path) {
            Ok(files) => format.parse(self.name.clone(), files),
            Err(kind) => Case {
                name: self.name.clone(),
                format: self.format,
                errors: vec![CaseError {
                    at: self.whole(),
                    kind,
                }],
                ..Case::default()
            },
        }
    }

    fn whole(&self) -> Location {
        if self.format.is_single_file() {
            return Location::of(split_name(&self.name).1);
        }
        Location::whole_case()
    }

    /// What the paths of its files are taken from.
    pub fn folder(&self) -> &Path {
        let parent = self.path.parent().filter(|_| self.format.is_single_file());
        parent.unwrap_or(&self.path)
    }

    /// The same within the corpus. It is empty for a file at the top.
    pub fn folder_name(&self) -> &str {
        if self.format.is_single_file() {
            return split_name(&self.name).0;
        }
        &self.name
    }

    pub fn is_transcript(&self) -> bool {
        matches!(self.format, FormatId::Cram { .. })
    }

    pub fn needs_binary(&self) -> bool {
        self.format.needs_binary()
    }

    /// The path of one of its files in the corpus.
    pub fn name_of_file(&self, file: &TreePath) -> String {
        if self.format.is_single_file() {
            self.name.clone()
        } else {
            format!("{}/{file}", self.name)
        }
    }

    pub fn needs_git(&self) -> bool {
        format::get(self.format).needs_git(&self.path)
    }
}

/// The folder that a case lies in, which is empty at the top of the corpus, and its own name.
pub fn split_name(name: &str) -> (&str, &str) {
    name.rsplit_once('/').unwrap_or(("", name))
}

/// Whether the case of this name lies anywhere below that folder of the corpus.
pub fn is_below(name: &str, folder: &str) -> bool {
    let rest = name.strip_prefix(folder);
    rest.is_some_and(|rest| rest.starts_with('/'))
}
