//! Whether some results are the whole of one run of one binary, and if not, why not.

use std::collections::BTreeSet;
use std::fmt;

use crate::corpus::Shard;
use crate::text::{Digest, clip};

/// What has to be known, beside the results, to tell whether they are a whole run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Completeness {
    /// The shards that the results come from. A run that was not split has none.
    pub parts: Vec<ShardCases>,
    pub binary_changed: bool,
}

/// The cases that were assigned to one shard.
#[derive(Clone, Debug, PartialEq)]
pub struct ShardCases {
    /// The digest of all the selected names.
    pub selection: String,
    pub shard: Shard,
    /// The cases that it has a result for.
    pub cases: BTreeSet<String>,
    /// Its cases that `--failed` left out. `None` if it ran without that flag.
    pub left_out: Option<BTreeSet<String>>,
}

/// A reason why a run cannot count as passed, whatever its results are.
#[derive(Clone, Debug, PartialEq)]
pub enum Gap {
    NoCases,
    MissingShards(Vec<Shard>),
    SelectionsDiffer,
    MissingCases,
    BinaryChanged,
}

/// The names must be sorted.
pub fn selection_digest<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    let mut digest = Digest::default();
    for name in names {
        digest.field(name.as_bytes());
    }
    digest.hex()
}

impl Completeness {
    /// For results of the cases with these `names`.
    pub fn gaps(&self, names: &BTreeSet<&String>) -> Vec<Gap> {
        let mut gaps = self.shard_gaps(names);
        if gaps.is_empty() && names.is_empty() {
            gaps.push(Gap::NoCases);
        }
        if self.binary_changed {
            gaps.push(Gap::BinaryChanged);
        }
        gaps
    }

    pub fn lacks_shards(&self, names: &BTreeSet<&String>) -> bool {
        !self.shard_gaps(names).is_empty()
    }

    /// The names decide. The shards' numbers only serve to say what is missing.
    fn shard_gaps(&self, names: &BTreeSet<&String>) -> Vec<Gap> {
        let mut gaps = Vec::new();
        let Some(first) = self.parts.first() else {
            return gaps;
        };
        let mut accounted_for: BTreeSet<&String> = BTreeSet::new();
        for part in &self.parts {
            accounted_for.extend(part.cases.iter().filter(|name| names.contains(name)));
        }
        // A rerun of failures is a whole run only beside the other shards of a rerun.
        let reruns = self
            .parts
            .iter()
            .filter(|part| part.left_out.is_some())
            .count();
        if reruns == self.parts.len() {
            accounted_for.extend(self.parts.iter().flat_map(|part| &part.left_out).flatten());
        }
        let mut parts = self.parts.iter();
        let is_one_selection = parts.all(|part| part.selection == first.selection);
        if is_one_selection && selection_digest(accounted_for) == first.selection {
            return gaps;
        }

        let total = first.shard.total;
        let shards: Vec<Shard> = self.parts.iter().map(|part| part.shard).collect();
        let all = (1..=total).map(|index| Shard { index, total });
        let missing: Vec<Shard> = all.filter(|shard| !shards.contains(shard)).collect();
        if !missing.is_empty() {
            gaps.push(Gap::MissingShards(missing));
        }
        let mixes_reruns = 0 < reruns && reruns < self.parts.len();
        if !is_one_selection || mixes_reruns || shards.iter().any(|shard| shard.total != total) {
            gaps.push(Gap::SelectionsDiffer);
        }
        if gaps.is_empty() {
            gaps.push(Gap::MissingCases);
        }
        gaps
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoCases => "no case was run, so nothing was checked",
            Self::MissingShards(shards) => {
                let noun = if shards.len() == 1 { "shard" } else { "shards" };
                let names: Vec<String> = shards.iter().map(ToString::to_string).collect();
                let names = clip(&names.join(", "), 200);
                return write!(f, "missing {noun} {names}, so the run is incomplete");
            }
            Self::SelectionsDiffer => {
                "the shards were cut from different selections, so cases may be missing"
            }
            Self::MissingCases => {
                "the shards' cases do not add up to the selection, so some are missing"
            }
            Self::BinaryChanged => {
                "the binary changed during the run, so the results are not those of one build"
            }
        })
    }
}
