//! Where two binaries behaved differently on one case, whatever its verdict.

mod side;

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::time::Duration;

use self::side::Side;
use crate::case::Stream;
use crate::disk::{Node, TreePath};
use crate::run::{CaseResult, Plan};
use crate::sandbox::CancelToken;
use crate::text::Bytes;
use crate::verdict::Diff;

const DIFF_PATIENCE: Duration = Duration::from_millis(500);
/// Go walks a small map in its usual order seven times in eight, so a few would not show that it varies.
const MOST_RERUNS: usize = 32;

/// Steps count from 0.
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

#[derive(Clone, Debug)]
pub enum Contrast {
    /// A phrase for each side.
    Facts([String; 2]),
    /// With a phrase for each side where only one has such a file.
    Content(Diff, Option<[String; 2]>),
}

/// Between the first binary and another.
#[derive(Clone, Debug)]
pub struct Difference {
    pub other: usize,
    pub aspect: Aspect,
    pub contrast: Contrast,
}

/// A, B, C and so on.
pub fn letter(binary: usize) -> char {
    ('A'..='Z').nth(binary).unwrap_or('?')
}

/// Takes one result for each of the plan's targets.
pub fn differences(plan: &Plan, results: &[CaseResult], cancel: &CancelToken) -> Vec<Difference> {
    if results.len() < 2 || results.iter().any(|result| !result.status.has_verdict()) {
        return Vec::new();
    }
    let sides: Vec<Side<'_>> = results
        .iter()
        .map(|result| Side::new(plan, result))
        .collect();
    let against_first = |(other, side)| {
        between([&sides[0], side])
            .into_iter()
            .map(move |(aspect, contrast)| Difference {
                other,
                aspect,
                contrast,
            })
    };
    let mut found: Vec<Difference> = sides
        .iter()
        .enumerate()
        .skip(1)
        .flat_map(against_first)
        .collect();
    // A binary that lists things in no fixed order would differ from itself, which says nothing of the other.
    for _ in 0..MOST_RERUNS {
        if !found.iter().any(Difference::is_only_order) || cancel.is_cancelled() {
            break;
        }
        let again = plan.try_case((*results[0].case).clone(), cancel);
        let unsteady = if again.observation.halt.is_none() {
            between([&sides[0], &Side::new(plan, &again)])
        } else {
            Vec::new()
        };
        found.retain(|difference| {
            !difference.is_only_order()
                || unsteady
                    .iter()
                    .all(|(aspect, _)| *aspect != difference.aspect)
        });
    }
    found
}

fn between(sides: [&Side<'_>; 2]) -> Vec<(Aspect, Contrast)> {
    let facts =
        |phrases: [String; 2]| (phrases[0] != phrases[1]).then_some(Contrast::Facts(phrases));
    let diff = |[old, new]: [Bytes; 2]| Diff::new(&old, &new, DIFF_PATIENCE);
    let mut found = vec![(Aspect::Verdict, facts(sides.map(Side::verdict)))];
    let blind_spots = sides.map(Side::blind_spot);
    let is_blind = blind_spots.iter().any(Option::is_some);
    found.push((
        Aspect::Unseen,
        is_blind.then(|| {
            Contrast::Facts(blind_spots.map(|spot| spot.unwrap_or("seen in full".to_owned())))
        }),
    ));
    for step in 0..sides[0].steps().len().max(sides[1].steps().len()) {
        found.push((
            Aspect::Exit { step },
            facts(sides.map(|side| side.exit(step))),
        ));
        for stream in Stream::BOTH {
            found.push((
                Aspect::Output { step, stream },
                diff(sides.map(|side| side.output(step, stream)))
                    .map(|diff| Contrast::Content(diff, None)),
            ));
        }
    }
    let paths: BTreeSet<&TreePath> = sides
        .iter()
        .flat_map(|side| side.tree.iter().map(|(path, _)| path))
        .collect();
    for path in paths {
        let nodes = sides.map(|side| side.tree.get(path));
        let phrases = nodes.map(|node| match node {
            Some(
                node @ Node::Noted {
                    sha256: Some(digest),
                    ..
                },
            ) => format!("{node}, SHA-256 {digest:.16}"),
            Some(node) => node.to_string(),
            None => "missing".to_owned(),
        });
        let same_kind = matches!(nodes, [Some(one @ Node::File { .. }), Some(other @ Node::File { .. })] if one.is_executable() == other.is_executable());
        let contrast =
            match diff(nodes.map(|node| node.and_then(Node::content).cloned().unwrap_or_default()))
            {
                Some(diff) => Some(Contrast::Content(diff, (!same_kind).then_some(phrases))),
                None => facts(phrases),
            };
        found.push((Aspect::File { path: path.clone() }, contrast));
    }
    found
        .into_iter()
        .filter_map(|(aspect, contrast)| Some((aspect, contrast?)))
        .collect()
}

impl Difference {
    /// Whether both sides have the same words in another order.
    fn is_only_order(&self) -> bool {
        let Contrast::Content(diff, None) = &self.contrast else {
            return false;
        };
        let [one, other] = &diff.sides;
        let words = |text| <[u8]>::split(text, u8::is_ascii_whitespace);
        let counted = |text| {
            words(text).fold(HashMap::new(), |mut counts, word| {
                *counts.entry(word).or_insert(0) += 1;
                counts
            })
        };
        one.len() == other.len() && words(one).ne(words(other)) && counted(one) == counted(other)
    }

    /// What each side is, where a diff alone would not say it.
    pub fn facts(&self) -> Option<&[String; 2]> {
        match &self.contrast {
            Contrast::Facts(facts) => Some(facts),
            Contrast::Content(_, facts) => facts.as_ref(),
        }
    }

    pub fn diff(&self) -> Option<&Diff> {
        match &self.contrast {
            Contrast::Facts(_) => None,
            Contrast::Content(diff, _) => Some(diff),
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
