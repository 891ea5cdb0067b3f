//! The paths that a project file names.

use std::fs;
use std::path::{Path, PathBuf, is_separator};

use super::error::{Mistake, MistakeKind, ProjectError};
use super::{Project, Setting};
use crate::text::nearest;

impl Project {
    pub fn path(&self, setting: &Setting<String>) -> PathBuf {
        let path = self.folder().unwrap_or(Path::new(".")).join(&setting.value);
        // This drops each `./`, which would only clutter messages.
        path.components().collect()
    }

    /// If nothing is there, the error names the nearest path that does exist.
    pub fn existing_path(&self, setting: &Setting<String>) -> Result<PathBuf, ProjectError> {
        let path = self.path(setting);
        let (Some(file), Some(folder)) = (&self.file, self.folder()) else {
            return Ok(path);
        };
        if path.try_exists().unwrap_or(true) {
            return Ok(path);
        }
        let kind = MistakeKind::NoSuchPath {
            path: setting.value.clone(),
            likely: likely_path(folder, &setting.value),
        };
        Err(ProjectError::Invalid {
            file: file.clone(),
            mistake: Mistake {
                line: setting.line,
                kind,
            },
        })
    }

    /// The existing path that the setting is most likely a typo for.
    pub fn likely_path(&self, setting: &Setting<String>) -> Option<String> {
        likely_path(self.folder()?, &setting.value).filter(|likely| *likely != setting.value)
    }
}

/// Corrects the path one name at a time.
fn likely_path(folder: &Path, path: &str) -> Option<String> {
    let mut corrected = String::new();
    for part in path.split_inclusive(is_separator) {
        if folder.join(corrected.clone() + part).exists() {
            corrected += part;
            continue;
        }
        let entries = fs::read_dir(folder.join(&corrected)).ok()?.flatten();
        let mut names: Vec<String> = entries.flat_map(|e| e.file_name().into_string()).collect();
        names.sort();
        let name = part.trim_end_matches(is_separator);
        corrected += nearest(name, names.iter().map(String::as_str))?;
        corrected += &part[name.len()..];
    }
    Some(corrected)
}
