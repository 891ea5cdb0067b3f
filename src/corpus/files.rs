//! Where a file may be a case, and looking for such files outside a corpus.

use std::collections::VecDeque;
use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use super::skipped::visible_entries;
use crate::case::FormatId;
use crate::disk::path_label;
use crate::format::{self, Mention, NotACase};

/// For a search that the user did not ask for, which may start in a folder of any size.
pub const QUICK_SEARCH: usize = 5000;

/// Whether there is a file at `path`, with a name that a case could have.
pub fn may_be_case(path: &Path) -> bool {
    format::has_case_extension(path) && path.symlink_metadata().is_ok() && !path.is_dir()
}

/// The format of a file that the user has named.
pub fn recognize_named(path: &Path, indent: u8) -> Result<FormatId, NotACase> {
    match path.parent().and_then(enclosing_case) {
        Some(case) => Err(NotACase::InsideCase(path_label(&case))),
        None => format::recognize_file(path, indent, Mention::Named),
    }
}

/// `None` for a file that is no case, and was not meant to be one.
pub fn recognize_found(path: &Path, indent: u8) -> Option<Result<FormatId, NotACase>> {
    let found = format::recognize_file(path, indent, Mention::Found);
    let is_meant = found.as_ref().err().is_none_or(NotACase::is_near_miss);
    is_meant.then_some(found)
}

/// The protocol 2 case that `folder` is, or lies in. What is above a repository is not its own.
pub fn enclosing_case(folder: &Path) -> Option<PathBuf> {
    let real = dunce::canonicalize(Path::new(".").join(folder)).ok()?;
    let mut own = real
        .ancestors()
        .take_while(|one| !one.join(".git").exists());
    let case = own.find(|one| format::recognize_by_files(one).is_some() || has_lost_files(one));
    case.map(Path::to_owned)
}

/// Whether the files below this folder belong to something else, and so are no cases.
pub fn is_foreign(folder: &Path) -> bool {
    folder.ends_with("node_modules") || has_lost_files(folder)
}

/// Whether it is named as a protocol 2 case and has the data of one, so that it is a broken one.
fn has_lost_files(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let is_data = |entry: DirEntry| {
        format::get(FormatId::Protocol2).holds_data(entry.file_name().as_encoded_bytes())
    };
    format::number_of(&name).is_some() && visible_entries(folder).all(is_data)
}

/// Cargo's `target` has this mark, and may hold copies of the cases.
pub fn is_cache(folder: &Path) -> bool {
    folder.join("CACHEDIR.TAG").exists()
}

/// The `wanted` file that is nearest to the top of `folder`, among the first `most` entries there.
pub fn find(folder: &Path, most: usize, wanted: impl Fn(&Path) -> bool) -> Option<PathBuf> {
    if enclosing_case(folder).is_some() {
        return None;
    }
    let mut folders = VecDeque::from([folder.to_owned()]);
    let mut left = most;
    while let Some(next) = folders.pop_front().filter(|_| left > 0) {
        let is_closed =
            || format::recognize_by_files(&next).is_some() || is_cache(&next) || is_foreign(&next);
        if next != folder && is_closed() {
            continue;
        }
        let mut entries: Vec<DirEntry> = visible_entries(&next).take(left).collect();
        left -= entries.len();
        entries.sort_by_cached_key(DirEntry::file_name);
        for entry in entries {
            let path = entry.path();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push_back(path);
            } else if wanted(&path) {
                return Some(path);
            }
        }
    }
    None
}

/// A file below `folder` that is a case, or was meant to be one.
pub fn find_case(folder: &Path, indent: u8) -> Option<PathBuf> {
    find(folder, QUICK_SEARCH, |path| {
        recognize_found(path, indent).is_some()
    })
}

/// Whether such a file lies directly in `folder`.
pub fn has_case_in(folder: &Path, indent: u8) -> bool {
    let mut entries = visible_entries(folder).take(QUICK_SEARCH);
    entries.any(|entry| recognize_found(&entry.path(), indent).is_some())
        && enclosing_case(folder).is_none()
}
