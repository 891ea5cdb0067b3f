//! A comparison of binaries: a matrix of verdicts, then the differences.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::excerpt::Excerpt;
use super::{inert, json, markdown};
use crate::binary::Binary;
use crate::compare::{Aspect, ComparedCase, Difference, letter};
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

pub struct Comparison {
    binaries: Vec<Binary>,
    cases: BTreeMap<String, Compared>,
}

struct Compared {
    statuses: Vec<Status>,
    differences: Vec<Difference>,
}

impl Comparison {
    pub fn new(binaries: Vec<Binary>) -> Self {
        Self {
            binaries,
            cases: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, name: &str, case: ComparedCase) {
        let compared = Compared {
            statuses: case.results.iter().map(|result| result.status).collect(),
            differences: case.differences,
        };
        self.cases.insert(name.to_owned(), compared);
    }

    pub fn differing(&self) -> usize {
        self.differing_cases().count()
    }

    pub fn render(&self, format: ComparisonFormat) -> String {
        match format {
            ComparisonFormat::Text => inert(&self.text()),
            ComparisonFormat::Markdown => inert(&self.markdown()),
            ComparisonFormat::Json => json::encode(&self.json()) + "\n",
        }
    }

    fn summary(&self) -> String {
        format!(
            "{} of {} differ",
            self.differing(),
            count(self.cases.len(), "case")
        )
    }

    fn differing_cases(&self) -> impl Iterator<Item = (&String, &Compared)> {
        self.cases.iter().filter(|(_, case)| case.differs())
    }

    fn text(&self) -> String {
        let mut text = String::new();
        let mut letters = String::new();
        for (index, binary) in self.binaries.iter().enumerate() {
            text += &format!("{}: {}\n", letter(index), binary.describe());
            letters += &format!("{:<6}", letter(index));
        }
        text += &format!("\n{}\n", letters.trim_end());
        for (name, case) in &self.cases {
            for status in &case.statuses {
                text += &format!("{:<5} ", status.word().to_lowercase());
            }
            let sign = if case.differs() { '≠' } else { ' ' };
            text += &format!("{sign} {}\n", visible(name));
        }
        for (name, case) in self.differing_cases() {
            text += &format!("\nDIFF {}\n", visible(name));
            for line in case.lines() {
                text += &format!("    {line}\n");
            }
        }
        text + &format!("\ncompare: {}\n", self.summary())
    }

    fn markdown(&self) -> String {
        let mut page = format!("## Comparison: {}\n\n| Case |", self.summary());
        for (index, binary) in self.binaries.iter().enumerate() {
            let label = markdown::escape(&binary.label());
            page += &format!(" {}: {label} |", letter(index));
        }
        let columns = "---|".repeat(self.binaries.len());
        page += &format!(" Differences |\n|---|{columns}---:|\n");
        for (name, case) in &self.cases {
            page += &format!("| {} |", markdown::escape(&visible(name)));
            for status in &case.statuses {
                page += &format!(" {} |", status.word());
            }
            page += &format!(" {} |\n", case.differences.len());
        }
        for (name, case) in self.differing_cases() {
            page += &format!("\n### {}\n\n", markdown::escape(&visible(name)));
            page += &markdown::code_block(&case.lines(), "");
        }
        page
    }

    fn json(&self) -> Value {
        let binaries: Vec<v1::Binary> = self.binaries.iter().map(Into::into).collect();
        let cases = self.cases.iter().map(|(name, case)| case.json(name));
        json!({
            "version": json::VERSION,
            "binaries": binaries,
            "cases": cases.collect::<Value>(),
            "differing": self.differing(),
        })
    }
}

impl Compared {
    fn differs(&self) -> bool {
        !self.differences.is_empty()
    }

    fn lines(&self) -> Vec<String> {
        self.differences.iter().flat_map(difference_lines).collect()
    }

    fn json(&self, name: &str) -> Value {
        let statuses: Vec<v1::Status> = self.statuses.iter().copied().map(Into::into).collect();
        json!({
            "name": name,
            "statuses": statuses,
            "differences": self.differences.iter().map(difference_json).collect::<Value>(),
        })
    }
}

fn difference_lines(difference: &Difference) -> Vec<String> {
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
    let mut lines = vec![difference.aspect.to_string()];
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
