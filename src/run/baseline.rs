//! Writing a list of known failures from a run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::known::KnownError;
use super::{CaseResult, KnownFailures};
use crate::disk::write_atomically;

const HEADING: &str =
    "# Known failures, one a line, as CASE: reason. Remove a line once its case passes.";

/// Brings a list up to date with a run, and keeps all else in it as it was written.
pub struct Baseline {
    path: PathBuf,
    list: KnownFailures,
    /// `None` for a case that passed.
    causes: BTreeMap<String, Option<String>>,
}

impl Baseline {
    pub fn open(path: &Path) -> Result<Self, KnownError> {
        let list = if path.exists() {
            KnownFailures::read(path)?
        } else {
            KnownFailures::default()
        };
        Ok(Self {
            path: path.to_owned(),
            list,
            causes: BTreeMap::new(),
        })
    }

    /// What a list could not excuse is not listed.
    pub fn add(&mut self, result: &CaseResult) {
        if result.observation.halt.is_none() && result.flakiness.is_none() {
            self.causes.insert(result.case.name.clone(), result.cause());
        }
    }

    pub fn write(self) -> Result<(), KnownError> {
        let passed = self
            .list
            .entries
            .iter()
            .filter(|(name, _)| self.causes.get(*name) == Some(&None));
        let dropped: Vec<usize> = passed
            .flat_map(|(_, listed)| listed.lines.clone())
            .collect();
        let mut text = self.list.text.clone();
        text.text = self
            .list
            .text
            .text
            .split_inclusive(|byte| *byte == b'\n')
            .zip(1..)
            .filter(|(_, number)| !dropped.contains(number))
            .flat_map(|(line, _)| line)
            .copied()
            .collect();
        if self.list.source.is_none() {
            text.push_line(HEADING);
        }
        for (name, cause) in &self.causes {
            if let (Some(cause), None) = (cause, self.list.reason(name)) {
                text.push_line(&format!("{}: {cause}", crate::text::visible(name)));
            }
        }
        write_atomically(&self.path, &text.encode()).map_err(|error| KnownError::File {
            path: self.path,
            error,
        })
    }
}
