//! The Output pane: each step's arguments, what it printed, and how it ended.

use std::sync::Arc;

use ratatui::text::Span;

use super::outcome::marks;
use super::text::TextBlock;
use super::{Doc, Row, Shown, Target, span, tick};
use crate::case::{Rule, Stream};
use crate::explorer::state::{Inspection, Progress};
use crate::explorer::theme;
use crate::observation::{Exit, Streams};
use crate::text::shell_line;
use crate::verdict::Detail as Why;

pub fn output(shown: Shown<'_>) -> Doc {
    let mut doc = Doc::new(
        shown.title("Output"),
        if shown.is_running() { "running" } else { "" },
    );
    match (&shown.entry.progress, shown.inspection) {
        (Progress::Running(steps), _) => push_live(&mut doc, shown, steps),
        (_, Some(inspection)) => push_finished(&mut doc, shown, inspection),
        (_, None) => {
            (0..shown.case.steps.len())
                .for_each(|step| doc.push(heading(shown, step, span("· ", theme::FAINT))));
            doc.gap();
            doc.say(
                if shown.entry.verdicts.is_empty() {
                    "Not run yet. Press r to run it."
                } else {
                    "Only the verdict was kept. Press r to run it."
                },
                theme::FAINT,
            );
        }
    }
    doc
}

fn heading(shown: Shown<'_>, step: usize, sign: Span<'static>) -> Row {
    let arguments = shell_line(
        shown
            .case
            .steps
            .get(step)
            .into_iter()
            .flat_map(|step| &step.arguments),
    );
    let (taken, last) = shown.state.steps();
    let number = span(
        (step + 1).to_string(),
        if step + 1 == taken && taken < last {
            theme::SELECTED
        } else {
            theme::ACCENT
        },
    );
    Row::prose(arguments, theme::STRONG)
        .behind(sign)
        .behind(number)
        .behind(Span::raw(" "))
        .selecting(Target::Step(step))
}

fn push_live(doc: &mut Doc, shown: Shown<'_>, steps: &[Streams<Vec<u8>>]) {
    for (step, printed) in steps.iter().enumerate() {
        doc.push(heading(
            shown,
            step,
            if step + 1 == steps.len() {
                span("● ", theme::ACCENT)
            } else {
                tick(true)
            },
        ));
        for stream in Stream::BOTH {
            doc.push_text(TextBlock {
                stream: Some((stream, None)),
                shows_colours: !shown.state.lens.raw,
                ..TextBlock::of(&printed[stream].clone().into())
            });
        }
    }
    doc.focus = doc.len().saturating_sub(1);
}

fn push_finished(doc: &mut Doc, shown: Shown<'_>, inspection: &Arc<Inspection>) {
    let (result, ran) = (&inspection.result, inspection.steps.len());
    let pointed = match shown.state.selected(crate::explorer::state::Pane::Checks) {
        Some(Target::Expectation(index)) if !shown.state.is_comparing() => inspection
            .explanation(index)
            .map(|explanation| (&explanation.outcome, explanation)),
        _ => None,
    };
    let exit_holds = result
        .outcomes
        .iter()
        .any(|outcome| outcome.holds && matches!(outcome.expectation.rule, Rule::ExitCode { .. }));
    for (index, (step, lines)) in result
        .observation
        .steps
        .iter()
        .zip(&inspection.steps)
        .enumerate()
    {
        let is_fine = index + 1 < ran || exit_holds;
        let ending = match &step.exit {
            Some(Exit::Code(code)) => format!(" exit {code}"),
            Some(Exit::Signal(name)) => format!(" {name}"),
            None => " cut short".to_owned(),
        };
        doc.focus = if index + 1 == shown.state.steps().0 && doc.focus == 0 {
            doc.len()
        } else {
            doc.focus
        };
        doc.push(Row {
            tail: vec![span(
                ending,
                if is_fine { theme::FAINT } else { theme::BAD },
            )],
            ..heading(shown, index, tick(is_fine))
        });
        for stream in Stream::BOTH {
            let marks = pointed.and_then(|(outcome, explanation)| {
                match (&outcome.expectation.rule, &explanation.detail) {
                    (Rule::Output { stream: own, .. }, Why::Search(search)) if *own == stream => {
                        Some(marks(outcome, search))
                    }
                    _ => None,
                }
            });
            let stream_of = Some((stream, Some(Arc::clone(inspection))));
            doc.push_text(TextBlock {
                lines: Arc::clone(&lines[stream]),
                stream: stream_of,
                marks: marks.unwrap_or_default(),
                shows_colours: !shown.state.lens.raw,
            });
        }
        if step.leaked {
            doc.push(
                Row::prose(
                    "It leaked a background process, which was killed.",
                    theme::NOTABLE,
                )
                .behind(Span::raw("  ")),
            );
        }
    }
    for step in ran..shown.case.steps.len() {
        doc.push(Row {
            tail: vec![span(" never ran", theme::FAINT)],
            ..heading(shown, step, span("· ", theme::FAINT))
        });
    }
}
