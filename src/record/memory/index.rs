//! The file that holds every remembered status of one corpus and binary.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Remembered;
use crate::disk::AtomicFile;
use crate::record::v1;
use crate::run::Status;

const FILE_NAME: &str = "index.json";
const VERSION: u32 = 1;

pub struct Index {
    pub cases: BTreeMap<String, Remembered>,
    /// A newer release wrote it, so writing it again would lose what that release stored.
    pub is_newer: bool,
}

/// The part of the file that every version has.
#[derive(Default, Deserialize)]
struct VersionTag {
    version: u32,
}

/// Version 1 of the file. It is a released format, as a record is.
#[derive(Default, Serialize, Deserialize)]
struct IndexV1 {
    version: u32,
    #[serde(default)]
    cases: BTreeMap<String, EntryV1>,
}

#[derive(Serialize, Deserialize)]
struct EntryV1 {
    status: v1::Status,
    millis: u64,
    case_sha256: String,
    binary_sha256: Option<String>,
    #[serde(default, skip_serializing_if = "v1::EnvId::is_usual")]
    env: v1::EnvId,
    record: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    outdated: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    earlier: Option<Box<EntryV1>>,
}

impl Index {
    pub fn exists(folder: &Path) -> bool {
        folder.join(FILE_NAME).exists()
    }

    /// An index that is missing or damaged reads as empty.
    pub fn read(folder: &Path) -> Self {
        let bytes = fs::read(folder.join(FILE_NAME)).unwrap_or_default();
        let tag: VersionTag = serde_json::from_slice(&bytes).unwrap_or_default();
        let stored: IndexV1 = serde_json::from_slice(&bytes).unwrap_or_default();
        let cases = stored.cases.into_iter();
        Self {
            cases: cases.map(|(name, entry)| (name, entry.into())).collect(),
            is_newer: tag.version > VERSION,
        }
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        let cases = self.cases.clone().into_iter();
        let stored = IndexV1 {
            version: VERSION,
            cases: cases.map(|(name, case)| (name, case.into())).collect(),
        };
        let mut file = AtomicFile::create(&folder.join(FILE_NAME))?;
        file.write_all(&serde_json::to_vec(&stored)?)?;
        file.commit_unsynced()
    }
}

/// The file names of the records that hold the details of these cases.
pub fn records_of(cases: &BTreeMap<String, Remembered>) -> BTreeSet<&str> {
    let earlier = cases.values().filter_map(|case| case.earlier.as_deref());
    let results = cases.values().chain(earlier);
    results.filter_map(|one| one.record.as_deref()).collect()
}

impl From<EntryV1> for Remembered {
    fn from(entry: EntryV1) -> Self {
        Self {
            status: match entry.status {
                // A case that was left out is never remembered, so this one skipped itself.
                v1::Status::Skipped => Status::Skipped,
                other => other.into(),
            },
            millis: entry.millis,
            case_sha256: entry.case_sha256,
            binary_sha256: entry.binary_sha256,
            env: entry.env.into(),
            record: entry.record,
            is_outdated: entry.outdated,
            earlier: entry.earlier.map(|earlier| Box::new((*earlier).into())),
        }
    }
}

impl From<Remembered> for EntryV1 {
    fn from(case: Remembered) -> Self {
        Self {
            status: case.status.into(),
            millis: case.millis,
            case_sha256: case.case_sha256,
            binary_sha256: case.binary_sha256,
            env: case.env.into(),
            record: case.record,
            outdated: case.is_outdated,
            earlier: case.earlier.map(|earlier| Box::new((*earlier).into())),
        }
    }
}
