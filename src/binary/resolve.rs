//! From what the user typed to a file that can be run.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use super::Binary;
use super::fetch::{self, FetchError};
use crate::git_a2a;
use crate::sandbox::{CancelToken, Wrapper};

#[derive(Clone, Debug, PartialEq)]
pub enum BinaryRequest {
    /// None was named, so the program that the bundled cases describe is looked for on `PATH`.
    Default,
    File(PathBuf),
    Release(String),
}

const MAKE_EXECUTABLE: &str = if cfg!(windows) {
    "give it an extension such as .exe"
} else {
    "make it so with chmod +x"
};
const START_SCRIPT: &str = if cfg!(windows) {
    "name its interpreter with --wrapper"
} else {
    "a script that starts with #!"
};

#[derive(Debug, thiserror::Error)]
pub enum BinaryError {
    #[error(
        "there is no binary to test: pass --bin PATH, set CONFORMANCE_BIN, \
         or put `bin` in casebook.toml"
    )]
    NoneGiven,
    #[error("cannot find the binary {}; pass --bin the path of one", .0.display())]
    NotFound(PathBuf),
    #[error("the binary {} is not a file; pass --bin the program itself", .0.display())]
    NotAFile(PathBuf),
    #[error(
        "the binary {} is not executable; {MAKE_EXECUTABLE}, pass another with --bin, \
         or name its interpreter with --wrapper",
        .0.display()
    )]
    NotExecutable(PathBuf),
    #[error(
        "cannot start the binary {0}; pass --bin a program for this system, \
         or {START_SCRIPT}"
    )]
    NotAProgram(String),
    #[error(
        "a wrapper cannot be given {}, which is not UTF-8; move it to a path that is",
        .0.display()
    )]
    NotUtf8(PathBuf),
    #[error(
        "cannot fetch {} {version}: {error}; to test a local binary instead, pass --bin PATH",
        git_a2a::NAME
    )]
    Fetch { version: String, error: FetchError },
}

impl BinaryRequest {
    pub fn parse(text: &OsStr) -> Self {
        match text.to_str().and_then(|text| text.split_once('@')) {
            Some((git_a2a::NAME, version)) if !version.contains(std::path::is_separator) => {
                Self::Release(version.to_owned())
            }
            _ => Self::File(text.into()),
        }
    }

    /// Whether resolving it will download anything.
    pub fn needs_fetch(&self) -> bool {
        matches!(self, Self::Release(version) if !fetch::is_cached(version))
    }

    pub fn resolve(
        &self,
        wrapper: Option<&Wrapper>,
        cancel: &CancelToken,
    ) -> Result<Binary, BinaryError> {
        let binary = self.find(wrapper, cancel)?;
        match binary.format_error(cancel) {
            Some(error) => Err(BinaryError::NotAProgram(error)),
            None => Ok(binary),
        }
    }

    /// A reference is often another kind of program, so it gets the wrapper only if it needs one.
    pub fn resolve_as_reference(
        &self,
        wrapper: Option<&Wrapper>,
        cancel: &CancelToken,
    ) -> Result<Binary, BinaryError> {
        match self.resolve(None, cancel) {
            Err(BinaryError::NotExecutable(_) | BinaryError::NotAProgram(_))
                if wrapper.is_some() =>
            {
                self.resolve(wrapper, cancel)
            }
            result => result,
        }
    }

    /// Runs and fetches nothing. `None` for a release that is still to be fetched.
    pub fn locate(&self, wrapper: Option<&Wrapper>) -> Result<Option<Binary>, BinaryError> {
        if self.needs_fetch() {
            return Ok(None);
        }
        self.find(wrapper, &CancelToken::default()).map(Some)
    }

    fn find(&self, wrapper: Option<&Wrapper>, cancel: &CancelToken) -> Result<Binary, BinaryError> {
        let path = match self {
            Self::Default => which::which(git_a2a::NAME).map_err(|_| BinaryError::NoneGiven)?,
            Self::File(path) if wrapper.is_some() && path.is_file() => path.clone(),
            Self::File(path) => find_file(path)?,
            Self::Release(version) => {
                fetch::release(version, cancel).map_err(|error| BinaryError::Fetch {
                    version: version.clone(),
                    error,
                })?
            }
        };
        // Links stay as they are: a program may go by the name that it was called by.
        let path = without_descriptor(std::path::absolute(&path).unwrap_or(path));
        if wrapper.is_some() && path.to_str().is_none() {
            return Err(BinaryError::NotUtf8(path));
        }
        Ok(Binary::at(path, wrapper.cloned()))
    }
}

impl Binary {
    /// The build that is at its path now.
    pub fn resolve_again(&self, cancel: &CancelToken) -> Result<Self, BinaryError> {
        if !self.is_given() {
            return Ok(Self::default());
        }
        BinaryRequest::File(self.path.clone()).resolve(self.wrapper.as_ref(), cancel)
    }
}

impl fmt::Display for BinaryRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Default => f.write_str(git_a2a::NAME),
            Self::File(path) => path.display().fmt(f),
            Self::Release(version) => write!(f, "{}@{version}", git_a2a::NAME),
        }
    }
}

/// A step inherits no descriptor, so an interpreter could not open a script named `/dev/fd/3`.
fn without_descriptor(path: PathBuf) -> PathBuf {
    if path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd") {
        return fs::canonicalize(&path).unwrap_or(path);
    }
    path
}

fn find_file(path: &Path) -> Result<PathBuf, BinaryError> {
    let is_bare_name =
        path.components().count() == 1 && !path.to_string_lossy().contains(std::path::is_separator);
    // `which` knows the system's rules: run bits on Unix, a missing `.exe` on Windows.
    let as_path = which::which(Path::new(".").join(path));
    if as_path.is_err() && is_bare_name && !path.is_file() {
        return which::which(path).map_err(|_| BinaryError::NotFound(path.to_owned()));
    }
    as_path.map_err(|_| match fs::metadata(path) {
        Ok(found) if found.is_file() => BinaryError::NotExecutable(path.to_owned()),
        Ok(_) => BinaryError::NotAFile(path.to_owned()),
        Err(_) => BinaryError::NotFound(path.to_owned()),
    })
}
