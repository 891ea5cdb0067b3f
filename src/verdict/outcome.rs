//! How one expectation fared.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::case::{Expectation, Rule};
use crate::disk::Node;
use crate::observation::{Exit, MOST_PROBED_BYTES};
use crate::text::{size, visible};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub expectation: Expectation,
    pub holds: bool,
    pub actual: Actual,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Actual {
    /// `step` counts from 1.
    Exit {
        step: usize,
        exit: Exit,
    },
    NoExit,
    /// Byte offsets into the normalized stream, or the file.
    Match {
        span: Range<usize>,
    },
    NoMatch,
    Found {
        node: Node,
    },
    Missing,
    Unjudged {
        error: String,
    },
}

impl Outcome {
    /// What became of the expectation, to follow its location.
    pub fn finding(&self) -> String {
        let rule = &self.expectation.rule;
        let path = rule.path().map(ToString::to_string).unwrap_or_default();
        match (rule, &self.actual) {
            _ if self.holds => "holds".to_owned(),
            (_, Actual::Exit { step, exit }) => format!("wants {rule}, but step {step} {exit}"),
            (_, Actual::NoExit) => format!("wants {rule}, but the run was cut short"),
            (_, Actual::Unjudged { error }) => format!("could not be judged: {}", visible(error)),
            (_, Actual::Match { .. }) => "matches, and must not".to_owned(),
            (Rule::Output { .. }, _) => "matches nothing".to_owned(),
            (_, Actual::NoMatch) => format!("matches nothing in {path}"),
            (_, Actual::Missing) => format!("wants {path}, which is missing"),
            (Rule::Absent { .. }, Actual::Found { node }) => {
                format!("wants {path} absent, but it is {node}")
            }
            (
                _,
                Actual::Found {
                    node: Node::File { .. },
                },
            ) => "differs from the result".to_owned(),
            (
                _,
                Actual::Found {
                    node: node @ Node::Noted { .. },
                },
            ) => format!(
                "wants {path}, which is {node}: past the limit of {} for reading results",
                size(MOST_PROBED_BYTES)
            ),
            (_, Actual::Found { node }) => format!("wants {path} to be a file, but it is {node}"),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.expectation.at, self.finding())
    }
}
