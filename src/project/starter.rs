//! The project file that `new` writes when it starts a corpus.

use std::fs::File;
use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use serde_json::Value;
use walkdir::{DirEntry, WalkDir};

use super::FILE_NAME;
use crate::disk::path_label;
use crate::format;

/// How far the search for other cases goes.
const DEEPEST: usize = 5;
const MOST_ENTRIES: usize = 50_000;

pub struct StarterFile {
    /// Where it goes. Absolute, with no link in it.
    folder: PathBuf,
    cases: PathBuf,
    pub bin: Option<String>,
    pub wrapper: Vec<String>,
}

impl StarterFile {
    /// For an empty folder of cases.
    ///
    /// A project file applies to all that lies below it. So it goes into the folder of cases
    /// itself, if anywhere else it would change how other cases run.
    pub fn for_corpus(cases: &Path) -> io::Result<Self> {
        let cases = dunce::canonicalize(cases)?;
        let here = dunce::canonicalize(".")?;
        let parent = cases.parent().filter(|_| cases.ends_with("cases"));
        let mut folders = [here.as_path()].into_iter().chain(parent);
        // Another `new` may just have started the same corpus.
        let fits = |folder: &Path| is_free(folder) || folder.join(FILE_NAME).exists();
        let folder = folders.find(|folder| is_found_from(&cases, folder) && fits(folder));
        Ok(Self {
            folder: folder.unwrap_or(&cases).to_owned(),
            cases: cases.clone(),
            bin: None,
            wrapper: Vec::new(),
        })
    }

    /// How the file spells an absolute path. Within the project it holds for any clone.
    pub fn spelling(&self, path: &Path) -> String {
        let here = dunce::canonicalize(".").unwrap_or_default();
        let mut ancestors = self.folder.ancestors().enumerate();
        let shared = ancestors.find(|(_, folder)| path.starts_with(folder));
        let relative = shared
            .filter(|(levels, folder)| *levels == 0 || folder.starts_with(&here))
            .and_then(|(levels, folder)| Some((levels, path.strip_prefix(folder).ok()?)));
        let spelled = match relative {
            Some((levels, rest)) => format!("{}{}", "../".repeat(levels), rest.display()),
            None => path.display().to_string(),
        };
        if spelled.is_empty() {
            return ".".to_owned();
        }
        spelled.replace(MAIN_SEPARATOR, "/")
    }

    /// How it spells an argument of the wrapper, which may end in a path within the project.
    pub fn argument(&self, argument: &str) -> String {
        let own = format!("{}{MAIN_SEPARATOR}", self.folder.display());
        argument.replacen(&own, "./", 1)
    }

    pub fn label(&self) -> String {
        path_label(&self.path())
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join(FILE_NAME)
    }

    /// Gives `false`, and changes nothing, if there is such a file already.
    pub fn write(&self) -> io::Result<bool> {
        match File::create_new(self.path()) {
            Ok(mut file) => file.write_all(self.text().as_bytes()).map(|()| true),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Strings and lists of them are written in TOML as they are in JSON.
    fn text(&self) -> String {
        let mut text = "# Settings for Casebook. Paths start from this folder.\n".to_owned();
        if let Some(bin) = &self.bin {
            text += &format!("bin = {}\n", Value::from(bin.as_str()));
        }
        if !self.wrapper.is_empty() {
            text += &format!("wrapper = {}\n", Value::from(self.wrapper.clone()));
        }
        text += &format!("cases = {}\n", Value::from(self.spelling(&self.cases)));
        text + "\n[env]\n\
                # Each case gets a private home, and few of your variables. `pass` adds more.\n\
                clean = true\n"
    }
}

/// Whether the search for a project file, starting in `cases`, gets as far as `folder`.
fn is_found_from(cases: &Path, folder: &Path) -> bool {
    let mut on_the_way = cases.ancestors().take_while(|own| *own != folder);
    cases.starts_with(folder) && !on_the_way.any(|own| own.join(".git").exists())
}

/// Whether it holds no cases, and is not a folder that other projects are likely to be put in.
fn is_free(folder: &Path) -> bool {
    let shared = std::env::home_dir()
        .into_iter()
        .chain([std::env::temp_dir()]);
    let mut shared = shared.flat_map(dunce::canonicalize);
    if folder.parent().is_none() || shared.any(|own| own == folder) {
        return false;
    }
    let is_visible_folder = |entry: &DirEntry| {
        entry.file_type().is_dir() && !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let walk = WalkDir::new(folder).min_depth(1).max_depth(DEEPEST);
    let below = walk.into_iter().filter_entry(is_visible_folder).flatten();
    !below
        .take(MOST_ENTRIES)
        .any(|entry| format::resembles_case(entry.path()))
}
