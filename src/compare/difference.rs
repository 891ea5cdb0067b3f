//! The differences between two results of one case.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::time::Duration;

use super::side::Side;
use crate::case::{FormatId, Stream};
use crate::disk::{Node, TreePath};
use crate::text::Bytes;
use crate::verdict::Diff;

const DIFF_TIME_LIMIT: Duration = Duration::from_millis(500);

/// What differs. Steps count from 0.
#[derive(Clone, Debug, PartialEq)]
pub enum Aspect {
    /// Something could not be looked at, so there may be more differences than were found.
    Unseen,
    Verdict,
    Exit {
        step: usize,
    },
    Output {
        step: usize,
        stream: Stream,
    },
    File {
        path: TreePath,
    },
}

/// A difference between the first binary and another. It has facts, a diff, or both.
#[derive(Clone, Debug)]
pub struct Difference {
    pub other: usize,
    pub aspect: Aspect,
    /// A phrase for each side, where a diff alone would not say it.
    pub facts: Option<[String; 2]>,
    pub diff: Option<Diff>,
}

pub(super) fn between(sides: [&Side<'_>; 2], other: usize) -> Vec<Difference> {
    let mut differences = Vec::new();
    let mut add = |aspect, facts: Option<[String; 2]>, diff: Option<Diff>| {
        if facts.is_some() || diff.is_some() {
            differences.push(Difference {
                other,
                aspect,
                facts,
                diff,
            });
        }
    };
    add(Aspect::Verdict, if_unequal(sides.map(Side::verdict)), None);
    add(Aspect::Unseen, blind_spots(sides), None);
    for step in 0..sides[0].steps().len().max(sides[1].steps().len()) {
        let exits = sides.map(|side| side.exit(step));
        add(Aspect::Exit { step }, if_unequal(exits), None);
        // Where one side has ended, all that the other goes on to do would be a difference.
        if sides
            .iter()
            .any(|side| side.is_single_file() && side.steps().len() == step)
        {
            break;
        }
        for stream in Stream::BOTH {
            let outputs = sides.map(|side| side.output(step, stream));
            add(Aspect::Output { step, stream }, None, diff_of(outputs));
        }
    }
    let entries = sides.iter().flat_map(|side| side.tree.iter());
    let paths: BTreeSet<&TreePath> = entries.map(|(path, _)| path).collect();
    for path in paths {
        let nodes = sides.map(|side| side.tree.get(path));
        differences.extend(of_file(path, nodes, other, DIFF_TIME_LIMIT));
    }
    differences
}

/// `None` if both sides have the same at this path.
pub(super) fn of_file(
    path: &TreePath,
    nodes: [Option<&Node>; 2],
    other: usize,
    time_limit: Duration,
) -> Option<Difference> {
    if !nodes_differ(nodes) {
        return None;
    }
    let [old, new] = nodes.map(|node| node.and_then(Node::content).cloned().unwrap_or_default());
    let diff = Diff::new(&old, &new, time_limit);
    let diff_says_all = diff.is_some() && are_files_of_one_kind(nodes);
    Some(Difference {
        other,
        aspect: Aspect::File { path: path.clone() },
        facts: (!diff_says_all).then(|| nodes.map(describe)),
        diff,
    })
}

pub(super) fn nodes_differ(nodes: [Option<&Node>; 2]) -> bool {
    let [old, new] = nodes;
    old.and_then(Node::content) != new.and_then(Node::content) || describe(old) != describe(new)
}

fn if_unequal(phrases: [String; 2]) -> Option<[String; 2]> {
    (phrases[0] != phrases[1]).then_some(phrases)
}

pub(super) fn diff_of([first, other]: [Bytes; 2]) -> Option<Diff> {
    Diff::new(&first, &other, DIFF_TIME_LIMIT)
}

fn blind_spots(sides: [&Side<'_>; 2]) -> Option<[String; 2]> {
    match sides.map(Side::blind_spot) {
        [None, None] => None,
        spots => Some(spots.map(|spot| spot.unwrap_or("seen in full".to_owned()))),
    }
}

fn describe(node: Option<&Node>) -> String {
    match node {
        Some(
            noted @ Node::Noted {
                sha256: Some(digest),
                ..
            },
        ) => format!("{noted}, SHA-256 {digest:.16}"),
        Some(node) => node.to_string(),
        None => "missing".to_owned(),
    }
}

fn are_files_of_one_kind(nodes: [Option<&Node>; 2]) -> bool {
    let [Some(one), Some(other)] = nodes else {
        return false;
    };
    let are_files = one.content().is_some() && other.content().is_some();
    are_files && one.is_executable() == other.is_executable()
}

impl Difference {
    /// Whether both sides have the same words, in another order.
    pub(super) fn is_only_order(&self) -> bool {
        let (None, Some(diff)) = (&self.facts, &self.diff) else {
            return false;
        };
        let [one, other] = &diff.sides;
        one.len() == other.len()
            && words(one).ne(words(other))
            && word_counts(one) == word_counts(other)
    }
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace)
}

fn word_counts(text: &[u8]) -> HashMap<&[u8], usize> {
    let mut counts = HashMap::new();
    for word in words(text) {
        *counts.entry(word).or_default() += 1;
    }
    counts
}

impl Aspect {
    /// In the words of a format, which may have merged the two streams.
    pub fn name_in(&self, format: FormatId) -> String {
        match self {
            Self::Output { step, stream } => {
                format!("step {} {}", step + 1, format.name_of(*stream))
            }
            other => other.to_string(),
        }
    }
}

impl fmt::Display for Aspect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unseen => write!(f, "not fully compared"),
            Self::Verdict => write!(f, "verdict"),
            Self::Exit { step } => write!(f, "step {} exit", step + 1),
            Self::Output { step, stream } => write!(f, "step {} {stream}", step + 1),
            Self::File { path } => write!(f, "file {path}"),
        }
    }
}
