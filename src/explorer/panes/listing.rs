//! The Expectations pane of a transcript or a script, which reads as its file does.

use ratatui::style::Style;
use ratatui::text::Span;

use super::{Document, Row, signs, span};
use crate::case::{Expectation, Rule, Step};
use crate::explorer::state::{CurrentCase, Fate, Fold, Item};
use crate::explorer::theme;
use crate::text::{Bytes, count};
use crate::verdict::Actual;

/// Of what a command is expected to print. The lower panes have all of it.
const MOST_EXPECTED_LINES: usize = 3;
/// A row shows no more than this, however wide the pane.
const LONGEST_LINE: usize = 2000;

pub fn push_listing(document: &mut Document, current: CurrentCase<'_>) {
    let is_quiet = current.has_failure();
    let mut has_ended = false;
    for (index, step) in current.case.steps.iter().enumerate() {
        for (position, expectation) in current.expectations_of(index).iter().enumerate() {
            let fate = current.fate(expectation);
            if fate == Fate::NotReached && !std::mem::replace(&mut has_ended, true) {
                document.push(Row::new("never reached:", theme::NOTABLE));
            }
            if position == 0 && !step.comment.is_empty() {
                document.push(Row::new(start_of(step.comment.as_bytes()), theme::LABEL));
            }
            let style = match fate {
                Fate::Failed => theme::STRONG,
                Fate::NotRun | Fate::Skips => theme::PLAIN,
                Fate::Held if !is_quiet => theme::PLAIN,
                _ => theme::FAINT,
            };
            push_line(document, current, step, expectation, style);
            if position == 0 && current.halted_step() == Some(index) {
                push_halt(document, current, "  ");
            }
            if let Rule::Prints { lines, .. } = &expectation.rule {
                push_expected(document, current, lines);
            }
        }
    }
}

/// If the case was halted.
pub fn push_halt(document: &mut Document, current: CurrentCase<'_>, indent: &'static str) {
    let Some(halt) = current.halt() else {
        return;
    };
    let row = if current.is_skipped() {
        Row::prose(format!("skipped: {halt}"), theme::NOTABLE)
    } else {
        Row::prose(halt.to_string(), theme::BAD)
    };
    document.anchor_row = document.row_count();
    document.push(row.with_gutter(Span::raw(indent)).with_item(Item::Halt));
}

fn push_line(
    document: &mut Document,
    current: CurrentCase<'_>,
    step: &Step,
    expectation: &Expectation,
    style: Style,
) {
    let fate = current.fate(expectation);
    let mut rows = match current.script_line(expectation) {
        Some(line) => vec![Row::new(start_of(line.text.as_bytes()), style)],
        None => prompted(step.source().unwrap_or_default(), style),
    };
    let mut first = rows.remove(0);
    if let Rule::Asserts(assertion) = &expectation.rule {
        first.gutter.push(Span::raw("  "));
        if shares_its_line(current, expectation) {
            first.body = vec![span(assertion.to_string(), style)];
        }
    }
    let is_check = matches!(expectation.rule, Rule::Asserts(_));
    first.gutter.insert(is_check.into(), signs::of_fate(fate));
    first.tail.extend(note(current, expectation, fate));
    first.is_prose = fate == Fate::Failed;
    document.push(first.with_item(Item::Expectation(expectation.place.clone())));
    for mut row in rows {
        row.gutter.insert(0, Span::raw("  "));
        document.push_continuation(row);
    }
}

/// As in `exists a b`, which is one expectation for each path.
fn shares_its_line(current: CurrentCase<'_>, expectation: &Expectation) -> bool {
    let mut next = expectation.place.clone();
    next.ordinal += 1;
    expectation.place.ordinal > 0 || current.expectation(&next).is_some()
}

/// The lines of a shell command, behind the prompts that a transcript gives them. Never empty.
pub fn prompted(code: &[u8], style: Style) -> Vec<Row> {
    let prompts = std::iter::once("$ ").chain(std::iter::repeat("> "));
    let lines = code.split(|byte| *byte == b'\n').zip(prompts);
    let row =
        |(line, prompt)| Row::new(start_of(line), style).with_gutter(span(prompt, theme::FAINT));
    lines.map(row).collect()
}

fn note(current: CurrentCase<'_>, expectation: &Expectation, fate: Fate) -> Option<Span<'static>> {
    let outcome = current
        .explanation(&expectation.place)
        .map(|one| &one.outcome);
    match (fate, outcome.map(|outcome| &outcome.actual)) {
        (Fate::LeftOut, _) => Some(span(" left out", theme::FAINT)),
        (Fate::Failed, Some(Actual::Exit { exit, .. })) => {
            Some(span(signs::exit_note(exit), theme::BAD))
        }
        _ => None,
    }
}

/// A search opens the folds, and then gets every line.
fn push_expected(document: &mut Document, current: CurrentCase<'_>, lines: &[Bytes]) {
    let is_folded = current.state.options.is_folded(&Item::Fold(Fold::Holding));
    let is_cut = is_folded && lines.len() > MOST_EXPECTED_LINES + 1;
    let shown = if is_cut {
        MOST_EXPECTED_LINES
    } else {
        lines.len()
    };
    let mut push = |text: &[u8]| {
        document.push_continuation(Row::new(text, theme::FAINT).with_gutter(Span::raw("  ")));
    };
    for line in &lines[..shown] {
        push(start_of(line));
    }
    if is_cut {
        push(format!("⋯ {}", count(lines.len() - shown, "more line")).as_bytes());
    }
}

fn start_of(line: &[u8]) -> &[u8] {
    &line[..line.len().min(LONGEST_LINE)]
}
