//! Bringing a list of known failures up to date with a run.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::KnownFailures;
use super::line::Line;
use super::list::KnownError;
use crate::corpus::Corpus;
use crate::disk::{lock_folder, resolve_output, write_atomically};
use crate::run::CaseResult;
use crate::verdict::Outcome;

const HEADER: &str =
    "# Known failures, one a line, as CASE: reason. Remove a line once its case passes.";

/// Adds the cases that failed and drops those that passed. All else stays as it was written.
pub struct KnownFailuresWriter {
    path: PathBuf,
    passed: HashSet<String>,
    /// The cause of each failure, by the case's name.
    failed: BTreeMap<String, String>,
}

impl KnownFailuresWriter {
    pub fn open(path: &Path) -> Result<Self, KnownError> {
        // A list that cannot be read should not cost a whole run.
        if path.exists() {
            KnownFailures::read(path)?;
        }
        Ok(Self {
            path: path.to_owned(),
            passed: HashSet::new(),
            failed: BTreeMap::new(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn add(&mut self, result: &CaseResult) {
        let is_judged = result.outcomes.iter().all(Outcome::is_judged);
        // A list excuses none of these, so listing them would change nothing.
        if result.observation.halt.is_some() || result.flakiness.is_some() || !is_judged {
            return;
        }
        let name = result.case.name.clone();
        if let Some(cause) = result.cause() {
            self.failed.insert(name, cause);
        } else {
            self.passed.insert(name);
        }
    }

    /// The list is read again now, since a person or another run may have changed it meanwhile.
    pub fn write(&self, corpus: &Corpus) -> Result<(), KnownError> {
        let path = resolve_output(&self.path);
        // The lock only narrows a gap of milliseconds, so its lack is no reason to lose the run.
        let _lock = path
            .ancestors()
            .skip(1)
            .find(|folder| folder.is_dir())
            .map(lock_folder);
        let list = if path.exists() {
            KnownFailures::read_leniently(&path)?
        } else {
            KnownFailures::default()
        };
        let mut file = list.file.clone();
        file.text = self.text_without_passed(&list, corpus);
        if list.source.is_none() {
            file.push_line(HEADER);
        }
        for (name, reason) in &self.failed {
            if list.reason(name).is_none() {
                let name = name.clone();
                file.push_line(&Line { name, reason }.to_string());
            }
        }
        write_atomically(&path, &file.encode()).map_err(|error| KnownError::File {
            path: self.path.clone(),
            error,
        })
    }

    fn text_without_passed(&self, list: &KnownFailures, corpus: &Corpus) -> Vec<u8> {
        let lines_of = |name: &String| list.listings(name).flat_map(|listed| &listed.lines);
        let mut dropped: HashSet<&usize> = self.passed.iter().flat_map(lines_of).collect();
        // Two cases may share a number, and so a line.
        for case in corpus.cases().unwrap_or_default() {
            if !self.passed.contains(&case.name) {
                for line in lines_of(&case.name) {
                    dropped.remove(line);
                }
            }
        }
        let mut text = Vec::new();
        for (line, number) in list.file.text.lines_with_terminator().zip(1..) {
            if !dropped.contains(&number) {
                text.extend(line);
            }
        }
        text
    }
}
