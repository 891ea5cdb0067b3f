//! Two lines above a case's panes: which case it is, and the most important thing about it.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::pane::draw_row;
use crate::explorer::panes::{Row, Shown, span};
use crate::explorer::state::{Progress, State};
use crate::explorer::theme;
use crate::run::Status;

pub fn draw(state: &State, area: Rect, buffer: &mut Buffer) {
    let Some(shown) = Shown::of(state) else {
        return;
    };
    let mut name = Row::new(span(&shown.entry.name, theme::STRONG));
    name.gutter.extend(super::list::signs(state, shown.entry));
    let (text, style) = match warning(shown) {
        Some(warning) => {
            name.body
                .push(span(format!("  {}", shown.case.description), theme::FAINT));
            warning
        }
        None if shown.case.description.is_empty() => (
            "It has no description in case.json.".to_owned(),
            theme::FAINT,
        ),
        None => (shown.case.description.clone(), theme::PLAIN),
    };
    for (row, place) in [name, Row::new(span(text, style))].iter().zip(area.rows()) {
        draw_row(row, 0, place, buffer);
    }
}

fn warning(shown: Shown<'_>) -> Option<(String, Style)> {
    if !matches!(shown.entry.progress, Progress::Idle) {
        let meanwhile = if shown.inspection.is_some() {
            " Until it ends, the verdicts are those of its last run."
        } else {
            ""
        };
        return Some((
            format!(
                "{}{meanwhile}",
                if shown.is_running() {
                    "Running."
                } else {
                    "Waiting to run."
                }
            ),
            theme::ACCENT,
        ));
    } else if let Some(changed) = shown.entry.staleness(&shown.state.binaries) {
        return Some((
            format!("Stale: the {changed} has changed since this result. Press r to run it again."),
            theme::NOTABLE,
        ));
    } else if let Some(problem) = shown.case.errors.first() {
        return Some((format!("Broken: {problem}"), theme::BAD));
    }
    let result = &shown.inspection?.result;
    match result.status {
        Status::Xfail => Some((
            format!("Known failure: {}", result.reason()?),
            theme::NOTABLE,
        )),
        Status::Xpass => Some((format!("It {}", result.reason()?), theme::BAD)),
        Status::Flaky => Some((format!("It is {}", result.reason()?), theme::BAD)),
        _ => None,
    }
}
