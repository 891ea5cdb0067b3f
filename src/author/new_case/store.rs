//! Naming a new case, and putting it into a corpus.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::{NewCase, NewCaseError};
use crate::corpus::{CaseRef, Corpus, Layout, is_below, split_name};
use crate::disk::{ScratchDir, Tree, TreePath, lock_folder, write_tree};
use crate::format::number_of;

const HIGHEST_NUMBER: u32 = 999;
const GIT_ATTRIBUTES: &str = "\
# Cases compare files byte for byte, so Git must not convert their line ends.
* -text
";

/// `name`, with the next free number in front of its last part if its neighbours have numbers.
pub fn free_name(name: &str, corpus: &Corpus) -> Result<String, NewCaseError> {
    let is_nested = corpus.layout == Layout::Nested;
    let is_allowed = |part: &str| {
        let is_plain = part
            .chars()
            .all(|one| one.is_alphanumeric() || "-_.".contains(one));
        is_plain && !part.is_empty() && !(is_nested && part.starts_with('.'))
    };
    if !name.split('/').all(is_allowed) || (name.contains('/') && !is_nested) {
        return Err(NewCaseError::BadName(name.to_owned()));
    }
    let folder = corpus.folder.join(name);
    if folder.symlink_metadata().is_ok() {
        return Err(NewCaseError::Exists(folder));
    }
    let cases = corpus.cases()?;
    if let Some(outer) = cases.iter().find(|case| is_below(name, &case.name)) {
        return Err(NewCaseError::InsideCase(outer.name.clone()));
    }
    let (group, own) = split_name(name);
    // Without a project file, a numbered case at the top is the only kind that runs.
    let must_stay_nested = is_nested && corpus.project_folder.is_none() && !cases.is_empty();
    if number_of(name).is_some() {
        if must_stay_nested && group.is_empty() {
            return Err(NewCaseError::WouldHideOthers);
        }
        return Ok(name.to_owned());
    }
    let neighbours: Vec<&CaseRef> = cases
        .iter()
        .filter(|case| !case.format.is_single_file() && split_name(&case.name).0 == group)
        .collect();
    if let Some(namesake) = neighbours
        .iter()
        .find(|case| without_number(&case.name) == own)
    {
        return Err(NewCaseError::Exists(namesake.path.clone()));
    }
    let is_first = cases.is_empty() && group.is_empty();
    if !is_first
        && neighbours
            .iter()
            .all(|case| number_of(&case.name).is_none())
    {
        return Ok(name.to_owned());
    }
    let number = free_number(&neighbours).ok_or(NewCaseError::NoNumber)?;
    let folder = &name[..name.len() - own.len()];
    Ok(format!("{folder}{number:03}-{own}"))
}

/// The last part of a case's name, without its number.
pub fn without_number(name: &str) -> &str {
    let (_, own) = split_name(name);
    number_of(own).map_or(own, |digits| &own[digits.len() + 1..])
}

/// The one after the highest, or else the first gap.
fn free_number(cases: &[&CaseRef]) -> Option<u32> {
    let numbers = cases
        .iter()
        .filter_map(|case| number_of(&case.name)?.parse().ok());
    let used: HashSet<u32> = numbers.filter(|number| *number <= HIGHEST_NUMBER).collect();
    let after_last = used.iter().max().map_or(1, |last| last + 1);
    let mut candidates = (after_last..=HIGHEST_NUMBER).chain(1..after_last);
    candidates.find(|number| !used.contains(number))
}

/// The files of an initial tree that are links in the folder which it was read from.
pub fn links_in(initial_tree: &Tree, folder: &Path) -> Vec<TreePath> {
    let paths = initial_tree.iter().map(|(path, _)| path);
    paths
        .filter(|path| path.under(folder).is_symlink())
        .cloned()
        .collect()
}

impl NewCase {
    /// The case appears whole, by one rename. `name` is the one that the user asked for: the
    /// number is chosen only now, as another `new` may have taken one while this one ran.
    pub fn write(&self, name: &str, corpus: &Corpus) -> Result<CaseRef, NewCaseError> {
        // Another `new` that started this corpus and then failed has removed the empty folder.
        fs::create_dir_all(&corpus.folder)?;
        let scratch = ScratchDir::new_in(&corpus.folder)?;
        let draft = CaseRef {
            name: self.case.name.clone(),
            path: scratch.path().join("case"),
            format: self.case.format,
        };
        write_tree(&self.case.files, &draft.path)?;
        // The limits on the size of a case apply only when it is read from the disk.
        if let Some(error) = draft.load().errors.pop() {
            return Err(NewCaseError::Unreadable(error));
        }

        let _lock = lock_folder(&corpus.folder)?;
        let name = free_name(name, corpus)?;
        if corpus.cases()?.is_empty() {
            protect_line_ends(&corpus.folder)?;
        }
        let folder = corpus.folder.join(&name);
        fs::create_dir_all(corpus.folder.join(split_name(&name).0))?;
        fs::rename(&draft.path, &folder)?;
        Ok(CaseRef {
            name,
            path: folder,
            ..draft
        })
    }
}

/// A `.gitattributes` that is there already is the user's, and stays as it is.
fn protect_line_ends(corpus: &Path) -> io::Result<()> {
    match File::create_new(corpus.join(".gitattributes")) {
        Ok(mut file) => file.write_all(GIT_ATTRIBUTES.as_bytes()),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        Err(error) => Err(error),
    }
}
