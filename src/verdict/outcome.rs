//! How one expectation fared.

use std::fmt;
use std::ops::Range;

use crate::case::{Expectation, Rule};
use crate::disk::Node;
use crate::observation::{Exit, MOST_PROBED_BYTES};
use crate::text::{size, visible};

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub expectation: Expectation,
    pub holds: bool,
    pub actual: Actual,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Actual {
    /// `step` counts from 1.
    Exit {
        step: usize,
        exit: Exit,
    },
    NoExit,
    /// Byte offsets into the text that was searched: normalized output, or a file.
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

impl Actual {
    pub fn node(&self) -> Option<&Node> {
        match self {
            Self::Found { node } => Some(node),
            _ => None,
        }
    }
}

impl Outcome {
    pub fn is_judged(&self) -> bool {
        !matches!(self.actual, Actual::Unjudged { .. })
    }

    /// Whether a pattern that had to match did not.
    pub fn is_miss(&self) -> bool {
        !self.holds && self.actual == Actual::NoMatch
    }

    /// Where a pattern matched. The span may come from a record, which is not to be trusted.
    pub fn span_in(&self, text: &[u8]) -> Option<Range<usize>> {
        match &self.actual {
            Actual::Match { span } => text.get(span.clone()).map(|_| span.clone()),
            _ => None,
        }
    }

    /// What became of the expectation, worded to follow its location.
    pub fn message(&self) -> String {
        if self.holds {
            return "holds".to_owned();
        }
        let rule = &self.expectation.rule;
        let path = rule.path().map(ToString::to_string).unwrap_or_default();
        match &self.actual {
            Actual::Exit { step, exit } => format!("wants {rule}, but step {step} {exit}"),
            Actual::NoExit => format!("wants {rule}, but the run was cut short"),
            Actual::Unjudged { error } => format!("could not be judged: {}", visible(error)),
            Actual::Match { .. } => "matches, and must not".to_owned(),
            Actual::NoMatch if rule.stream().is_some() => "matches nothing".to_owned(),
            Actual::NoMatch => format!("matches nothing in {path}"),
            Actual::Missing => format!("wants {path}, which is missing"),
            Actual::Found { node } => wrong_node_message(rule, &path, node),
        }
    }
}

fn wrong_node_message(rule: &Rule, path: &str, node: &Node) -> String {
    match node {
        _ if rule.is_absence() => format!("wants {path} absent, but it is {node}"),
        Node::File { .. } => "differs from the result".to_owned(),
        Node::Noted { .. } => {
            let limit = size(MOST_PROBED_BYTES);
            format!("wants {path}, which is {node}: past the limit of {limit} for reading results")
        }
        _ => format!("wants {path} to be a file, but it is {node}"),
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.expectation.at(), self.message())
    }
}

/// With no outcome at all, nothing was checked, and that is no pass.
pub fn all_hold(outcomes: &[Outcome]) -> bool {
    !outcomes.is_empty() && outcomes.iter().all(|outcome| outcome.holds)
}
