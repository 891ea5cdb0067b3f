//! The record format: a JSON line for the run, one for each case, and one that marks the end.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::disk::AtomicFile;
use crate::run::{CaseResult, RunInfo};
use crate::text::size;

const VERSION: u64 = 1;
const LARGEST_RECORD: u64 = 1 << 30;
const LONGEST_HEAD: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Head<T> {
    casebook_record: u64,
    run: T,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line<T> {
    Result(T),
    End { results: usize },
}

#[derive(Debug)]
pub struct Record {
    pub info: RunInfo,
    pub results: Vec<CaseResult>,
}

#[derive(Debug, thiserror::Error)]
#[error("{} {flaw}", path.display())]
pub struct RecordError {
    path: PathBuf,
    flaw: Flaw,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Flaw {
    #[error("cannot be read: {0}; pass a file that `casebook run --record` wrote")]
    Unreadable(#[from] io::Error),
    #[error("cannot be written: {0}; pass --record a file in a writable folder")]
    Unwritable(io::Error),
    #[error(
        "is not a Casebook record; pass a file that `casebook run --record` wrote, unpacked if it came in an archive"
    )]
    Foreign,
    #[error(
        "has record version {0}, and this Casebook reads version {VERSION}; install a newer Casebook"
    )]
    Newer(u64),
    #[error("is cut short after {0} results; fetch or record it again")]
    Cut(usize),
    #[error("is damaged on line {line} ({cause}); fetch or record it again")]
    Damaged { line: usize, cause: String },
    #[error(
        "is past the limit of {} for a record; split the run with --shard",
        size(LARGEST_RECORD)
    )]
    TooLarge,
}

impl Record {
    pub fn open(path: &Path) -> Result<Self, RecordError> {
        let read = || {
            let file = File::open(path)?;
            if file.metadata()?.len() > LARGEST_RECORD {
                Err(Flaw::TooLarge)
            } else {
                Self::read(BufReader::new(file.take(LARGEST_RECORD)))
            }
        };
        read().map_err(|flaw| RecordError {
            path: path.to_owned(),
            flaw,
        })
    }

    pub(super) fn read(mut source: impl BufRead) -> Result<Self, Flaw> {
        let mut first = Vec::new();
        source
            .by_ref()
            .take(LONGEST_HEAD)
            .read_until(b'\n', &mut first)?;
        let first = first.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&first);
        let is_ours = first.starts_with(br#"{"casebook_record""#);
        let head: Head<Option<serde_json::Value>> = serde_json::from_slice(first)
            .map_err(|_| if is_ours { Flaw::Cut(0) } else { Flaw::Foreign })?;
        if head.casebook_record > VERSION {
            return Err(Flaw::Newer(head.casebook_record));
        }
        let damaged = |line: usize, cause: &dyn ToString| Flaw::Damaged {
            line,
            cause: crate::text::clip(&cause.to_string(), 200),
        };
        let info = serde_json::from_value(head.run.unwrap_or_default())
            .map_err(|error| damaged(1, &error))?;
        let mut results = Vec::new();
        let mut lines = source
            .split(b'\n')
            .zip(2..)
            .filter(|(line, _)| !line.as_ref().is_ok_and(|line| line.trim_ascii().is_empty()));
        while let Some((line, number)) = lines.next() {
            match serde_json::from_slice(&line?) {
                Ok(Line::Result(result)) if CaseResult::is_consistent(&result) => {
                    results.push(result)
                }
                Ok(Line::Result(_)) => {
                    return Err(damaged(number, &"a pass whose expectations do not hold"));
                }
                Ok(Line::End { results: count }) if count != results.len() => {
                    return Err(damaged(number, &"results are missing"));
                }
                Ok(Line::End { .. }) if lines.next().is_some() => {
                    return Err(damaged(
                        number,
                        &"more follows the end; pass each record as a file of its own",
                    ));
                }
                Ok(Line::End { .. }) => return Ok(Self { info, results }),
                Err(error) if error.is_eof() => break,
                Err(error) => return Err(damaged(number, &error)),
            }
        }
        Err(Flaw::Cut(results.len()))
    }
}

/// Writes results as they come. The file appears only when it is whole.
pub struct RecordWriter {
    path: PathBuf,
    file: AtomicFile,
    results: usize,
    pub(super) bytes: u64,
    /// The first, to be told at the end so that it does not stop the run.
    flaw: Option<Flaw>,
}

impl RecordWriter {
    pub fn create(path: &Path, info: &RunInfo) -> Result<Self, RecordError> {
        let file = AtomicFile::create(path).map_err(|error| RecordError {
            path: path.to_owned(),
            flaw: Flaw::Unwritable(error),
        })?;
        let mut writer = Self {
            path: path.to_owned(),
            file,
            results: 0,
            bytes: 0,
            flaw: None,
        };
        writer.write_line(&Head {
            casebook_record: VERSION,
            run: info,
        });
        Ok(writer)
    }

    pub fn add(&mut self, result: &CaseResult) {
        self.results += 1;
        self.write_line(&Line::Result(result));
    }

    fn write_line(&mut self, line: &impl Serialize) {
        if self.flaw.is_none() {
            let written = serde_json::to_writer(&mut *self, line)
                .map_err(io::Error::from)
                .and_then(|()| self.write_all(b"\n"));
            self.flaw = written
                .err()
                .map(Flaw::Unwritable)
                .or((self.bytes > LARGEST_RECORD).then_some(Flaw::TooLarge));
        }
    }

    pub fn finish(self) -> Result<(), RecordError> {
        self.finish_by(AtomicFile::commit)
    }

    pub(super) fn finish_by(
        mut self,
        commit: fn(AtomicFile) -> io::Result<()>,
    ) -> Result<(), RecordError> {
        self.write_line(&Line::<()>::End {
            results: self.results,
        });
        self.flaw
            .map_or_else(|| commit(self.file).map_err(Flaw::Unwritable), Err)
            .map_err(|flaw| RecordError {
                path: self.path,
                flaw,
            })
    }
}

impl Write for RecordWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file
            .write(bytes)
            .inspect(|written| self.bytes += *written as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
