//! What to show a person who asks why an outcome is what it is.

use std::ops::Range;
use std::time::Duration;

use super::{Actual, Diff, Hint, Outcome, Transcript, hint};
use crate::case::{Case, Rule, Stream};
use crate::disk::Node;
use crate::observation::Observation;
use crate::pattern::{Haystack, Pattern, Progress};
use crate::text::Bytes;

const MOST_SEARCHED_BYTES: usize = 128 << 20;
const DIFF_PATIENCE: Duration = Duration::from_millis(500);

#[derive(Clone, Debug)]
pub struct Explanation {
    pub evidence: Evidence,
    pub hints: Vec<Hint>,
}

#[derive(Clone, Debug)]
pub enum Evidence {
    /// The outcome says it all.
    Plain,
    /// The last step that started, counted from 0, and what it wrote to stderr.
    Exit {
        step: usize,
        stderr: Range<usize>,
    },
    Search(Search),
    Diff(Diff),
}

#[derive(Clone, Debug)]
pub struct Search {
    /// With its tokens filled in.
    pub pattern: String,
    pub text: Bytes,
    pub found: Option<Range<usize>>,
    /// Only where a match was wanted and there is none.
    pub progress: Option<Progress>,
    /// The step that printed the match or the nearest line, counted from 0.
    pub step: Option<usize>,
}

impl Search {
    /// The part of the text to look at.
    pub fn focus(&self) -> Option<Range<usize>> {
        self.found
            .clone()
            .or_else(|| Some(self.progress.as_ref()?.reached.clone()))
    }
}

/// One for each outcome. Searching again for the cause of a miss costs many times the first search,
/// so once that has been spent on enough text, the remaining misses go without.
pub fn explain_all(
    case: &Case,
    observation: &Observation,
    transcript: &Transcript,
    outcomes: &[Outcome],
) -> Vec<Explanation> {
    let mut searched = 0;
    let within_budget = |outcome: &Outcome| {
        let is_miss = !outcome.holds && outcome.actual == Actual::NoMatch;
        if is_miss && searched > MOST_SEARCHED_BYTES {
            return Explanation {
                evidence: Evidence::Plain,
                hints: Vec::new(),
            };
        }
        let explanation = explain(case, observation, transcript, outcome);
        if let (Evidence::Search(search), true) = (&explanation.evidence, is_miss) {
            searched += search.text.len();
        }
        explanation
    };
    outcomes.iter().map(within_budget).collect()
}

pub fn explain(
    case: &Case,
    observation: &Observation,
    transcript: &Transcript,
    outcome: &Outcome,
) -> Explanation {
    let evidence = evidence(observation, transcript, outcome).unwrap_or(Evidence::Plain);
    let hints = if outcome.holds {
        Vec::new()
    } else {
        hint::hints(case, observation, transcript, outcome, &evidence)
    };
    Explanation { evidence, hints }
}

fn evidence(
    observation: &Observation,
    transcript: &Transcript,
    outcome: &Outcome,
) -> Option<Evidence> {
    Some(match (&outcome.expectation.rule, &outcome.actual) {
        (Rule::ExitCode { .. }, _) => {
            let step = observation.steps.len().checked_sub(1)?;
            Evidence::Exit {
                step,
                stderr: transcript.part(Stream::Stderr, step),
            }
        }
        (
            Rule::Output {
                stream, pattern, ..
            },
            _,
        ) => {
            let mut search = search(pattern.clone(), transcript.text(*stream), outcome);
            search.step = search
                .focus()
                .and_then(|focus| transcript.step_at(*stream, focus.start));
            Evidence::Search(search)
        }
        (Rule::FileMatches { path, pattern }, _) => Evidence::Search(search(
            observation.tokens.fill_pattern(pattern),
            observation.content(path)?,
            outcome,
        )),
        (
            Rule::FileEquals {
                content: expected, ..
            },
            Actual::Found {
                node: Node::File { content, .. },
            },
        ) => Evidence::Diff(Diff::new(expected, content, DIFF_PATIENCE)?),
        _ => return None,
    })
}

fn search(pattern: String, text: &Bytes, outcome: &Outcome) -> Search {
    // JSON can put a real line end in a pattern. Its escape means the same, and reads better.
    let pattern = if pattern.contains("\\\n") || pattern.contains(r"\Q") {
        pattern
    } else {
        pattern.replace('\n', r"\n")
    };
    let found = match &outcome.actual {
        // The span may come from a record, which is not to be trusted.
        Actual::Match { span } if text.get(span.clone()).is_some() => Some(span.clone()),
        _ => None,
    };
    let missed = !outcome.holds && outcome.actual == Actual::NoMatch;
    let progress = missed
        .then(|| Pattern::new(&pattern).ok()?.progress(&Haystack::new(text)))
        .flatten();
    Search {
        pattern,
        text: text.clone(),
        found,
        progress,
        step: None,
    }
}
