//! Listing the cases of a corpus in which they may have any name, and lie in any folder.

use std::collections::HashSet;
use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};

use super::{CaseRef, CorpusError, files};
use crate::case::FormatId;
use crate::format::{self, Mention, NotACase};

/// In no particular order.
#[derive(Default)]
pub struct Listing {
    pub cases: Vec<CaseRef>,
    /// The names of the files that were most likely meant to be cases, and why they are none.
    pub near_misses: Vec<(String, NotACase)>,
}

/// A folder that cannot be read is an error, as it may hide cases. `prefix` is the folder's path in
/// the corpus, with a final `/`.
pub fn list(folder: &Path, prefix: &str, indent: u8) -> Result<Listing, CorpusError> {
    let mut walk = Walk::new(indent);
    walk.followed.extend(dunce::canonicalize(folder));
    let takes_files = files::enclosing_case(folder).is_none();
    Ok(Listing {
        cases: walk.cases_in(folder, prefix, takes_files)?,
        near_misses: walk.near_misses,
    })
}

/// Whether a folder that is named as a case only holds other cases.
pub fn is_group(folder: &Path, indent: u8) -> bool {
    format::recognize_by_files(folder).is_none()
        && Walk::new(indent)
            .cases_below(folder, "group/", true)
            .is_ok_and(|cases| !cases.is_empty())
}

struct Walk {
    indent: u8,
    /// Where the links to groups have led. Each is followed once, so that the walk ends.
    followed: HashSet<PathBuf>,
    near_misses: Vec<(String, NotACase)>,
}

impl Walk {
    fn new(indent: u8) -> Self {
        Self {
            indent,
            followed: HashSet::new(),
            near_misses: Vec::new(),
        }
    }

    fn cases_in(
        &mut self,
        folder: &Path,
        prefix: &str,
        takes_files: bool,
    ) -> Result<Vec<CaseRef>, CorpusError> {
        let (subfolders, files) = entries(folder)?;
        let mut cases = Vec::new();
        let mut only_named = Vec::new();
        let mut has_own_cases = false;
        if takes_files {
            cases = self.cases_among(&files, prefix);
        }
        for entry in subfolders {
            let name = CaseRef::name_of(&entry, prefix);
            let path = entry.path();
            if let Some(format) = format::recognize_by_files(&path) {
                has_own_cases = true;
                cases.push(CaseRef::new(name, path, format));
                continue;
            }
            let below = self.cases_below(&path, &format!("{name}/"), takes_files)?;
            if below.is_empty() {
                let format = format::recognize(&entry);
                only_named.extend(format.map(|format| CaseRef::new(name, path, format)));
            }
            cases.extend(below);
        }
        // Among cases, a numbered folder without a case's files is a case that has lost them.
        // Among scripts, it is their data.
        let has_only_scripts =
            !cases.is_empty() && cases.iter().all(|case| case.format.is_single_file());
        if has_own_cases || (prefix.is_empty() && !has_only_scripts) {
            cases.extend(only_named);
        }
        Ok(cases)
    }

    /// Beside a script, a `.txt` file that may be one is taken for one.
    fn cases_among(&mut self, files: &[DirEntry], prefix: &str) -> Vec<CaseRef> {
        let recognize =
            |file: &DirEntry| format::recognize_file(&file.path(), self.indent, Mention::Found);
        let found: Vec<_> = files.iter().map(recognize).collect();
        let has_script = found.contains(&Ok(FormatId::Testscript));
        let mut cases = Vec::new();
        for (file, found) in files.iter().zip(found) {
            let name = CaseRef::name_of(file, prefix);
            match found {
                Ok(format) => cases.push(CaseRef::new(name, file.path(), format)),
                Err(NotACase::MaybeScript) if has_script => {
                    cases.push(CaseRef::new(name, file.path(), FormatId::Testscript));
                }
                Err(why) if why.is_near_miss() || why == NotACase::MaybeScript => {
                    self.near_misses.push((name, why));
                }
                Err(_) => {}
            }
        }
        cases
    }

    fn cases_below(
        &mut self,
        folder: &Path,
        prefix: &str,
        takes_files: bool,
    ) -> Result<Vec<CaseRef>, CorpusError> {
        if files::is_cache(folder) || (folder.is_symlink() && !self.may_follow(folder)) {
            return Ok(Vec::new());
        }
        self.cases_in(folder, prefix, takes_files && !files::is_foreign(folder))
    }

    fn may_follow(&mut self, link: &Path) -> bool {
        let parent = link.parent().map(dunce::canonicalize);
        let (Ok(target), Some(Ok(parent))) = (dunce::canonicalize(link), parent) else {
            return false;
        };
        !parent.starts_with(&target) && self.followed.insert(target)
    }
}

/// The folders and the files that are not hidden. The folders are in name order, so that the same
/// link is followed every time.
fn entries(folder: &Path) -> Result<(Vec<DirEntry>, Vec<DirEntry>), CorpusError> {
    let unreadable = |error| CorpusError::Unreadable {
        folder: folder.to_owned(),
        error,
    };
    let (mut folders, mut files) = (Vec::new(), Vec::new());
    for entry in fs::read_dir(folder).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        let kind = entry.file_type().map_err(unreadable)?;
        if kind.is_dir() || (kind.is_symlink() && entry.path().is_dir()) {
            folders.push(entry);
        } else {
            files.push(entry);
        }
    }
    folders.sort_by_cached_key(DirEntry::file_name);
    Ok((folders, files))
}
