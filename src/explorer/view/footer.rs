//! The bottom line: what is being typed, a notice, or the keys that matter most here.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use tui_input::Input;

use super::pane::draw_row;
use crate::explorer::keys::{self, Action};
use crate::explorer::panes::{Row, Target, span};
use crate::explorer::state::{Modal, Pane, State};
use crate::explorer::theme;
use crate::text::{visible, width};

/// A notice takes as many lines as it needs, since it often ends in what to do.
pub fn height(state: &State) -> u16 {
    messages(state).len() as u16 + 1
}

fn messages(state: &State) -> Vec<Line<'static>> {
    let cautions = state
        .origin
        .cautions
        .iter()
        .map(|caution| Row::prose(caution, theme::BAD));
    let notice = state.notice.iter().map(|notice| {
        Row::prose(
            &notice.text,
            if notice.is_error {
                theme::BAD
            } else {
                theme::NOTABLE
            },
        )
    });
    cautions
        .chain(notice)
        .flat_map(|row| row.lines(state.area.width.into(), true, 0))
        .take(6)
        .collect()
}

/// Gives the cursor's place, if something is being typed.
pub fn draw(state: &State, area: Rect, buffer: &mut Buffer) -> Option<Position> {
    messages(state)
        .into_iter()
        .zip(area.rows().take(usize::from(area.height).saturating_sub(1)))
        .for_each(|(line, place)| line.render(place, buffer));
    let last = area.rows().next_back()?;
    let (prompt, input, keys) = match &state.modal {
        Some(Modal::Filter(input)) => ("filter", input, [("Enter", "keep"), ("Esc", "clear")]),
        Some(Modal::Search(input)) => ("search", input, [("Enter", "keep"), ("Esc", "clear")]),
        Some(Modal::Pattern { input, .. }) => {
            ("pattern", input, [("Enter", "save"), ("Esc", "cancel")])
        }
        Some(Modal::Binary { input, .. }) => (
            "path",
            input,
            [
                (
                    "Enter",
                    if input.value().is_empty() {
                        "fetch"
                    } else {
                        "use it"
                    },
                ),
                ("Esc", "cancel"),
            ],
        ),
        modal => {
            let hints = match modal {
                Some(Modal::Preview { .. }) => vec![
                    ("Enter", "write this"),
                    ("Esc", "cancel"),
                    ("↑ ↓", "scroll"),
                ],
                Some(_) => vec![("↑ ↓", "scroll"), ("Esc", "close")],
                None => fitting(state, last.width.into()),
            };
            Line::from(spans(&hints)).render(last, buffer);
            return None;
        }
    };
    draw_input(prompt, input, &keys, last, buffer)
}

fn spans(hints: &[(&str, &str)]) -> Vec<Span<'static>> {
    hints
        .iter()
        .flat_map(|(key, word)| {
            [
                span(format!(" {key} "), theme::KEY),
                span(format!("{word} "), theme::PLAIN),
            ]
        })
        .collect()
}

fn draw_input(
    prompt: &str,
    input: &Input,
    keys: &[(&str, &str)],
    area: Rect,
    buffer: &mut Buffer,
) -> Option<Position> {
    let mut row =
        Row::new(span(input.value(), theme::PLAIN)).behind(span(format!("{prompt}: "), theme::KEY));
    row.tail = if area.width >= 60 {
        spans(keys)
    } else {
        Vec::new()
    };
    let indent = width(prompt) + 3;
    let room = usize::from(area.width)
        .saturating_sub(indent + row.tail.iter().map(Span::width).sum::<usize>() + 2);
    let before_cursor = width(&visible(
        input
            .value()
            .chars()
            .take(input.cursor())
            .collect::<String>(),
    ));
    let scrolled = before_cursor.saturating_sub(room);
    draw_row(&row, scrolled, area, buffer);
    Some(Position::new(
        area.x + u16::try_from(indent + before_cursor - scrolled).ok()?,
        area.y,
    ))
    .filter(|position| area.contains(*position))
}

/// As many as fit, and always help and quit.
fn fitting(state: &State, columns: usize) -> Vec<(&'static str, &'static str)> {
    let rename = |action: Action| match (action, keys::hint(action)?) {
        (Action::Find, (key, _)) => Some((
            key,
            if state.focus == Pane::Cases {
                "filter"
            } else {
                "search"
            },
        )),
        (Action::NextMismatch, (key, _)) if state.search.is_some() => Some((key, "next hit")),
        (Action::NextMismatch, (key, _)) if state.is_comparing() => Some((key, "next difference")),
        (_, hint) => Some(hint),
    };
    let mut hints: Vec<_> = useful(state)
        .into_iter()
        .chain([Action::Help, Action::Quit])
        .filter_map(rename)
        .collect();
    while hints.len() > 2 && Line::from(spans(&hints)).width() > columns {
        hints.remove(hints.len() - 3);
    }
    hints
}

/// The most useful first.
fn useful(state: &State) -> Vec<Action> {
    use Action::*;
    let has_failures = state.list.entries.iter().any(|entry| entry.has_failed());
    let has_run = state.inspection().is_some();
    let can_edit = state.can_edit();
    let can_mend = can_edit && has_run && !state.is_comparing();
    let is_mismatch = state
        .doc(Pane::Checks)
        .and_then(|doc| doc.row(state.viewport(Pane::Checks).selected))
        .is_some_and(|row| row.is_mismatch);
    let is_pattern = matches!(state.selection(), Some(Target::Expectation(index)) if state.inspection().is_some_and(|inspection| inspection.result.case.expectations.get(index).is_some_and(|one| one.rule.pattern().is_some())));
    let first = [
        (state.is_running(), Cancel),
        (
            has_failures || is_mismatch || state.search.is_some(),
            NextMismatch,
        ),
        (true, Run),
    ];
    let here: &[(bool, Action)] = match state.focus {
        Pane::Cases => &[
            (true, RunAll),
            (true, Open),
            (true, Find),
            (has_failures, RunFailed),
            (has_failures, OnlyFailures),
            (true, Mark),
            (true, Watch),
            (has_run, NextStep),
            (true, Shell),
        ],
        Pane::Files => &[
            (true, Back),
            (has_run, NextStep),
            (true, NextPane),
            (can_mend, Expect),
            (true, Shell),
            (can_edit, Edit),
            (true, GitInternals),
            (true, Left),
            (true, Find),
        ],
        Pane::Output => &[
            (true, Back),
            (has_run, NextStep),
            (true, NextPane),
            (can_mend, Expect),
            (true, Shell),
            (true, Find),
            (true, Zoom),
            (true, Raw),
            (true, Copy),
        ],
        Pane::Checks => &[
            (true, Back),
            (can_mend && is_mismatch, Bless),
            (has_run, NextStep),
            (true, Shell),
            (can_edit, Edit),
            (true, NextPane),
            (can_mend && is_pattern, EditPattern),
            (true, Open),
            (true, Copy),
        ],
        Pane::Left | Pane::Right => &[
            (true, Back),
            (true, NextPane),
            (true, Find),
            (true, Zoom),
            (true, Wrap),
            (true, Raw),
            (can_edit, Edit),
            (true, Copy),
        ],
    };
    let occasional = [
        (!state.undo.is_empty(), Undo),
        (state.is_comparing(), NextBinary),
    ];
    first
        .iter()
        .chain(&occasional)
        .chain(here)
        .filter_map(|(applies, action)| applies.then_some(*action))
        .collect()
}
