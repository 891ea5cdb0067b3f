//! What to run, against what, and how.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::KnownFailures;
use crate::binary::Binary;
use crate::case::{CaseRef, Corpus, Shard, file};
use crate::sandbox::{CancelToken, Conditions, Host, Sandbox, check_temp_dir};
use crate::text::Digest;

#[derive(Clone, Debug)]
pub struct Options {
    pub jobs: usize,
    pub timeout: Duration,
    pub inherit_env: bool,
    pub keep: bool,
    pub fail_fast: bool,
    pub repeat: u32,
    pub snapshots: bool,
}

/// A binary, and the failures that are expected of it.
#[derive(Clone, Debug, Default)]
pub struct Target {
    pub binary: Binary,
    pub known: KnownFailures,
}

/// Every case is run against every target.
pub struct Plan {
    pub corpus: Arc<Corpus>,
    pub cases: Vec<CaseRef>,
    pub targets: Vec<Target>,
    pub options: Options,
    /// One for all that the plan runs, so that each fixture is made once.
    host: Host,
}

#[derive(Debug, thiserror::Error)]
pub enum NotReady {
    #[error(
        "{0} has a Git fixture, but git is not on PATH; install git, or select cases without a fixture"
    )]
    NoGit(String),
    #[error(transparent)]
    TempDir(#[from] crate::sandbox::TempDirError),
}

impl Plan {
    pub fn new(
        corpus: Arc<Corpus>,
        cases: Vec<CaseRef>,
        targets: Vec<Target>,
        options: Options,
    ) -> Self {
        Self {
            host: Host::new(options.inherit_env),
            corpus,
            cases,
            targets,
            options,
        }
    }

    pub fn sandbox(&self) -> Sandbox<'_> {
        Sandbox::new(&self.host)
    }

    /// Finds what would make every case fail for the same reason.
    pub fn check_ready(&self) -> Result<(), NotReady> {
        if which::which("git").is_err()
            && let Some(case) = self
                .cases
                .iter()
                .find(|case| case.folder.join(file::FIXTURE).exists())
        {
            return Err(NotReady::NoGit(case.name.clone()));
        }
        Ok(check_temp_dir()?)
    }

    pub fn conditions<'a>(&'a self, target: &'a Target, cancel: &'a CancelToken) -> Conditions<'a> {
        let Options {
            timeout, snapshots, ..
        } = self.options;
        Conditions {
            program: &target.binary.path,
            corpus_root: self.corpus.root(),
            timeout,
            snapshots,
            cancel,
        }
    }
}

/// The facts about a run as a whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunInfo {
    /// The version of Casebook that ran it.
    pub casebook: String,
    /// In seconds since 1970.
    pub started: u64,
    /// The folder of cases, from where the run was started.
    pub corpus: PathBuf,
    pub binary: Binary,
    pub shard: Option<Shard>,
    /// A digest of the selected names before sharding, which the shards of one run share.
    pub selection: String,
}

impl RunInfo {
    pub fn new(
        corpus: &Corpus,
        binary: &Binary,
        selected: &[CaseRef],
        shard: Option<Shard>,
    ) -> Self {
        let mut selection = Digest::default();
        selected
            .iter()
            .for_each(|case| selection.field(case.name.as_bytes()));
        Self {
            casebook: env!("CARGO_PKG_VERSION").to_owned(),
            started: SystemTime::UNIX_EPOCH
                .elapsed()
                .map_or(0, |since| since.as_secs()),
            corpus: corpus
                .relative_folder()
                .to_string_lossy()
                .into_owned()
                .into(),
            binary: binary.clone(),
            shard,
            selection: selection.hex(),
        }
    }
}
