//! What a run is compared with, and what is said of the cases that it fixed and broke.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::args::SinceArg;
use super::console;
use crate::disk::resolve_output;
use crate::record::{Memory, Record, ResultStore, Since, merge};
use crate::run::{ChangeCounter, EarlierStatus};
use crate::text::{count, some_of};

/// How many of the cases that broke are named.
const MOST_NAMES: usize = 10;

impl SinceArg {
    /// Reads the records whole, so the run may replace one. `saved_as` is where it will be saved.
    pub fn open(&self, saved_as: Option<&Path>) -> Result<Option<Since>> {
        if let [only] = &self.since[..]
            && !only.exists()
            && self.is_replaced_by(saved_as)
        {
            let path = only.display();
            console::note(format!(
                "{path} does not exist yet, so this run is its first"
            ));
            let merged = merge(Vec::new());
            let label = self.label();
            return Ok(Some(Since { label, merged }));
        }
        let store = ResultStore::new(None);
        let open = |path: &PathBuf| Record::open(path, &store);
        let records: Result<Vec<Record>, _> = self.since.iter().map(open).collect();
        let records = records.map_err(|error| anyhow!("--since {error}"))?;
        Ok((!records.is_empty()).then(|| Since {
            label: self.label(),
            merged: merge(records),
        }))
    }

    pub fn is_replaced_by(&self, saved_as: Option<&Path>) -> bool {
        let saved_as = saved_as.map(resolve_output);
        let mut paths = self.since.iter().map(|path| resolve_output(path));
        paths.any(|path| Some(path) == saved_as)
    }

    fn label(&self) -> String {
        match &self.since[..] {
            [only] => only.display().to_string(),
            several => count(several.len(), "record"),
        }
    }
}

/// Counts from the records of `--since`, or else from each case's remembered result.
pub fn counter(since: Option<&Since>, memory: Option<&Memory>) -> ChangeCounter {
    let earlier = |name, status, case_sha256, env| {
        let earlier = EarlierStatus {
            status,
            case_sha256,
            env,
        };
        (name, earlier)
    };
    ChangeCounter::new(match since {
        Some(since) => {
            let results = since.merged.results.iter().cloned();
            let results =
                results.map(|one| earlier(one.name, one.status, one.case_sha256, one.env));
            results.collect()
        }
        None => {
            let statuses = memory.into_iter().flat_map(Memory::statuses);
            let statuses =
                statuses.map(|(name, one)| earlier(name, one.status, one.case_sha256, one.env));
            statuses.collect()
        }
    })
}

pub fn note(counter: &ChangeCounter, since: Option<&Since>) {
    let Some(changes) = counter.changes() else {
        if let Some(since) = since
            && !since.merged.results.is_empty()
            && counter.new > 0
        {
            console::note(since.unrelated_notice());
        }
        return;
    };
    let mut line = match since {
        Some(since) => format!("{changes} since {}", since.label),
        None => changes.to_string(),
    };
    if counter.edited > 0 {
        line += &format!("; {} of them had been edited", counter.edited);
    }
    if counter.in_other_env > 0 {
        line += &format!(
            "; {} of them had run in another environment",
            counter.in_other_env
        );
    }
    if counter.new > 0 {
        line += &format!("; {} had no earlier result", count(counter.new, "case"));
    }
    console::note(line);

    if !changes.broke.is_empty() {
        console::note(format!("broke: {}", some_of(&changes.broke, MOST_NAMES)));
    }
}
