//! From the types that version 2 adds to the program's own.

use crate::observation::{self, Origin, StepResult};
use crate::record::v2;
use crate::{case, disk, verdict};

impl From<v2::Format> for case::FormatId {
    fn from(format: v2::Format) -> Self {
        match format {
            v2::Format::Cram { indent } => Self::Cram { indent },
            v2::Format::Testscript => Self::Testscript,
        }
    }
}

impl From<v2::Halt> for observation::Halt {
    fn from(halt: v2::Halt) -> Self {
        match halt {
            v2::Halt::SkippedItself { reason } => Self::Skipped { reason },
            v2::Halt::ShellEnded { exit } => Self::ShellEnded { exit: exit.into() },
            v2::Halt::OutOfStep => Self::OutOfStep,
            v2::Halt::Script { error } => Self::Script { error },
        }
    }
}

impl From<v2::Rule> for case::Rule {
    fn from(rule: v2::Rule) -> Self {
        match rule {
            v2::Rule::Prints { lines, indent } => Self::Prints {
                lines: lines.into_iter().map(|line| line.0).collect(),
                indent,
            },
            v2::Rule::Succeeds { negated } => Self::Succeeds { negated },
            v2::Rule::Asserts(assertion) => Self::Asserts(assertion.into()),
        }
    }
}

impl From<v2::Assertion> for case::Assertion {
    fn from(assertion: v2::Assertion) -> Self {
        match assertion {
            v2::Assertion::Matches {
                source,
                pattern,
                count,
                negated,
            } => Self::Matches {
                source: match source {
                    v2::Source::Output(stream) => case::Source::Output(stream.into()),
                    v2::Source::File(path) => case::Source::File(path),
                },
                pattern,
                count,
                negated,
            },
            v2::Assertion::Equals {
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
            v2::Assertion::Exists {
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

impl From<v2::Actual> for verdict::Actual {
    fn from(actual: v2::Actual) -> Self {
        match actual {
            v2::Actual::Same => Self::Same,
            v2::Actual::Different => Self::Different,
            v2::Actual::Miscount {
                span,
                count,
                is_all,
            } => Self::Miscount {
                span,
                count,
                is_all,
            },
            v2::Actual::NoText { side, node } => Self::NoText {
                side,
                node: node.map(Into::into),
            },
            v2::Actual::Writable => Self::Writable,
            v2::Actual::Waived => Self::Waived,
        }
    }
}

impl v2::Check {
    pub fn load(self, steps: &[StepResult]) -> (case::Place, observation::Check) {
        let check = match self.found {
            v2::Found::Waived => observation::Check::Waived,
            v2::Found::Ended(exit) => observation::Check::Ended(exit.into()),
            v2::Found::Looked { assertion, sights } => observation::Check::Looked {
                assertion: assertion.into(),
                sights: sights.into_iter().map(|sight| sight.load(steps)).collect(),
            },
        };
        let at = case::Location {
            file: self.file.into(),
            line: self.line,
        };
        let ordinal = self.ordinal;
        (case::Place { at, ordinal }, check)
    }
}

impl v2::Sight {
    fn load(self, steps: &[StepResult]) -> observation::Sight {
        match self {
            Self::Output {
                stream,
                step,
                length,
            } => {
                let stream = stream.into();
                let result = step.and_then(|step| steps.get(step));
                let mut text = result
                    .map(|one| one.output[stream].clone())
                    .unwrap_or_default();
                // A background child may have printed more after the line had looked.
                if length < text.len() {
                    text = text[..length].into();
                }
                observation::Sight {
                    origin: Origin::Output {
                        stream,
                        step: result.and(step),
                    },
                    node: Some(disk::Node::file(text)),
                }
            }
            Self::File {
                path,
                is_writable,
                node,
            } => observation::Sight {
                origin: Origin::File {
                    path: path.map(Into::into),
                    is_writable,
                },
                node: node.map(Into::into),
            },
        }
    }
}
