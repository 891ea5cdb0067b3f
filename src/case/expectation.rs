//! What a case expects of one step, or of its whole run.

use std::fmt;

use super::{Assertion, Location};
use crate::disk::TreePath;
use crate::text::{Bytes, count, visible};

#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    pub place: Place,
    pub scope: Scope,
    pub rule: Rule,
}

/// Identifies an expectation within its case. This is what ties an outcome to its expectation.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub at: Location,
    /// How many expectations come before this one on the same line.
    pub ordinal: usize,
}

impl Place {
    /// The place of an expectation at `at`, given the place of the one written before it.
    pub fn after(previous: Option<&Self>, at: Location) -> Self {
        let ordinal = match previous {
            Some(previous) if previous.at == at => previous.ordinal + 1,
            _ => 0,
        };
        Self { at, ordinal }
    }
}

/// The part of a run that an expectation is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    /// The last exit code, the output of all the steps, and the files at the end.
    Run,
    /// The exit code and output of one step, counted from 0, and the files just after it.
    Step(usize),
}

#[derive(Clone, Debug, PartialEq)]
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
    /// All that a command of a transcript prints, and then `[N]` if its exit code is not 0.
    Prints {
        /// Without their indentation. Each may be a pattern.
        lines: Vec<Bytes>,
        indent: u8,
    },
    /// A command of a script exits 0, or ends in any other way if this is negated.
    Succeeds {
        negated: bool,
    },
    Asserts(Assertion),
}

impl Expectation {
    pub fn at(&self) -> &Location {
        &self.place.at
    }

    /// The step that it is about, counted from 0. `None` if it is about the whole run.
    pub fn step(&self) -> Option<usize> {
        match self.scope {
            Scope::Step(step) => Some(step),
            Scope::Run => None,
        }
    }

    /// The same expectation with another pattern, if it has one.
    pub fn with_pattern(&self, source: &str) -> Self {
        let mut changed = self.clone();
        if let Rule::Output { pattern, .. } | Rule::FileMatches { pattern, .. } = &mut changed.rule
        {
            *pattern = source.to_owned();
        }
        changed
    }
}

impl Rule {
    /// The path in the working directory that this rule is about, if that is known before a run.
    pub fn path(&self) -> Option<&TreePath> {
        match self {
            Self::ExitCode { .. }
            | Self::Output { .. }
            | Self::Prints { .. }
            | Self::Succeeds { .. }
            | Self::Asserts(_) => None,
            Self::FileEquals { path, .. }
            | Self::FileMatches { path, .. }
            | Self::FileExists { path }
            | Self::Absent { path } => Some(path),
        }
    }

    /// The output stream that this rule is about.
    pub fn stream(&self) -> Option<Stream> {
        match self {
            Self::Output { stream, .. } => Some(*stream),
            _ => None,
        }
    }

    pub fn pattern(&self) -> Option<&str> {
        match self {
            Self::Output { pattern, .. }
            | Self::FileMatches { pattern, .. }
            | Self::Asserts(Assertion::Matches { pattern, .. }) => Some(pattern),
            _ => None,
        }
    }

    pub fn is_negated(&self) -> bool {
        match self {
            Self::Output { negated, .. } | Self::Succeeds { negated } => *negated,
            Self::Asserts(assertion) => assertion.is_negated(),
            _ => false,
        }
    }

    pub fn is_absence(&self) -> bool {
        matches!(self, Self::Absent { .. })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ExitCode { code } => write!(f, "exit code {code}"),
            Self::Output {
                stream,
                pattern,
                negated,
            } => {
                let verb = if *negated {
                    "does not match"
                } else {
                    "matches"
                };
                write!(f, "{stream} {verb} {}", visible(pattern))
            }
            Self::FileEquals { path, .. } => write!(f, "{path} has exactly this content"),
            Self::FileMatches { path, pattern } => write!(f, "{path} matches {}", visible(pattern)),
            Self::FileExists { path } => write!(f, "{path} exists"),
            Self::Absent { path } => write!(f, "{path} is absent"),
            Self::Prints { lines, .. } => match &lines[..] {
                [] => f.write_str("prints nothing"),
                [only] => write!(f, "prints {}", visible(only)),
                _ => write!(f, "prints {}", count(lines.len(), "line")),
            },
            Self::Succeeds { negated: false } => f.write_str("succeeds"),
            Self::Succeeds { negated: true } => f.write_str("fails"),
            Self::Asserts(assertion) => assertion.fmt(f),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
}

impl fmt::Display for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stdout => "stdout",
            Self::Stderr => "stderr",
        })
    }
}
