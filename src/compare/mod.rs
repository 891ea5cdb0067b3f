//! Where two binaries behaved differently on one case, whatever its verdict.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;
use std::time::Duration;

use crate::case::Stream;
use crate::disk::{Node, Tree, TreePath};
use crate::run::CaseResult;
use crate::sandbox::Step;
use crate::subject::Subject;
use crate::text::Bytes;
use crate::verdict::Diff;

const DIFF_PATIENCE: Duration = Duration::from_millis(500);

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

/// Takes one result for each binary.
pub fn differences(runs: &[(&Subject, &CaseResult)]) -> Vec<Difference> {
    if runs.len() < 2 || runs.iter().any(|(_, result)| !result.status.has_verdict()) {
        return Vec::new();
    }
    let sides: Vec<Side<'_>> =
        runs.iter().map(|(_, result)| Side::new(runs.iter().map(|(subject, _)| *subject), result)).collect();
    let pairs = sides.iter().enumerate().skip(1).map(|(other, side)| (other, between([&sides[0], side])));
    pairs
        .flat_map(|(other, found)| {
            found.into_iter().map(move |(aspect, contrast)| Difference { other, aspect, contrast })
        })
        .collect()
}

fn between(sides: [&Side<'_>; 2]) -> Vec<(Aspect, Contrast)> {
    let facts = |phrases: [String; 2]| (phrases[0] != phrases[1]).then_some(Contrast::Facts(phrases));
    let diff = |[old, new]: [Bytes; 2]| Diff::new(&old, &new, DIFF_PATIENCE);
    let mut found = vec![(Aspect::Verdict, facts(sides.map(Side::verdict)))];
    let blind_spots = sides.map(Side::blind_spot);
    let is_blind = blind_spots.iter().any(Option::is_some);
    found.push((
        Aspect::Unseen,
        is_blind.then(|| Contrast::Facts(blind_spots.map(|spot| spot.unwrap_or("seen in full".to_owned())))),
    ));
    for step in 0..sides[0].steps().len().max(sides[1].steps().len()) {
        found.push((Aspect::Exit { step }, facts(sides.map(|side| side.exit(step)))));
        for stream in Stream::BOTH {
            found.push((
                Aspect::Output { step, stream },
                diff(sides.map(|side| side.output(step, stream))).map(|diff| Contrast::Content(diff, None)),
            ));
        }
    }
    let paths: BTreeSet<&TreePath> = sides.iter().flat_map(|side| side.tree.iter().map(|(path, _)| path)).collect();
    for path in paths {
        let nodes = sides.map(|side| side.tree.get(path));
        let phrases = nodes.map(|node| match node {
            Some(node @ Node::Noted { sha256: Some(digest), .. }) => format!("{node}, SHA-256 {digest:.16}"),
            Some(node) => node.to_string(),
            None => "missing".to_owned(),
        });
        let same_kind = matches!(nodes, [Some(one @ Node::File { .. }), Some(other @ Node::File { .. })] if one.is_executable() == other.is_executable());
        let contrast = match diff(nodes.map(|node| node.and_then(Node::content).cloned().unwrap_or_default())) {
            Some(diff) => Some(Contrast::Content(diff, (!same_kind).then_some(phrases))),
            None => facts(phrases),
        };
        found.push((Aspect::File { path: path.clone() }, contrast));
    }
    found.into_iter().filter_map(|(aspect, contrast)| Some((aspect, contrast?))).collect()
}

/// One binary's result, with everything taken out that is only about where it ran.
struct Side<'a> {
    result: &'a CaseResult,
    places: Vec<(String, &'static str)>,
    tree: Tree,
}

impl<'a> Side<'a> {
    fn new<'s>(subjects: impl Iterator<Item = &'s Subject>, result: &'a CaseResult) -> Self {
        let tokens = &result.observation.tokens;
        let mut places: Vec<(String, &str)> = tokens.git_url.iter().map(|url| (url.clone(), "{{GIT_URL}}")).collect();
        places.push((tokens.root.clone(), "<ROOT>"));
        places.extend(
            Path::new(&tokens.root).parent().map(|sandbox| (sandbox.to_string_lossy().into_owned(), "<ROOT>/..")),
        );
        // Every binary's path on every side, since a case may name one of them itself.
        places.extend(subjects.map(|subject| (subject.path.to_string_lossy().into_owned(), "<BIN>")));
        places.sort_by_key(|(place, _)| std::cmp::Reverse(place.len()));
        places.retain(|(place, _)| place.len() > 1);
        let mut side = Self { result, places, tree: Tree::default() };
        let last = result.observation.history.as_ref().map(|history| history.last()).unwrap_or_default();
        let normalized = |node: &Node| match node {
            Node::File { content, mode } => Node::File { content: side.normalize(content), mode: *mode },
            Node::Link { target } => Node::Link { target: side.normalize(target) },
            other => other.clone(),
        };
        side.tree = last
            .iter()
            .filter(|(path, _)| !path.is_git_internal())
            .map(|(path, node)| (path.clone(), normalized(node)))
            .collect();
        side
    }

    fn normalize(&self, bytes: &Bytes) -> Bytes {
        self.places.iter().fold(bytes.clone(), |bytes, (place, token)| bytes.replace(place, token))
    }

    fn steps(&self) -> &[Step] {
        &self.result.observation.steps
    }

    fn verdict(&self) -> String {
        let passes = if self.result.status.held() { "passes" } else { "fails" };
        self.result.observation.halt.as_ref().map_or(passes.to_owned(), |halt| format!("fails: {halt}"))
    }

    fn blind_spot(&self) -> Option<String> {
        let observation = &self.result.observation;
        let unread = self
            .tree
            .iter()
            .find(|(_, node)| matches!(node, Node::Noted { sha256: None, .. } | Node::Unreadable { .. }));
        match (&observation.halt, &observation.history, unread) {
            (Some(_), ..) => self.result.cause(),
            (_, Some(history), _) if history.partial => Some("it left too many files to look at".to_owned()),
            (.., unread) => unread.map(|(path, node)| format!("{path} is {node}, and was not read")),
        }
    }

    fn exit(&self, step: usize) -> String {
        self.steps().get(step).map_or("never ran".to_owned(), |step| {
            step.exit.as_ref().map_or("was cut short".to_owned(), ToString::to_string)
        })
    }

    fn output(&self, step: usize, stream: Stream) -> Bytes {
        self.steps().get(step).map(|step| self.normalize(&step.output[stream])).unwrap_or_default()
    }
}

impl Difference {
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
