//! What an expectation asks for, on one line.

use ratatui::text::Span;

use super::span;
use crate::case::Rule;
use crate::explorer::theme;
use crate::text::clip;

/// A row shows no more than this, however wide the pane.
const LONGEST_PATTERN: usize = 400;

/// It does not say which stream or file a pattern is about.
pub fn rule_spans(rule: &Rule, _shows_source: bool) -> Vec<Span<'static>> {
    let label = |text: &str| span(text, theme::LABEL);
    match rule {
        Rule::ExitCode { .. } => vec![span(rule.to_string(), theme::PLAIN)],
        Rule::Output { pattern, .. } if rule.is_negated() => {
            vec![label("never: "), source(pattern)]
        }
        Rule::Output { pattern, .. } | Rule::FileMatches { pattern, .. } => vec![source(pattern)],
        Rule::FileEquals { path, .. } => vec![span(path, theme::PLAIN)],
        Rule::FileExists { path } => vec![label("exists: "), span(path, theme::PLAIN)],
        Rule::Absent { path } => vec![label("absent: "), span(path, theme::PLAIN)],
    }
}

fn source(pattern: &str) -> Span<'static> {
    let text = clip(&pattern.replace('\n', r"\n"), LONGEST_PATTERN);
    span(text, theme::PLAIN)
}
