//! The files and folders of a corpus that the user has named.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use super::{Corpus, files, is_below};
use crate::text::visible;

/// It is listed wherever it lies.
#[derive(Clone, Debug)]
pub struct Part {
    pub selector: String,
    /// Its path in the corpus, which is empty for the whole.
    pub name: String,
    pub path: PathBuf,
}

/// How much of a folder counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// The files that lie directly in it.
    Top,
    Any,
}

/// Without `..`. Links after the last of those stay, since a case is known by the way to it.
pub fn absolute(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut plain = PathBuf::new();
    for component in whole.components() {
        plain.push(component);
        if component == Component::ParentDir {
            plain = dunce::canonicalize(&plain).unwrap_or(plain);
        }
    }
    plain
}

impl Corpus {
    /// Whether a case of this name would be listed, if there were one.
    pub fn covers(&self, name: &str) -> bool {
        let is_in_part = |part: &Part| part.name == name || is_below(name, &part.name);
        !self.is_only_parts || self.parts.iter().any(is_in_part)
    }

    /// Whether the selector takes in every case that is listed, apart from those of other parts.
    pub fn is_named_whole(&self, selector: &str) -> bool {
        self.is_only_parts || self.lies_within(selector.as_ref())
    }

    /// The folders that hold the listed cases, and the files that these keep beside them.
    pub fn places(&self) -> BTreeSet<(PathBuf, Depth)> {
        if !self.is_only_parts || self.project_folder.is_some() {
            return BTreeSet::from([(self.folder.clone(), Depth::Any)]);
        }
        let place = |part: &Part| match part.path.parent() {
            Some(folder) if !part.path.is_dir() => (folder.to_owned(), Depth::Top),
            _ => (part.path.clone(), Depth::Any),
        };
        self.parts.iter().map(place).collect()
    }

    /// Takes note of the files that the selectors name, by a name in the corpus or by a path.
    pub fn admit_files(&mut self, selectors: &[String]) {
        let mut are_all_files = !selectors.is_empty();
        for selector in selectors {
            let paths = [self.folder.join(selector), PathBuf::from(selector)];
            let file = paths.iter().find(|path| files::may_be_case(path));
            let part = file.and_then(|file| self.part(selector, &absolute(file)));
            are_all_files &= part.is_some();
            if self.parts.iter().all(|own| own.selector != *selector) {
                self.parts.extend(part);
            }
        }
        self.is_only_parts |= are_all_files;
    }

    /// `None` if the way to `path` does not lead through the corpus.
    pub(super) fn part(&self, selector: &str, path: &Path) -> Option<Part> {
        let real = dunce::canonicalize(&self.folder).ok()?;
        let is_corpus = |folder: &&Path| dunce::canonicalize(folder).is_ok_and(|own| own == real);
        let direct = path.strip_prefix(&self.folder).ok();
        let by_link = || path.strip_prefix(path.ancestors().find(is_corpus)?).ok();
        let resolved = path.parent().and_then(|own| dunce::canonicalize(own).ok());
        let resolved = resolved.map(|own| own.join(path.file_name().unwrap_or_default()));
        let from_outside = || resolved.as_ref()?.strip_prefix(&real).ok();
        let within = direct.or_else(by_link).or_else(from_outside)?;
        let names = within.iter().map(|name| match name.to_str() {
            Some(name) => name.to_owned(),
            None => visible(name.as_encoded_bytes()),
        });
        Some(Part {
            selector: selector.to_owned(),
            name: names.collect::<Vec<_>>().join("/"),
            path: self.folder.join(within),
        })
    }
}
