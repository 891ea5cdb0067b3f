//! Folders and files that look like cases, but that a run would pass over.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::Path;

use super::locate::lies_within;
use super::nested::Listing;
use super::{CaseRef, Corpus, Layout, Origin, files};
use crate::disk::{TreePath, path_label, relative_path};
use crate::format::{self, NotACase};
use crate::text::{count, shell_word, some_of};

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
    let folders = cases.iter().filter(|case| !case.format.is_single_file());
    for case in folders.take(MOST_VISITED) {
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

pub fn notices(corpus: &Corpus) -> Vec<String> {
    if corpus.origin == Origin::Bundled {
        let project = corpus
            .project_folder
            .as_deref()
            .and_then(notice_for_project);
        return Vec::from_iter(project.or_else(|| notice_for_here(corpus.indent)));
    }
    let listing = corpus.list().unwrap_or_default();
    let folders = match corpus.layout {
        Layout::Flat => corpus.skipped_folders(),
        Layout::Nested => inside(&listing.cases),
    };
    let mut notices = Vec::from_iter(notice(&folders, corpus.layout));
    notices.extend(file_notices(corpus, listing));
    notices
}

pub fn file_notices(corpus: &Corpus, listing: Listing) -> Vec<String> {
    let mut notices = near_miss_notices(listing.near_misses);
    notices.extend(unlisted_notice(corpus, &listing.cases));
    notices
}

/// One for each reason.
fn near_miss_notices(near_misses: Vec<(String, NotACase)>) -> Vec<String> {
    let mut by_reason: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (name, why) in near_misses {
        by_reason.entry(why.to_string()).or_default().insert(name);
    }
    let notice = |(why, names): (String, BTreeSet<String>)| match &Vec::from_iter(names)[..] {
        [only] => format!("{only} is not a case: {why}"),
        several => format!(
            "{} are not cases; for each, {why}",
            some_of(several, MOST_NAMED)
        ),
    };
    by_reason.into_iter().map(notice).collect()
}

/// For the files that protocol 2 passes over, and those in a named folder but outside the corpus.
fn unlisted_notice(corpus: &Corpus, cases: &[CaseRef]) -> Option<String> {
    let is_flat = corpus.layout == Layout::Flat && !corpus.is_only_parts;
    let flat = is_flat.then_some(&corpus.folder);
    let is_unlisted = |path: &Path| {
        files::recognize_found(path, corpus.indent).is_some()
            && cases.iter().all(|case| case.path != path)
            && (is_flat || !lies_within(path, &corpus.folder))
    };
    let folder = corpus.named_above.as_ref().or(flat)?;
    let file = files::find(folder, files::QUICK_SEARCH, is_unlisted)?;
    let rule = if lies_within(&file, &corpus.folder) {
        "beside numbered cases they run only if you name them, or if there is a casebook.toml"
    } else {
        "they lie outside the folder of cases, and run if you name them or their own folder"
    };
    Some(format!(
        "skipped files such as {}; {rule}",
        path_label(&file)
    ))
}

/// For a folder that gets the bundled cases, though there are scripts further down in it.
fn notice_for_here(indent: u8) -> Option<String> {
    let file = files::find_case(&std::env::current_dir().ok()?, indent)?;
    let folder = Path::new(".").join(relative_path(file.parent()?));
    Some(format!(
        "these are the bundled cases; to run your own, such as {}, name their folder: casebook {}",
        path_label(&file),
        shell_word(&folder.to_string_lossy())
    ))
}

/// `None` if no folder was skipped.
fn notice(skipped: &[TreePath], layout: Layout) -> Option<String> {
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
fn notice_for_project(project: &Path) -> Option<String> {
    let case = find(project).into_iter().next()?;
    Some(format!(
        "casebook.toml has no `cases`; to run your own, such as {case}, name their folder there"
    ))
}
