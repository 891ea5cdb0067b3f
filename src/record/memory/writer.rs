//! The results of one run, on their way into the memory.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::index::{Index, records_of};
use super::{Memory, Remembered};
use crate::disk::{AtomicFile, lock_file};
use crate::record::RecordWriter;
use crate::run::{CaseResult, Change, Completeness, RunInfo};

/// Of a larger result, only the status is remembered.
const LARGEST_RESULT: usize = 2 << 20;

/// Does nothing where the user has no place for a memory.
#[derive(Default)]
pub struct MemoryWriter(Option<Pending>);

struct Pending {
    memory: Memory,
    record_name: String,
    /// Without the details, the statuses are still worth keeping.
    record: Option<RecordWriter>,
    binary_sha256: Option<String>,
    cases: BTreeMap<String, Remembered>,
}

/// The memory could not take in a run. That changes no verdict.
#[derive(Debug, thiserror::Error)]
#[error(
    "cannot remember this run in {}: {error}; --failed will not work until a later run is \
     remembered",
    folder.display()
)]
pub struct NotRemembered {
    folder: PathBuf,
    error: io::Error,
}

impl MemoryWriter {
    pub fn begin(corpus: &Path, info: &RunInfo) -> Self {
        match Memory::of(corpus, &info.binary) {
            Some(memory) => Self::begin_in(memory, info),
            None => Self::default(),
        }
    }

    pub(super) fn begin_in(memory: Memory, info: &RunInfo) -> Self {
        // If this fails, so will the commit, which reports it.
        let _ = memory.create_folder();
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let record_name = format!("{:024}-{}.record", now.as_nanos(), std::process::id());
        Self(Some(Pending {
            record: RecordWriter::create(&memory.folder.join(&record_name), info).ok(),
            record_name,
            memory,
            binary_sha256: info.binary.sha256.clone(),
            cases: BTreeMap::new(),
        }))
    }

    pub fn add(&mut self, result: &CaseResult) {
        if let Some(pending) = &mut self.0
            && result.status.is_finished()
        {
            pending.add(result);
        }
    }

    /// Gives what to tell the user, if the run could not be remembered.
    pub fn commit(self) -> Option<NotRemembered> {
        let pending = self.0.filter(|pending| !pending.cases.is_empty())?;
        let memory = pending.memory.clone();
        let error = pending.commit().err()?;
        memory.mark_missed_run();
        let folder = memory.folder;
        Some(NotRemembered { folder, error })
    }
}

impl Pending {
    fn add(&mut self, result: &CaseResult) {
        let mut record_name = None;
        if let Some(record) = &mut self.record
            && record.bytes_written() < self.memory.most_bytes / 2
            && result.content_size() <= LARGEST_RESULT
        {
            record.add(result);
            record_name = Some(self.record_name.clone());
        }
        let remembered = Remembered {
            status: result.status,
            millis: result.millis,
            case_sha256: result.case.files.digest(),
            binary_sha256: match &result.binary {
                Some(other) => other.sha256.clone(),
                None => self.binary_sha256.clone(),
            },
            env: result.observation.env.id.clone(),
            earlier: None,
            record: record_name,
            is_outdated: false,
        };
        self.cases.insert(result.case.name.clone(), remembered);
    }

    /// Merges into the index under a lock, so that two runs at once keep each other's results.
    fn commit(self) -> io::Result<()> {
        let folder = &self.memory.folder;
        // Other runs may have evicted it meanwhile.
        self.memory.create_folder()?;
        let _lock = lock_file(&self.memory.lock_path())?;
        let mut index = Index::read(folder);
        if index.is_newer {
            return Err(io::Error::other("a newer Casebook keeps its results there"));
        }
        if let Some(record) = self.record {
            let _ = record.finish_with(&Completeness::default(), AtomicFile::commit_unsynced);
        }
        let has_missed_run = self.memory.has_missed_run();
        for earlier in index.cases.values_mut() {
            earlier.is_outdated |= has_missed_run;
        }
        for (name, mut latest) in self.cases {
            if let Some(mut replaced) = index.cases.remove(&name)
                && !replaced.is_outdated
                && Change::between(replaced.status, latest.status).is_some()
            {
                replaced.earlier = None;
                latest.earlier = Some(Box::new(replaced));
            }
            index.cases.insert(name, latest);
        }
        index.write(folder)?;
        if has_missed_run {
            self.memory.clear_missed_run();
        }
        // The run is remembered, even if older ones cannot be removed.
        let _ = self.memory.evict_records(&records_of(&index.cases));
        Ok(())
    }
}
