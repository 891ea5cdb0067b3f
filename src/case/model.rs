//! What a case says.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Problem, Remark, file};
use crate::disk::{Tree, TreePath};
use crate::text::{Bytes, visible};

/// A case with `problems` is broken: it holds what could be read, and must not be run.
#[derive(Clone, Debug, Default)]
pub struct Case {
    pub name: String,
    /// The case folder as it was read. Everything below is derived from it.
    pub files: Tree,
    pub description: String,
    pub tags: Vec<String>,
    pub timeout: Option<Duration>,
    pub commands: Vec<Vec<String>>,
    pub env: Vec<(String, String)>,
    pub fixture: Option<Fixture>,
    pub expectations: Vec<Expectation>,
    pub problems: Vec<Problem>,
    pub remarks: Vec<Remark>,
}

impl Case {
    pub fn manifest(&self) -> Tree {
        self.files.subtree(file::MANIFEST)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Fixture {
    pub files: Tree,
    pub init_worktree: bool,
}

impl Fixture {
    /// Where the protocol puts the two repositories, within the working directory.
    pub const HOME: &str = ".git-a2a/.conformance-git";
    pub const SOURCE: &str = ".git-a2a/.conformance-git/source";
    pub const BARE: &str = ".git-a2a/.conformance-git/acme-lib.git";
}

/// A place in a case folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Location {
    pub file: TreePath,
    pub line: Option<usize>,
}

impl Location {
    pub fn of(file: impl AsRef<[u8]>) -> Self {
        Self {
            file: TreePath::new(file.as_ref()),
            line: None,
        }
    }

    pub fn line_of(file: &str, line: usize) -> Self {
        Self {
            file: TreePath::new(file),
            line: Some(line),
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expectation {
    pub at: Location,
    pub rule: Rule,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Rule {
    ExitCode {
        code: i64,
    },
    Output {
        stream: Stream,
        pattern: String,
        negated: bool,
    },
    FileEquals {
        path: TreePath,
        content: Bytes,
    },
    FileMatches {
        path: TreePath,
        pattern: String,
    },
    FileExists {
        path: TreePath,
    },
    Absent {
        path: TreePath,
    },
}

impl Rule {
    /// The path in the result that this rule is about.
    pub fn path(&self) -> Option<&TreePath> {
        match self {
            Self::ExitCode { .. } | Self::Output { .. } => None,
            Self::FileEquals { path, .. }
            | Self::FileMatches { path, .. }
            | Self::FileExists { path }
            | Self::Absent { path } => Some(path),
        }
    }

    pub fn pattern(&self) -> Option<&str> {
        match self {
            Self::Output { pattern, .. } | Self::FileMatches { pattern, .. } => Some(pattern),
            _ => None,
        }
    }

    /// The same rule with another pattern, if it has one.
    pub fn with_pattern(&self, source: &str) -> Self {
        let mut rule = self.clone();
        if let Self::Output { pattern, .. } | Self::FileMatches { pattern, .. } = &mut rule {
            source.clone_into(pattern);
        }
        rule
    }

    pub fn is_negated(&self) -> bool {
        matches!(self, Self::Output { negated: true, .. })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ExitCode { code } => write!(f, "exit code {code}"),
            Self::Output {
                stream,
                pattern,
                negated: false,
            } => write!(f, "{stream} matches {}", visible(pattern)),
            Self::Output {
                stream,
                pattern,
                negated: true,
            } => {
                write!(f, "{stream} does not match {}", visible(pattern))
            }
            Self::FileEquals { path, .. } => write!(f, "{path} has exactly this content"),
            Self::FileMatches { path, pattern } => write!(f, "{path} matches {}", visible(pattern)),
            Self::FileExists { path } => write!(f, "{path} exists"),
            Self::Absent { path } => write!(f, "{path} is absent"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stream {
    Stdout,
    Stderr,
}

impl Stream {
    pub const BOTH: [Self; 2] = [Self::Stdout, Self::Stderr];

    pub fn other(self) -> Self {
        match self {
            Self::Stdout => Self::Stderr,
            Self::Stderr => Self::Stdout,
        }
    }

    /// The file that holds this stream's patterns.
    pub fn file(self) -> &'static str {
        match self {
            Self::Stdout => file::STDOUT,
            Self::Stderr => file::STDERR,
        }
    }
}

impl fmt::Display for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stdout => "stdout",
            Self::Stderr => "stderr",
        })
    }
}
