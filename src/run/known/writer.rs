//! Bringing a list of known failures up to date with a run.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::KnownFailures;
use super::list::KnownError;
use crate::disk::write_atomically;
use crate::run::CaseResult;
use crate::text::visible;

const HEADER: &str =
    "# Known failures, one a line, as CASE: reason. Remove a line once its case passes.";

/// Adds the cases that failed and drops those that passed. All else stays as it was written.
pub struct KnownFailuresWriter {
    path: PathBuf,
    list: KnownFailures,
    passed: Vec<String>,
    /// The cause of each failure, by the case's name.
    failed: BTreeMap<String, String>,
}

impl KnownFailuresWriter {
    pub fn open(path: &Path) -> Result<Self, KnownError> {
        let list = if path.exists() {
            KnownFailures::read(path)?
        } else {
            KnownFailures::default()
        };
        Ok(Self {
            path: path.to_owned(),
            list,
            passed: Vec::new(),
            failed: BTreeMap::new(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn add(&mut self, result: &CaseResult) {
        // A list excuses neither of these, so listing them would change nothing.
        if result.observation.halt.is_some() || result.flakiness.is_some() {
            return;
        }
        let name = result.case.name.clone();
        if let Some(cause) = result.cause() {
            self.failed.insert(name, cause);
        } else {
            self.passed.push(name);
        }
    }

    pub fn write(&self) -> Result<(), KnownError> {
        let mut file = self.list.file.clone();
        file.text = self.text_without_passed();
        if self.list.source.is_none() {
            file.push_line(HEADER);
        }
        for (name, cause) in &self.failed {
            if self.list.reason(name).is_none() {
                file.push_line(&format!("{}: {cause}", visible(name)));
            }
        }
        write_atomically(&self.path, &file.encode()).map_err(|error| KnownError::File {
            path: self.path.clone(),
            error,
        })
    }

    fn text_without_passed(&self) -> Vec<u8> {
        let mut dropped: HashSet<usize> = HashSet::new();
        for name in &self.passed {
            if let Some(listed) = self.list.entries.get(name) {
                dropped.extend(&listed.lines);
            }
        }
        let mut text = Vec::new();
        for (line, number) in self.list.file.text.lines_with_terminator().zip(1..) {
            if !dropped.contains(&number) {
                text.extend(line);
            }
        }
        text
    }
}
