//! Searching in what a case printed, and in what it expects.

use std::collections::HashMap;

use regex::bytes::{Regex, RegexBuilder};

use crate::case::{Assertion, Case, Operation, Rule, Stream};
use crate::explorer::state::{Entry, Verdict};
use crate::report::{RuleWords, rule_heading};

/// Plain text, in any letter case.
pub struct Needle(Regex);

pub struct OutputSearch {
    needle: Needle,
    /// By name, with the revision of the result. A new result should cost only its own search.
    answers: HashMap<String, (u64, bool)>,
}

impl Needle {
    /// `None` if the text is too long.
    pub fn new(text: &str) -> Option<Self> {
        let mut builder = RegexBuilder::new(&regex::escape(text));
        builder.case_insensitive(true).build().ok().map(Self)
    }

    pub fn is_expected_by(&self, entry: &Entry) -> bool {
        let Some(loaded) = &entry.loaded else {
            return false;
        };
        let is_in_file = |rule: &Rule| match rule {
            Rule::FileEquals { content, .. } => self.0.is_match(content),
            Rule::Prints { lines, .. } => lines.iter().any(|line| self.0.is_match(line)),
            _ => false,
        };
        let is_in_golden = |rule: &Rule| match rule {
            Rule::Asserts(Assertion::Equals { expected, .. }) => {
                let mut files = loaded.case.initial_tree.iter();
                files.any(|(path, node)| {
                    expected.as_bytes().ends_with(path.name())
                        && node.content().is_some_and(|text| self.0.is_match(text))
                })
            }
            _ => false,
        };
        self.0.is_match(loaded.expectation_text.as_bytes())
            || loaded
                .case
                .rules()
                .any(|rule| is_in_file(rule) || is_in_golden(rule))
    }

    fn was_printed_by(&self, entry: &Entry) -> bool {
        let mut details = entry.verdicts.iter().filter_map(Verdict::held_details);
        details.any(|details| {
            let is_in = |stream| self.0.is_match(details.transcript().text(stream));
            Stream::BOTH.into_iter().any(is_in)
        })
    }
}

impl OutputSearch {
    pub fn new(needle: Needle) -> Self {
        let answers = HashMap::new();
        Self { needle, answers }
    }

    pub fn finds(&mut self, entry: &Entry) -> bool {
        if let Some(&(revision, answer)) = self.answers.get(&entry.name)
            && revision == entry.result_revision
        {
            return answer;
        }
        let answer = self.needle.was_printed_by(entry);
        let name = entry.name.clone();
        self.answers.insert(name, (entry.result_revision, answer));
        answer
    }
}

/// Each expectation as the screen words it, and each pattern as it is written too.
pub fn expectation_text(case: &Case) -> String {
    let mut lines = Vec::new();
    for rule in case.rules() {
        lines.push(rule_heading(rule));
        lines.push(RuleWords::of(rule, false).to_string());
        lines.extend(rule.pattern().map(str::to_owned));
    }
    let checks = case
        .script_lines()
        .filter(|line| matches!(line.operation, Operation::Check(_)));
    lines.extend(checks.map(|line| line.text.clone()));
    lines.join("\n")
}
