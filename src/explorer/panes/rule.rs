//! What an expectation asks for, on one line.

use ratatui::text::Span;

use super::signs::LINE_BREAK;
use super::span;
use crate::case::Rule;
use crate::explorer::theme;
use crate::report::{RuleWords, Subject};
use crate::text::clip;

/// A row shows no more than this, however wide the pane.
const LONGEST_SUBJECT: usize = 400;

/// It does not say which stream or file a pattern is about.
pub fn rule_spans(rule: &Rule, shows_source: bool) -> Vec<Span<'static>> {
    let words = RuleWords::of(rule, shows_source);
    let mut spans = Vec::new();
    if !words.label.is_empty() {
        spans.push(span(words.label, theme::LABEL));
    }
    match &words.subject {
        Subject::Text(text) if text.is_empty() => {}
        Subject::Text(text) => spans.push(span(clip(text, LONGEST_SUBJECT), theme::PLAIN)),
        Subject::Reading(reading) => {
            push_styled(&mut spans, &clip(&reading.one_line(), LONGEST_SUBJECT));
        }
    }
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
