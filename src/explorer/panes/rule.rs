//! What an expectation asks for, on one line.

use ratatui::text::Span;

use super::signs::LINE_BREAK;
use super::span;
use crate::case::Rule;
use crate::explorer::theme;
use crate::pattern::Reading;
use crate::text::clip;

/// A row shows no more than this, however wide the pane.
const LONGEST_PATTERN: usize = 400;

/// It does not say which stream or file a pattern is about.
pub fn rule_spans(rule: &Rule, shows_source: bool) -> Vec<Span<'static>> {
    match rule {
        Rule::ExitCode { .. } => vec![span(rule.to_string(), theme::PLAIN)],
        Rule::Output { pattern, .. } | Rule::FileMatches { pattern, .. } => {
            if shows_source {
                source_spans(rule, pattern)
            } else {
                reading_spans(rule, &Reading::of(pattern))
            }
        }
        Rule::FileEquals { path, .. } => vec![span(path, theme::PLAIN)],
        Rule::FileExists { path } => vec![label("exists: "), span(path, theme::PLAIN)],
        Rule::Absent { path } => vec![label("absent: "), span(path, theme::PLAIN)],
    }
}

fn label(text: &str) -> Span<'static> {
    span(text, theme::LABEL)
}

fn negation(rule: &Rule) -> Vec<Span<'static>> {
    if rule.is_negated() {
        vec![label("never: ")]
    } else {
        Vec::new()
    }
}

fn source_spans(rule: &Rule, pattern: &str) -> Vec<Span<'static>> {
    let source = clip(&pattern.replace('\n', r"\n"), LONGEST_PATTERN);
    let mut spans = negation(rule);
    spans.push(span(source, theme::PLAIN));
    spans
}

fn reading_spans(rule: &Rule, reading: &Reading) -> Vec<Span<'static>> {
    if reading.is_nothing() {
        let words = match rule.stream() {
            Some(_) if rule.is_negated() => "some output",
            Some(_) => "no output",
            None => "an empty file",
        };
        return vec![label(words)];
    }
    let mut spans = negation(rule);
    push_styled(&mut spans, &clip(&reading.one_line(), LONGEST_PATTERN));
    spans
}

/// A reading has these marks only around placeholders, which may nest, and for line breaks.
fn push_styled(spans: &mut Vec<Span<'static>>, line: &str) {
    let mut depth: usize = 0;
    for character in line.chars() {
        if character == '‹' {
            depth += 1;
        }
        let is_text = depth == 0 && !LINE_BREAK.contains(character);
        let style = if is_text {
            theme::PLAIN
        } else {
            theme::PLACEHOLDER
        };
        if character == '›' {
            depth = depth.saturating_sub(1);
        }
        match spans.last_mut() {
            Some(last) if last.style == style => last.content.to_mut().push(character),
            _ => spans.push(span(character.to_string(), style)),
        }
    }
}
