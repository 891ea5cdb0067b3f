//! The words for an expectation, which the explorer and `show` share.

use std::fmt;

use crate::case::Rule;
use crate::pattern::Reading;
use crate::text::visible;

/// What an expectation asks for. Its [heading](rule_heading) names the stream or the file.
pub struct RuleWords {
    /// Words of Casebook's own, such as `never: `. May be empty.
    pub label: &'static str,
    pub subject: Subject,
}

pub enum Subject {
    /// Harmless text on one line. Empty if the label says it all.
    Text(String),
    Reading(Reading),
}

impl RuleWords {
    /// With `shows_source`, a pattern stays as it is written.
    pub fn of(rule: &Rule, shows_source: bool) -> Self {
        match rule {
            Rule::ExitCode { .. }
            | Rule::Prints { .. }
            | Rule::Succeeds { .. }
            | Rule::Asserts(_) => Self::text("", rule),
            Rule::Output { pattern, .. } | Rule::FileMatches { pattern, .. } => {
                Self::of_pattern(rule, pattern, shows_source)
            }
            Rule::FileEquals { path, .. } => Self::text("", path),
            Rule::FileExists { path } => Self::text("exists: ", path),
            Rule::Absent { path } => Self::text("absent: ", path),
        }
    }

    fn of_pattern(rule: &Rule, pattern: &str, shows_source: bool) -> Self {
        let label = if rule.is_negated() { "never: " } else { "" };
        if shows_source {
            return Self::text(label, visible(pattern.replace('\n', r"\n")));
        }
        let reading = Reading::of(pattern);
        if reading.is_nothing() {
            let label = match rule.stream() {
                Some(_) if rule.is_negated() => "some output",
                Some(_) => "no output",
                None => "an empty file",
            };
            return Self::text(label, "");
        }
        let subject = Subject::Reading(reading);
        Self { label, subject }
    }

    fn text(label: &'static str, text: impl fmt::Display) -> Self {
        let subject = Subject::Text(text.to_string());
        Self { label, subject }
    }
}

/// On one line.
impl fmt::Display for RuleWords {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.label, self.subject)
    }
}

/// On one line.
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Reading(reading) => f.write_str(&reading.one_line()),
        }
    }
}

/// What a run of similar expectations stands under. The exit code comes first, and needs none.
pub fn rule_heading(rule: &Rule) -> String {
    match rule {
        Rule::ExitCode { .. } | Rule::Prints { .. } | Rule::Succeeds { .. } | Rule::Asserts(_) => {
            String::new()
        }
        Rule::Output { stream, .. } => stream.to_string(),
        Rule::FileEquals { .. } => "exact files".to_owned(),
        Rule::FileMatches { path, .. } => format!("in {path}"),
        Rule::FileExists { .. } | Rule::Absent { .. } => "paths".to_owned(),
    }
}
