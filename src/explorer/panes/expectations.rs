//! The Expectations pane: each with its outcome. When binaries are compared, their differences.

use ratatui::text::Span;

use super::signs::{not_run, tick};
use super::{Document, Row, span};
use crate::case::Rule;
use crate::compare::letter;
use crate::explorer::keys::{self, Action};
use crate::explorer::state::{CurrentCase, Item};
use crate::explorer::theme;
use crate::observation::Exit;
use crate::text::clip;
use crate::verdict::{Actual, Outcome};

/// A row shows no more than this, however wide the pane.
const LONGEST_PATTERN: usize = 400;

/// Has a row for each of [`CurrentCase::expectation_items`], in the same order.
pub fn expectations(current: CurrentCase<'_>) -> Document {
    let mut document = if current.entry.is_compared() {
        differences(current)
    } else {
        outcomes(current)
    };
    push_findings(&mut document, current);
    let about = Row::new("about this case", theme::FAINT).with_gutter(span("≡ ", theme::FAINT));
    document.push(about.with_item(Item::Overview));
    document
}

fn heading_row(text: impl AsRef<[u8]>) -> Row {
    Row::new(text, theme::FAINT)
}

fn item_row(sign: Span<'static>, text: impl AsRef<[u8]>, item: Item) -> Row {
    Row::new(text, theme::PLAIN)
        .with_gutter(sign)
        .with_item(item)
}

fn outcomes(current: CurrentCase<'_>) -> Document {
    let mut document = Document::new("Expectations", "");
    document.subtitle = summary(current);
    for (index, error) in current.case.errors.iter().enumerate() {
        let text = format!("{} {}", error.at, error.kind.cause());
        document.push(item_row(tick(false), text, Item::Error(index)));
    }
    if let Some(halt) = current.halt() {
        document.push(item_row(tick(false), halt.to_string(), Item::Halt));
    }
    let mut last_heading = String::new();
    for expectation in &current.case.expectations {
        let heading = heading_of(&expectation.rule);
        if heading != last_heading {
            document.push(heading_row(&heading));
            last_heading = heading;
        }
        let explanation = current.explanation(&expectation.place);
        let outcome = explanation.map(|explanation| &explanation.outcome);
        let sign = outcome.map_or_else(not_run, |outcome| tick(outcome.holds));
        let text = clip(&text_of(&expectation.rule, outcome), LONGEST_PATTERN);
        let item = Item::Expectation(expectation.place.clone());
        document.push(item_row(sign, text, item));
    }
    document
}

fn summary(current: CurrentCase<'_>) -> Span<'static> {
    let explanations = current.explanations();
    let failed = explanations.iter().filter(|one| !one.outcome.holds).count();
    if explanations.is_empty() {
        Span::default()
    } else if failed == 0 {
        span("all hold", theme::GOOD)
    } else {
        span(format!("{failed} failed"), theme::BAD)
    }
}

/// The exit code comes first, and needs none.
fn heading_of(rule: &Rule) -> String {
    match rule {
        Rule::ExitCode { .. } => String::new(),
        Rule::Output { stream, .. } => stream.to_string(),
        Rule::FileEquals { .. } => "exact files".to_owned(),
        Rule::FileMatches { path, .. } => format!("in {path}"),
        Rule::FileExists { .. } => "present".to_owned(),
        Rule::Absent { .. } => "absent".to_owned(),
    }
}

fn text_of(rule: &Rule, outcome: Option<&Outcome>) -> String {
    match rule {
        Rule::ExitCode { code } => exit_code_text(*code, outcome),
        Rule::Output { pattern, .. } if rule.is_negated() => format!("!{pattern}"),
        Rule::Output { pattern, .. } => pattern.clone(),
        Rule::FileMatches { pattern, .. } => pattern.replace('\n', r"\n"),
        Rule::FileEquals { path, .. } | Rule::FileExists { path } | Rule::Absent { path } => {
            path.to_string()
        }
    }
}

fn exit_code_text(expected: i64, outcome: Option<&Outcome>) -> String {
    let Some(failure) = outcome.filter(|outcome| !outcome.holds) else {
        return format!("exit code {expected}");
    };
    let Actual::Exit { exit, .. } = &failure.actual else {
        return format!("exit code {expected}, got none");
    };
    match exit {
        Exit::Code(code) => format!("exit code {expected}, got {code}"),
        // Without the word "code", a signal's name still fits in the pane.
        Exit::Signal(name) => format!("exit {expected}, got {name}"),
    }
}

fn differences(current: CurrentCase<'_>) -> Document {
    let differences = &current.entry.differences;
    let mut document = Document::new("Differences", differences.len().to_string());
    let mut last_binary = None;
    for (index, difference) in differences.iter().enumerate() {
        if last_binary != Some(difference.other) {
            let pair = format!("{} against {}", letter(0), letter(difference.other));
            document.push(heading_row(pair));
            last_binary = Some(difference.other);
        }
        let aspect = difference.aspect.to_string();
        let sign = span("≠ ", theme::BAD);
        document.push(item_row(sign, aspect, Item::Difference(index)));
    }
    if differences.is_empty() {
        let next = keys::name(Action::NextMismatch);
        let text = format!("The binaries agree. Press {next} for the next case where they differ.");
        document.push_prose(text, theme::FAINT);
    }
    document
}

fn push_findings(document: &mut Document, current: CurrentCase<'_>) {
    let listed = current.listed_findings();
    if !listed.is_empty() {
        document.push(heading_row("found by check"));
    }
    for index in listed {
        let kind = &current.entry.findings()[index].kind;
        let sign = if kind.is_mistake() {
            span("! ", theme::BAD)
        } else {
            span("i ", theme::NOTABLE)
        };
        document.push(item_row(sign, kind.message(), Item::Finding(index)));
    }
}
