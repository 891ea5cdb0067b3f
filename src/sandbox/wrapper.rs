//! A program that goes in front of the binary: an interpreter, an emulator or a checker.

use std::fmt;
use std::path::{Path, PathBuf, is_separator};

use crate::text::shell_line;

#[derive(Clone, Debug, PartialEq)]
pub struct Wrapper {
    program: PathBuf,
    arguments: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot find or run the wrapper `{0}`; name a program on PATH, or the path of one")]
pub struct WrapperNotFound(String);

impl Wrapper {
    /// `None` for no words. Steps run in other folders, so paths from `folder` are made absolute.
    pub fn find(words: &[String], folder: &Path) -> Result<Option<Self>, WrapperNotFound> {
        let Some((name, arguments)) = words.split_first() else {
            return Ok(None);
        };
        let beside = || which::which(folder.join(name));
        let program = if name.contains(is_separator) {
            beside()
        } else {
            which::which(name).or_else(|_| beside())
        };
        Ok(Some(Self {
            program: program.map_err(|_| WrapperNotFound(name.clone()))?,
            arguments: arguments.iter().map(|one| anchored(one, folder)).collect(),
        }))
    }

    pub fn words(&self) -> Vec<String> {
        let program = self.program.to_string_lossy().into_owned();
        [&[program], &self.arguments[..]].concat()
    }
}

/// The program to start for one run of `binary`, and its arguments.
pub fn wrapped<'a>(
    wrapper: Option<&'a Wrapper>,
    binary: &'a Path,
    arguments: Vec<String>,
) -> (&'a Path, Vec<String>) {
    let Some(wrapper) = wrapper else {
        return (binary, arguments);
    };
    let binary = binary.to_string_lossy().into_owned();
    let all = [&wrapper.arguments[..], &[binary], &arguments].concat();
    (&wrapper.program, all)
}

/// Makes an argument absolute if it is the path of something, alone or after `--option=`.
fn anchored(argument: &str, folder: &Path) -> String {
    let start = match argument.find('=') {
        Some(position) if argument.starts_with('-') => position + 1,
        _ => 0,
    };
    let (option, value) = argument.split_at(start);
    // A plain word such as `run` is a command of the wrapper's, even if a file has that name.
    let looks_like_path = value.contains(|c| c == '.' || is_separator(c));
    let path = folder.join(value);
    if looks_like_path && Path::new(value).is_relative() && path.exists() {
        format!("{option}{}", path.display())
    } else {
        argument.to_owned()
    }
}

impl fmt::Display for Wrapper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&shell_line(self.words()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_arguments_that_are_paths_of_something_become_absolute() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["run", "a.supp"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        let whole = folder.path().join("a.supp").display().to_string();
        let anchor = |argument| anchored(argument, folder.path());
        assert_eq!(anchor("a.supp"), whole);
        assert_eq!(anchor("--file=a.supp"), format!("--file={whole}"));
        for kept in ["run", "--log=new.log", "A=a.supp", "-q", "", "3.11"] {
            assert_eq!(anchor(kept), kept);
        }
    }
}
