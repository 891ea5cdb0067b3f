//! Which output lines and which files some expectation checks.

use std::collections::HashSet;
use std::ops::Range;
use std::time::Duration;

use super::{Detail, Evidence, Search, Transcript};
use crate::case::{Case, Rule, Stream, is_git_internal};
use crate::disk::{Change, Node, Tree, TreePath};
use crate::observation::{Snapshots, Streams};
use crate::pattern::{Haystack, Pattern, TimeLimit};
use crate::text::line_around;

/// Past this many matches of one pattern, the rest of the text counts as matched.
const MOST_MATCHES: usize = 10_000;
/// For the patterns of one text. Past it, the whole text counts as matched.
const TIME_LIMIT: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, Default)]
pub struct Coverage {
    matched: Streams<Spans>,
    expected: HashSet<TreePath>,
    absent: HashSet<TreePath>,
}

impl Coverage {
    pub fn new(case: &Case, transcript: &Transcript) -> Self {
        let mut coverage = Self {
            matched: Streams::from_fn(|stream| matched_in(stream, case, transcript)),
            ..Self::default()
        };
        for rule in case.rules() {
            if rule.is_absence() {
                coverage.absent.extend(rule.path().cloned());
            } else {
                coverage.expected.extend(rule.path().cloned());
            }
        }
        coverage
    }

    /// A line that a failed pattern is about is checked too: the check has found it wrong.
    pub fn with_failures(mut self, evidence: &Evidence) -> Self {
        for explanation in evidence
            .explanations
            .iter()
            .filter(|one| !one.outcome.holds)
        {
            if let Detail::Search(search) = &explanation.detail
                && let Some(stream) = search.stream
            {
                let scope = explanation.outcome.expectation.scope;
                let start = evidence.transcript.range_in(scope, stream).start;
                let shifted =
                    parts_in_question(search).map(|part| start + part.start..start + part.end);
                self.matched[stream]
                    .0
                    .extend(shifted.filter(|part| !part.is_empty()));
            }
        }
        self.matched = Streams::from_fn(|stream| Spans::merged(self.matched[stream].0.clone()));
        self
    }

    pub fn covers_line(&self, stream: Stream, line: &Range<usize>) -> bool {
        self.matched[stream].cover(line)
    }

    pub fn covers_path(&self, path: &TreePath) -> bool {
        self.expected.contains(path)
            || self.absent.contains(path)
            || path.ancestors().any(|folder| self.absent.contains(&folder))
    }

    /// Whether this is a change to a file, outside Git's internals, that nothing checks.
    pub fn misses(&self, change: &Change, before: &Tree) -> bool {
        let node = change.node.as_ref().or(before.get(&change.path));
        let is_file = node != Some(&Node::Folder);
        is_file && !is_git_internal(&change.path) && !self.covers_path(&change.path)
    }

    /// The files that the run as a whole made, changed or removed, and that nothing checks.
    pub fn unchecked_changes(&self, snapshots: &Snapshots) -> Vec<Change> {
        let mut changes = snapshots.net_changes();
        changes.retain(|change| self.misses(change, &snapshots.initial));
        changes
    }
}

fn parts_in_question(search: &Search) -> impl Iterator<Item = Range<usize>> {
    let mut parts = Vec::new();
    if let Some(nearest) = &search.nearest {
        parts.extend(nearest.lines_at_fault().cloned());
        parts.push(nearest.matched.clone());
    } else if let Some(focus) = search.focus() {
        parts.push(line_around(&search.text, focus.start));
        parts.push(focus);
    }
    parts.into_iter()
}

fn matched_in(stream: Stream, case: &Case, transcript: &Transcript) -> Spans {
    let time = TimeLimit::new(TIME_LIMIT);
    let mut spans = Vec::new();
    for expectation in &case.expectations {
        if let Rule::Output { pattern, .. } = &expectation.rule
            && expectation.rule.stream() == Some(stream)
            && !expectation.rule.is_negated()
        {
            let searched = transcript.range_in(expectation.scope, stream);
            spans.extend(find_all(pattern, transcript.text(stream), searched, &time));
        }
    }
    Spans::merged(spans)
}

/// The matches in the `searched` part of `text`, as ranges of the whole text.
fn find_all(
    source: &str,
    text: &[u8],
    searched: Range<usize>,
    time: &TimeLimit<'_>,
) -> Vec<Range<usize>> {
    if time.check().is_err() {
        return vec![searched];
    }
    let Ok(pattern) = Pattern::new(source) else {
        return Vec::new();
    };
    let haystack = Haystack::new(&text[searched.clone()]);
    let Ok(mut found) = pattern.find_all(&haystack, MOST_MATCHES, time) else {
        return vec![searched];
    };
    if let Some(last) = found.get_mut(MOST_MATCHES - 1) {
        last.end = searched.len();
    }
    let shifted = found
        .into_iter()
        .map(|span| searched.start + span.start..searched.start + span.end);
    shifted.filter(|span| !span.is_empty()).collect()
}

/// The parts of a text that some pattern matches, sorted and without overlaps.
#[derive(Clone, Debug, Default)]
pub struct Spans(Vec<Range<usize>>);

impl Spans {
    pub fn matched_by<'a>(patterns: impl Iterator<Item = &'a str>, text: &[u8]) -> Self {
        let time = TimeLimit::new(TIME_LIMIT);
        let spans = patterns.flat_map(|pattern| find_all(pattern, text, 0..text.len(), &time));
        Self::merged(spans.collect())
    }

    fn merged(mut spans: Vec<Range<usize>>) -> Self {
        spans.sort_by_key(|span| span.start);
        let mut merged: Vec<Range<usize>> = Vec::new();
        for span in spans {
            match merged.last_mut() {
                Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
                _ => merged.push(span),
            }
        }
        Self(merged)
    }

    /// Whether any part of the line is matched. A blank line has nothing to check, so it counts.
    pub fn cover(&self, line: &Range<usize>) -> bool {
        let next = self.0.partition_point(|span| span.end <= line.start);
        line.is_empty() || self.0.get(next).is_some_and(|span| span.start < line.end)
    }
}
