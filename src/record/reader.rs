//! Reading a record of any released version.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::error::{RecordError, RecordErrorKind};
use super::{LARGEST_RECORD, ResultStore, StoredResult, VERSION, v1};
use crate::run::{CaseResult, Completeness, RunInfo};

const LONGEST_HEADER: u64 = 1 << 20;

#[derive(Debug)]
pub struct Record {
    pub info: RunInfo,
    pub results: Vec<StoredResult>,
    pub completeness: Completeness,
}

/// The part of the first line that every version has.
#[derive(Deserialize)]
struct VersionTag {
    casebook_record: u64,
}

impl Record {
    pub fn open(path: &Path, store: &Arc<ResultStore>) -> Result<Self, RecordError> {
        Self::read_file(path, store).map_err(|kind| kind.in_file(path))
    }

    /// Reads only the first line.
    pub(super) fn read_info(path: &Path) -> Option<RunInfo> {
        let mut start = BufReader::new(File::open(path).ok()?.take(LONGEST_HEADER));
        let mut line = Vec::new();
        start.read_until(b'\n', &mut line).ok()?;
        let header: v1::Header = serde_json::from_slice(&line).ok()?;
        Some(header.run.into())
    }

    fn read_file(path: &Path, store: &Arc<ResultStore>) -> Result<Self, RecordErrorKind> {
        let file = File::open(path)?;
        if file.metadata()?.len() > LARGEST_RECORD {
            return Err(RecordErrorKind::TooLarge);
        }
        Self::read(BufReader::new(file.take(LARGEST_RECORD)), store)
    }

    pub(super) fn read(
        mut source: impl BufRead,
        store: &Arc<ResultStore>,
    ) -> Result<Self, RecordErrorKind> {
        let mut line = Vec::new();
        let mut start = source.by_ref().take(LONGEST_HEADER);
        start.read_until(b'\n', &mut line)?;
        let header = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
        match version_in(header)? {
            ..=VERSION => read_lines(header, source, store),
            newer => Err(RecordErrorKind::Newer(newer)),
        }
    }
}

fn version_in(header: &[u8]) -> Result<u64, RecordErrorKind> {
    match serde_json::from_slice::<VersionTag>(header) {
        Ok(tag) => Ok(tag.casebook_record),
        Err(_) if header.starts_with(br#"{"casebook_record""#) => {
            Err(RecordErrorKind::Truncated(0))
        }
        Err(_) => Err(RecordErrorKind::NotARecord),
    }
}

fn read_lines(
    header: &[u8],
    rest: impl BufRead,
    store: &Arc<ResultStore>,
) -> Result<Record, RecordErrorKind> {
    let header: v1::Header =
        serde_json::from_slice(header).map_err(|error| RecordErrorKind::damaged(1, error))?;
    let mut results = Vec::new();
    let mut end = None;
    let mut last_line = 1;
    for (line, number) in rest.split(b'\n').zip(2..) {
        let line = line?;
        if line.trim_ascii().is_empty() {
            continue;
        }
        if end.is_some() {
            let cause = "more follows the end; pass each record as a file of its own";
            return Err(RecordErrorKind::damaged(last_line, cause));
        }
        last_line = number;
        match serde_json::from_slice(&line) {
            Ok(v1::Line::Result(stored)) => {
                let result = CaseResult::from(*stored);
                if !result.is_consistent() {
                    let cause = "a result counts as expected, but its expectations do not hold";
                    return Err(RecordErrorKind::damaged(number, cause));
                }
                results.push(store.add(result, &line).map_err(RecordErrorKind::NoRoom)?);
            }
            Ok(v1::Line::End(found)) if found.results == results.len() => end = Some(found),
            Ok(v1::Line::End(_)) => {
                return Err(RecordErrorKind::damaged(number, "results are missing"));
            }
            Err(error) if error.is_eof() => break,
            Err(error) => return Err(RecordErrorKind::damaged(number, error)),
        }
    }
    let end = end.ok_or(RecordErrorKind::Truncated(results.len()))?;
    let info = header.run.into();
    let names = results.iter().map(|result| &result.name);
    Ok(Record {
        completeness: end.completeness(&info, names),
        info,
        results,
    })
}
