//! The shell that runs transcripts.

use std::path::{Path, PathBuf, is_separator};

#[derive(Clone, Debug, PartialEq)]
pub struct Shell {
    pub program: PathBuf,
    pub arguments: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot find or run the shell `{0}`; name a program on PATH, or the path of one")]
pub struct ShellNotFound(pub String);

impl Shell {
    /// `words` are the shell and its options. A relative path is taken from `folder`.
    pub fn find(words: &[String], folder: &Path) -> Result<Self, ShellNotFound> {
        let Some((name, arguments)) = words.split_first() else {
            return Ok(Self::default());
        };
        let program = if name.contains(is_separator) {
            which::which(folder.join(name))
        } else {
            which::which(name)
        };
        Ok(Self {
            program: program.map_err(|_| ShellNotFound(name.clone()))?,
            arguments: arguments.to_vec(),
        })
    }

    pub fn words(&self) -> Vec<String> {
        let program = self.program.to_string_lossy().into_owned();
        [&[program], &self.arguments[..]].concat()
    }
}

impl Default for Shell {
    fn default() -> Self {
        let program = if cfg!(windows) {
            which::which("sh").unwrap_or_else(|_| "sh".into())
        } else {
            "/bin/sh".into()
        };
        Self {
            program,
            arguments: Vec::new(),
        }
    }
}
