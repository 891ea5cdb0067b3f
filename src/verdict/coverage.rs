//! Which output lines and which files some expectation speaks of.

use std::collections::HashSet;
use std::ops::Range;

use super::Transcript;
use crate::case::{Case, Rule, Stream};
use crate::disk::{Change, Node, Tree, TreePath};
use crate::observation::{Snapshots, Streams};
use crate::pattern::{Haystack, Pattern};

/// Of one pattern. Past this many, its matches count as one stretch to the end of the stream.
const MOST_MATCHES: usize = 10_000;

#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// Sorted, and merged where they overlap.
    matched: Streams<Vec<Range<usize>>>,
    named: HashSet<TreePath>,
    absent: HashSet<TreePath>,
}

impl Coverage {
    pub fn new(case: &Case, transcript: &Transcript) -> Self {
        let rules = || {
            case.expectations
                .iter()
                .map(|expectation| &expectation.rule)
        };
        let matched = Streams::from_fn(|stream| {
            let patterns = rules().filter_map(|rule| match rule {
                Rule::Output {
                    stream: own,
                    pattern,
                    negated: false,
                } if *own == stream => Some(pattern.as_str()),
                _ => None,
            });
            matches(patterns, transcript.text(stream))
        });
        let paths = |absent: bool| {
            rules()
                .filter(|rule| matches!(rule, Rule::Absent { .. }) == absent)
                .filter_map(Rule::path)
                .cloned()
                .collect()
        };
        Self {
            matched,
            named: paths(false),
            absent: paths(true),
        }
    }

    /// For one text and the patterns that are searched in it.
    pub fn of_text(patterns: &[&str], text: &[u8]) -> impl Fn(&Range<usize>) -> bool + use<> {
        let matched = matches(patterns.iter().copied(), text);
        move |line| overlaps(&matched, line)
    }

    /// A blank line has nothing to check.
    pub fn covers_line(&self, stream: Stream, line: &Range<usize>) -> bool {
        overlaps(&self.matched[stream], line)
    }

    pub fn covers_path(&self, path: &TreePath) -> bool {
        self.named.contains(path)
            || self.absent.contains(path)
            || path.ancestors().any(|folder| self.absent.contains(&folder))
    }

    /// Whether it is a change to a file outside Git's internals that nothing speaks of.
    pub fn misses(&self, change: &Change, before: &Tree) -> bool {
        let is_file = change.node.as_ref().or(before.get(&change.path)) != Some(&Node::Folder);
        is_file && !change.path.is_git_internal() && !self.covers_path(&change.path)
    }

    /// The files that the run as a whole made, changed or removed, and that nothing speaks of.
    pub fn unchecked_changes(&self, history: &Snapshots) -> Vec<Change> {
        history
            .net_changes()
            .into_iter()
            .filter(|change| self.misses(change, &history.initial))
            .collect()
    }
}

fn matches<'a>(patterns: impl Iterator<Item = &'a str>, text: &[u8]) -> Vec<Range<usize>> {
    let haystack = Haystack::new(text);
    let mut spans = Vec::new();
    for pattern in patterns.filter_map(|source| Pattern::new(source).ok()) {
        let found = pattern.find_all(&haystack, MOST_MATCHES);
        spans.extend(found.get(MOST_MATCHES - 1).map(|last| last.end..text.len()));
        spans.extend(found.into_iter().filter(|span| !span.is_empty()));
    }
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let joins = next.start <= kept.end;
        kept.end = if joins {
            kept.end.max(next.end)
        } else {
            kept.end
        };
        joins
    });
    spans
}

fn overlaps(spans: &[Range<usize>], line: &Range<usize>) -> bool {
    line.is_empty()
        || spans
            .get(spans.partition_point(|span| span.end <= line.start))
            .is_some_and(|span| span.start < line.end)
}
