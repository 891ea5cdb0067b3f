//! The project file, `casebook.toml`: finding it, and reading its settings.

mod error;
mod find;
mod guess;
mod parse;
mod paths;
mod runner_file;
mod starter;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use error::ProjectError;
pub use starter::StarterFile;

use crate::case::Variable;
use crate::disk::path_label;

pub const FILE_NAME: &str = "casebook.toml";
const DEFAULT_INDENT: u8 = 2;

/// Without a file, nothing is set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Project {
    /// Absolute, with no link among its folders.
    pub file: Option<PathBuf>,
    pub bin: Option<Setting<String>>,
    pub wrapper: Option<Setting<Vec<String>>>,
    pub reference: Option<Setting<String>>,
    pub cases: Option<Setting<String>>,
    pub known_failures: Option<Setting<String>>,
    pub timeout: Option<Duration>,
    pub watch: Vec<Setting<String>>,
    pub env: EnvSettings,
    pub cram: CramSettings,
}

/// The table `[cram]`, or what `.cramrc` says of the same things.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CramSettings {
    pub shell: Option<ShellSetting>,
    pub indent: Option<u8>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShellSetting {
    /// The program and its options.
    pub words: Vec<String>,
    /// What a relative path is taken from.
    pub folder: PathBuf,
    /// What to blame if there is no such shell.
    pub place: String,
}

/// The table `[env]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EnvSettings {
    pub clean: bool,
    pub pass: Vec<String>,
    pub set: Vec<Variable>,
}

/// A value that may prove wrong only when it is used, and the line to blame then.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting<T> {
    pub value: T,
    pub line: usize,
}

impl Project {
    /// How many spaces stand before the commands of a transcript.
    pub fn indent(&self) -> u8 {
        self.cram.indent.unwrap_or(DEFAULT_INDENT)
    }

    /// The folder that the file's paths start from.
    pub fn folder(&self) -> Option<&Path> {
        self.file.as_deref()?.parent()
    }

    /// The file as messages name it.
    pub fn label(&self) -> Option<String> {
        self.file.as_deref().map(path_label)
    }

    /// Such as `./casebook.toml:3`.
    pub fn place<T>(&self, setting: &Setting<T>) -> String {
        format!("{}:{}", self.label().unwrap_or_default(), setting.line)
    }
}
