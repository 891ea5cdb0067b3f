//! Two results of one case that come from separate runs, compared as a comparison's would be.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use super::difference::{self, Aspect, Difference};
use super::side::{Normalizer, Side};
use crate::case::{Token, is_git_internal};
use crate::disk::{Node, Tree, TreePath};
use crate::observation::{Observation, Snapshots, Streams};
use crate::run::CaseResult;
use crate::verdict::Diff;

pub struct Pair {
    /// In the steps, and in the files at the end. The verdicts are not compared.
    pub differences: Vec<Difference>,
    /// Of all that the steps printed.
    pub streams: Streams<Option<Diff>>,
    known: KnownPaths,
    last_trees: [Tree; 2],
    /// `None` unless both results have them.
    snapshots: Option<[Snapshots; 2]>,
}

/// The paths about which both results say something.
struct KnownPaths {
    has_snapshots: bool,
    /// Those that were read for expectations.
    read: BTreeSet<TreePath>,
}

/// The files of both sides at one point of their runs.
pub struct PairedFiles<'a> {
    pair: &'a Pair,
    trees: Cow<'a, [Tree; 2]>,
    is_at_end: bool,
}

impl Pair {
    /// `programs` are the paths of the binaries that gave the results.
    pub fn new(results: [&CaseResult; 2], programs: &[PathBuf]) -> Self {
        let observations = results.map(|result| &result.observation);
        let known = KnownPaths::of(observations);
        // A record may come from a machine that keeps the corpus somewhere else.
        let has_moved = observations[0].tokens.corpus_root != observations[1].tokens.corpus_root;
        let sides = results.map(|result| {
            let tokens = &result.observation.tokens;
            let mut normalizer = Normalizer::new(programs, result);
            if has_moved {
                normalizer.add(&tokens.corpus_root, Token::CorpusRoot.text());
            }
            Side::with_tree(result, normalizer, known.last_tree(&result.observation))
        });
        let both = sides.each_ref();
        let mut differences = difference::between(both, 1);
        differences.retain(|difference| match &difference.aspect {
            Aspect::Verdict => false,
            Aspect::File { path } => known.contains(path),
            Aspect::Unseen | Aspect::Exit { .. } | Aspect::Output { .. } => true,
        });
        let whole_diff = |stream| difference::diff_of(both.map(|side| side.all_output(stream)));
        Self {
            differences,
            streams: Streams::from_fn(whole_diff),
            snapshots: both[0].snapshots().zip(both[1].snapshots()).map(Into::into),
            last_trees: sides.map(|side| side.tree),
            known,
        }
    }

    pub fn difference(&self, aspect: &Aspect) -> Option<&Difference> {
        self.differences.iter().find(|one| one.aspect == *aspect)
    }

    /// The first step that did not end in the same way on both sides, counted from 0.
    pub fn first_other_exit(&self) -> Option<usize> {
        self.differences.iter().find_map(|one| match one.aspect {
            Aspect::Exit { step } => Some(step),
            _ => None,
        })
    }

    /// After this many steps, or with `None` at the end of each side's run. Files before the end
    /// are known only from snapshots.
    pub fn files_after(&self, steps: Option<usize>) -> Option<PairedFiles<'_>> {
        let trees = match steps {
            None => Cow::Borrowed(&self.last_trees),
            Some(steps) => {
                let snapshots = self.snapshots.as_ref()?;
                Cow::Owned(snapshots.each_ref().map(|one| one.after(steps)))
            }
        };
        Some(PairedFiles {
            pair: self,
            trees,
            is_at_end: steps.is_none(),
        })
    }
}

impl KnownPaths {
    fn of(observations: [&Observation; 2]) -> Self {
        let [first, other] = observations;
        let probes = first.readings.keys();
        let common = probes.filter(|probe| other.readings.contains_key(probe));
        Self {
            has_snapshots: observations.iter().all(|one| one.snapshots.is_some()),
            read: common.map(|probe| probe.path.clone()).collect(),
        }
    }

    fn contains(&self, path: &TreePath) -> bool {
        self.read.contains(path) || self.is_in_snapshots(path)
    }

    fn is_in_snapshots(&self, path: &TreePath) -> bool {
        self.has_snapshots && !is_git_internal(path)
    }

    /// The readings add what a snapshot lacks, such as the content of a large file.
    fn last_tree(&self, observation: &Observation) -> Tree {
        let snapshot = observation.last_tree();
        let mut tree = snapshot.filtered(|path| self.is_in_snapshots(path));
        for (probe, reading) in &observation.readings {
            let Some(reading) = reading else {
                continue;
            };
            let says_more = match tree.get(&probe.path) {
                None => !probe.path.is_root(),
                Some(Node::Noted { .. }) => reading.content().is_some(),
                Some(_) => false,
            };
            if says_more && self.read.contains(&probe.path) {
                tree.insert(probe.path.clone(), reading.clone());
            }
        }
        tree
    }
}

impl PairedFiles<'_> {
    /// Whether both sides can say what is at this path.
    pub fn knows(&self, path: &TreePath) -> bool {
        if self.is_at_end {
            self.pair.known.contains(path)
        } else {
            self.pair.known.is_in_snapshots(path)
        }
    }

    pub fn nodes(&self, path: &TreePath) -> [Option<&Node>; 2] {
        self.trees.each_ref().map(|tree| tree.get(path))
    }

    /// In order.
    pub fn differing_paths(&self) -> Vec<TreePath> {
        let [first, other] = &*self.trees;
        let unequal = first.changes_to(other).into_iter().map(|one| one.path);
        let differs =
            |path: &TreePath| self.knows(path) && difference::nodes_differ(self.nodes(path));
        unequal.filter(differs).collect()
    }

    /// Those at the end are ready. Any other diff is made now, within the time limit.
    pub fn difference(&self, path: &TreePath, time_limit: Duration) -> Option<Difference> {
        if self.is_at_end {
            let aspect = Aspect::File { path: path.clone() };
            return self.pair.difference(&aspect).cloned();
        }
        difference::of_file(path, self.nodes(path), 1, time_limit)
    }
}
