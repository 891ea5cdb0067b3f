//! The selectors that are paths, and the corpus that they lead to.

use std::path::{Path, PathBuf, is_separator};

use super::locate::{has_case_at_top, resolve_parent_only};
use super::part::absolute;
use super::search::holds_cases;
use super::{Corpus, CorpusError, Layout, NamePattern, files};
use crate::format;
use crate::project::Project;

/// The selectors that say where the cases are.
pub struct NamedPaths {
    /// Never empty.
    paths: Vec<NamedPath>,
    /// Whether there is no other selector.
    is_all: bool,
}

struct NamedPath {
    selector: String,
    /// Absolute, with its links.
    path: PathBuf,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Of protocol 2.
    Case,
    /// Of protocol 2 cases alone.
    Folder,
    File,
    /// With a file somewhere below it that could be a case.
    FolderOfFiles,
}

impl NamedPath {
    fn of(selector: &str, is_name: impl Fn(&str) -> bool, indent: u8) -> Option<Self> {
        let path = Path::new(selector);
        let is_spelled_as_path = selector == "." || selector.contains(is_separator);
        let kind = if format::resembles_case(path) {
            let bare = selector.trim_end_matches(is_separator);
            bare.contains(is_separator).then_some(Kind::Case)?
        } else if !path.is_dir() {
            files::may_be_case(path).then_some(Kind::File)?
        } else if !is_spelled_as_path && (is_number_or_range(selector) || is_name(selector)) {
            return None;
        } else if holds_files(path, indent) {
            Kind::FolderOfFiles
        } else {
            (is_spelled_as_path && holds_cases(path)).then_some(Kind::Folder)?
        };
        Some(Self {
            selector: selector.to_owned(),
            path: absolute(path),
            kind,
        })
    }

    fn holder(&self) -> &Path {
        let is_case = matches!(self.kind, Kind::Case | Kind::File);
        self.path.parent().filter(|_| is_case).unwrap_or(&self.path)
    }

    fn has_files(&self) -> bool {
        matches!(self.kind, Kind::File | Kind::FolderOfFiles)
    }
}

fn is_number_or_range(selector: &str) -> bool {
    let pattern = NamePattern::parse(selector);
    matches!(pattern, Ok(NamePattern::Number(_) | NamePattern::Range(_)))
}

/// Any `.t` will do, so that the user is told about this folder if it turns out to be no case.
fn holds_files(folder: &Path, indent: u8) -> bool {
    let is_wanted = |path: &Path| {
        path.extension().is_some_and(|own| own == "t")
            || files::recognize_found(path, indent).is_some()
    };
    files::find(folder, usize::MAX, is_wanted).is_some()
}

impl NamedPaths {
    /// `usual` is the project that applies if no path is named. A bare word is a name in its
    /// corpus before it is a folder.
    pub fn among(selectors: &[String], usual: &Project) -> Option<Self> {
        let is_name = |word: &str| {
            let corpus = Corpus::nearest(usual).ok().flatten();
            corpus.is_some_and(|folder| folder.join(word).exists() && !is_here(&folder, usual))
        };
        let of = |selector: &String| NamedPath::of(selector, is_name, usual.indent());
        let mut paths: Vec<NamedPath> = selectors.iter().filter_map(of).collect();
        let is_all = paths.len() == selectors.len() && paths.iter().all(NamedPath::has_files);
        // A protocol 2 case belongs to one corpus, and the first says which.
        if !paths.iter().any(NamedPath::has_files) {
            paths.truncate(1);
        }
        (!paths.is_empty()).then_some(Self { paths, is_all })
    }

    /// The deepest folder that holds them all.
    pub fn holder(&self) -> &Path {
        let first = self.paths[0].holder();
        let holds_all = |folder: &&Path| self.paths.iter().all(|one| one.path.starts_with(folder));
        first.ancestors().find(holds_all).unwrap_or(first)
    }

    /// The corpus that they are a part of. Where there is none, their holder is the corpus.
    pub fn corpus(&self, project: &Project) -> Result<Corpus, CorpusError> {
        let mut corpus = match self.enclosing_corpus(project)? {
            Some(corpus) => corpus,
            None => self.own_corpus(project)?,
        };
        for named in self.paths.iter().filter(|named| named.has_files()) {
            match corpus.part(&named.selector, &named.path) {
                Some(part) => corpus.parts.push(part),
                None if corpus.lies_within(&named.path) => {
                    corpus.named_above = Some(named.path.clone());
                    corpus
                        .parts
                        .extend(corpus.part(&named.selector, &corpus.folder));
                }
                None => {}
            }
        }
        // What lies beside the named paths is not looked at, since it may be a whole home folder.
        let names_whole = corpus.parts.iter().any(|part| part.name.is_empty());
        corpus.is_only_parts = self.is_all && !names_whole;

        Ok(corpus)
    }

    fn enclosing_corpus(&self, project: &Project) -> Result<Option<Corpus>, CorpusError> {
        let holder = self.holder();
        let is_folder = self.paths.iter().any(|named| named.path == holder);
        // Without a project file, the folder of a numbered case is a whole corpus by protocol 2.
        if !is_folder && project.file.is_none() && has_case_at_top(holder, project.indent()) {
            return Ok(None);
        }
        let real = resolve_parent_only(holder).unwrap_or_else(|| holder.to_owned());
        let start = self.current_suite(project).unwrap_or_else(|| real.clone());
        let Some(folder) = Corpus::nearest_to(&start, project)? else {
            return Ok(None);
        };
        let corpus = Corpus::at(&folder, project)?;
        let is_inside = real.starts_with(&corpus.folder) || holder.starts_with(&corpus.folder);
        if is_inside && corpus.layout == Layout::Nested {
            return Ok(Some(corpus));
        }
        // The way to a folder of protocol 2 cases, or to the project's, stands for that folder.
        let stands_for_it = self.paths.len() == 1 && is_folder && corpus.lies_within(&real);
        let is_meant = stands_for_it
            && (project.cases.is_some() || holds_cases(&corpus.folder) || corpus.folder == real);
        Ok(is_meant.then_some(corpus))
    }

    /// The current folder, if it has scripts and the paths lead down from it. The cases then keep
    /// the names that they have when no path is given.
    fn current_suite(&self, project: &Project) -> Option<PathBuf> {
        let here = std::env::current_dir().ok()?;
        let leads_down = |named: &NamedPath| {
            named.has_files()
                && Path::new(&named.selector).is_relative()
                && named.path.starts_with(&here)
        };
        let is_suite =
            self.paths.iter().all(leads_down) && files::has_case_in(&here, project.indent());
        is_suite.then_some(here)
    }

    fn own_corpus(&self, project: &Project) -> Result<Corpus, CorpusError> {
        let holder = self.holder();
        // Such cases would get other names, another `<CORPUS_ROOT>` and no known failures.
        let is_other_corpus = |named: &&NamedPath| {
            named.holder() != holder && has_case_at_top(named.holder(), project.indent())
        };
        match self.paths.iter().find(is_other_corpus) {
            Some(other) => Err(CorpusError::Several(other.selector.clone())),
            None => Corpus::at(holder, project),
        }
    }

    /// As they were typed, if a later command needs them to find the same files.
    pub fn selectors_of_files(&self) -> Vec<String> {
        let has_files = self.paths.iter().any(NamedPath::has_files);
        let needed = self.paths.iter().filter(|_| has_files);
        needed.map(|named| named.selector.clone()).collect()
    }
}

/// Whether the current folder is the corpus only for want of a better one.
fn is_here(corpus: &Path, project: &Project) -> bool {
    project.file.is_none()
        && !holds_cases(corpus)
        && std::env::current_dir().is_ok_and(|here| here == corpus)
}
