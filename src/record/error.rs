//! Why a record cannot be read or written.

use std::io;
use std::path::{Path, PathBuf};

use super::{LARGEST_RECORD, VERSION};
use crate::text::{clip, size};

#[derive(Debug, thiserror::Error)]
#[error("{} {kind}", path.display())]
pub struct RecordError {
    path: PathBuf,
    kind: RecordErrorKind,
}

#[derive(Debug, thiserror::Error)]
pub enum RecordErrorKind {
    #[error("cannot be read: {0}; pass a file that `casebook run --record` wrote")]
    Unreadable(#[from] io::Error),
    #[error("cannot be written: {0}; pass --record a file in a writable folder")]
    Unwritable(io::Error),
    #[error(
        "is not a Casebook record; pass a file that `casebook run --record` wrote, \
         unpacked if it came in an archive"
    )]
    NotARecord,
    #[error(
        "has record version {0}, and this Casebook reads version {VERSION}; \
         install a newer Casebook"
    )]
    Newer(u64),
    #[error("is too large for memory, and cannot be copied to TMPDIR: {0}; make room there")]
    NoRoom(io::Error),
    #[error("is cut short after {0} results; fetch or record it again")]
    Truncated(usize),
    #[error("is damaged on line {line} ({cause}); fetch or record it again")]
    Damaged { line: usize, cause: String },
    #[error(
        "is past the limit of {} for a record; split the run with --shard",
        size(LARGEST_RECORD)
    )]
    TooLarge,
}

impl RecordErrorKind {
    pub fn damaged(line: usize, cause: impl ToString) -> Self {
        let cause = clip(&cause.to_string(), 200);
        Self::Damaged { line, cause }
    }

    pub fn in_file(self, path: &Path) -> RecordError {
        RecordError {
            path: path.to_owned(),
            kind: self,
        }
    }
}
