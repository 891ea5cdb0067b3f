//! One case in the list: what is on disk, and what is known of its runs.

use std::sync::Arc;

use bstr::ByteSlice;

use super::filter::expectation_text;
use super::{Earlier, LiveStep, ResultSource, Verdict};
use crate::author::{Linter, lint};
use crate::case::{Case, Step};
use crate::compare::Difference;
use crate::corpus::CaseRef;
use crate::format::Finding;
use crate::observation::EnvId;
use crate::run::Status;

#[derive(Default)]
pub struct Entry {
    pub name: String,
    /// `None` for a recorded case that is not on this disk.
    pub case_ref: Option<CaseRef>,
    pub loaded: Option<LoadedCase>,
    /// One for each binary, once it has run.
    pub verdicts: Vec<Verdict>,
    pub differences: Vec<Difference>,
    pub earlier: Option<Earlier>,
    pub progress: Progress,
    pub is_marked: bool,
    /// The watcher has seen the program change since its result, which no digest may show.
    pub is_outdated: bool,
    /// The list keeps this up to date.
    pub staleness: Option<Staleness>,
    /// Goes up with every change.
    pub revision: u64,
    /// Goes up with every new result.
    pub result_revision: u64,
}

/// A case as it was last read.
pub struct LoadedCase {
    pub case: Arc<Case>,
    pub sha256: String,
    pub findings: Vec<Finding>,
    /// Its description, tags, arguments and commands, in lower case, for the filter.
    pub keywords: String,
    /// For the filter too, which would be slow if it put the patterns into words itself.
    pub expectation_text: String,
}

#[derive(Default)]
pub enum Progress {
    #[default]
    Idle,
    Queued,
    /// The end of what each step has printed so far.
    Running(Vec<LiveStep>),
}

/// What has changed since a result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Staleness {
    Case,
    Binary,
    Environment,
}

/// About how much memory the details of these take.
pub fn held_bytes(verdicts: &[Verdict], differences: &[Difference]) -> usize {
    let mut bytes = verdicts.iter().map(Verdict::held_bytes).sum();
    for diff in differences.iter().filter_map(|one| one.diff.as_ref()) {
        let [old, new] = &diff.sides;
        bytes += old.len() + new.len() + size_of_val(&diff.rows[..]);
    }
    bytes
}

impl LoadedCase {
    pub fn new(case: Arc<Case>) -> Self {
        Self::with_findings(lint(&case), case)
    }

    /// With the findings about its folder too.
    pub fn on_disk(case: Arc<Case>, case_ref: &CaseRef, linter: &Linter) -> Self {
        Self::with_findings(linter.findings(case_ref, &case), case)
    }

    fn with_findings(findings: Vec<Finding>, case: Arc<Case>) -> Self {
        let arguments = case.steps.iter().flat_map(|step| step.arguments());
        let sources = case.steps.iter().filter_map(Step::source);
        let commands: Vec<String> = sources.map(|source| source.to_str_lossy().into()).collect();
        let words = std::iter::once(&case.description)
            .chain(&case.tags)
            .chain(arguments)
            .chain(&commands);
        Self {
            sha256: case.files.digest(),
            findings,
            keywords: words.map(|word| word.to_lowercase() + " ").collect(),
            expectation_text: expectation_text(&case),
            case,
        }
    }
}

impl Entry {
    pub fn new(case_ref: CaseRef) -> Self {
        Self {
            name: case_ref.name.clone(),
            case_ref: Some(case_ref),
            ..Self::default()
        }
    }

    pub fn set_result(&mut self, verdicts: Vec<Verdict>, differences: Vec<Difference>) {
        self.verdicts = verdicts;
        self.differences = differences;
        self.result_revision += 1;
    }

    /// About how much memory the details of its result take.
    pub fn held_bytes(&self) -> usize {
        let earlier = self
            .earlier
            .as_ref()
            .map_or(0, |one| one.verdict.held_bytes());
        held_bytes(&self.verdicts, &self.differences) + earlier
    }

    /// Keeps the statuses, and the list of what differs.
    pub fn drop_details(&mut self) {
        for verdict in &mut self.verdicts {
            verdict.drop_details();
        }
        if let Some(earlier) = &mut self.earlier {
            earlier.verdict.drop_details();
        }
        for difference in &mut self.differences {
            difference.diff = None;
        }
        self.result_revision += 1;
    }

    pub fn findings(&self) -> &[Finding] {
        self.loaded.as_ref().map_or(&[], |loaded| &loaded.findings)
    }

    pub fn is_broken(&self) -> bool {
        let loaded = self.loaded.as_ref();
        loaded.is_some_and(|loaded| loaded.case.is_broken())
    }

    /// Whether what is shown of it comes from a record.
    pub fn is_recorded(&self) -> bool {
        let mut verdicts = self.verdicts.iter();
        verdicts.any(|verdict| verdict.source == ResultSource::Record)
    }

    pub fn is_compared(&self) -> bool {
        self.verdicts.len() > 1
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.progress, Progress::Idle)
    }

    pub fn is_running(&self) -> bool {
        matches!(self.progress, Progress::Running(_))
    }

    /// Whether it is listed as a known failure, and passed.
    pub fn now_passes(&self) -> bool {
        matches!(&self.verdicts[..], [only] if only.status == Status::Xpass)
    }

    pub fn is_skipped(&self) -> bool {
        let mut verdicts = self.verdicts.iter();
        !self.verdicts.is_empty() && verdicts.all(|one| one.status == Status::Skipped)
    }

    /// When binaries are compared, that means that they differ.
    pub fn has_failed(&self) -> bool {
        match &self.verdicts[..] {
            [] => self.is_broken(),
            [only] => only.status.fails_the_run() && !self.now_passes(),
            _ => !self.differences.is_empty(),
        }
    }

    pub(super) fn find_staleness(
        &self,
        binary_digests: &[Option<String>],
        env: &EnvId,
    ) -> Option<Staleness> {
        let first = self.verdicts.first()?;
        if self.is_recorded() {
            return None;
        }
        if let Some(loaded) = &self.loaded
            && loaded.sha256 != first.case_sha256
        {
            return Some(Staleness::Case);
        }
        if first.env != *env {
            return Some(Staleness::Environment);
        }
        let mut pairs = self.verdicts.iter().zip(binary_digests);
        let has_changed = pairs.any(|(verdict, digest)| verdict.binary_sha256 != *digest);
        (has_changed || self.is_outdated).then_some(Staleness::Binary)
    }
}
