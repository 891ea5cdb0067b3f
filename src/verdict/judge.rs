//! Deciding whether each expectation holds. Whatever cannot be established does not hold.

use std::cell::LazyCell;

use super::{Actual, Outcome, Transcript};
use crate::case::{Case, Expectation, Rule};
use crate::disk::{Node, TreePath};
use crate::observation::{Observation, ProbeKind, StepResult, Streams};
use crate::pattern::{Haystack, Pattern};

/// What must be read from the result to judge the case.
pub fn questions(case: &Case) -> Vec<(TreePath, ProbeKind)> {
    case.expectations
        .iter()
        .filter_map(|expectation| {
            Some((
                expectation.rule.path()?.clone(),
                question(&expectation.rule),
            ))
        })
        .collect()
}

fn question(rule: &Rule) -> ProbeKind {
    if matches!(rule, Rule::Absent { .. }) {
        ProbeKind::Presence
    } else {
        ProbeKind::Content
    }
}

/// One outcome for each expectation, or none if no step ever started.
pub fn judge(case: &Case, observation: &Observation) -> Vec<Outcome> {
    if observation.steps.is_empty() {
        return Vec::new();
    }
    let transcript = &Transcript::new(observation);
    let haystacks =
        Streams::from_fn(|stream| LazyCell::new(move || Haystack::new(transcript.text(stream))));
    let outcome = |expectation: &Expectation| match &expectation.rule {
        Rule::Output {
            stream, pattern, ..
        } => decide(expectation, search(pattern, &haystacks[*stream])),
        _ => judge_one(expectation, observation, transcript),
    };
    case.expectations.iter().map(outcome).collect()
}

pub fn judge_one(
    expectation: &Expectation,
    observation: &Observation,
    transcript: &Transcript,
) -> Outcome {
    let rule = &expectation.rule;
    let actual = match rule {
        Rule::ExitCode { .. } => match observation.steps.last() {
            Some(StepResult {
                exit: Some(exit), ..
            }) if observation.halt.is_none() => Actual::Exit {
                step: observation.steps.len(),
                exit: exit.clone(),
            },
            _ => Actual::NoExit,
        },
        Rule::Output {
            stream, pattern, ..
        } => search(pattern, &Haystack::new(transcript.text(*stream))),
        Rule::FileMatches { path, pattern } => match observation.content(path) {
            Some(content) => search(
                &observation.tokens.fill_pattern(pattern),
                &Haystack::new(content),
            ),
            None => found_at(path, rule, observation),
        },
        Rule::FileEquals { path, .. } | Rule::FileExists { path } | Rule::Absent { path } => {
            found_at(path, rule, observation)
        }
    };
    decide(expectation, actual)
}

fn found_at(path: &TreePath, rule: &Rule, observation: &Observation) -> Actual {
    match observation.probe(path, question(rule)) {
        Some(probe) => probe
            .reading
            .clone()
            .map_or(Actual::Missing, |node| Actual::Found { node }),
        None => Actual::Unjudged {
            error: "its path was not read".to_owned(),
        },
    }
}

fn search(source: &str, haystack: &Haystack<'_>) -> Actual {
    match Pattern::new(source) {
        Ok(pattern) => pattern
            .find(haystack)
            .map_or(Actual::NoMatch, |span| Actual::Match { span }),
        Err(error) => Actual::Unjudged {
            error: error.to_string(),
        },
    }
}

fn decide(expectation: &Expectation, actual: Actual) -> Outcome {
    let holds = match (&expectation.rule, &actual) {
        (Rule::ExitCode { code }, Actual::Exit { exit, .. }) => exit.code() == *code,
        (Rule::FileEquals { content, .. }, Actual::Found { node }) => {
            node.content() == Some(content)
        }
        (Rule::Output { negated: false, .. } | Rule::FileMatches { .. }, Actual::Match { .. })
        | (Rule::Output { negated: true, .. }, Actual::NoMatch)
        | (
            Rule::FileExists { .. },
            Actual::Found {
                node: Node::File { .. } | Node::Noted { .. },
            },
        )
        | (Rule::Absent { .. }, Actual::Missing) => true,
        _ => false,
    };
    Outcome {
        expectation: expectation.clone(),
        holds,
        actual,
    }
}
