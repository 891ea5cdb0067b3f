//! The Expectations pane: each with its outcome. When binaries are compared, their differences.

use ratatui::text::Span;

use super::listing::{push_halt, push_listing};
use super::rule::rule_spans;
use super::signs::{LINE_BREAK, fold_arrow, not_run, tick};
use super::{Document, Row, span};
use crate::case::{Expectation, Rule};
use crate::compare::{Criterion, letter};
use crate::explorer::keys::{self, Action, press_to};
use crate::explorer::state::{CurrentCase, Fold, Item};
use crate::explorer::theme;
use crate::observation::Exit;
use crate::report::rule_heading;
use crate::text::{clip, count};
use crate::verdict::{Actual, FailedStep, Outcome};

/// The lower pane has all of it, and the rows under the cause should stay in view.
const LONGEST_COMPLAINT: usize = 40;
/// A pattern of several lines wraps, unless it is wider than this and has not failed.
const WIDEST_WRAPPED: usize = 100;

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

/// It wraps, so that none of it is lost.
fn failure_row(text: impl AsRef<[u8]>, item: Item) -> Row {
    let row = Row::prose(text, theme::PLAIN);
    row.with_gutter(tick(false)).with_item(item)
}

fn outcomes(current: CurrentCase<'_>) -> Document {
    let mut document = Document::new("Expectations", "");
    document.subtitle = summary(current);
    for (index, error) in current.case.errors.iter().enumerate() {
        let text = format!("{} {}", error.at, error.kind.cause());
        document.push(failure_row(text, Item::Error(index)));
    }
    if current.has_lines() {
        if current.halted_step().is_none() {
            push_halt(&mut document, current, "");
        }
        push_listing(&mut document, current);
        return document;
    }
    if let Some(halt) = current.halt() {
        document.push(failure_row(halt.to_string(), Item::Halt));
    }
    if let Some(failed_step) = current.failed_step() {
        document.push(failure_row(failed_step_text(failed_step), Item::FailedStep));
    }
    push_fold(&mut document, current, Fold::Consequences);
    push_expectations(&mut document, current, None, "");
    push_fold(&mut document, current, Fold::Holding);
    document
}

fn failed_step_text(failed_step: &FailedStep) -> String {
    let ending = format!("step {} {}", failed_step.step + 1, failed_step.exit);
    match &failed_step.complaint {
        Some(complaint) => format!("{ending}: {}", clip(complaint, LONGEST_COMPLAINT)),
        None => ending,
    }
}

fn summary(current: CurrentCase<'_>) -> Span<'static> {
    let explanations = current.explanations();
    let failed = explanations.iter().filter(|one| !one.outcome.holds);
    let following = failed.clone().filter(|one| one.is_consequence).count();
    let causes = usize::from(current.failed_step().is_some() || current.halt().is_some());
    let own = failed.count() - following + causes;
    if current.is_skipped() {
        span("skipped", theme::NOTABLE)
    } else if explanations.is_empty() {
        Span::default()
    } else if own == 0 {
        span("all hold", theme::GOOD)
    } else {
        span(format!("{own} failed"), theme::BAD)
    }
}

fn push_fold(document: &mut Document, current: CurrentCase<'_>, fold: Fold) {
    let members = current.expectations_in(Some(fold)).len();
    let row = match (fold, members) {
        (_, 0) => return,
        (Fold::Consequences, 1) => Row::new("1 fails because of it", theme::PLAIN),
        (Fold::Consequences, _) => Row::new(format!("{members} fail because of it"), theme::PLAIN),
        (Fold::Holding, 1) => Row::new("1 holds", theme::GOOD),
        (Fold::Holding, _) => Row::new(format!("{members} hold"), theme::GOOD),
    };
    let item = Item::Fold(fold);
    let is_folded = current.state.options.is_folded(&item);
    document.push(row.with_gutter(fold_arrow(is_folded)).with_item(item));
    if !is_folded {
        push_expectations(document, current, Some(fold), "  ");
    }
}

/// What is under a fold, for the lower pane.
pub fn fold_contents(current: CurrentCase<'_>, fold: Fold) -> Document {
    let members = count(current.expectations_in(Some(fold)).len(), "expectation");
    let title = match fold {
        Fold::Consequences => "Failed because the case ended there",
        Fold::Holding => "As expected",
    };
    let mut document = Document::new(title, members);
    document.push_prose(press_to(Action::Open, "fold or unfold them"), theme::FAINT);
    push_expectations(&mut document, current, Some(fold), "");
    document
}

fn push_expectations(
    document: &mut Document,
    current: CurrentCase<'_>,
    fold: Option<Fold>,
    indent: &'static str,
) {
    let mut last_heading = String::new();
    for expectation in current.expectations_in(fold) {
        let heading = rule_heading(&expectation.rule);
        if heading != last_heading {
            document.push(heading_row(&heading).with_gutter(Span::raw(indent)));
            last_heading = heading;
        }
        let item = Item::Expectation(expectation.place.clone());
        document.push_lazy(item, expectation_row(current, expectation, indent));
    }
}

/// The row is built later, since a case may have more patterns than there is time to read.
fn expectation_row(
    current: CurrentCase<'_>,
    expectation: &Expectation,
    indent: &'static str,
) -> impl FnOnce() -> Row + 'static {
    let explanation = current.explanation(&expectation.place);
    let outcome = explanation.map(|explanation| &explanation.outcome);
    let sign = outcome.map_or_else(not_run, |outcome| tick(outcome.holds));
    let mut row = match expectation.rule {
        Rule::ExitCode { code } => Row::new(exit_code_text(code, outcome), theme::PLAIN),
        _ => Row::default(),
    };
    row.gutter = vec![Span::raw(indent), sign];
    row.is_prose = explanation.is_some_and(|one| !one.outcome.holds && !one.is_consequence);
    let rule = expectation.rule.clone();
    let shows_source = current.state.options.is_raw;
    move || {
        if row.body.is_empty() {
            row.body = rule_spans(&rule, shows_source);
        }
        row.is_prose |= row.width() <= WIDEST_WRAPPED && row.text().contains(LINE_BREAK);
        row
    }
}

fn exit_code_text(expected: i64, outcome: Option<&Outcome>) -> String {
    let Some(failure) = outcome.filter(|outcome| !outcome.holds) else {
        return format!("exit code {expected}");
    };
    match &failure.actual {
        Actual::Exit { exit, .. } => match exit {
            Exit::Code(code) => format!("exit code {expected}, got {code}"),
            Exit::Signal(name) => format!("exit code {expected}, got {name}"),
        },
        _ => format!("exit code {expected}, got none"),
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
        let aspect = difference.aspect.name_in(current.case.format);
        let sign = span("≠ ", theme::BAD);
        document.push(item_row(sign, aspect, Item::Difference(index)));
    }
    if differences.is_empty() {
        let next = keys::name(Action::NextMismatch);
        let subject = match current.state.criterion {
            Criterion::AnyDifference => "binaries",
            Criterion::Verdicts => "verdicts",
        };
        let text =
            format!("The {subject} agree. Press {next} for the next case where they differ.");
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
        let label = if kind.is_mistake() {
            span("mistake: ", theme::BAD)
        } else {
            span("note: ", theme::NOTABLE)
        };
        document.push(item_row(label, kind.message(), Item::Finding(index)));
    }
}
