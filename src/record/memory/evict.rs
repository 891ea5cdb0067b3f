//! Keeping the memory within its limits.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use super::{BINARY_PATH_FILE, CORPUS_PATH_FILE, Memory};
use crate::disk::remove_tree;

pub const MOST_MEMORIES: usize = 32;
/// A draft this old was left by a crash, and is not one that another run is still writing.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 3600);

/// Some other memory. The fields are in the order that decides which is forgotten first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    corpus_exists: bool,
    binary_exists: bool,
    last_used: Option<SystemTime>,
    folder: PathBuf,
}

impl Candidate {
    fn of(folder: PathBuf) -> Self {
        let corpus = fs::read_to_string(folder.join(CORPUS_PATH_FILE));
        let binary = fs::read_to_string(folder.join(BINARY_PATH_FILE)).unwrap_or_default();
        let last_used = fs::metadata(&folder).and_then(|found| found.modified());
        Self {
            corpus_exists: corpus.is_ok_and(|corpus| Path::new(&corpus).exists()),
            binary_exists: binary.is_empty() || Path::new(&binary).exists(),
            last_used: last_used.ok(),
            folder,
        }
    }
}

impl Memory {
    /// Makes room for this one. Those whose corpus or binary is gone go first, then the oldest.
    pub(super) fn evict_other_memories(&self) {
        let Some(Ok(entries)) = self.folder.parent().map(fs::read_dir) else {
            return;
        };
        let folders = entries.flatten().map(|entry| entry.path());
        let mut others: Vec<Candidate> = folders.map(Candidate::of).collect();
        others.sort();
        let excess = others.len().saturating_sub(MOST_MEMORIES - 1);
        for other in &others[..excess] {
            // If it stays, the next new memory tries again.
            let _ = remove_tree(&other.folder);
        }
    }

    /// Removes the records that are not `wanted` or no longer fit, and abandoned drafts.
    pub(super) fn evict_records(&self, wanted: &BTreeSet<&str>) -> io::Result<()> {
        let mut files: Vec<fs::DirEntry> = fs::read_dir(&self.folder)?.flatten().collect();
        // A record's name starts with its time, so this puts the newest last.
        files.sort_by_cached_key(fs::DirEntry::file_name);
        let mut total = 0;
        for file in files.iter().rev() {
            let name = file.file_name().to_string_lossy().into_owned();
            let Ok(metadata) = file.metadata() else {
                continue;
            };
            let must_go = if name.starts_with('.') {
                let age = metadata.modified()?.elapsed().unwrap_or_default();
                age > ABANDONED_AFTER
            } else if wanted.contains(name.as_str()) {
                total += metadata.len();
                total > self.most_bytes
            } else {
                name.ends_with(".record")
            };
            if must_go {
                fs::remove_file(file.path())?;
            }
        }
        Ok(())
    }
}
