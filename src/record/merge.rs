//! Several records as one run.

use std::collections::BTreeMap;
use std::fmt;

use super::Record;
use crate::binary::Binary;
use crate::corpus::Shard;
use crate::run::{CaseResult, RunInfo};
use crate::text::{clip, count, visible};

pub struct Merged {
    pub info: RunInfo,
    /// In name order.
    pub results: Vec<CaseResult>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Warning {
    MissingShards(Vec<Shard>),
    BinariesDiffer(Vec<Binary>),
    SelectionsDiffer,
    RepeatedCases(usize),
}

impl Warning {
    /// Whether cases may be missing, so that the run cannot count as passed.
    fn is_gap(&self) -> bool {
        matches!(self, Self::MissingShards(_) | Self::SelectionsDiffer)
    }
}

impl Merged {
    /// The reasons why cases may be missing.
    pub fn gaps(&self) -> Vec<String> {
        let gaps = self.warnings.iter().filter(|warning| warning.is_gap());
        gaps.map(ToString::to_string).collect()
    }
}

pub fn merge(records: Vec<Record>) -> Merged {
    let infos: Vec<RunInfo> = records.iter().map(|record| record.info.clone()).collect();
    let mut warnings = check_shards(&infos);
    warnings.extend(check_binaries(&infos));

    let mut results: BTreeMap<String, CaseResult> = BTreeMap::new();
    let mut repeated = 0;
    for result in records.into_iter().flat_map(|record| record.results) {
        if let Some(earlier) = results.get(&result.case.name) {
            repeated += 1;
            if !outranks(&result, earlier) {
                continue;
            }
        }
        results.insert(result.case.name.clone(), result);
    }
    if repeated > 0 {
        warnings.push(Warning::RepeatedCases(repeated));
    }

    let mut info = infos.first().cloned().unwrap_or_default();
    info.shard = None;
    if warnings.iter().any(Warning::is_gap) {
        // Saved again, an incomplete run must still read as a part of one.
        info.shard = infos.iter().find_map(|info| info.shard);
    }
    Merged {
        info,
        results: results.into_values().collect(),
        warnings,
    }
}

/// The worse verdict counts, and any verdict counts over none.
fn outranks(result: &CaseResult, other: &CaseResult) -> bool {
    if result.status.has_verdict() == other.status.has_verdict() {
        result.status > other.status
    } else {
        result.status.has_verdict()
    }
}

fn check_shards(infos: &[RunInfo]) -> Vec<Warning> {
    let mut warnings = Vec::new();
    let shards: Vec<Shard> = infos.iter().filter_map(|info| info.shard).collect();
    let Some(&Shard { total, .. }) = shards.first() else {
        return warnings;
    };
    let all = (1..=total).map(|index| Shard { index, total });
    let missing: Vec<Shard> = all.filter(|shard| !shards.contains(shard)).collect();
    if !missing.is_empty() {
        warnings.push(Warning::MissingShards(missing));
    }
    let sharded = infos.iter().filter(|info| info.shard.is_some());
    let mut selections: Vec<&str> = sharded.map(|info| info.selection.as_str()).collect();
    selections.dedup();
    if selections.len() > 1 || shards.iter().any(|shard| shard.total != total) {
        warnings.push(Warning::SelectionsDiffer);
    }
    warnings
}

fn check_binaries(infos: &[RunInfo]) -> Option<Warning> {
    let mut by_digest = BTreeMap::new();
    for info in infos {
        by_digest.insert(&info.binary.sha256, info.binary.clone());
    }
    (by_digest.len() > 1).then(|| Warning::BinariesDiffer(by_digest.into_values().collect()))
}

fn describe_build(binary: &Binary) -> String {
    let digest = binary.sha256.as_deref().unwrap_or_default();
    format!("{} ({})", binary.label(), visible(format!("{digest:.12}")))
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MissingShards(shards) => {
                let noun = if shards.len() == 1 { "shard" } else { "shards" };
                let names: Vec<String> = shards.iter().map(ToString::to_string).collect();
                let names = clip(&names.join(", "), 200);
                write!(f, "missing {noun} {names}, so the run is incomplete")
            }
            Self::BinariesDiffer(binaries) => {
                let builds: Vec<String> = binaries.iter().map(describe_build).collect();
                let builds = builds.join(", ");
                write!(f, "the binaries differ between the records: {builds}")
            }
            Self::SelectionsDiffer => f.write_str(
                "the shards were cut from different selections, so cases may be missing",
            ),
            Self::RepeatedCases(repeats) => {
                let results = count(*repeats, "result");
                write!(f, "{results} came more than once; the worst of each counts")
            }
        }
    }
}
