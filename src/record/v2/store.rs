//! From the program's own types to those that version 2 adds.

use crate::record::v2;
use crate::{case, observation};

impl v2::Format {
    /// `None` for protocol 2.
    pub fn of(format: case::FormatId) -> Option<Self> {
        match format {
            case::FormatId::Protocol2 => None,
            case::FormatId::Cram { indent } => Some(Self::Cram { indent }),
            case::FormatId::Testscript => Some(Self::Testscript),
        }
    }
}

impl From<&case::Assertion> for v2::Assertion {
    fn from(assertion: &case::Assertion) -> Self {
        match assertion.clone() {
            case::Assertion::Matches {
                source,
                pattern,
                count,
                negated,
            } => Self::Matches {
                source: match source {
                    case::Source::Output(stream) => v2::Source::Output(stream.into()),
                    case::Source::File(path) => v2::Source::File(path),
                },
                pattern,
                count,
                negated,
            },
            case::Assertion::Equals {
                actual,
                expected,
                expands,
                negated,
            } => Self::Equals {
                actual,
                expected,
                expands,
                negated,
            },
            case::Assertion::Exists {
                path,
                read_only,
                negated,
            } => Self::Exists {
                path,
                read_only,
                negated,
            },
        }
    }
}

impl From<(&case::Place, &observation::Check)> for v2::Check {
    fn from((place, check): (&case::Place, &observation::Check)) -> Self {
        let found = match check {
            observation::Check::Waived => v2::Found::Waived,
            observation::Check::Ended(exit) => v2::Found::Ended(exit.into()),
            observation::Check::Looked { assertion, sights } => v2::Found::Looked {
                assertion: assertion.into(),
                sights: sights.iter().map(Into::into).collect(),
            },
        };
        Self {
            file: (&place.at.file).into(),
            line: place.at.line,
            ordinal: place.ordinal,
            found,
        }
    }
}

impl From<&observation::Sight> for v2::Sight {
    fn from(sight: &observation::Sight) -> Self {
        match &sight.origin {
            observation::Origin::Output { stream, step } => Self::Output {
                stream: (*stream).into(),
                step: *step,
                length: sight.content().map_or(0, |content| content.len()),
            },
            observation::Origin::File { path, is_writable } => Self::File {
                path: path.as_ref().map(Into::into),
                is_writable: *is_writable,
                node: sight.node.as_ref().map(Into::into),
            },
        }
    }
}
