//! What can be wrong, or merely odd, in a case's files.

use std::fmt;

use super::Location;
use crate::disk::{Node, PathError};
use crate::pattern::PatternError;
use crate::text::visible;

/// Something that breaks a case.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub at: Location,
    pub fault: Fault,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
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
    UnknownExpectation { likely: Option<&'static str> },
    Version1 { instead: &'static str },
}

impl Fault {
    pub fn cause(&self) -> String {
        visible(match self {
            Self::Missing { .. } => "is missing".to_owned(),
            Self::WrongKind { found, .. } => format!("is {found}"),
            Self::TooLarge { limit } => format!("is past the limit of {limit}"),
            Self::NotUtf8 => "is not UTF-8".to_owned(),
            Self::Utf16WithoutBom => "looks like UTF-16 without a byte order mark".to_owned(),
            Self::BrokenUtf16 => "has a UTF-16 byte order mark, but is not valid UTF-16".to_owned(),
            Self::CarriageReturnLineEnds => {
                "ends its lines with a bare CR, so they would read as one".to_owned()
            }
            Self::NotJson(error) => format!("is not JSON ({error})"),
            Self::WrongShape { .. } => "holds the wrong kind of value".to_owned(),
            Self::NotAnInteger(text) => format!("holds `{text}`, which is not an integer"),
            Self::BadPattern(error) => format!("is not a valid pattern: {error}"),
            Self::BadPath { path, error } => {
                format!("names `{}`, which {error}", crate::text::clip(path, 200))
            }
            Self::PathConflict(path) => format!("uses `{path}` as both a file and a folder"),
            Self::HoldsNul => "holds a NUL, which cannot be passed to a program".to_owned(),
            Self::EmptyFixture => "gives the fixture nothing to commit".to_owned(),
            Self::UnknownExpectation { .. } => {
                "is not an expectation, so it would check nothing".to_owned()
            }
            Self::Version1 { .. } => "is from version 1 of the protocol".to_owned(),
        })
    }

    pub fn fix(&self) -> String {
        match self {
            Self::Missing { example } => format!("create it, for example with {example}"),
            Self::WrongKind { wanted, .. } => format!("make it {wanted}"),
            Self::TooLarge { .. } => "make it smaller, or let a command create the data".to_owned(),
            Self::NotUtf8 | Self::Utf16WithoutBom | Self::BrokenUtf16 => {
                "save it as UTF-8".to_owned()
            }
            Self::CarriageReturnLineEnds => "save it with LF or CRLF line ends".to_owned(),
            Self::NotJson(_) => {
                "use straight double quotes, and no comments or trailing commas".to_owned()
            }
            Self::WrongShape { wanted } => format!("write {wanted}"),
            Self::NotAnInteger(_) => "write one number, such as 0".to_owned(),
            Self::BadPattern(_) => "patterns use Go's syntax".to_owned(),
            Self::BadPath {
                error: PathError::Backslash,
                ..
            } => "use `/` between folders".to_owned(),
            Self::BadPath { .. } => "name a path inside the folder".to_owned(),
            Self::PathConflict(_) => "rename one of them".to_owned(),
            Self::HoldsNul => "remove the \\u0000".to_owned(),
            Self::EmptyFixture => "add an entry to \"files\"".to_owned(),
            Self::UnknownExpectation {
                likely: Some(likely),
            } => format!("rename it to {likely}"),
            Self::UnknownExpectation { likely: None } => {
                "move it out of expected/, or below expected/files/".to_owned()
            }
            Self::Version1 { instead } => (*instead).to_owned(),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {}; {}",
            self.at,
            self.fault.cause(),
            self.fault.fix()
        )
    }
}

/// Something that a run passes over, but its author may not have meant.
#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    pub at: Location,
    pub oddity: Oddity,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Oddity {
    ByteOrderMark,
    Null,
    RepeatedKey(String),
    UnknownKey {
        key: String,
        likely: Option<&'static str>,
    },
}
