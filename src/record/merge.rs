//! Several records as one run.

use std::collections::BTreeMap;
use std::fmt;

use super::{Record, StoredResult};
use crate::binary::Binary;
use crate::observation::EnvId;
use crate::run::{Completeness, Gap, RunInfo, Status};
use crate::text::{count, visible};

pub struct Merged {
    pub info: RunInfo,
    /// In name order.
    pub results: Vec<StoredResult>,
    /// What a later merge needs in order to go on from this one.
    pub completeness: Completeness,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Warning {
    Gap(Gap),
    BinariesDiffer(Vec<Binary>),
    EnvironmentsDiffer,
    RepeatedCases(usize),
}

impl Merged {
    /// The environment of the first result that has a verdict.
    pub fn env(&self) -> Option<&EnvId> {
        environments(&self.results).next()
    }

    pub fn gaps(&self) -> Vec<Gap> {
        let gaps = self.warnings.iter().filter_map(|warning| match warning {
            Warning::Gap(gap) => Some(gap.clone()),
            _ => None,
        });
        gaps.collect()
    }
}

pub fn merge(records: Vec<Record>) -> Merged {
    let first = records.first();
    let mut info = first.map(|first| first.info.clone()).unwrap_or_default();
    let binaries = distinct_binaries(&records);
    let mut completeness = Completeness::default();
    let mut results: BTreeMap<String, StoredResult> = BTreeMap::new();
    let mut repeated = 0;
    for record in records {
        completeness.parts.extend(record.completeness.parts);
        completeness.binary_changed |= record.completeness.binary_changed;
        for mut result in record.results {
            let binary = result.binary.take().unwrap_or(record.info.binary.clone());
            result.binary = (!binary.is_same_build(&info.binary)).then_some(binary);
            if let Some(earlier) = results.get(&result.name) {
                repeated += 1;
                if !outranks(&result, earlier) {
                    continue;
                }
            }
            results.insert(result.name.clone(), result);
        }
    }

    let names = results.keys().collect();
    let gaps = completeness.gaps(&names);
    let mut warnings: Vec<Warning> = gaps.into_iter().map(Warning::Gap).collect();
    if binaries.len() > 1 {
        warnings.push(Warning::BinariesDiffer(binaries));
    }
    let first_env = environments(results.values()).next();
    if environments(results.values()).any(|env| Some(env) != first_env) {
        warnings.push(Warning::EnvironmentsDiffer);
    }
    if repeated > 0 {
        warnings.push(Warning::RepeatedCases(repeated));
    }
    if !completeness.lacks_shards(&names) {
        completeness.parts.clear();
    }
    // Saved again, an incomplete run must still read as a part of one, even to an older release.
    info.shard = completeness.parts.first().map(|part| part.shard);
    Merged {
        info,
        results: results.into_values().collect(),
        completeness,
        warnings,
    }
}

fn environments<'a>(
    results: impl IntoIterator<Item = &'a StoredResult>,
) -> impl Iterator<Item = &'a EnvId> {
    let judged = results.into_iter().filter(|one| one.status.has_verdict());
    judged.map(|result| &result.env)
}

/// The worse verdict counts, any verdict counts over a skip, and that over no result at all.
fn outranks(result: &StoredResult, other: &StoredResult) -> bool {
    let rank = |status: Status| (status.has_verdict(), status.is_finished(), status);
    rank(result.status) > rank(other.status)
}

fn distinct_binaries(records: &[Record]) -> Vec<Binary> {
    let mut distinct: Vec<Binary> = Vec::new();
    for record in records {
        let of_results = record.results.iter().flat_map(|result| &result.binary);
        for binary in std::iter::once(&record.info.binary).chain(of_results) {
            if !distinct.iter().any(|seen| seen.is_same_build(binary)) {
                distinct.push(binary.clone());
            }
        }
    }
    distinct
}

fn describe_build(binary: &Binary) -> String {
    let digest = binary.sha256.as_deref().unwrap_or("unknown");
    format!("{} ({})", binary.label(), visible(format!("{digest:.12}")))
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gap(gap) => gap.fmt(f),
            Self::BinariesDiffer(binaries) => {
                let builds: Vec<String> = binaries.iter().map(describe_build).collect();
                let builds = builds.join(", ");
                write!(f, "the binaries differ between the records: {builds}")
            }
            Self::EnvironmentsDiffer => {
                f.write_str("the cases did not all run in the same kind of environment")
            }
            Self::RepeatedCases(repeats) => {
                let results = count(*repeats, "result");
                write!(f, "{results} came more than once; the worst of each counts")
            }
        }
    }
}
