//! Results as words: text, JSON, TAP, Markdown, GitHub annotations and JUnit.
//!
//! Whatever came from a case or a child passes through `text::visible`, and never starts a line.

mod causes;
mod comparison;
mod detail;
mod excerpt;
mod findings;
mod github;
mod held;
mod inert;
mod json;
mod junit;
mod markdown;
mod ordered;
mod rule_words;
mod specification;
mod tap;
mod text;

pub use causes::largest_causes;
pub use comparison::{Comparison, ComparisonFormat};
pub use detail::details;
pub use excerpt::edit_lines;
pub use findings::finding_lines;
pub use held::{HeldCase, HeldCases};
pub use inert::inert;
pub use junit::Junit;
pub use ordered::InOrder;
pub use rule_words::{RuleWords, Subject, rule_heading};
pub use specification::{Specification, SpecificationFormat};

use crate::run::{CaseResult, Changes, RunInfo, Tally};

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum ReportFormat {
    #[default]
    Text,
    Json,
    Tap,
    Markdown,
    Github,
}

/// What a report says before its first case.
#[derive(Clone, Copy)]
pub struct Header<'a> {
    pub info: &'a RunInfo,
    pub cases: usize,
}

/// What a report says after its last.
pub struct Footer {
    pub tally: Tally,
    pub held: HeldCases,
    /// Reasons why results may be missing, which keep the run from counting as passed.
    pub gaps: Vec<String>,
    /// `None` if there is no earlier run to compare with.
    pub changes: Option<Changes>,
}

impl Footer {
    pub fn is_success(&self) -> bool {
        self.tally.is_as_expected() && self.gaps.is_empty()
    }
}

/// A report is its header, one entry for each case in order, and its footer.
/// Entries are made one at a time, so that no result has to be kept for the end.
impl ReportFormat {
    pub fn header(self, header: &Header<'_>) -> String {
        match self {
            Self::Text | Self::Github => String::new(),
            Self::Json => json::header(header),
            Self::Tap => tap::header(header),
            Self::Markdown => markdown::header(header),
        }
    }

    pub fn entry(self, index: usize, result: &CaseResult, coloured: bool) -> String {
        match self {
            Self::Text => text::entry(result, coloured),
            Self::Github => text::entry(result, false),
            Self::Json => json::entry(index, result),
            Self::Tap => tap::entry(index, result),
            Self::Markdown => String::new(),
        }
    }

    /// What the footer needs to know of this case, if anything.
    pub fn hold(self, header: &Header<'_>, result: &CaseResult) -> Option<HeldCase> {
        let mut held = HeldCase {
            name: result.case.name.clone(),
            symptoms: result.status.fails_the_run().then(|| result.symptoms()),
            annotations: Vec::new(),
            section: None,
        };
        match self {
            Self::Github => held.annotations = github::annotations(header, result),
            Self::Markdown => held.section = markdown::section(result),
            Self::Text | Self::Json | Self::Tap => {}
        }
        (held.symptoms.is_some() || held.section.is_some()).then_some(held)
    }

    /// Whether the report itself has the causes.
    pub fn has_causes(self) -> bool {
        matches!(self, Self::Json | Self::Markdown)
    }

    /// What the CI service is meant to obey. It comes before the footer.
    pub fn commands(self, footer: &Footer) -> String {
        match self {
            Self::Github => github::commands(footer),
            Self::Text | Self::Json | Self::Tap | Self::Markdown => String::new(),
        }
    }

    pub fn footer(self, footer: &Footer) -> String {
        match self {
            Self::Text | Self::Github => text::footer(footer),
            Self::Json => json::footer(footer),
            Self::Tap => tap::footer(footer),
            Self::Markdown => markdown::footer(footer),
        }
    }
}
