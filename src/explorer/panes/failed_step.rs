//! The lower panes for a step that ended its case: its command, its ending and its last words.

use super::diff::sentence;
use super::signs::{left_out, tick};
use super::step::step_heading;
use super::text::TextBlock;
use super::{Document, LowerPanes, Row};

use crate::explorer::keys::{Action, press_to};
use crate::explorer::state::CurrentCase;
use crate::explorer::theme;
use crate::text::count;

pub fn failed_step(current: CurrentCase<'_>) -> Option<LowerPanes> {
    let failed_step = current.failed_step()?;
    let mut ending = sentence(&failed_step.to_string());
    let failed = failed_step.exit_expectation.as_ref();
    if let Some(expectation) = failed.and_then(|place| current.expectation(place)) {
        ending += &format!(" The case wants {}.", expectation.rule);
    }
    let mut document = step_heading(current, "Cause", failed_step.step);
    document.push(Row::prose(ending, theme::BAD).with_gutter(tick(false)));
    Some(above_last_output(current, document, failed_step.step))
}

pub fn halt(current: CurrentCase<'_>) -> Option<LowerPanes> {
    let result = current.result()?;
    let step = current.halted_step();
    let title = if current.is_skipped() {
        "Skipped"
    } else {
        "No result"
    };
    let mut document = match step {
        Some(step) => step_heading(current, title, step),
        None => Document::new(title, ""),
    };
    let reason = result.first_failure()?;
    if current.is_skipped() {
        document.push(Row::prose(reason, theme::NOTABLE).with_gutter(left_out()));
        document.push_prose("A case that skips neither passes nor fails.", theme::FAINT);
    } else {
        document.push(Row::prose(reason, theme::BAD).with_gutter(tick(false)));
        let advice = press_to(Action::Run, "run it again");
        let text = format!("A case that does not run to its end never passes. {advice}");
        document.push_prose(text, theme::FAINT);
    }
    Some(match step {
        Some(step) => above_last_output(current, document, step),
        None => LowerPanes::Single(document),
    })
}

/// The output has a pane of its own, so that the command stays in view however long it is. It
/// opens at its end, where a traceback has its exception.
fn above_last_output(current: CurrentCase<'_>, mut summary: Document, step: usize) -> LowerPanes {
    if let Some(details) = current.details
        && let Some(streams) = details.steps.get(step)
    {
        let stream = details.transcript().telling_stream(step);
        let lines = &streams[stream];
        if lines.len() > 0 {
            let name = current.case.format.name_of(stream);
            let mut output = Document::new(name, count(lines.len(), "line"));
            output.push_text(TextBlock::output(current.state, lines));
            output.anchor_row = output.row_count();
            return LowerPanes::Stacked([summary, output]);
        }
    }
    summary.push_prose("It printed nothing.", theme::FAINT);
    LowerPanes::Single(summary)
}
