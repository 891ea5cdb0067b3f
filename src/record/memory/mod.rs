//! Each case's latest result, kept in the user's state folder for each corpus and binary.
//!
//! An index holds every status. The details are ordinary records, one for each run, and the oldest
//! go first when room runs out. The memory is a convenience, so no failure here stops a run.

mod evict;
mod index;
mod missed;
mod shared;
#[cfg(test)]
mod tests;
mod writer;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use self::index::Index;
pub use self::writer::MemoryWriter;
use super::{Record, ResultStore, StoredResult};
use crate::binary::Binary;
use crate::corpus::CaseRef;
use crate::disk::{AtomicFile, cache_dir, state_dir};
use crate::observation::EnvId;
use crate::run::Status;
use crate::text::Digest;

/// The file in a memory's folder that holds the path of its corpus.
const CORPUS_PATH_FILE: &str = "corpus";
/// Likewise for its binary.
const BINARY_PATH_FILE: &str = "binary";
/// For the details of one memory. One run may take half.
const MOST_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug)]
pub struct Remembered {
    pub status: Status,
    pub millis: u64,
    pub case_sha256: String,
    pub binary_sha256: Option<String>,
    pub env: EnvId,
    /// The result before this one, if this one fixed or broke the case.
    pub earlier: Option<Box<Remembered>>,
    /// The record that holds the details, if any does.
    record: Option<String>,
    /// A later run could not be remembered, and may have had another result.
    is_outdated: bool,
}

/// What one binary did with the cases of one corpus.
#[derive(Clone)]
pub struct Memory {
    corpus: String,
    /// `None` for the memory that all the binaries once shared.
    binary: Option<String>,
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
    /// A binary is known by its path, so its memory outlives a rebuild. `None` if the user has no
    /// state folder.
    pub fn of(corpus: &Path, binary: &Binary) -> Option<Self> {
        let parent = parent_folder()?;
        let path = without_parent_steps(&binary.path);
        let memory = Self::within(&parent, corpus, Some(&path)).with_spare_mark();
        let shared = Self::within(&parent, corpus, None).with_spare_mark();
        // If this fails, so will remembering a run, which is reported.
        let _ = memory.take_over_from(&shared, binary);
        Some(memory)
    }

    /// That of whichever binary ran this corpus last.
    pub fn latest(corpus: &Path) -> Option<Self> {
        let parent = parent_folder()?;
        let mut memories = vec![Self::within(&parent, corpus, None)];
        for entry in fs::read_dir(&parent).ok()?.flatten() {
            if let Ok(binary) = fs::read_to_string(entry.path().join(BINARY_PATH_FILE)) {
                memories.push(Self::within(&parent, corpus, Some(binary.as_ref())));
            }
        }
        memories.retain(|memory| Index::exists(&memory.folder));
        let latest = memories.into_iter().max_by_key(Self::newest_record)?;
        Some(latest.with_spare_mark())
    }

    fn within(parent: &Path, corpus: &Path, binary: Option<&Path>) -> Self {
        let corpus = corpus.to_string_lossy().into_owned();
        let binary = binary.map(|path| path.to_string_lossy().into_owned());
        let key = match &binary {
            Some(binary) => format!("{corpus}\0{binary}"),
            None => corpus.clone(),
        };
        Self {
            folder: parent.join(&Digest::of(key.as_bytes())[..16]),
            corpus,
            binary,
            spare_mark: None,
            most_bytes: MOST_BYTES,
        }
    }

    fn with_spare_mark(mut self) -> Self {
        let name = Digest::of(self.folder.as_os_str().as_encoded_bytes());
        self.spare_mark = cache_dir().map(|cache| cache.join("missed-runs").join(&name[..16]));
        self
    }

    fn create_folder(&self) -> io::Result<()> {
        if self.folder.exists() {
            return Ok(());
        }
        self.evict_other_memories();
        fs::create_dir_all(&self.folder)?;
        fs::write(self.folder.join(CORPUS_PATH_FILE), &self.corpus)?;
        match &self.binary {
            Some(binary) => fs::write(self.folder.join(BINARY_PATH_FILE), binary),
            None => Ok(()),
        }
    }

    /// A record's name starts with its time.
    fn newest_record(&self) -> Option<String> {
        let cases = Index::read(&self.folder).cases.into_values();
        cases.filter_map(|case| case.record).max()
    }

    pub fn binary_path(&self) -> Option<&Path> {
        let given = self.binary.as_deref().filter(|path| !path.is_empty());
        given.map(Path::new)
    }

    /// Whether the binary has never run this corpus, as far as is known.
    pub fn is_empty(&self) -> bool {
        !Index::exists(&self.folder) && !self.has_missed_run()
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

fn parent_folder() -> Option<PathBuf> {
    Some(state_dir()?.join("results"))
}

/// So that `../tool` is one binary from any folder. Links stay, since a build may redirect them.
fn without_parent_steps(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(component);
        }
    }
    plain
}
