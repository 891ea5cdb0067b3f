//! Everything that a run writes: its report, its JUnit file and its record.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::args::ReportArgs;
use super::{Exit, console};
use crate::disk::AtomicFile;
use crate::record::RecordWriter;
use crate::report::{Ending, Format, Heading, InOrder, Junit};
use crate::run::{CaseResult, Tally};
use crate::text::count;

pub struct Outputs<'a> {
    format: Format,
    heading: Heading<'a>,
    entries: InOrder<String>,
    junit: Option<(PathBuf, AtomicFile, Junit)>,
    record: Option<RecordWriter>,
    pub tally: Tally,
    /// Kept for the end, so that the files are still written.
    printed: Result<()>,
}

impl<'a> Outputs<'a> {
    /// Opens the files first: a bad path should not cost a whole run.
    pub fn open(args: &ReportArgs, heading: Heading<'a>) -> Result<Self> {
        let junit = args
            .junit
            .as_ref()
            .map(|path| {
                AtomicFile::create(path)
                    .map(|file| (path.clone(), file, Junit::default()))
                    .map_err(|error| junit_error(path, error))
            })
            .transpose()?;
        let record = args
            .record
            .as_ref()
            .map(|path| RecordWriter::create(path, heading.info))
            .transpose()?;
        let format = args.format.unwrap_or_default();
        let printed = console::print(&format.head(&heading));
        Ok(Self {
            format,
            heading,
            entries: InOrder::new(),
            junit,
            record,
            tally: Tally::default(),
            printed,
        })
    }

    /// What writes a case's entry for [`add`](Self::add).
    pub fn pen(&self) -> impl Fn(usize, &CaseResult) -> String + use<'a> {
        let (format, heading, coloured) = (self.format, self.heading, console::is_coloured());
        move |index, result| format.entry(&heading, index, result, coloured)
    }

    pub fn add(&mut self, index: usize, result: &CaseResult, entry: String) {
        self.tally.add(result.status);
        if let Some((.., junit)) = &mut self.junit {
            junit.add(index, result);
        }
        if let Some(record) = &mut self.record {
            record.add(result);
        }
        let due = self.entries.push(index, entry).concat();
        self.print(&due);
    }

    fn print(&mut self, text: &str) {
        if self.printed.is_ok() && !text.is_empty() {
            self.printed = console::print(text);
        }
    }

    pub fn finish(mut self, gaps: Vec<String>) -> Result<Exit> {
        let ending = Ending {
            tally: self.tally,
            gaps,
        };
        if ending.tally.unfinished > 0 {
            console::note(format!(
                "{} did not finish",
                count(ending.tally.unfinished, "case")
            ));
        }
        self.print(&self.format.foot(&ending));
        let junit = self.junit.map_or(Ok(()), |(path, mut file, junit)| {
            let xml = junit
                .finish(self.heading.info, &ending)
                .map_err(std::io::Error::other);
            xml.and_then(|xml| file.write_all(xml.as_bytes()))
                .and_then(|()| file.commit())
                .map_err(|error| junit_error(&path, error))
        });
        self.record.map(RecordWriter::finish).transpose()?;
        junit
            .and(self.printed)
            .map(|()| Exit::unless(!ending.is_success()))
    }
}

fn junit_error(path: &Path, error: std::io::Error) -> anyhow::Error {
    anyhow!(
        "{} cannot be written: {error}; pass --junit a file in a writable folder",
        path.display()
    )
}
