//! Each case's latest result, kept in the user's state folder.
//!
//! An index holds every status. The details are ordinary records, one for each run, and the oldest
//! go first when room runs out. Memory is a convenience, so no failure here stops anything.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::{Record, RecordWriter};
use crate::disk::{AtomicFile, Node, remove_tree, state_dir};
use crate::run::{CaseResult, RunInfo, Status};
use crate::text::Digest;

const VERSION: u32 = 1;
const INDEX: &str = "index.json";
/// Holds the corpus's path.
const OWNER: &str = "corpus";
const MOST_CORPORA: usize = 16;
/// For the details of one corpus, of which one run may take half.
const MOST_BYTES: u64 = 64 << 20;
const LARGEST_RESULT: usize = 2 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Remembered {
    pub status: Status,
    pub millis: u64,
    pub case_sha256: String,
    pub binary_sha256: Option<String>,
    /// The record that holds the details, if any does.
    record: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
struct Index {
    version: u32,
    #[serde(default)]
    cases: BTreeMap<String, Remembered>,
}

#[derive(Clone)]
pub struct Memory {
    corpus: String,
    folder: PathBuf,
}

/// The results of one run, on their way into memory. It does nothing where there is no place for them.
#[derive(Default)]
pub struct Draft(Option<Pending>);

struct Pending {
    memory: Memory,
    name: String,
    writer: RecordWriter,
    binary_sha256: Option<String>,
    cases: BTreeMap<String, Remembered>,
}

impl Memory {
    pub fn of(corpus: &Path) -> Option<Self> {
        let corpus = corpus.to_string_lossy().into_owned();
        Some(Self {
            folder: state_dir()?
                .join("results")
                .join(&Digest::of(corpus.as_bytes())[..16]),
            corpus,
        })
    }

    pub fn statuses(&self) -> BTreeMap<String, Remembered> {
        self.index().cases
    }

    /// The full results behind `statuses`, as far as they are still kept.
    pub fn details(&self, statuses: &BTreeMap<String, Remembered>) -> BTreeMap<String, CaseResult> {
        let mut details = BTreeMap::new();
        for name in records_of(statuses) {
            let results = Record::open(&self.folder.join(name))
                .map(|record| record.results)
                .unwrap_or_default();
            let is_latest = |result: &CaseResult| {
                statuses
                    .get(&result.case.name)
                    .is_some_and(|latest| latest.record.as_deref() == Some(name))
            };
            details.extend(
                results
                    .into_iter()
                    .filter(is_latest)
                    .map(|result| (result.case.name.clone(), result)),
            );
        }
        details
    }

    fn begin(self, info: &RunInfo) -> Option<Pending> {
        if !self.folder.exists() {
            self.make_room();
            fs::create_dir_all(&self.folder)
                .and_then(|()| fs::write(self.folder.join(OWNER), &self.corpus))
                .ok()?;
        }
        let name = format!(
            "{:024}-{}.record",
            SystemTime::UNIX_EPOCH.elapsed().ok()?.as_nanos(),
            std::process::id()
        );
        let writer = RecordWriter::create(&self.folder.join(&name), info).ok()?;
        Some(Pending {
            memory: self,
            name,
            writer,
            binary_sha256: info.binary.sha256.clone(),
            cases: BTreeMap::new(),
        })
    }

    fn index(&self) -> Index {
        fs::read(self.folder.join(INDEX))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    /// Forgets corpora that are gone, and then those that were run longest ago.
    fn make_room(&self) {
        let others = self
            .folder
            .parent()
            .and_then(|all| fs::read_dir(all).ok())
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let rank = |folder: PathBuf| {
            let exists = fs::read_to_string(folder.join(OWNER))
                .is_ok_and(|corpus| Path::new(&corpus).exists());
            (
                exists,
                fs::metadata(&folder)
                    .and_then(|found| found.modified())
                    .ok(),
                folder,
            )
        };
        for (.., folder) in others
            .map(rank)
            .collect::<BTreeSet<_>>()
            .iter()
            .rev()
            .skip(MOST_CORPORA - 1)
        {
            let _ = remove_tree(folder);
        }
    }

    /// Removes the records that nothing refers to or that no longer fit, and drafts left by a crash.
    fn trim(&self, index: &Index) -> io::Result<()> {
        let wanted = records_of(&index.cases);
        let mut files: Vec<fs::DirEntry> = fs::read_dir(&self.folder)?.flatten().collect();
        files.sort_by_cached_key(|file| std::cmp::Reverse(file.file_name()));
        let mut total = 0;
        for file in files {
            let (name, Ok(metadata)) = (
                file.file_name().to_string_lossy().into_owned(),
                file.metadata(),
            ) else {
                continue;
            };
            let is_wanted = wanted.contains(name.as_str());
            total += if is_wanted { metadata.len() } else { 0 };
            let is_abandoned = name.starts_with('.')
                && metadata
                    .modified()?
                    .elapsed()
                    .is_ok_and(|age| age.as_secs() > 24 * 3600);
            if is_abandoned || (name.ends_with(".record") && (!is_wanted || total > MOST_BYTES)) {
                fs::remove_file(file.path())?;
            }
        }
        Ok(())
    }
}

fn records_of(statuses: &BTreeMap<String, Remembered>) -> BTreeSet<&str> {
    statuses
        .values()
        .filter_map(|remembered| remembered.record.as_deref())
        .collect()
}

impl Draft {
    pub fn begin(corpus: &Path, info: &RunInfo) -> Self {
        Self(Memory::of(corpus).and_then(|memory| memory.begin(info)))
    }

    pub fn add(&mut self, result: &CaseResult) {
        if let Some(pending) = self.0.as_mut().filter(|_| result.status.has_verdict()) {
            pending.add(result);
        }
    }

    pub fn commit(self) {
        let _ = self.0.map(Pending::commit);
    }
}

impl Pending {
    fn add(&mut self, result: &CaseResult) {
        let fits = self.writer.bytes < MOST_BYTES / 2 && weight(result) <= LARGEST_RESULT;
        if fits {
            self.writer.add(result);
        }
        let remembered = Remembered {
            status: result.status,
            millis: result.millis,
            case_sha256: result.case.files.digest(),
            binary_sha256: self.binary_sha256.clone(),
            record: fits.then(|| self.name.clone()),
        };
        self.cases.insert(result.case.name.clone(), remembered);
    }

    /// Merges into the index under a lock, so that two runs at once keep each other's results.
    fn commit(self) -> io::Result<()> {
        let lock = File::create(self.memory.folder.join("lock"))?;
        lock.lock()?;
        let mut index = self.memory.index();
        if index.version > VERSION {
            return Ok(());
        }
        // Without the details, the statuses are still worth keeping.
        let _ = self.writer.finish_by(AtomicFile::commit_unsynced);
        index.version = VERSION;
        index.cases.extend(self.cases);
        let mut file = AtomicFile::create(&self.memory.folder.join(INDEX))?;
        file.write_all(&serde_json::to_vec(&index)?)?;
        file.commit_unsynced()?;
        self.memory.trim(&index)
    }
}

/// The bytes of content that a result holds.
fn weight(result: &CaseResult) -> usize {
    let observation = &result.observation;
    let history = observation.history.iter().flat_map(|history| {
        history.initial.iter().map(|(_, node)| node).chain(
            history
                .steps
                .iter()
                .flatten()
                .filter_map(|change| change.node.as_ref()),
        )
    });
    let nodes = result
        .case
        .files
        .iter()
        .map(|(_, node)| node)
        .chain(
            observation
                .probes
                .iter()
                .filter_map(|probe| probe.reading.as_ref()),
        )
        .chain(history);
    let output = observation
        .steps
        .iter()
        .map(|step| step.output.stdout.len() + step.output.stderr.len());
    nodes
        .filter_map(Node::content)
        .map(|content| content.len())
        .chain(output)
        .sum()
}
