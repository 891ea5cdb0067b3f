//! Where in a case's files something is written.

use std::fmt;

use crate::disk::TreePath;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    /// Relative to the case. Empty for the case as a whole.
    pub file: TreePath,
    pub line: Option<usize>,
}

impl Location {
    pub fn whole_case() -> Self {
        Self::of("")
    }

    pub fn of(file: impl AsRef<[u8]>) -> Self {
        Self {
            file: TreePath::new(file.as_ref()),
            line: None,
        }
    }

    pub fn line_of(file: impl AsRef<[u8]>, line: usize) -> Self {
        Self {
            line: Some(line),
            ..Self::of(file)
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}", self.file),
            None => self.file.fmt(f),
        }
    }
}
