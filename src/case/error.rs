//! What can be wrong in a case's files, so that the case cannot run.

use std::fmt;

use super::{Location, ScriptError};
use crate::disk::{Node, PathError};
use crate::pattern::PatternError;
use crate::text::{clip, visible};

#[derive(Clone, Debug, PartialEq)]
pub struct CaseError {
    pub at: Location,
    pub kind: CaseErrorKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CaseErrorKind {
    Missing { example: &'static str },
    WrongKind { found: Node, wanted: &'static str },
    TooLarge { limit: String },
    NotUtf8,
    Utf16WithoutBom,
    BrokenUtf16,
    CarriageReturnLineEnds,
    NotJson(String),
    WrongShape { wanted: &'static str },
    NotAnInteger(String),
    BadPattern(PatternError),
    BadPath { path: String, error: PathError },
    PathConflict(String),
    HoldsNul,
    EmptyFixture,
    UnknownExpectation { fix: String },
    Version1 { fix: &'static str },
    NoCommands,
    StrayOutput,
    StrayContinuation,
    Script(ScriptError),
}

impl From<ScriptError> for CaseErrorKind {
    fn from(error: ScriptError) -> Self {
        Self::Script(error)
    }
}

impl CaseErrorKind {
    /// What is wrong, worded to follow the name of a file or a line.
    pub fn cause(&self) -> String {
        let cause = match self {
            Self::Missing { .. } => "is missing",
            Self::WrongKind { found, .. } => &format!("is {found}"),
            Self::TooLarge { limit } => &format!("is past the limit of {limit}"),
            Self::NotUtf8 => "is not UTF-8",
            Self::Utf16WithoutBom => "looks like UTF-16 without a byte order mark",
            Self::BrokenUtf16 => "has a UTF-16 byte order mark, but is not valid UTF-16",
            Self::CarriageReturnLineEnds => {
                "ends its lines with a bare CR, so they would read as one"
            }
            Self::NotJson(error) => &format!("is not JSON ({error})"),
            Self::WrongShape { .. } => "holds the wrong kind of value",
            Self::NotAnInteger(text) => &format!("holds `{text}`, which is not an integer"),
            Self::BadPattern(error) => &format!("is not a valid pattern: {error}"),
            Self::BadPath { path, error } => &format!("names `{}`, which {error}", clip(path, 200)),
            Self::PathConflict(path) => &format!("uses `{path}` as both a file and a folder"),
            Self::HoldsNul => "holds a NUL, which cannot be passed to a program",
            Self::EmptyFixture => "gives the fixture nothing to commit",
            Self::UnknownExpectation { .. } => "is not an expectation, so it would check nothing",
            Self::Version1 { .. } => "is from version 1 of the protocol",
            Self::NoCommands => "has no command",
            Self::StrayOutput => "is indented as output is, but does not follow a command directly",
            Self::StrayContinuation => "starts with `> `, but does not follow a command directly",
            Self::Script(error) => &error.cause(),
        };
        visible(cause)
    }

    pub fn fix(&self) -> String {
        let fix = match self {
            Self::Missing { example } => &format!("create it, for example with {example}"),
            Self::WrongKind { wanted, .. } => &format!("make it {wanted}"),
            Self::TooLarge { .. } => "make it smaller, or let a command create the data",
            Self::NotUtf8 | Self::Utf16WithoutBom | Self::BrokenUtf16 => "save it as UTF-8",
            Self::CarriageReturnLineEnds => "save it with LF or CRLF line ends",
            Self::NotJson(_) => "use straight double quotes, and no comments or trailing commas",
            Self::WrongShape { wanted } => &format!("write {wanted}"),
            Self::NotAnInteger(_) => "write one number, such as 0",
            Self::BadPattern(_) => "patterns use Go's syntax",
            Self::BadPath { error, .. } => match error {
                PathError::Backslash => "use `/` between folders",
                PathError::Colon => "use another name, or run this case on another system",
                _ => "name a path inside the folder",
            },
            Self::PathConflict(_) => "rename one of them",
            Self::HoldsNul => "remove the \\u0000",
            Self::EmptyFixture => "add an entry to \"files\"",
            Self::UnknownExpectation { fix } => fix,
            Self::Version1 { fix } => fix,
            Self::NoCommands => "add one",
            Self::StrayOutput => {
                "if it is output, indent the blank lines above it too; if not, unindent it"
            }
            Self::StrayContinuation => {
                r"if it is output, write `\x3e` for the `>` and add ` (esc)`"
            }
            Self::Script(error) => &error.fix(),
        };
        fix.to_owned()
    }
}

/// The cause and the fix, worded to follow the name of a file or a line.
impl fmt::Display for CaseErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.cause(), self.fix())
    }
}

impl fmt::Display for CaseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.at, self.kind)
    }
}
