//! Each case's latest result, kept in the user's state folder.
//!
//! An index holds every status. The details are ordinary records, one for each run, and the oldest
//! go first when room runs out. The memory is a convenience, so no failure here stops a run.

mod evict;
mod index;
mod missed;
#[cfg(test)]
mod tests;
mod writer;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use self::index::Index;
pub use self::writer::MemoryWriter;
use super::{Record, ResultStore, StoredResult};
use crate::corpus::CaseRef;
use crate::disk::{AtomicFile, cache_dir, state_dir};
use crate::run::Status;
use crate::text::Digest;

/// The file in a memory's folder that holds the path of its corpus.
const CORPUS_PATH_FILE: &str = "corpus";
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
    /// A later run could not be remembered, and may have had another result.
    is_outdated: bool,
}

/// The memory of one corpus.
#[derive(Clone)]
pub struct Memory {
    corpus: String,
    folder: PathBuf,
    /// Where to note a missed run if `folder` cannot be written.
    spare_mark: Option<PathBuf>,
    most_bytes: u64,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "--failed cannot tell which cases failed last, because a run could not be remembered in {}; \
     make that folder writable or delete it, and run once without --failed",
    .0.display()
)]
pub struct OutdatedMemory(PathBuf);

impl Memory {
    /// `None` if the user has no state folder.
    pub fn of(corpus: &Path) -> Option<Self> {
        let mut memory = Self::within(&state_dir()?.join("results"), corpus);
        let mark_name = Digest::of(memory.folder.as_os_str().as_encoded_bytes());
        memory.spare_mark =
            cache_dir().map(|cache| cache.join("missed-runs").join(&mark_name[..16]));
        Some(memory)
    }

    fn within(parent: &Path, corpus: &Path) -> Self {
        let corpus = corpus.to_string_lossy().into_owned();
        Self {
            folder: parent.join(&Digest::of(corpus.as_bytes())[..16]),
            corpus,
            spare_mark: None,
            most_bytes: MOST_BYTES,
        }
    }

    /// Leaves out the results from before a run that could not be remembered.
    pub fn statuses(&self) -> BTreeMap<String, Remembered> {
        if self.has_missed_run() {
            return BTreeMap::new();
        }
        let mut cases = Index::read(&self.folder).cases;
        cases.retain(|_, case| !case.is_outdated);
        cases
    }

    /// The names among `cases` that failed when they last ran.
    pub fn failed(&self, cases: &[CaseRef]) -> Result<BTreeSet<String>, OutdatedMemory> {
        let index = Index::read(&self.folder);
        let mut is_outdated = self.has_missed_run();
        // If nothing can be written now, a missed run may have left no mark.
        is_outdated |= !index.cases.is_empty() && !self.is_writable();
        let mut failed = BTreeSet::new();
        for case in cases {
            if let Some(latest) = index.cases.get(&case.name) {
                is_outdated |= latest.is_outdated;
                if latest.status.fails_the_run() {
                    failed.insert(case.name.clone());
                }
            }
        }
        if is_outdated {
            return Err(OutdatedMemory(self.folder.clone()));
        }
        Ok(failed)
    }

    /// Tries it with a draft, which is removed again.
    fn is_writable(&self) -> bool {
        AtomicFile::create(&self.lock_path()).is_ok()
    }

    fn lock_path(&self) -> PathBuf {
        self.folder.join("lock")
    }

    /// The full results behind `statuses`, as far as they are still kept.
    pub fn details(
        &self,
        statuses: &BTreeMap<String, Remembered>,
    ) -> BTreeMap<String, StoredResult> {
        let mut details = BTreeMap::new();
        let store = ResultStore::new(None);
        for file_name in index::records_of(statuses) {
            let Ok(record) = Record::open(&self.folder.join(file_name), &store) else {
                continue;
            };
            for stored in record.results {
                if let Some(latest) = statuses.get(&stored.name)
                    && latest.record.as_deref() == Some(file_name)
                {
                    details.insert(stored.name.clone(), stored);
                }
            }
        }
        details
    }
}
