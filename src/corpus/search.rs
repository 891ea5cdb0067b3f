//! Deciding which folder of cases is meant.

use std::fs;
use std::path::{Path, PathBuf};

use super::locate::lies_within;
use super::{Corpus, CorpusError, bundle, files, skipped};
use crate::format;
use crate::project::Project;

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
    pub(super) fn nearest_to(
        start: &Path,
        project: &Project,
    ) -> Result<Option<PathBuf>, CorpusError> {
        if let Some(cases) = &project.cases {
            return Ok(Some(project.existing_path(cases)?));
        }
        for parent in start.ancestors() {
            let usual = [
                parent.join("conformance").join("cases"),
                parent.join("cases"),
            ];
            let has_cases = |folder: &PathBuf| {
                holds_cases(folder) || files::find_case(folder, project.indent()).is_some()
            };
            if let Some(folder) = usual.into_iter().find(has_cases) {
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

/// Of protocol 2.
pub(super) fn holds_cases(folder: &Path) -> bool {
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
    let is_or_holds_case = |entry: fs::DirEntry| {
        let path = entry.path();
        format::resembles_case(&path) || skipped::visible_entries(&path).any(is_grouped_case)
    };
    // Scripts run whatever they say, so those further down need a project file, or a path.
    let has_files = || match project.folder() {
        Some(own) if own == folder => files::find_case(folder, project.indent()).is_some(),
        _ => files::has_case_in(folder, project.indent()),
    };
    skipped::visible_entries(folder).any(is_or_holds_case) || has_files()
}
