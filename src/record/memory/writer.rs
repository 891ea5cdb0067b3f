//! The results of one run, on their way into the memory.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::Path;
use std::time::SystemTime;

use super::index::{Index, records_of};
use super::{Memory, OWNER, Remembered};
use crate::disk::{AtomicFile, lock_file};
use crate::record::RecordWriter;
use crate::run::{CaseResult, RunInfo};

/// Of a larger result, only the status is remembered.
const LARGEST_RESULT: usize = 2 << 20;

/// Does nothing where the user has no place for a memory.
#[derive(Default)]
pub struct MemoryWriter(Option<Pending>);

struct Pending {
    memory: Memory,
    record_name: String,
    record: RecordWriter,
    binary_sha256: Option<String>,
    cases: BTreeMap<String, Remembered>,
}

impl MemoryWriter {
    pub fn begin(corpus: &Path, info: &RunInfo) -> Self {
        match Memory::of(corpus) {
            Some(memory) => Self::begin_in(memory, info),
            None => Self::default(),
        }
    }

    pub(super) fn begin_in(memory: Memory, info: &RunInfo) -> Self {
        Self(Pending::begin(memory, info))
    }

    pub fn add(&mut self, result: &CaseResult) {
        if let Some(pending) = &mut self.0
            && result.status.has_verdict()
        {
            pending.add(result);
        }
    }

    pub fn commit(self) {
        if let Some(pending) = self.0 {
            let _ = pending.commit();
        }
    }
}

impl Pending {
    fn begin(memory: Memory, info: &RunInfo) -> Option<Self> {
        if !memory.folder.exists() {
            memory.evict_other_corpora();
            fs::create_dir_all(&memory.folder).ok()?;
            fs::write(memory.folder.join(OWNER), &memory.corpus).ok()?;
        }
        let now = SystemTime::UNIX_EPOCH.elapsed().ok()?.as_nanos();
        let record_name = format!("{now:024}-{}.record", std::process::id());
        Some(Self {
            record: RecordWriter::create(&memory.folder.join(&record_name), info).ok()?,
            record_name,
            memory,
            binary_sha256: info.binary.sha256.clone(),
            cases: BTreeMap::new(),
        })
    }

    fn add(&mut self, result: &CaseResult) {
        let has_room = self.record.bytes_written() < self.memory.most_bytes / 2;
        let keeps_details = has_room && result.content_size() <= LARGEST_RESULT;
        if keeps_details {
            self.record.add(result);
        }
        let remembered = Remembered {
            status: result.status,
            millis: result.millis,
            case_sha256: result.case.files.digest(),
            binary_sha256: self.binary_sha256.clone(),
            record: keeps_details.then(|| self.record_name.clone()),
        };
        self.cases.insert(result.case.name.clone(), remembered);
    }

    /// Merges into the index under a lock, so that two runs at once keep each other's results.
    fn commit(self) -> io::Result<()> {
        let folder = &self.memory.folder;
        let _lock = lock_file(&folder.join("lock"))?;
        let mut index = Index::read(folder);
        if index.is_newer {
            return Ok(());
        }
        // Without the details, the statuses are still worth keeping.
        let _ = self.record.finish_with(AtomicFile::commit_unsynced);
        index.cases.extend(self.cases);
        index.write(folder)?;
        self.memory.evict_records(&records_of(&index.cases))
    }
}
