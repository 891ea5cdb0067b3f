//! Several records as one run.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt;

use super::Record;
use crate::case::Shard;
use crate::run::{CaseResult, RunInfo};
use crate::text::count;

pub struct Merged {
    pub info: RunInfo,
    /// In name order.
    pub results: Vec<CaseResult>,
    pub cautions: Vec<Caution>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Caution {
    MissingShards(Vec<Shard>),
    BinariesDiffer(Vec<String>),
    SelectionsDiffer,
    RepeatedCases(usize),
}

impl Merged {
    /// The reasons why cases may be missing, so that the run cannot count as passed.
    pub fn gaps(&self) -> Vec<String> {
        let gaps = self.cautions.iter().filter(|caution| {
            matches!(
                caution,
                Caution::MissingShards(_) | Caution::SelectionsDiffer
            )
        });
        gaps.map(ToString::to_string).collect()
    }
}

pub fn merge(records: Vec<Record>) -> Merged {
    let infos: Vec<RunInfo> = records.iter().map(|record| record.info.clone()).collect();
    let mut cautions = check(&infos);
    let mut results = BTreeMap::new();
    let mut repeated = 0;
    for result in records.into_iter().flat_map(|record| record.results) {
        match results.entry(result.case.name.clone()) {
            Entry::Vacant(place) => drop(place.insert(result)),
            Entry::Occupied(mut place) => {
                repeated += 1;
                // The worse verdict wins, and any verdict wins over none.
                let rank = |result: &CaseResult| (result.status.has_verdict(), result.status);
                if rank(&result) > rank(place.get()) {
                    place.insert(result);
                }
            }
        }
    }
    cautions.extend((repeated > 0).then_some(Caution::RepeatedCases(repeated)));
    let first = infos.first().cloned().unwrap_or_default();
    let mut merged = Merged {
        info: first,
        results: results.into_values().collect(),
        cautions,
    };
    // Saved again, an incomplete run must still read as a part of one.
    let is_complete = merged.gaps().is_empty();
    merged.info.shard = infos
        .iter()
        .find_map(|info| info.shard)
        .filter(|_| !is_complete);
    merged
}

fn check(infos: &[RunInfo]) -> Vec<Caution> {
    let mut cautions = Vec::new();
    let sharded: Vec<(Shard, &str)> = infos
        .iter()
        .filter_map(|info| Some((info.shard?, info.selection.as_str())))
        .collect();
    if let Some((Shard { total, .. }, selection)) = sharded.first().copied() {
        let missing: Vec<Shard> = (1..=total)
            .map(|index| Shard { index, total })
            .filter(|shard| sharded.iter().all(|(other, _)| other != shard))
            .collect();
        cautions.extend((!missing.is_empty()).then_some(Caution::MissingShards(missing)));
        cautions.extend(
            sharded
                .iter()
                .any(|(shard, other)| shard.total != total || *other != selection)
                .then_some(Caution::SelectionsDiffer),
        );
    }
    let builds: BTreeMap<_, _> = infos
        .iter()
        .map(|info| (&info.binary.sha256, &info.binary))
        .collect();
    if builds.len() > 1 {
        let short = |digest: &Option<String>| {
            crate::text::visible(
                digest
                    .iter()
                    .flat_map(|digest| digest.chars().take(12))
                    .collect::<String>(),
            )
        };
        cautions.push(Caution::BinariesDiffer(
            builds
                .iter()
                .map(|(digest, binary)| format!("{} ({})", binary.label(), short(digest)))
                .collect(),
        ));
    }
    cautions
}

impl fmt::Display for Caution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MissingShards(shards) => {
                let names: Vec<String> = shards.iter().map(ToString::to_string).collect();
                write!(
                    f,
                    "missing shard{} {}, so the run is incomplete",
                    if shards.len() == 1 { "" } else { "s" },
                    crate::text::clip(&names.join(", "), 200)
                )
            }
            Self::BinariesDiffer(builds) => write!(
                f,
                "the binaries differ between the records: {}",
                builds.join(", ")
            ),
            Self::SelectionsDiffer => {
                write!(
                    f,
                    "the shards were cut from different selections, so cases may be missing"
                )
            }
            Self::RepeatedCases(repeats) => {
                write!(
                    f,
                    "{} came more than once; the worst of each counts",
                    count(*repeats, "result")
                )
            }
        }
    }
}
