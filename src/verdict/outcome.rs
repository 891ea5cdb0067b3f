//! How one expectation fared.

use std::fmt;
use std::ops::Range;

use super::expected_exit_code;
use crate::case::{Assertion, Expectation, Rule};
use crate::disk::Node;
use crate::observation::{Exit, MOST_PROBED_BYTES};
use crate::pattern::TimeLimit;
use crate::text::{self, duration, size, visible};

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
    /// Two texts are equal, or all the lines of a transcript match.
    Same,
    Different,
    /// A pattern matched, but not as often as was wanted. `span` is the first match.
    Miscount {
        span: Range<usize>,
        count: usize,
        /// False if counting was given up.
        is_all: bool,
    },
    /// The actual side of an assertion, which is 0, or its expected side is no file to be read.
    NoText {
        side: usize,
        node: Option<Node>,
    },
    Writable,
    /// The script left the line out, as it was meant to.
    Waived,
}

impl Actual {
    pub(super) fn unjudged(error: impl ToString) -> Self {
        let error = error.to_string();
        Self::Unjudged { error }
    }

    pub(super) fn out_of_time(time: &TimeLimit<'_>) -> Self {
        let limit = duration(time.limit);
        Self::unjudged(format!(
            "the case's patterns took longer than {limit} to search"
        ))
    }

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
            Actual::Match { span } | Actual::Miscount { span, .. } => {
                text.get(span.clone()).map(|_| span.clone())
            }
            _ => None,
        }
    }

    /// What became of the expectation, worded to follow its location.
    pub fn message(&self) -> String {
        let rule = &self.expectation.rule;
        let subjects = match rule {
            Rule::Asserts(assertion) => assertion.subjects(),
            _ => Vec::from_iter(rule.path().map(ToString::to_string)),
        };
        let subject = |side: usize| subjects.get(side).map_or("", String::as_str);
        let path = subject(0);
        match &self.actual {
            Actual::Waived => "was left out".to_owned(),
            _ if self.holds => "holds".to_owned(),
            Actual::Exit { step, exit } => wrong_exit_message(rule, *step, exit),
            Actual::NoExit if matches!(rule, Rule::Prints { .. }) => "was cut short".to_owned(),
            Actual::NoExit => format!("wants {rule}, but the run was cut short"),
            Actual::Unjudged { error } => format!("could not be judged: {}", visible(error)),
            Actual::Match { .. } if matches!(rule, Rule::Asserts(_)) => {
                format!("matches in {path}, and must not")
            }
            Actual::Match { .. } => "matches, and must not".to_owned(),
            Actual::NoMatch if rule.stream().is_some() => "matches nothing".to_owned(),
            Actual::NoMatch => format!("matches nothing in {path}"),
            Actual::Miscount { count, is_all, .. } => miscount_message(rule, path, *count, *is_all),
            Actual::Missing => format!("wants {path}, which is missing"),
            Actual::Found { node } => wrong_node_message(rule, path, node),
            Actual::Same => format!(
                "wants {path} to differ from {}, but it does not",
                subject(1)
            ),
            Actual::Different if subjects.is_empty() => "prints something else".to_owned(),
            Actual::Different => format!("finds that {path} differs from {}", subject(1)),
            Actual::NoText { side, node: None } => {
                format!("wants {}, which is missing", subject(*side))
            }
            Actual::NoText {
                side,
                node: Some(node),
            } => {
                format!("wants {} to be a file, but it is {node}", subject(*side))
            }
            Actual::Writable => format!("wants {path} read-only, but it is writable"),
        }
    }
}

fn wrong_exit_message(rule: &Rule, step: usize, exit: &Exit) -> String {
    match rule {
        Rule::Prints { lines, .. } => {
            format!("wants exit code {}, but {exit}", expected_exit_code(lines))
        }
        Rule::Succeeds { negated: false } => format!("must succeed, but {exit}"),
        Rule::Succeeds { negated: true } => "must fail, but succeeded".to_owned(),
        _ => format!("wants {rule}, but step {step} {exit}"),
    }
}

fn miscount_message(rule: &Rule, subject: &str, count: usize, is_all: bool) -> String {
    let wanted = match rule {
        Rule::Asserts(Assertion::Matches { count, .. }) => count.as_deref().unwrap_or_default(),
        _ => "",
    };
    let at_least = if is_all { "" } else { "at least " };
    let times = text::count(count, "time");
    format!(
        "matches {at_least}{times} in {subject}, and not {}",
        visible(wanted)
    )
}

fn wrong_node_message(rule: &Rule, path: &str, node: &Node) -> String {
    match node {
        _ if rule.is_absence() || rule.is_negated() => {
            format!("wants {path} absent, but it is {node}")
        }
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
