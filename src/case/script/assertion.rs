//! What one line of a script says about the output or the files, as they are at that line.

use std::fmt;

use crate::case::Stream;
use crate::text::visible;

/// `T` is the type of its words. Paths are taken from the script's current folder.
#[derive(Clone, Debug, PartialEq)]
pub enum Assertion<T = String> {
    /// In the pattern, `^` and `$` mean a line's ends.
    Matches {
        source: Source<T>,
        pattern: T,
        /// The exact number of matches.
        count: Option<T>,
        negated: bool,
    },
    Equals {
        /// A path, or the name of a stream.
        actual: T,
        expected: T,
        /// Whether the variables in the expected file are replaced first.
        expands: bool,
        negated: bool,
    },
    Exists {
        path: T,
        read_only: bool,
        negated: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source<T = String> {
    /// Of the latest command that has any.
    Output(Stream),
    File(T),
}

impl<T> Assertion<T> {
    pub fn map<U>(&self, convert: impl Fn(&T) -> U) -> Assertion<U> {
        match self {
            Self::Matches {
                source,
                pattern,
                count,
                negated,
            } => Assertion::Matches {
                source: match source {
                    Source::Output(stream) => Source::Output(*stream),
                    Source::File(path) => Source::File(convert(path)),
                },
                pattern: convert(pattern),
                count: count.as_ref().map(&convert),
                negated: *negated,
            },
            Self::Equals {
                actual,
                expected,
                expands,
                negated,
            } => Assertion::Equals {
                actual: convert(actual),
                expected: convert(expected),
                expands: *expands,
                negated: *negated,
            },
            Self::Exists {
                path,
                read_only,
                negated,
            } => Assertion::Exists {
                path: convert(path),
                read_only: *read_only,
                negated: *negated,
            },
        }
    }

    pub fn is_negated(&self) -> bool {
        match self {
            Self::Matches { negated, .. }
            | Self::Equals { negated, .. }
            | Self::Exists { negated, .. } => *negated,
        }
    }
}

impl Assertion {
    /// The names of what it looks at: the actual text, and then any expected one.
    pub fn subjects(&self) -> Vec<String> {
        match self {
            Self::Matches { source, .. } => vec![source.to_string()],
            Self::Equals {
                actual, expected, ..
            } => vec![visible(actual), visible(expected)],
            Self::Exists { path, .. } => vec![visible(path)],
        }
    }
}

/// `None` unless it is a number from 1 up.
pub fn parse_count(text: &str) -> Option<usize> {
    text.parse().ok().filter(|count| *count > 0)
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Output(stream) => stream.fmt(f),
            Self::File(path) => f.write_str(&visible(path)),
        }
    }
}

impl fmt::Display for Assertion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (verb, object) = match self {
            Self::Matches {
                pattern, negated, ..
            } if *negated => ("does not match ", pattern.as_str()),
            Self::Matches { pattern, .. } => ("matches ", pattern.as_str()),
            Self::Equals {
                expected, negated, ..
            } if *negated => ("differs from ", expected.as_str()),
            Self::Equals { expected, .. } => ("equals ", expected.as_str()),
            Self::Exists { negated: true, .. } => ("is absent", ""),
            Self::Exists {
                read_only: true, ..
            } => ("is read-only", ""),
            Self::Exists { .. } => ("exists", ""),
        };
        write!(f, "{} {verb}{}", self.subjects()[0], visible(object))?;
        match self {
            Self::Matches {
                count: Some(count), ..
            } if count == "1" => f.write_str(" exactly once"),
            Self::Matches {
                count: Some(count), ..
            } => write!(f, " exactly {} times", visible(count)),
            _ => Ok(()),
        }
    }
}
