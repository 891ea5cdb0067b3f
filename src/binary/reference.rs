//! Why a binary cannot be the reference, in words that name the right flag.

use std::fmt;

use super::BinaryError;
use crate::git_a2a;

#[derive(Debug, thiserror::Error)]
pub struct ReferenceError(pub BinaryError);

impl fmt::Display for ReferenceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            BinaryError::NoneGiven => write!(f, "there is no reference; pass --reference PATH"),
            error @ BinaryError::NotUtf8(_) => error.fmt(f),
            BinaryError::NotFound(path) => write!(
                f,
                "cannot find the reference {}; pass --reference the path of a binary",
                path.display()
            ),
            BinaryError::NotAFile(path) => write!(
                f,
                "the reference {} is not a file; pass --reference the program itself",
                path.display()
            ),
            BinaryError::NotExecutable(path) => write!(
                f,
                "the reference {} is not executable; make it so with chmod +x, \
                 or pass another with --reference",
                path.display()
            ),
            BinaryError::NotAProgram(error) => write!(
                f,
                "cannot start the reference {error}; pass --reference a program for this system, \
                 or a script that starts with #!"
            ),
            BinaryError::Fetch { version, error } => write!(
                f,
                "cannot fetch {} {version}: {error}; \
                 to use a local binary instead, pass --reference PATH",
                git_a2a::NAME
            ),
        }
    }
}
