//! Folders that look like cases, but that a run would pass over.

use std::collections::VecDeque;
use std::fs;
use std::path::Path;

use super::{CaseRef, Layout};
use crate::disk::TreePath;
use crate::format;
use crate::text::count;

/// The search is a courtesy, so it gives up on a folder that is far too large to be a corpus.
const MOST_VISITED: usize = 2000;
const MOST_NAMED: usize = 20;

/// The folders below `corpus` that are misnamed or nested, as paths within it, in name order.
pub fn find(corpus: &Path) -> Vec<TreePath> {
    let mut skipped = Vec::new();
    let mut folders = VecDeque::from([TreePath::default()]);
    for _ in 0..MOST_VISITED {
        let Some(folder) = folders.pop_front() else {
            break;
        };
        for entry in visible_entries(&folder.under(corpus)) {
            let path = folder.join(entry.file_name().as_encoded_bytes());
            if folder.is_root() && format::recognize(&entry).is_some() {
                continue;
            }
            if format::resembles_case(&entry.path()) {
                skipped.push(path);
            } else if is_group(&entry, &folder) {
                folders.push_back(path);
            }
        }
    }
    skipped.sort();
    skipped
}

/// Those that lie directly inside one of the `cases`, apart from its own data.
pub fn inside(cases: &[CaseRef]) -> Vec<TreePath> {
    let mut skipped = Vec::new();
    for case in cases.iter().take(MOST_VISITED) {
        for entry in visible_entries(&case.path) {
            let name = entry.file_name();
            let name = name.as_encoded_bytes();
            let is_file = entry.file_type().is_ok_and(|kind| kind.is_file());
            let is_own = is_file || format::get(case.format).holds_data(name);
            if !is_own && format::resembles_case(&entry.path()) {
                skipped.push(TreePath::new(case.name.as_str()).join(name));
            }
        }
    }
    skipped.sort();
    skipped
}

/// A link is followed only at the top, so that a loop cannot name one folder many times.
fn is_group(entry: &fs::DirEntry, parent: &TreePath) -> bool {
    let is_real_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
    is_real_folder || (parent.is_root() && entry.path().is_dir())
}

pub fn visible_entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
}

/// `None` if no folder was skipped.
pub fn notice(skipped: &[TreePath], layout: Layout) -> Option<String> {
    if skipped.is_empty() {
        return None;
    }
    let named = skipped.iter().take(MOST_NAMED);
    let mut names: Vec<String> = named.map(ToString::to_string).collect();
    if skipped.len() > MOST_NAMED {
        names.push("and more, which `casebook check` lists".to_owned());
    }
    let rule = match layout {
        Layout::Flat => {
            "a case must lie directly in the folder of cases, with a name like 010-example, \
             unless the project has a casebook.toml"
        }
        Layout::Nested => "a case cannot lie inside another case",
    };
    Some(format!(
        "skipped what looks like {}: {}; {rule}",
        count(skipped.len(), "case"),
        names.join(", ")
    ))
}

/// For a project that gets the bundled cases, though it seems to have cases of its own.
pub fn notice_for_project(project: &Path) -> Option<String> {
    let case = find(project).into_iter().next()?;
    Some(format!(
        "casebook.toml has no `cases`; to run your own, such as {case}, name their folder there"
    ))
}
