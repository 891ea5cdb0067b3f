//! Bringing a list of known failures up to date with a run.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::edit::{self, ChangedLines, ListEdit};
use super::line::Line;
use super::list::KnownError;
use super::{KnownFailures, reason};
use crate::corpus::Layout;
use crate::run::CaseResult;
use crate::verdict::Outcome;

const HEADER: &str =
    "# Known failures, one a line, as CASE: reason. Remove a line once its case passes.";

/// Adds the cases that failed, drops those that passed, and renews its own reasons. All else stays
/// as it was written.
pub struct KnownFailuresWriter {
    path: PathBuf,
    passed: HashSet<String>,
    /// The reason to give for each failure, by the case's name.
    failed: BTreeMap<String, String>,
    /// How many failures no list would excuse.
    pub inexcusable: usize,
}

struct Renewal<'a> {
    old: &'a str,
    new: &'a str,
}

impl KnownFailuresWriter {
    pub fn open(path: &Path, layout: Layout) -> Result<Self, KnownError> {
        // A list that cannot be read should not cost a whole run.
        if path.exists() {
            KnownFailures::read(path, layout)?;
        }
        Ok(Self {
            path: path.to_owned(),
            passed: HashSet::new(),
            failed: BTreeMap::new(),
            inexcusable: 0,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn add(&mut self, result: &CaseResult) {
        let is_judged = result.outcomes.iter().all(Outcome::is_judged);
        if result.observation.halt.is_some() || result.flakiness.is_some() || !is_judged {
            self.inexcusable += usize::from(result.status.has_verdict());
            return;
        }
        let name = result.case.name.clone();
        if result.status.held() {
            self.add_passed(name);
        } else if let Some(cause) = result.cause() {
            self.failed.insert(name, reason::from_cause(&cause));
        }
    }

    pub fn add_passed(&mut self, name: String) {
        self.passed.insert(name);
    }

    /// The list is read again now, since a person or another run may have changed it meanwhile.
    pub fn write(&self, all_cases: &[String]) -> Result<ChangedLines, KnownError> {
        let _lock = edit::lock(&self.path);
        let planned = self.plan(all_cases)?;
        edit::write(&self.path, planned.after.as_deref())?;
        Ok(planned.lines)
    }

    /// `all_cases` has the names of the cases that did not run too.
    pub fn plan(&self, all_cases: &[String]) -> Result<ListEdit, KnownError> {
        let list = KnownFailures::read_if_present(&self.path)?;
        let dropped = self.lines_to_drop(&list, all_cases);
        let renewals = self.renewals(&list);
        let mut file = list.file.clone();
        file.text.clear();
        let mut lines = ChangedLines::default();
        let trimmed = |line: &[u8]| line.trim().to_str_lossy().into_owned();
        for (line, number) in list.file.text.lines_with_terminator().zip(1..) {
            if let Some(renewal) = renewals.get(&number) {
                let renewed = renewal.applied_to(line);
                lines.renewed.push([trimmed(line), trimmed(&renewed)]);
                file.text.extend(renewed);
            } else if dropped.contains(&number) {
                lines.removed.push(trimmed(line));
            } else {
                file.text.extend(line);
            }
        }
        if list.source.is_none() {
            file.push_line(HEADER);
        }
        for (name, reason) in &self.failed {
            if list.reason(name).is_none() {
                let name = name.clone();
                let line = Line { name, reason }.to_string();
                file.push_line(&line);
                lines.added.push(line);
            }
        }
        Ok(ListEdit {
            path: self.path.clone(),
            before: list.content(),
            after: Some(file.encode()),
            lines,
        })
    }

    fn lines_to_drop(&self, list: &KnownFailures, all_cases: &[String]) -> HashSet<usize> {
        let lines_of = |name: &String| list.listings(name).flat_map(|listed| &listed.lines);
        let mut dropped: HashSet<usize> = self.passed.iter().flat_map(lines_of).copied().collect();
        // Two cases may share a number, and so a line.
        let others = all_cases.iter().filter(|name| !self.passed.contains(*name));
        for line in others.chain(self.failed.keys()).flat_map(lines_of) {
            dropped.remove(line);
        }
        dropped
    }

    /// By the number of the line.
    fn renewals<'a>(&'a self, list: &'a KnownFailures) -> HashMap<usize, Renewal<'a>> {
        let mut renewals = HashMap::new();
        for (name, new) in &self.failed {
            if let Some(listed) = list.listings(name).next()
                && reason::is_automatic(&listed.reason)
            {
                let old = &listed.reason;
                renewals.insert(listed.lines[0], Renewal { old, new });
            }
        }
        renewals.retain(|_, renewal| renewal.old != renewal.new);
        renewals
    }
}

impl Renewal<'_> {
    /// Keeps the name as it is spelled, the spacing and the line end.
    fn applied_to(&self, line: &[u8]) -> Vec<u8> {
        match line.rsplit_once_str(self.old) {
            Some((start, end)) => [start, self.new.as_bytes(), end].concat(),
            None => line.to_vec(),
        }
    }
}
