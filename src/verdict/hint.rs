//! Likely causes of a failure. Each is tried before it is given, so none is a guess.

use std::collections::HashSet;
use std::fmt;

use memchr::memmem;

use super::{Actual, Evidence, Outcome, Search, Transcript};
use crate::case::{Case, Rule, Stream};
use crate::disk::TreePath;
use crate::observation::{Exit, Observation};
use crate::pattern::{self, Haystack, Pattern};
use crate::text::{nearest, without_colours};

#[derive(Clone, Debug, PartialEq)]
pub enum Hint {
    MultiLine,
    IgnoringCase,
    OtherStream(Stream),
    WithoutColours,
    AsLiteralText,
    BeforeNormalizing,
    WithLfLineEnds,
    /// Both count from 1.
    LaterStepsNeverRan {
        step: usize,
        exit: Exit,
        last: usize,
    },
    NearName(TreePath),
}

pub fn hints(
    case: &Case,
    observation: &Observation,
    transcript: &Transcript,
    outcome: &Outcome,
    evidence: &Evidence,
) -> Vec<Hint> {
    let rule = &outcome.expectation.rule;
    let mut hints = match (&outcome.actual, evidence) {
        (Actual::NoMatch, Evidence::Search(search)) => {
            for_pattern(search, rule, observation, transcript)
        }
        (Actual::Missing, _) => {
            // A file that is expected in its own right is no slip for this one.
            let rules = case
                .expectations
                .iter()
                .map(|other| &other.rule)
                .filter(|rule| !matches!(rule, Rule::Absent { .. }));
            let expected: HashSet<&TreePath> = rules.filter_map(Rule::path).collect();
            let unexpected: Vec<TreePath> = observation
                .listing
                .iter()
                .filter(|path| !expected.contains(path))
                .cloned()
                .collect();
            rule.path()
                .and_then(|path| near_name(path, &unexpected))
                .into_iter()
                .collect()
        }
        _ => Vec::new(),
    };
    // A later step cannot take back what was printed.
    if !rule.is_negated() {
        hints.extend(steps_never_ran(case, observation));
    }
    hints
}

fn for_pattern(
    search: &Search,
    rule: &Rule,
    observation: &Observation,
    transcript: &Transcript,
) -> Vec<Hint> {
    let Search {
        pattern: source,
        text,
        ..
    } = search;
    let Ok(pattern) = Pattern::new(source) else {
        return Vec::new();
    };
    let matches =
        |other: &[u8]| other != &text[..] && pattern.find(&Haystack::new(other)).is_some();
    let with_flag = |flag: char| pattern::find(&format!("(?{flag}){source}"), text).is_some();
    let mut tried = vec![
        (Hint::MultiLine, with_flag('m')),
        (Hint::IgnoringCase, with_flag('i')),
        (Hint::WithoutColours, matches(&without_colours(text))),
        (
            Hint::AsLiteralText,
            memmem::find(text, source.as_bytes()).is_some(),
        ),
    ];
    if let Rule::Output { stream, .. } = rule {
        // That `\A\z` fits a stream which is empty points at nothing.
        let other = transcript.text(stream.other());
        tried.push((
            Hint::OtherStream(stream.other()),
            !other.is_empty() && matches(other),
        ));
        tried.push((
            Hint::BeforeNormalizing,
            matches(Transcript::raw(observation).text(*stream)),
        ));
    } else {
        tried.push((Hint::WithLfLineEnds, matches(&text.replace("\r\n", "\n"))));
    }
    tried
        .into_iter()
        .filter_map(|(hint, is_true)| is_true.then_some(hint))
        .collect()
}

fn steps_never_ran(case: &Case, observation: &Observation) -> Option<Hint> {
    let exit = observation
        .last_exit()
        .filter(|exit| exit.code() != 0)?
        .clone();
    let (step, last) = (observation.steps.len(), case.commands.len());
    (step < last).then_some(Hint::LaterStepsNeverRan { step, exit, last })
}

/// A close name in the same folder, or else the same name in another.
fn near_name(missing: &TreePath, listing: &[TreePath]) -> Option<Hint> {
    let folder = missing.ancestors().next();
    let siblings = || {
        listing
            .iter()
            .filter(|path| path.ancestors().next() == folder && *path != missing)
    };
    let close = nearest(
        str::from_utf8(missing.name()).ok()?,
        siblings().filter_map(|path| str::from_utf8(path.name()).ok()),
    );
    let sibling = close.and_then(|name| siblings().find(|path| path.name() == name.as_bytes()));
    sibling
        .or_else(|| {
            listing
                .iter()
                .find(|path| path.name() == missing.name() && *path != missing)
        })
        .cloned()
        .map(Hint::NearName)
}

impl Hint {
    /// As opposed to being about one pattern.
    pub fn is_about_the_run(&self) -> bool {
        matches!(self, Self::LaterStepsNeverRan { .. } | Self::NearName(_))
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MultiLine => write!(
                f,
                "it matches with (?m) in front, which makes ^ and $ mean a line's ends"
            ),
            Self::IgnoringCase => write!(
                f,
                "it matches with (?i) in front, which ignores letter case"
            ),
            Self::OtherStream(stream) => write!(f, "it matches on {stream}"),
            Self::WithoutColours => write!(f, "it matches with colour codes removed"),
            Self::AsLiteralText => write!(
                f,
                "it matches as literal text, so its special characters need a backslash"
            ),
            Self::BeforeNormalizing => {
                write!(
                    f,
                    "it matches only before normalizing, which turns CRLF into LF and the two roots into tokens"
                )
            }
            Self::WithLfLineEnds => {
                write!(f, "it matches with LF line ends, but the file has CRLF")
            }
            Self::LaterStepsNeverRan { step, exit, last } if step + 1 == *last => {
                write!(f, "step {step} {exit}, so step {last} never ran")
            }
            Self::LaterStepsNeverRan { step, exit, last } => {
                write!(
                    f,
                    "step {step} {exit}, so steps {} to {last} never ran",
                    step + 1
                )
            }
            Self::NearName(path) => write!(f, "{path} exists"),
        }
    }
}
