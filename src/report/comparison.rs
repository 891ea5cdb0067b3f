//! A comparison of binaries: a matrix of verdicts, then the differences.

use std::collections::BTreeMap;
use std::io;
use std::iter::once;

use serde_json::{Value, json};

use super::excerpt::Excerpt;
use super::{json, markdown};
use crate::binary::Binary;
use crate::case::FormatId;
use crate::compare::{Aspect, ComparedCase, Criterion, Difference, letter};
use crate::disk::{Spool, Spooled};
use crate::record::v1;
use crate::run::Status;
use crate::text::{count, visible};

const DIFF_ROWS: usize = 40;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum ComparisonFormat {
    #[default]
    Text,
    Markdown,
    Json,
}

/// What the report says of one case.
pub struct ComparisonEntry {
    name: String,
    statuses: Vec<Status>,
    differences: usize,
    /// Its part of the report after the matrix.
    section: String,
}

impl ComparisonFormat {
    pub fn entry(self, name: &str, case: &ComparedCase) -> ComparisonEntry {
        let statuses: Vec<Status> = case.results.iter().map(|result| result.status).collect();
        let format = case
            .results
            .first()
            .map(|one| one.case.format)
            .unwrap_or_default();
        let lines = || {
            case.differences
                .iter()
                .flat_map(|one| difference_lines(one, format))
        };
        let section = match self {
            Self::Json => json::encode(&case_json(name, &statuses, &case.differences)),
            _ if case.differences.is_empty() => String::new(),
            Self::Text => {
                let body: String = lines().map(|line| format!("    {line}\n")).collect();
                format!("\nDIFF {}\n{body}", visible(name))
            }
            Self::Markdown => {
                let title = markdown::escape(&visible(name));
                let body = markdown::code_block(&Vec::from_iter(lines()), "");
                format!("\n### {title}\n\n{body}")
            }
        };
        ComparisonEntry {
            name: name.to_owned(),
            statuses,
            differences: case.differences.len(),
            section,
        }
    }
}

/// The matrix comes first and needs every case, so the sections are set aside until the end.
pub struct Comparison {
    format: ComparisonFormat,
    criterion: Criterion,
    binaries: Vec<Binary>,
    /// The cases that are listed.
    rows: BTreeMap<String, Row>,
    compared: usize,
    unfinished: usize,
    /// By every binary.
    skipped: usize,
    sections: Spool,
    /// The reasons why the comparison is incomplete.
    pub gaps: Vec<String>,
}

struct Row {
    statuses: Vec<Status>,
    differences: usize,
    section: io::Result<Spooled>,
}

impl Comparison {
    pub fn new(format: ComparisonFormat, criterion: Criterion, binaries: Vec<Binary>) -> Self {
        Self {
            format,
            criterion,
            binaries,
            rows: BTreeMap::new(),
            compared: 0,
            unfinished: 0,
            skipped: 0,
            sections: Spool::default(),
            gaps: Vec::new(),
        }
    }

    pub fn add(&mut self, entry: ComparisonEntry) {
        self.compared += 1;
        if entry.statuses.iter().any(|status| !status.is_finished()) {
            self.unfinished += 1;
        }
        if entry
            .statuses
            .iter()
            .all(|status| *status == Status::Skipped)
        {
            self.skipped += 1;
        }
        if self.criterion == Criterion::Verdicts && entry.differences == 0 {
            return;
        }
        let row = Row {
            statuses: entry.statuses,
            differences: entry.differences,
            section: self.sections.push(entry.section.as_bytes()),
        };
        self.rows.insert(entry.name, row);
    }

    pub fn differing(&self) -> usize {
        self.rows.values().filter(|row| row.differences > 0).count()
    }

    pub fn unfinished(&self) -> usize {
        self.unfinished
    }

    pub fn is_all_skipped(&self) -> bool {
        self.skipped > 0 && self.skipped == self.compared
    }

    /// The report, a case at a time.
    pub fn pieces(&self) -> impl Iterator<Item = io::Result<String>> {
        let sections = self
            .rows
            .values()
            .enumerate()
            .map(|(index, row)| self.section(index, row));
        once(Ok(self.header()))
            .chain(sections)
            .chain(once(Ok(self.footer())))
    }

    fn header(&self) -> String {
        match self.format {
            ComparisonFormat::Text => self.text_matrix(),
            ComparisonFormat::Markdown => self.markdown_matrix(),
            ComparisonFormat::Json => {
                let binaries: Vec<v1::Binary> = self.binaries.iter().map(Into::into).collect();
                let (version, binaries) = (json::VERSION, json::encode(&binaries));
                format!(r#"{{"version":{version},"binaries":{binaries},"cases":["#)
            }
        }
    }

    fn section(&self, index: usize, row: &Row) -> io::Result<String> {
        let bytes = match &row.section {
            Ok(spooled) => self.sections.read(*spooled)?,
            Err(error) => return Err(io::Error::other(error.to_string())),
        };
        let needs_comma = self.format == ComparisonFormat::Json && index > 0;
        let separator = if needs_comma { "," } else { "" };
        Ok(format!("{separator}{}", String::from_utf8_lossy(&bytes)))
    }

    fn footer(&self) -> String {
        let gaps = self.gaps.iter();
        match self.format {
            ComparisonFormat::Text => {
                let gaps: String = gaps.map(|gap| format!("INCOMPLETE: {gap}\n")).collect();
                format!("\n{gaps}compare: {}\n", self.summary())
            }
            ComparisonFormat::Markdown => gaps.map(|gap| markdown::gap(gap)).collect(),
            ComparisonFormat::Json => {
                let (differing, gaps) = (self.differing(), json::encode(&self.gaps));
                // Where `cases` is not all of them, their number is not known otherwise.
                let compared = match self.criterion {
                    Criterion::AnyDifference => String::new(),
                    Criterion::Verdicts => format!("\"compared\":{},", self.compared),
                };
                format!("],{compared}\"differing\":{differing},\"gaps\":{gaps}}}\n")
            }
        }
    }

    fn summary(&self) -> String {
        let (differing, cases) = (self.differing(), count(self.compared, "case"));
        let summary = match self.criterion {
            Criterion::AnyDifference => format!("{differing} of {cases} differ"),
            Criterion::Verdicts => format!("the verdicts differ in {differing} of {cases}"),
        };
        match self.skipped {
            0 => summary,
            skipped => format!("{summary}, {skipped} skipped"),
        }
    }

    fn text_matrix(&self) -> String {
        let mut text = String::new();
        let mut letters = String::new();
        for (index, binary) in self.binaries.iter().enumerate() {
            text += &format!("{}: {}\n", letter(index), binary.describe());
            letters += &format!("{:<6}", letter(index));
        }
        text += &format!("\n{}\n", letters.trim_end());
        for (name, row) in &self.rows {
            for status in &row.statuses {
                text += &format!("{:<5} ", status.word().to_lowercase());
            }
            let sign = if row.differences > 0 { '≠' } else { ' ' };
            text += &format!("{sign} {}\n", visible(name));
        }
        text
    }

    fn markdown_matrix(&self) -> String {
        let mut page = format!("## Comparison: {}\n\n| Case |", self.summary());
        for (index, binary) in self.binaries.iter().enumerate() {
            let label = markdown::escape(&binary.label());
            page += &format!(" {}: {label} |", letter(index));
        }
        let columns = "---|".repeat(self.binaries.len());
        page += &format!(" Differences |\n|---|{columns}---:|\n");
        for (name, row) in &self.rows {
            page += &format!("| {} |", markdown::escape(&visible(name)));
            for status in &row.statuses {
                page += &format!(" {} |", status.word());
            }
            page += &format!(" {} |\n", row.differences);
        }
        page
    }
}

fn case_json(name: &str, statuses: &[Status], differences: &[Difference]) -> Value {
    let statuses: Vec<v1::Status> = statuses.iter().copied().map(Into::into).collect();
    json!({
        "name": name,
        "statuses": statuses,
        "differences": differences.iter().map(difference_json).collect::<Value>(),
    })
}

fn difference_lines(difference: &Difference, format: FormatId) -> Vec<String> {
    let signs = [letter(0), letter(difference.other)];
    let mut excerpt = Excerpt::default();
    if let Some(facts) = &difference.facts {
        for (sign, fact) in signs.iter().zip(facts) {
            excerpt.push(*sign, fact);
        }
    }
    if let Some(diff) = &difference.diff {
        excerpt.diff(diff, signs, DIFF_ROWS);
    }
    let mut lines = vec![difference.aspect.name_in(format)];
    lines.extend(excerpt.lines(2));
    lines
}

fn difference_json(difference: &Difference) -> Value {
    let aspect = match &difference.aspect {
        Aspect::Unseen => json!({ "type": "unseen" }),
        Aspect::Verdict => json!({ "type": "verdict" }),
        Aspect::Exit { step } => json!({ "type": "exit", "step": step + 1 }),
        Aspect::Output { step, stream } => {
            json!({ "type": "output", "step": step + 1, "stream": v1::Stream::from(*stream) })
        }
        Aspect::File { path } => json!({ "type": "file", "path": v1::Bytes::from(path) }),
    };
    let diff = difference.diff.as_ref();
    json!({
        "binaries": [0, difference.other],
        "aspect": aspect,
        "facts": difference.facts,
        "contents": diff.map(|diff| diff.sides.each_ref().map(v1::Bytes::from)),
    })
}
