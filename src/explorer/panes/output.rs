//! The Output pane: each step's arguments, what it printed, and how it ended.

use std::sync::Arc;

use ratatui::text::Span;

use super::excerpt::Mark;
use super::explanation::marks_in_text;
use super::missing::why_no_output;
use super::text::{Gutter, TextBlock};
use super::{Document, Row, signs, span, title_for_binary};
use crate::case::{Rule, Stream};
use crate::explorer::state::{CurrentCase, Item, LiveStep, Pane, Progress, ResultDetails};
use crate::explorer::theme;
use crate::observation::{Exit, StepResult, Streams};
use crate::text::{Lines, shell_line};
use crate::verdict::Detail;

pub fn output(current: CurrentCase<'_>) -> Document {
    let mut document = Document::new(title_for_binary(current.state, "Output"), "");
    if let Progress::Running(steps) = &current.entry.progress {
        document.subtitle = span("running", theme::PLAIN);
        push_live(&mut document, current, steps);
    } else if let Some(details) = current.details {
        push_finished(&mut document, current, details);
    } else {
        for step in 0..current.case.steps.len() {
            document.push(step_row(current, step, signs::not_run()));
        }
        document.push_blank();
        document.push_prose(why_no_output(current.state), theme::FAINT);
    }
    document
}

/// `step` counts from 0.
fn step_row(current: CurrentCase<'_>, step: usize, sign: Span<'static>) -> Row {
    let number = step + 1;
    let state = current.state;
    let is_stepped_back_to = number == state.shown_step() && number < state.steps_run();
    let number_style = if is_stepped_back_to {
        theme::SELECTED
    } else {
        theme::ACCENT
    };
    Row::prose(shell_line(current.arguments(step)), theme::STRONG)
        .with_gutter(sign)
        .with_gutter(span(number.to_string(), number_style))
        .with_gutter(Span::raw(" "))
        .with_item(Item::Step(step))
}

fn push_live(document: &mut Document, current: CurrentCase<'_>, steps: &[LiveStep]) {
    for (step, printed) in steps.iter().enumerate() {
        let sign = if step + 1 == steps.len() {
            signs::running()
        } else {
            signs::tick(true)
        };
        document.anchor_row = document.row_count();
        document.push(step_row(current, step, sign));
        for passage in &printed.passages {
            let lines = Arc::new(Lines::new(passage.text.clone().into()));
            let text = TextBlock::output(current.state, &lines);
            document.push_text(text.with_gutter(Gutter::Live(passage.stream)));
        }
    }
}

fn push_finished(document: &mut Document, current: CurrentCase<'_>, details: &Arc<ResultDetails>) {
    let steps = &details.result.observation.steps;
    let exit_code_holds = current.explanations().iter().any(|explanation| {
        let outcome = &explanation.outcome;
        outcome.holds && matches!(outcome.expectation.rule, Rule::ExitCode { .. })
    });
    let marks = Streams::from_fn(|stream| Arc::<[Mark]>::from(marks(current, stream)));
    for (step, result) in steps.iter().enumerate() {
        // The pane opens on the shown step, unless a mark has already said where.
        if step + 1 == current.state.shown_step() && document.anchor_row == 0 {
            document.anchor_row = document.row_count();
        }
        // A crash may give the expected exit code by chance.
        let ends_as_expected = exit_code_holds && current.failed_step().is_none();
        let ended_well = step + 1 < steps.len() || ends_as_expected;
        let row = step_row(current, step, signs::tick(ended_well));
        document.push(row.with_tail(ending(result, ended_well)));
        for passage in &details.passages[step] {
            let gutter = Gutter::Checked {
                stream: passage.stream,
                details: Arc::clone(details),
            };
            let text = TextBlock::output(current.state, &passage.lines);
            let marks = Arc::clone(&marks[passage.stream]);
            document.push_text(text.with_gutter(gutter).with_marks(marks));
        }
        if result.leaked {
            let text = "It leaked a background process, which was killed.";
            document.push(Row::prose(text, theme::NOTABLE).with_gutter(Span::raw("  ")));
        }
    }
    for step in steps.len()..current.case.steps.len() {
        let row = step_row(current, step, signs::not_run());
        document.push(row.with_tail(span(" never ran", theme::FAINT)));
    }
}

fn ending(step: &StepResult, ended_well: bool) -> Span<'static> {
    let text = match &step.exit {
        Some(Exit::Code(code)) => format!(" exit {code}"),
        Some(Exit::Signal(name)) => format!(" {name}"),
        None => " cut short".to_owned(),
    };
    span(text, if ended_well { theme::FAINT } else { theme::BAD })
}

/// Where the selected expectation matched in this stream, or came nearest to it.
fn marks(current: CurrentCase<'_>, stream: Stream) -> Vec<Mark> {
    if let Some(Item::Expectation(place)) = &current.state.selection[Pane::Expectations]
        && let Some(explanation) = current.explanation(place)
        && let Detail::Search(search) = &explanation.detail
        && search.stream == Some(stream)
    {
        return marks_in_text(&explanation.outcome, search);
    }
    Vec::new()
}
