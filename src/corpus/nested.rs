//! Listing the cases of a corpus in which they may have any name, and lie in any folder.

use std::collections::HashSet;
use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};

use super::{CaseRef, CorpusError};
use crate::format;

/// In no particular order. A folder that cannot be read is an error, as it may hide cases.
pub fn cases(corpus: &Path) -> Result<Vec<CaseRef>, CorpusError> {
    let followed = HashSet::from_iter(dunce::canonicalize(corpus));
    Walk { followed }.cases_in(corpus, "")
}

/// Whether a folder that is named as a case only holds other cases.
pub fn is_group(folder: &Path) -> bool {
    format::recognize_by_files(folder).is_none()
        && Walk::default()
            .cases_below(folder, "group/")
            .is_ok_and(|cases| !cases.is_empty())
}

#[derive(Default)]
struct Walk {
    /// Where the links to groups have led. Each is followed once, so that the walk ends.
    followed: HashSet<PathBuf>,
}

impl Walk {
    /// `prefix` is the folder's path in the corpus, with a final `/`.
    fn cases_in(&mut self, folder: &Path, prefix: &str) -> Result<Vec<CaseRef>, CorpusError> {
        let mut cases = Vec::new();
        let mut only_named = Vec::new();
        let mut has_own_cases = false;
        let entries =
            super::skipped::visible_entries(folder).filter(|entry| !entry.path().is_dir());
        for entry in entries {
            if let Some(format) = format::recognize_by_files(&entry.path()) {
                cases.push(CaseRef::new(
                    CaseRef::name_of(&entry, prefix),
                    entry.path(),
                    format,
                ));
            }
        }
        for entry in subfolders(folder)? {
            let name = CaseRef::name_of(&entry, prefix);
            let path = entry.path();
            if let Some(format) = format::recognize_by_files(&path) {
                has_own_cases = true;
                cases.push(CaseRef::new(name, path, format));
                continue;
            }
            let below = self.cases_below(&path, &format!("{name}/"))?;
            if below.is_empty() {
                let format = format::recognize(&entry);
                only_named.extend(format.map(|format| CaseRef::new(name, path, format)));
            }
            cases.extend(below);
        }
        // Among cases, a numbered folder without a case's files is a case that has lost them.
        if has_own_cases || prefix.is_empty() {
            cases.extend(only_named);
        }
        Ok(cases)
    }

    fn cases_below(&mut self, folder: &Path, prefix: &str) -> Result<Vec<CaseRef>, CorpusError> {
        // Cargo's `target` has this mark, and may hold copies of the cases.
        let is_cache = folder.join("CACHEDIR.TAG").exists();
        if is_cache || (folder.is_symlink() && !self.may_follow(folder)) {
            return Ok(Vec::new());
        }
        self.cases_in(folder, prefix)
    }

    fn may_follow(&mut self, link: &Path) -> bool {
        let parent = link.parent().map(dunce::canonicalize);
        let (Ok(target), Some(Ok(parent))) = (dunce::canonicalize(link), parent) else {
            return false;
        };
        !parent.starts_with(&target) && self.followed.insert(target)
    }
}

/// Without the hidden ones, and in name order, so that the same link is followed every time.
fn subfolders(folder: &Path) -> Result<Vec<DirEntry>, CorpusError> {
    let unreadable = |error| CorpusError::Unreadable {
        folder: folder.to_owned(),
        error,
    };
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let kind = entry.file_type().map_err(unreadable)?;
        if !is_hidden && (kind.is_dir() || (kind.is_symlink() && entry.path().is_dir())) {
            found.push(entry);
        }
    }
    found.sort_by_cached_key(DirEntry::file_name);
    Ok(found)
}
