//! Deciding which folder of cases is meant.

use std::fs;
use std::path::{Path, PathBuf, is_separator};

use super::locate::{has_case_at_top, lies_within, resolve_parent_only};
use super::{Corpus, CorpusError, Layout, bundle, skipped};
use crate::format;
use crate::project::Project;

/// A case, or a folder of cases, that the user has named by its path.
pub struct NamedFolder {
    path: PathBuf,
    is_case: bool,
}

impl NamedFolder {
    /// The first of the selectors that is such a path.
    pub fn among(selectors: &[String]) -> Option<Self> {
        selectors.iter().find_map(|selector| Self::of(selector))
    }

    fn of(selector: &str) -> Option<Self> {
        let path = PathBuf::from(selector);
        let is_case = format::resembles_case(&path);
        let is_path = if is_case {
            selector
                .trim_end_matches(is_separator)
                .contains(is_separator)
        } else {
            (selector == "." || selector.contains(is_separator)) && holds_cases(&path)
        };
        is_path.then_some(Self { path, is_case })
    }

    /// The folder that holds the cases.
    pub fn holder(&self) -> &Path {
        let parent = self.path.parent().filter(|_| self.is_case);
        parent.unwrap_or(&self.path)
    }

    /// The corpus that it is a part of. Where there is none, its holder is the corpus.
    pub fn corpus(&self, project: &Project) -> Result<Corpus, CorpusError> {
        // Without a project file, the folder of a numbered case is a whole corpus by protocol 2.
        let is_whole = self.is_case && project.file.is_none() && has_case_at_top(self.holder());
        if !is_whole
            && let Some(holder) = real_path(self.holder())
            && let Some(folder) = Corpus::nearest_to(&holder, project)?
        {
            let corpus = Corpus::at(&folder, project)?;
            let is_part = corpus.layout == Layout::Nested && holder.starts_with(&corpus.folder);
            if is_part || (!self.is_case && corpus.lies_within(&holder)) {
                return Ok(corpus);
            }
        }
        Corpus::at(self.holder(), project)
    }
}

fn real_path(path: &Path) -> Option<PathBuf> {
    resolve_parent_only(path).or_else(|| dunce::canonicalize(path).ok())
}

impl Corpus {
    /// The `given` folder, or else the nearest folder of cases, or else the bundled cases.
    pub fn locate(given: Option<&Path>, project: &Project) -> Result<Self, CorpusError> {
        if let Some(folder) = given {
            return Self::at(folder, project);
        }
        match Self::nearest(project)? {
            Some(folder) => Self::at(&folder, project),
            None => Self::bundled(project),
        }
    }

    pub fn nearest(project: &Project) -> Result<Option<PathBuf>, CorpusError> {
        let here = std::env::current_dir().unwrap_or_default();
        Self::nearest_to(&here, project)
    }

    /// Whether it is only a part of the project's corpus, so that its cases go by other names.
    pub fn is_subfolder_of(&self, project: &Project) -> bool {
        let whole = project
            .folder()
            .map(|folder| Self::nearest_to(folder, project));
        let Some(Ok(Some(whole))) = whole else {
            return false;
        };
        self.folder
            .parent()
            .is_some_and(|parent| lies_within(parent, &whole))
    }

    /// The project's own comes first, then a folder with a usual name, and last `start` itself.
    fn nearest_to(start: &Path, project: &Project) -> Result<Option<PathBuf>, CorpusError> {
        if let Some(cases) = &project.cases {
            return Ok(Some(project.existing_path(cases)?));
        }
        for parent in start.ancestors() {
            let usual = [
                parent.join("conformance").join("cases"),
                parent.join("cases"),
            ];
            if let Some(folder) = usual.into_iter().find(|folder| holds_cases(folder)) {
                return Ok(Some(folder));
            }
            // What lies above a project is not its own.
            if project.folder() == Some(parent) {
                break;
            }
        }
        let mut folders = project.folder().into_iter().chain([start]);
        let found = folders.find(|folder| is_meant_as_corpus(folder, project));
        Ok(found.map(Path::to_owned))
    }
}

fn holds_cases(folder: &Path) -> bool {
    let mut entries = skipped::visible_entries(folder);
    entries.any(|entry| format::recognize(&entry).is_some()) || !skipped::find(folder).is_empty()
}

/// Whether a folder of any name holds cases, or groups of them. Most folders hold neither, and in
/// those the bundled cases are meant.
fn is_meant_as_corpus(folder: &Path, project: &Project) -> bool {
    let is_grouped_case = |entry: fs::DirEntry| {
        let name = entry.file_name();
        let first = name.as_encoded_bytes().first();
        let is_named_well = project.file.is_some() || first.is_some_and(u8::is_ascii_digit);
        // A copy of the bundled cases is no sign that other cases are meant.
        is_named_well && format::resembles_case(&entry.path()) && !bundle::has_case(&name)
    };
    skipped::visible_entries(folder).any(|entry| {
        let path = entry.path();
        format::resembles_case(&path) || skipped::visible_entries(&path).any(is_grouped_case)
    })
}
