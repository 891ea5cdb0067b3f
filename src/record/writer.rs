//! Writing a record, a result at a time.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::error::{RecordError, RecordErrorKind};
use super::{LARGEST_RECORD, VERSION, v1};
use crate::case::FormatId;
use crate::disk::AtomicFile;
use crate::run::{CaseResult, Completeness, RunInfo};

/// The file appears only when it is whole.
pub struct RecordWriter {
    path: PathBuf,
    file: CountingFile,
    results: usize,
    /// Whether some result needs more than version 1 has.
    needs_newest: bool,
    /// The first error. It is reported at the end, so that it does not stop the run.
    error: Option<RecordErrorKind>,
}

impl RecordWriter {
    pub fn create(path: &Path, info: &RunInfo) -> Result<Self, RecordError> {
        let file = AtomicFile::create(path)
            .map_err(|error| RecordErrorKind::Unwritable(error).in_file(path))?;
        let mut writer = Self {
            path: path.to_owned(),
            file: CountingFile { file, bytes: 0 },
            results: 0,
            needs_newest: false,
            error: None,
        };
        writer.write_line(&v1::Header {
            casebook_record: 1,
            run: info.into(),
        });
        Ok(writer)
    }

    pub fn add(&mut self, result: &CaseResult) {
        self.results += 1;
        self.needs_newest |= result.case.format != FormatId::Protocol2;
        self.write_line(&v1::Line::Result(Box::new(result.into())));
    }

    pub(super) fn bytes_written(&self) -> u64 {
        self.file.bytes
    }

    fn write_line(&mut self, line: &impl Serialize) {
        if self.error.is_some() {
            return;
        }
        if let Err(error) = self.file.write_json_line(line) {
            self.error = Some(RecordErrorKind::Unwritable(error));
        } else if self.file.bytes > LARGEST_RECORD {
            self.error = Some(RecordErrorKind::TooLarge);
        }
    }

    /// The version is known only at the end. It takes the place of the 1 in the first line.
    fn set_version(&mut self) -> io::Result<()> {
        if !self.needs_newest {
            return Ok(());
        }
        let start = format!(r#"{{"casebook_record":{VERSION}"#);
        self.file.file.overwrite_start(start.as_bytes())
    }

    pub fn finish(self, completeness: &Completeness) -> Result<(), RecordError> {
        self.finish_with(completeness, AtomicFile::commit)
    }

    pub(super) fn finish_with(
        mut self,
        completeness: &Completeness,
        commit: fn(AtomicFile) -> io::Result<()>,
    ) -> Result<(), RecordError> {
        self.write_line(&v1::Line::End(v1::End::new(self.results, completeness)));
        let committed = match self.error.take() {
            Some(error) => Err(error),
            None => self
                .set_version()
                .and_then(|()| commit(self.file.file))
                .map_err(RecordErrorKind::Unwritable),
        };
        committed.map_err(|kind| kind.in_file(&self.path))
    }
}

struct CountingFile {
    file: AtomicFile,
    bytes: u64,
}

impl CountingFile {
    fn write_json_line(&mut self, value: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut *self, value)?;
        self.write_all(b"\n")
    }
}

impl Write for CountingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        self.bytes += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
