//! What to show a person who asks why one outcome is what it is.

use std::ops::Range;
use std::time::Duration;

use super::{Actual, Diff, Hint, Outcome, Transcript};
use crate::case::{Case, Rule, Scope, Stream};
use crate::observation::Observation;
use crate::pattern::{Haystack, Pattern, Progress, TimeLimit};
use crate::text::Bytes;

const DIFF_TIME_LIMIT: Duration = Duration::from_millis(500);

#[derive(Clone, Debug)]
pub struct Explanation {
    pub outcome: Outcome,
    pub detail: Detail,
    pub hints: Vec<Hint>,
    /// It failed because the case was halted, or because of the evidence's [`Cause`](super::Cause).
    pub is_consequence: bool,
}

#[derive(Clone, Debug)]
pub enum Detail {
    /// The outcome says it all.
    None,
    /// The step that gave the exit code, counted from 0, and the stream most likely to say why.
    Exit {
        step: usize,
        stream: Stream,
    },
    Search(Search),
    Diff(Diff),
}

#[derive(Clone, Debug)]
pub struct Search {
    /// With its tokens filled in.
    pub pattern: String,
    /// The stream that was searched, or `None` for a file.
    pub stream: Option<Stream>,
    pub text: Bytes,
    pub found: Option<Range<usize>>,
    /// How far the pattern got, if a match was wanted and there is none.
    pub progress: Option<Progress>,
    /// The step that printed the match or the nearest line, counted from 0.
    pub step: Option<usize>,
}

impl Explanation {
    pub fn bare(outcome: Outcome) -> Self {
        Self {
            outcome,
            detail: Detail::None,
            hints: Vec::new(),
            is_consequence: false,
        }
    }
}

impl Search {
    fn new(pattern: &str, text: Bytes, outcome: &Outcome, time: &TimeLimit<'_>) -> Self {
        // JSON can put a real line end in a pattern. Its escape means the same, and reads better.
        let pattern = if pattern.contains("\\\n") || pattern.contains(r"\Q") {
            pattern.to_owned()
        } else {
            pattern.replace('\n', r"\n")
        };
        let found = match &outcome.actual {
            // The span may come from a record, which is not to be trusted.
            Actual::Match { span } if text.get(span.clone()).is_some() => Some(span.clone()),
            _ => None,
        };
        let mut progress = None;
        if outcome.is_miss()
            && let Ok(compiled) = Pattern::new(&pattern)
        {
            progress = compiled.progress_within(&Haystack::new(&text), time);
        }
        Self {
            pattern,
            stream: outcome.expectation.rule.stream(),
            text,
            found,
            progress,
            step: None,
        }
    }

    /// The part of the text to look at.
    pub fn focus(&self) -> Option<Range<usize>> {
        let reached = self.progress.as_ref().map(|progress| &progress.reached);
        self.found.as_ref().or(reached).cloned()
    }
}

/// Explains the outcomes of one run of one case.
pub(super) struct Explainer<'a> {
    pub case: &'a Case,
    pub observation: &'a Observation,
    pub transcript: &'a Transcript,
    pub time: &'a TimeLimit<'a>,
}

impl Explainer<'_> {
    pub fn explain(&self, outcome: Outcome) -> Explanation {
        let detail = self.detail(&outcome).unwrap_or(Detail::None);
        Explanation {
            hints: self.hints(&outcome, &detail),
            outcome,
            detail,
            is_consequence: false,
        }
    }

    fn detail(&self, outcome: &Outcome) -> Option<Detail> {
        let expectation = &outcome.expectation;
        match &expectation.rule {
            Rule::ExitCode { .. } => self.exit_detail(expectation.scope),
            Rule::Output {
                stream, pattern, ..
            } => {
                let text = self.transcript.text_in(expectation.scope, *stream);
                let mut search = Search::new(pattern, text, outcome, self.time);
                search.step = match expectation.scope {
                    Scope::Step(step) => Some(step),
                    Scope::Run => search
                        .focus()
                        .and_then(|focus| self.transcript.step_at(*stream, focus.start)),
                };
                Some(Detail::Search(search))
            }
            Rule::FileMatches { pattern, .. } => {
                let pattern = self.observation.tokens.fill_pattern(pattern);
                let text = self.observation.content(expectation)?.clone();
                Some(Detail::Search(Search::new(
                    &pattern, text, outcome, self.time,
                )))
            }
            Rule::FileEquals { content, .. } => {
                let actual = outcome.actual.node()?.content()?;
                Diff::new(content, actual, DIFF_TIME_LIMIT).map(Detail::Diff)
            }
            Rule::FileExists { .. } | Rule::Absent { .. } => None,
        }
    }

    fn exit_detail(&self, scope: Scope) -> Option<Detail> {
        let step = self.observation.last_step_in(scope)?;
        let stream = self.transcript.telling_stream(step);
        Some(Detail::Exit { step, stream })
    }
}
