//! One step in full: its command, both streams with stderr first, and how it ended.

use std::time::Duration;

use super::listing::prompted;
use super::missing::{why_no_output, why_not_judged};
use super::text::TextBlock;
use super::{Document, Row, span};
use crate::case::{FormatId, Step, Stream};
use crate::explorer::state::{CurrentCase, Fate};
use crate::explorer::theme;
use crate::text::{count, duration, shell_line};

/// `step` counts from 0.
pub fn step_document(current: CurrentCase<'_>, title: &str, step: usize) -> Document {
    let mut document = step_heading(current, title, step);
    push_result(&mut document, current, step);
    document
}

/// What the step printed, and how it ended.
pub fn push_result(document: &mut Document, current: CurrentCase<'_>, step: usize) {
    let Some(details) = current.details else {
        return document.push_prose(why_no_output(current.state), theme::FAINT);
    };
    let fate = current.fate_of_step(step);
    if fate == Fate::LeftOut {
        return document.push_prose(why_not_judged(current, fate), theme::FAINT);
    }
    let Some(result) = details.result.observation.steps.get(step) else {
        return document.push_prose("This step never ran.", theme::FAINT);
    };
    let mut was_silent = true;
    for stream in [Stream::Stderr, Stream::Stdout] {
        let lines = &details.steps[step][stream];
        if lines.len() > 0 {
            was_silent = false;
            let name = current.case.format.name_of(stream);
            let heading = format!("{name}, {}", count(lines.len(), "line"));
            document.push_prose(heading, theme::FAINT);
            document.push_text(TextBlock::output(current.state, lines));
        }
    }
    let ending = result.ending();
    let time = duration(Duration::from_millis(result.millis));
    let summary = if was_silent {
        format!("It printed nothing, and {ending} after {time}.")
    } else {
        format!("It {ending} after {time}.")
    };
    document.push_prose(summary, theme::FAINT);
}

/// A document that so far has only the step's command.
pub fn step_heading(current: CurrentCase<'_>, title: &str, step: usize) -> Document {
    let subtitle = format!("step {} of {}", step + 1, current.case.steps.len());
    let mut document = Document::new(title, subtitle);
    document.extend(command_rows(current, step));
    document
}

pub fn command_rows(current: CurrentCase<'_>, step: usize) -> Vec<Row> {
    let source = current.case.steps.get(step).and_then(Step::source);
    let mut rows = match source {
        Some(line) if current.case.format == FormatId::Testscript => {
            vec![Row::new(line, theme::STRONG)]
        }
        Some(code) => prompted(code, theme::STRONG),
        None => vec![binary_row(current, step)],
    };
    for row in &mut rows {
        row.is_prose = true;
    }
    rows
}

fn binary_row(current: CurrentCase<'_>, step: usize) -> Row {
    let state = current.state;
    let binary = state.binary().or(state.origin.recorded_with.as_ref());
    let program = binary
        .filter(|one| one.is_given())
        .map(|one| one.file_name());
    let command = shell_line(program.iter().chain(current.arguments(step)));
    Row::new(command, theme::STRONG).with_gutter(span("$ ", theme::FAINT))
}
