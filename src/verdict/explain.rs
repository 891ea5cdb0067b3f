//! What to show a person who asks why one outcome is what it is.

use std::ops::Range;
use std::time::Duration;

use super::printed::Printout;
use super::{Actual, Diff, DiffRow, Hint, Nearest, Outcome, Transcript, script};
use crate::case::{Assertion, Case, Expectation, Rule, Scope, Stream};
use crate::observation::{Observation, Origin};
use crate::pattern::{Haystack, Pattern, Progress, TimeLimit, escape_line_ends};
use crate::text::Bytes;

const DIFF_TIME_LIMIT: Duration = Duration::from_millis(500);

#[derive(Clone, Debug)]
pub struct Explanation {
    pub outcome: Outcome,
    pub detail: Detail,
    pub hints: Vec<Hint>,
    /// It failed because the case was halted, or because of a [`FailedStep`](super::FailedStep).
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
    /// The change that would make the text match, if a match was wanted and there is none.
    pub nearest: Option<Nearest>,
    /// How far the pattern got, if no such change was found.
    pub progress: Option<Progress>,
    /// The step that printed the match or the line at fault, or that last wrote the file. It is
    /// counted from 0.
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

    pub fn nearest(&self) -> Option<&Nearest> {
        match &self.detail {
            Detail::Search(search) => search.nearest.as_ref(),
            _ => None,
        }
    }

    /// How many lines are changed, missing or extra, as far as a diff is known.
    pub fn differing_lines(&self) -> usize {
        let Detail::Diff(diff) = &self.detail else {
            return self.nearest().map_or(0, |nearest| nearest.edits.len());
        };
        let is_changed = |row: &&DiffRow| matches!(row, DiffRow::Changed(_));
        diff.rows.iter().filter(is_changed).count()
    }
}

impl Search {
    /// What to say of a failed pattern that has no [`nearest`](Self::nearest).
    pub const NO_DIFF: &str = "no diff was found within the limits on size and time";

    /// The part of the text to look at.
    pub fn focus(&self) -> Option<Range<usize>> {
        if let Some(nearest) = &self.nearest {
            return nearest.edits.first()?.actual.clone();
        }
        let stop = self.progress.as_ref().map(|progress| progress.reached.end);
        self.found.clone().or(stop.map(|stop| stop..stop))
    }

    /// The part of the pattern that the text does not meet.
    pub fn marker(&self) -> Option<Range<usize>> {
        let stopped_at = self.progress.as_ref().map(|one| one.stopped_at.clone());
        self.nearest
            .as_ref()
            .map(|one| one.marker.clone())
            .or(stopped_at)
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
    pub fn explain(&self, outcome: Outcome, nearest: Option<Nearest>) -> Explanation {
        let detail = self.detail(&outcome, nearest).unwrap_or(Detail::None);
        Explanation {
            hints: self.hints(&outcome, &detail),
            outcome,
            detail,
            is_consequence: false,
        }
    }

    /// The text that a pattern is searched in.
    pub fn searched_text(&self, expectation: &Expectation) -> Option<Bytes> {
        if let Some(sight) = self.observation.sights(expectation).first() {
            return sight.content().cloned();
        }
        match expectation.rule.stream() {
            Some(stream) => Some(self.transcript.text_in(expectation.scope, stream)),
            None => self.observation.content(expectation).cloned(),
        }
    }

    /// An expectation's pattern as it is searched for, and shown.
    pub fn searched_pattern(&self, expectation: &Expectation) -> String {
        let written = expectation.rule.pattern().unwrap_or_default();
        match expectation.rule.stream() {
            _ if matches!(expectation.rule, Rule::Asserts(_)) => {
                escape_line_ends(&script::multi_line(written))
            }
            Some(_) => escape_line_ends(written),
            None => escape_line_ends(&self.observation.tokens.fill_pattern(written)),
        }
    }

    fn search(&self, outcome: &Outcome, nearest: Option<Nearest>) -> Option<Search> {
        let expectation = &outcome.expectation;
        let text = self.searched_text(expectation)?;
        let pattern = self.searched_pattern(expectation);
        let mut progress = None;
        if outcome.is_miss()
            && nearest.is_none()
            && let Ok(compiled) = Pattern::new(&pattern)
        {
            progress = compiled.progress_within(&Haystack::new(&text), self.time);
        }
        let mut search = Search {
            pattern,
            stream: expectation.rule.stream(),
            found: outcome.span_in(&text),
            text,
            nearest,
            progress,
            step: None,
        };
        search.step = self.step_behind(expectation, &search);
        if let Some(Origin::Output { stream, step }) = self
            .observation
            .sights(expectation)
            .first()
            .map(|one| &one.origin)
        {
            (search.stream, search.step) = (Some(*stream), *step);
        }
        Some(search)
    }

    fn step_behind(&self, expectation: &Expectation, search: &Search) -> Option<usize> {
        if let Some(step) = self.observation.step_behind(expectation) {
            return Some(step);
        }
        if let Some(stream) = search.stream {
            return self.transcript.step_at(stream, search.focus()?.start);
        }
        let path = expectation.rule.path()?;
        self.observation
            .snapshots
            .as_ref()?
            .last_step_to_change(path)
    }

    fn detail(&self, outcome: &Outcome, nearest: Option<Nearest>) -> Option<Detail> {
        let expectation = &outcome.expectation;
        match &expectation.rule {
            _ if outcome.actual == Actual::Waived => None,
            Rule::ExitCode { .. } | Rule::Succeeds { .. } => self.exit_detail(expectation.scope),
            Rule::Output { .. }
            | Rule::FileMatches { .. }
            | Rule::Asserts(Assertion::Matches { .. }) => {
                self.search(outcome, nearest).map(Detail::Search)
            }
            Rule::FileEquals { content, .. } => {
                let actual = outcome.actual.node()?.content()?;
                Diff::new(content, actual, DIFF_TIME_LIMIT).map(Detail::Diff)
            }
            Rule::Asserts(Assertion::Equals { .. }) => {
                let [actual, expected] = self.observation.sights(expectation) else {
                    return None;
                };
                Diff::new(expected.content()?, actual.content()?, DIFF_TIME_LIMIT).map(Detail::Diff)
            }
            Rule::Prints { .. } if outcome.holds => None,
            Rule::Prints { lines, indent } => {
                let step = self.observation.last_step_in(expectation.scope)?;
                let printout = Printout::of(lines, *indent, step, self.observation)?;
                printout.diff(self.time, DIFF_TIME_LIMIT).map(Detail::Diff)
            }
            Rule::FileExists { .. }
            | Rule::Absent { .. }
            | Rule::Asserts(Assertion::Exists { .. }) => None,
        }
    }

    fn exit_detail(&self, scope: Scope) -> Option<Detail> {
        let step = self.observation.last_step_in(scope)?;
        let stream = self.transcript.telling_stream(step);
        Some(Detail::Exit { step, stream })
    }
}
