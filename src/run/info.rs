//! The facts about a run as a whole.

use std::path::PathBuf;
use std::time::SystemTime;

use super::completeness::selection_digest;
use crate::binary::Binary;
use crate::corpus::{CaseRef, Corpus, Shard};

#[derive(Clone, Debug, Default, PartialEq)]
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
        let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self {
            casebook: env!("CARGO_PKG_VERSION").to_owned(),
            started: since_1970.as_secs(),
            corpus: corpus.relative_folder().to_owned(),
            binary: binary.clone(),
            shard,
            selection: selection_digest(selected.iter().map(|case| &case.name)),
        }
    }
}
