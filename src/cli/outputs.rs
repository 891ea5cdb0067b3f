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
    coloured: bool,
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
        let record = args.record.as_ref().map(|path| RecordWriter::create(path, heading.info)).transpose()?;
        let format = args.format.unwrap_or_default();
        let printed = console::print(&format.head(&heading));
        Ok(Self {
            format,
            heading,
            coloured: console::is_coloured(),
            entries: InOrder::new(),
            junit,
            record,
            tally: Tally::default(),
            printed,
        })
    }

    /// Gives the text that is now due on stdout, for [`print`](Self::print).
    pub fn add(&mut self, index: usize, result: &CaseResult) -> String {
        self.tally.add(result.status);
        self.junit.iter_mut().for_each(|(.., junit)| junit.add(index, result));
        self.record.iter_mut().for_each(|record| record.add(result));
        self.entries.push(index, self.format.entry(&self.heading, index, result, self.coloured)).concat()
    }

    pub fn print(&mut self, text: &str) {
        if self.printed.is_ok() && !text.is_empty() {
            self.printed = console::print(text);
        }
    }

    pub fn finish(mut self, gaps: Vec<String>) -> Result<Exit> {
        let ending = Ending { tally: self.tally, gaps };
        if ending.tally.unfinished > 0 {
            console::note(format!("{} did not finish", count(ending.tally.unfinished, "case")));
        }
        self.print(&self.format.foot(&ending));
        let junit = self.junit.map_or(Ok(()), |(path, mut file, junit)| {
            let xml = junit.finish(self.heading.info, &ending).map_err(std::io::Error::other);
            xml.and_then(|xml| file.write_all(xml.as_bytes()))
                .and_then(|()| file.commit())
                .map_err(|error| junit_error(&path, error))
        });
        self.record.map(RecordWriter::finish).transpose()?;
        junit.and(self.printed).map(|()| Exit::unless(!ending.is_success()))
    }
}

fn junit_error(path: &Path, error: std::io::Error) -> anyhow::Error {
    anyhow!("{} cannot be written: {error}; pass --junit a file in a writable folder", path.display())
}
