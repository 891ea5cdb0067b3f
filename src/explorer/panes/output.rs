//! The Output pane: each step's arguments, what it printed, and how it ended.

use std::sync::Arc;

use ratatui::text::Span;

use super::excerpt::Mark;
use super::explanation::marks_in_text;
use super::missing::why_no_output;
use super::text::{Gutter, TextBlock};
use super::{Document, Row, signs, span, title_for_binary};
use crate::case::{Rule, Stream};
use crate::explorer::state::{CurrentCase, Fate, Item, LiveStep, Pane, Progress, ResultDetails};
use crate::explorer::theme;
use crate::observation::{Origin, StepResult, Streams};
use crate::text::{Lines, line_ranges};
use crate::verdict::{Actual, Detail, Diff, DiffRow, Explanation};

/// Of a diff. Every line that is drawn looks through all the marks.
const MOST_MARKED_ROWS: usize = 200;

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
    let is_stepped_back_to =
        number == state.shown_step() && (number < state.steps_run() || current.has_lines());
    let number_style = if is_stepped_back_to {
        theme::SELECTED
    } else {
        theme::ACCENT
    };
    Row::prose(current.step_summary(step), theme::STRONG)
        .with_gutter(sign)
        .with_gutter(span(number.to_string(), number_style))
        .with_gutter(Span::raw(" "))
        .with_item(Item::Step(step))
}

fn push_live(document: &mut Document, current: CurrentCase<'_>, steps: &[LiveStep]) {
    for (step, printed) in steps.iter().enumerate() {
        let sign = if step + 1 == steps.len() {
            signs::running()
        } else if current.has_lines() {
            signs::of_fate(Fate::Unjudged)
        } else {
            signs::tick(true)
        };
        document.anchor_row = document.row_count();
        document.push(step_row(current, step, sign));
        for passage in &printed.passages {
            let lines = Arc::new(Lines::new(passage.text.clone().into()));
            let text = TextBlock::output(current.state, &lines);
            document.push_text(text.with_gutter(Gutter::Live(passage.stream, current.case.format)));
        }
    }
}

fn push_finished(document: &mut Document, current: CurrentCase<'_>, details: &Arc<ResultDetails>) {
    let steps = &details.result.observation.steps;
    let exit_code_holds = current.explanations().iter().any(|explanation| {
        let outcome = &explanation.outcome;
        outcome.holds && matches!(outcome.expectation.rule, Rule::ExitCode { .. })
    });
    let shown_step = current.state.shown_step();
    let marks =
        Streams::from_fn(|stream| Arc::<[Mark]>::from(marks(current, stream).unwrap_or_default()));
    for (step, result) in steps.iter().enumerate() {
        // The pane opens on the shown step, unless a mark has already said where.
        if step + 1 == shown_step && document.anchor_row == 0 {
            document.anchor_row = document.row_count();
        }
        // A crash may give the expected exit code by chance.
        let ends_as_expected = exit_code_holds && current.failed_step().is_none();
        let ended_well = step + 1 < steps.len() || ends_as_expected;
        document.push(if current.has_lines() {
            command_row(current, step, result)
        } else {
            step_row(current, step, signs::tick(ended_well)).with_tail(ending(result, ended_well))
        });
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
    push_never_ran(document, current, steps.len());
}

/// A script may have hundreds of them, and so says it only once.
fn push_never_ran(document: &mut Document, current: CurrentCase<'_>, first: usize) {
    let steps = first..current.case.steps.len();
    if current.has_lines() && !steps.is_empty() {
        document.push(Row::new("never ran:", theme::NOTABLE));
    }
    let selected = current.state.selected_step();
    for step in steps {
        if selected == Some(step) {
            document.anchor_row = document.row_count();
        }
        let mut row = step_row(current, step, signs::not_run());
        if current.has_lines() {
            row.body = vec![span(current.step_summary(step), theme::FAINT)];
        } else {
            row.tail.push(span(" never ran", theme::FAINT));
        }
        document.push(row);
    }
}

/// In a transcript or a script, each step answers for itself, and most exit 0.
fn command_row(current: CurrentCase<'_>, step: usize, result: &StepResult) -> Row {
    let fate = current.fate_of_step(step);
    let row = step_row(current, step, signs::of_fate(fate));
    match fate {
        Fate::LeftOut => row.with_tail(span(" left out", theme::FAINT)),
        Fate::Unjudged if result.exit.is_none() => {
            row.with_tail(span(" in the background", theme::FAINT))
        }
        _ if result.succeeded() => row,
        _ => row.with_tail(ending(result, !has_wrong_exit(current, step, result))),
    }
}

fn has_wrong_exit(current: CurrentCase<'_>, step: usize, result: &StepResult) -> bool {
    let command = current.expectations_of(step).first();
    match command.and_then(|command| current.explanation(&command.place)) {
        _ if result.exit.is_none() => true,
        Some(Explanation { outcome, .. }) => {
            !outcome.holds && matches!(outcome.actual, Actual::Exit { .. })
        }
        None => false,
    }
}

fn ending(step: &StepResult, ended_well: bool) -> Span<'static> {
    let text = match &step.exit {
        Some(exit) => signs::exit_note(exit),
        None => " cut short".to_owned(),
    };
    span(text, if ended_well { theme::FAINT } else { theme::BAD })
}

/// Where the selected expectation matched in this stream, came nearest to it, or differs from it.
fn marks(current: CurrentCase<'_>, stream: Stream) -> Option<Vec<Mark>> {
    let Some(Item::Expectation(place)) = &current.state.selection[Pane::Expectations] else {
        return None;
    };
    let explanation = current.explanation(place)?;
    let expectation = &explanation.outcome.expectation;
    let details = current.details?;
    let step = details.result.observation.step_behind(expectation);
    let part = step.map_or(0..0, |step| details.transcript().part(stream, step));
    let is_own_stream = match current.sights(expectation).first() {
        Some(sight) => matches!(sight.origin, Origin::Output { stream: own, .. } if own == stream),
        None => matches!(expectation.rule, Rule::Prints { .. }),
    };
    let mut marks = match &explanation.detail {
        Detail::Search(search) if search.stream == Some(stream) => {
            marks_in_text(&explanation.outcome, search)
        }
        Detail::Diff(diff) if is_own_stream && !explanation.outcome.holds => {
            changed_lines(diff, &details.transcript().text(stream)[part.clone()])
        }
        _ => return None,
    };
    // A point in an empty output would land in the next step's.
    marks.retain(|_| step.is_none() || !part.is_empty());
    for Mark { range, .. } in &mut marks {
        *range = part.start + range.start..part.start + range.end;
    }
    Some(marks)
}

/// The first comes last, since that is the one to look at.
fn changed_lines(diff: &Diff, output: &[u8]) -> Vec<Mark> {
    let mut lines = line_ranges(output).zip(1..);
    let mut marks = Vec::new();
    for row in diff.rows.iter().take(MOST_MARKED_ROWS) {
        if let DiffRow::Changed([_, Some(changed)]) = row
            && let Some((line, _)) = lines.find(|(_, number)| *number == changed.number)
        {
            marks.push(Mark::styled(line, theme::BAD));
        }
    }
    marks.reverse();
    marks
}
