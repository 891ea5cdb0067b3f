//! One step in full: its command, both streams with stderr first, and how it ended.

use std::time::Duration;

use super::missing::why_no_output;
use super::text::TextBlock;
use super::{Document, Row, span};
use crate::case::Stream;
use crate::explorer::state::CurrentCase;
use crate::explorer::theme;
use crate::text::{count, duration, shell_line};

/// `step` counts from 0.
pub fn step_document(current: CurrentCase<'_>, title: &str, step: usize) -> Document {
    let mut document = step_heading(current, title, step);
    let Some(details) = current.details else {
        document.push_prose(why_no_output(current.state), theme::FAINT);
        return document;
    };
    let Some(result) = details.result.observation.steps.get(step) else {
        document.push_prose("This step never ran.", theme::FAINT);
        return document;
    };
    let mut was_silent = true;
    for stream in [Stream::Stderr, Stream::Stdout] {
        let lines = &details.steps[step][stream];
        if lines.len() > 0 {
            was_silent = false;
            let heading = format!("{stream}, {}", count(lines.len(), "line"));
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
    document
}

/// A document that so far has only the step's command.
pub fn step_heading(current: CurrentCase<'_>, title: &str, step: usize) -> Document {
    let subtitle = format!("step {} of {}", step + 1, current.case.steps.len());
    let mut document = Document::new(title, subtitle);
    document.push(command_row(current, step));
    document
}

fn command_row(current: CurrentCase<'_>, step: usize) -> Row {
    let state = current.state;
    let binary = state.binary().or(state.origin.recorded_with.as_ref());
    let program = binary.map(|binary| binary.file_name());
    let command = shell_line(program.iter().chain(current.arguments(step)));
    Row::prose(command, theme::STRONG).with_gutter(span("$ ", theme::FAINT))
}
