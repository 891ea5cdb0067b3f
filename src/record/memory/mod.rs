//! Each case's latest result, kept in the user's state folder.
//!
//! An index holds every status. The details are ordinary records, one for each run, and the oldest
//! go first when room runs out. The memory is a convenience, so no failure here stops a run.

mod evict;
mod index;
#[cfg(test)]
mod tests;
mod writer;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use self::index::Index;
pub use self::writer::MemoryWriter;
use super::Record;
use crate::disk::state_dir;
use crate::run::{CaseResult, Status};
use crate::text::Digest;

/// The file in a memory's folder that holds the path of its corpus.
const OWNER: &str = "corpus";
/// For the details of one corpus. One run may take half.
const MOST_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug)]
pub struct Remembered {
    pub status: Status,
    pub millis: u64,
    pub case_sha256: String,
    pub binary_sha256: Option<String>,
    /// The record that holds the details, if any does.
    record: Option<String>,
}

/// The memory of one corpus.
#[derive(Clone)]
pub struct Memory {
    corpus: String,
    folder: PathBuf,
    most_bytes: u64,
}

impl Memory {
    /// `None` if the user has no state folder.
    pub fn of(corpus: &Path) -> Option<Self> {
        Some(Self::within(&state_dir()?.join("results"), corpus))
    }

    fn within(parent: &Path, corpus: &Path) -> Self {
        let corpus = corpus.to_string_lossy().into_owned();
        Self {
            folder: parent.join(&Digest::of(corpus.as_bytes())[..16]),
            corpus,
            most_bytes: MOST_BYTES,
        }
    }

    pub fn statuses(&self) -> BTreeMap<String, Remembered> {
        Index::read(&self.folder).cases
    }

    /// The full results behind `statuses`, as far as they are still kept.
    pub fn details(&self, statuses: &BTreeMap<String, Remembered>) -> BTreeMap<String, CaseResult> {
        let mut details = BTreeMap::new();
        for file_name in index::records_of(statuses) {
            let Ok(record) = Record::open(&self.folder.join(file_name)) else {
                continue;
            };
            for result in record.results {
                let latest = statuses.get(&result.case.name);
                if latest.is_some_and(|latest| latest.record.as_deref() == Some(file_name)) {
                    details.insert(result.case.name.clone(), result);
                }
            }
        }
        details
    }
}
