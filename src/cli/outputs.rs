//! Everything that a run writes: its report, its JUnit file and its record.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::args::ReportArgs;
use super::{ExitStatus, console};
use crate::disk::AtomicFile;
use crate::record::RecordWriter;
use crate::report::{
    Footer, Header, HeldCase, HeldCases, InOrder, Junit, ReportFormat, largest_causes,
};
use crate::run::{CaseResult, Changes, Completeness, Gap, RunInfo, Tally};
use crate::text::count;

pub struct Outputs<'a> {
    entry_renderer: EntryRenderer<'a>,
    entries: InOrder<Entry>,
    held: Vec<HeldCase>,
    junit: Option<JunitFile>,
    record: Option<RecordWriter>,
    pub tally: Tally,
    /// An error on stdout is kept for the end, so that the files are still written.
    printed: Result<()>,
}

/// What one result adds to the report.
pub struct Entry {
    text: String,
    held: Option<HeldCase>,
}

/// Turns a result into its entry in the report. That can take a while, and needs no lock.
#[derive(Clone, Copy)]
pub struct EntryRenderer<'a> {
    format: ReportFormat,
    header: Header<'a>,
    coloured: bool,
}

impl EntryRenderer<'_> {
    pub fn shows_evidence(self, result: &CaseResult) -> bool {
        !result.status.held() || self.format == ReportFormat::Json
    }

    pub fn render(self, index: usize, result: &CaseResult) -> Entry {
        Entry {
            text: self.format.entry(index, result, self.coloured),
            held: self.format.hold(&self.header, result),
        }
    }
}

impl<'a> Outputs<'a> {
    /// Opens the files first, so that a bad path does not cost a whole run.
    pub fn open(args: &ReportArgs, header: Header<'a>) -> Result<Self> {
        let junit = args.junit.as_deref().map(JunitFile::create).transpose()?;
        let record = match &args.record {
            Some(path) => Some(RecordWriter::create(path, header.info)?),
            None => None,
        };
        let format = args.format.unwrap_or_default();
        Ok(Self {
            printed: console::print(&format.header(&header)),
            entry_renderer: EntryRenderer {
                format,
                header,
                coloured: console::is_coloured(),
            },
            entries: InOrder::new(),
            held: Vec::new(),
            junit,
            record,
            tally: Tally::default(),
        })
    }

    pub fn entry_renderer(&self) -> EntryRenderer<'a> {
        self.entry_renderer
    }

    pub fn add(&mut self, index: usize, result: &CaseResult, entry: Entry) {
        self.tally.add(result.status);
        if let Some(junit) = &mut self.junit {
            junit.report.add(index, result);
        }
        if let Some(record) = &mut self.record {
            record.add(result);
        }
        let mut due = String::new();
        for entry in self.entries.push(index, entry) {
            due += &entry.text;
            self.held.extend(entry.held);
        }
        self.print(&due);
    }

    fn print(&mut self, text: &str) {
        if self.printed.is_ok() && !text.is_empty() {
            self.printed = console::print(text);
        }
    }

    pub fn finish(
        mut self,
        completeness: &Completeness,
        gaps: &[Gap],
        changes: Option<&Changes>,
    ) -> Result<ExitStatus> {
        let EntryRenderer { format, header, .. } = self.entry_renderer;
        let tally = self.tally;
        if tally.unfinished > 0 {
            let cases = count(tally.unfinished, "case");
            console::note(format!("{cases} did not finish"));
        }
        if tally.is_all_skipped() {
            console::note("every case was skipped, so nothing was checked");
        }
        let gaps = gaps.iter().map(ToString::to_string).collect();
        let footer = Footer {
            tally,
            held: HeldCases::new(std::mem::take(&mut self.held)),
            gaps,
            changes: changes.cloned(),
        };
        if self.printed.is_ok() {
            self.printed = console::print_verbatim(&format.commands(&footer)).map(drop);
        }
        self.print(&format.footer(&footer));
        if !format.has_causes() {
            console::print_to_stderr(&largest_causes(&footer.held));
        }
        // Each output is finished before the error of any is reported.
        let junit = self.junit.map(|junit| junit.finish(header.info, &footer));
        let record = self.record.map(|record| record.finish(completeness));
        record.transpose()?;
        junit.transpose()?;
        self.printed?;
        Ok(ExitStatus::found_if(!footer.is_success()))
    }
}

struct JunitFile {
    path: PathBuf,
    file: AtomicFile,
    report: Junit,
}

impl JunitFile {
    fn create(path: &Path) -> Result<Self> {
        Ok(Self {
            path: path.to_owned(),
            file: AtomicFile::create(path).map_err(|error| junit_error(path, error))?,
            report: Junit::default(),
        })
    }

    fn finish(mut self, info: &RunInfo, footer: &Footer) -> Result<()> {
        let write = || {
            let xml = self.report.finish(info, footer).map_err(io::Error::other)?;
            self.file.write_all(xml.as_bytes())?;
            self.file.commit()
        };
        write().map_err(|error| junit_error(&self.path, error))
    }
}

fn junit_error(path: &Path, error: io::Error) -> anyhow::Error {
    anyhow!(
        "{} cannot be written: {error}; pass --junit a file in a writable folder",
        path.display()
    )
}
