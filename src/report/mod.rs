//! Results as words: text, JSON, TAP, Markdown, GitHub annotations and JUnit.
//!
//! Whatever came from a case or a child passes through `text::visible`, and never starts a line.

mod comparison;
mod detail;
mod excerpt;
mod findings;
mod github;
mod json;
mod junit;
mod markdown;
mod ordered;
mod tap;
mod text;

pub use comparison::{Comparison, ComparisonFormat};
pub use detail::details;
pub use excerpt::edit_lines;
pub use findings::finding_lines;
pub use junit::Junit;
pub use ordered::InOrder;

use crate::run::{CaseResult, RunInfo, Tally};

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Tap,
    Markdown,
    Github,
}

/// What a report says before its first case.
#[derive(Clone, Copy)]
pub struct Heading<'a> {
    pub info: &'a RunInfo,
    pub cases: usize,
}

/// What a report says after its last.
pub struct Ending {
    pub tally: Tally,
    /// Reasons why results may be missing, which keep the run from counting as passed.
    pub gaps: Vec<String>,
}

impl Ending {
    pub fn is_success(&self) -> bool {
        self.tally.is_as_expected() && self.gaps.is_empty()
    }
}

/// A report is its head, one entry for each case in order, and its foot.
/// Entries are made one at a time, so that no result has to be kept for the end.
impl Format {
    pub fn head(self, heading: &Heading<'_>) -> String {
        match self {
            Self::Text | Self::Github => String::new(),
            Self::Json => json::head(heading),
            Self::Tap => tap::head(heading),
            Self::Markdown => markdown::head(heading),
        }
    }

    pub fn entry(
        self,
        heading: &Heading<'_>,
        index: usize,
        result: &CaseResult,
        coloured: bool,
    ) -> String {
        match self {
            Self::Text => inert(&text::entry(result, coloured)),
            Self::Github => {
                inert(&(text::entry(result, false) + &github::annotations(heading, result)))
            }
            Self::Json => json::entry(index, result),
            Self::Tap => inert(&tap::entry(index, result)),
            Self::Markdown => inert(&markdown::entry(result)),
        }
    }

    pub fn foot(self, ending: &Ending) -> String {
        match self {
            Self::Text => text::foot(ending),
            Self::Github => github::foot(ending) + &text::foot(ending),
            Self::Json => json::foot(ending),
            Self::Tap => tap::foot(ending),
            Self::Markdown => markdown::foot(ending),
        }
    }
}

/// CI runners obey `##[command]` and `##vso[command]` anywhere in a line.
pub fn inert(text: &str) -> String {
    text.replace("##[", "##‹[›").replace("##vso[", "##vso‹[›")
}
