//! A comparison of binaries: a matrix of verdicts, then the differences.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::excerpt::Excerpt;
use super::{inert, json, markdown};
use crate::binary::Binary;
use crate::compare::{Aspect, Difference, letter};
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

    pub fn add(&mut self, name: String, statuses: Vec<Status>, differences: Vec<Difference>) {
        self.cases.insert(
            name,
            Compared {
                statuses,
                differences,
            },
        );
    }

    pub fn differing(&self) -> usize {
        self.cases
            .values()
            .filter(|case| !case.differences.is_empty())
            .count()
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

    fn with_differences(&self) -> impl Iterator<Item = (String, Vec<String>)> {
        let differing = self
            .cases
            .iter()
            .filter(|(_, case)| !case.differences.is_empty());
        differing.map(|(name, case)| {
            (
                visible(name),
                case.differences.iter().flat_map(difference_lines).collect(),
            )
        })
    }

    fn text(&self) -> String {
        let mut lines: Vec<String> = self
            .binaries
            .iter()
            .enumerate()
            .map(|(index, binary)| format!("{}: {}", letter(index), binary.describe()))
            .collect();
        lines.extend([
            String::new(),
            (0..self.binaries.len())
                .map(|index| format!("{:<6}", letter(index)))
                .collect::<String>()
                .trim_end()
                .to_owned(),
        ]);
        for (name, case) in &self.cases {
            let statuses: String = case
                .statuses
                .iter()
                .map(|status| format!("{:<5} ", status.word().to_lowercase()))
                .collect();
            lines.push(format!(
                "{statuses}{} {}",
                if case.differences.is_empty() {
                    ' '
                } else {
                    '≠'
                },
                visible(name)
            ));
        }
        for (name, differences) in self.with_differences() {
            lines.extend([String::new(), format!("DIFF {name}")]);
            lines.extend(differences.iter().map(|line| format!("    {line}")));
        }
        format!("{}\n\ncompare: {}\n", lines.join("\n"), self.summary())
    }

    fn markdown(&self) -> String {
        let heads: String = self
            .binaries
            .iter()
            .enumerate()
            .map(|(index, binary)| {
                format!(
                    " {}: {} |",
                    letter(index),
                    markdown::escape(&binary.label())
                )
            })
            .collect();
        let mut page = format!(
            "## Comparison: {}\n\n| Case |{heads} Differences |\n|---|{}---:|\n",
            self.summary(),
            "---|".repeat(self.binaries.len())
        );
        for (name, case) in &self.cases {
            let statuses: String = case
                .statuses
                .iter()
                .map(|status| format!(" {} |", status.word()))
                .collect();
            page += &format!(
                "| {} |{statuses} {} |\n",
                markdown::escape(&visible(name)),
                case.differences.len()
            );
        }
        self.with_differences().fold(page, |page, (name, lines)| {
            page + &format!(
                "\n### {}\n\n{}",
                markdown::escape(&name),
                markdown::code_block(&lines, "")
            )
        })
    }

    fn json(&self) -> Value {
        let case = |(name, case): (&String, &Compared)| json!({ "name": name, "statuses": case.statuses, "differences": case.differences.iter().map(difference_json).collect::<Value>() });
        json!({ "version": json::VERSION, "binaries": self.binaries, "cases": self.cases.iter().map(case).collect::<Value>(), "differing": self.differing() })
    }
}

fn difference_lines(difference: &Difference) -> Vec<String> {
    let signs = [letter(0), letter(difference.other)];
    let mut excerpt = Excerpt::default();
    for (sign, fact) in signs.iter().zip(difference.facts().into_iter().flatten()) {
        excerpt.push(sign.to_string(), fact.as_str());
    }
    if let Some(diff) = difference.diff() {
        excerpt.diff(diff, signs, DIFF_ROWS);
    }
    std::iter::once(difference.aspect.to_string())
        .chain(excerpt.lines(2))
        .collect()
}

fn difference_json(difference: &Difference) -> Value {
    let aspect = match &difference.aspect {
        Aspect::Unseen => json!({ "type": "unseen" }),
        Aspect::Verdict => json!({ "type": "verdict" }),
        Aspect::Exit { step } => json!({ "type": "exit", "step": step + 1 }),
        Aspect::Output { step, stream } => {
            json!({ "type": "output", "step": step + 1, "stream": stream })
        }
        Aspect::File { path } => json!({ "type": "file", "path": path }),
    };
    json!({ "binaries": [0, difference.other], "aspect": aspect, "facts": difference.facts(), "contents": difference.diff().map(|diff| &diff.sides) })
}
