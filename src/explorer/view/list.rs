//! The list of cases.

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Span;

use super::pane::{Rows, border, draw_row, mark_selected, position};
use crate::explorer::layout::inside;
use crate::explorer::panes::{Doc, Row, span, status_sign, tick};
use crate::explorer::state::{Entry, Pane, Progress, State, Viewport};
use crate::explorer::theme;
use crate::text::duration;

pub fn draw(state: &State, area: Rect, buffer: &mut Buffer) {
    let (list, viewport, is_focused) = (
        &state.list,
        state.viewport(Pane::Cases),
        state.focus == Pane::Cases,
    );
    let marked = list.entries.iter().filter(|entry| entry.is_marked).count();
    let conditions = [
        (!list.filter.is_empty()).then(|| format!("/{}", list.filter)),
        list.only_failures.then(|| {
            if state.is_comparing() {
                "differing"
            } else {
                "failures"
            }
            .to_owned()
        }),
        (marked > 0).then(|| format!("{marked} marked")),
    ];
    let mut doc = Doc::new(
        "Cases",
        conditions
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" · "),
    );
    let lines = inside(area);
    for ((index, entry), place) in list
        .shown
        .iter()
        .enumerate()
        .skip(viewport.top)
        .map(|(index, entry)| (index, &list.entries[*entry]))
        .zip(lines.rows())
    {
        draw_row(&row(state, entry), 0, place, buffer);
        if index == list.selected {
            mark_selected(place, true, is_focused, buffer);
        }
    }
    if list.shown.is_empty() {
        doc.say(
            if list.entries.is_empty() {
                "No cases are left. Press q to quit, or put them back while watching."
            } else if list.only_failures {
                "No failures here. Press F to see every case. The filter /known lists the known failures."
            } else {
                "No case matches. Press Esc to clear the filter."
            },
            theme::FAINT,
        );
        Rows {
            doc: &doc,
            viewport: &Viewport::default(),
            wraps: true,
            selection: None,
            search: None,
        }
        .draw(lines, buffer, &|_| 1);
    }
    border(
        &doc,
        area,
        is_focused,
        position(
            viewport,
            usize::from(lines.height).min(list.shown.len().saturating_sub(viewport.top)),
            list.shown.len(),
        ),
        buffer,
    );
}

/// One for each binary.
pub fn signs(state: &State, entry: &Entry) -> Vec<Span<'static>> {
    let sign = |binary: usize| match (&entry.progress, entry.verdicts.get(binary)) {
        (Progress::Running(_), _) => span("● ", theme::ACCENT),
        (Progress::Queued, _) => span("○ ", theme::FAINT),
        (Progress::Idle, Some(verdict)) => status_sign(verdict.status),
        (Progress::Idle, None) if entry.is_broken() => tick(false),
        (Progress::Idle, None) => span("· ", theme::FAINT),
    };
    (0..state.binaries.len().max(1)).map(sign).collect()
}

fn row(state: &State, entry: &Entry) -> Row {
    let is_stale = entry.staleness(&state.binaries).is_some();
    let mut row = Row::new(span(
        &entry.name,
        if is_stale { theme::FAINT } else { theme::PLAIN },
    ));
    row.gutter.extend(signs(state, entry));
    if entry.is_marked {
        row = row.behind(span("* ", theme::KEY));
    }
    let has_mistake = entry
        .reading
        .iter()
        .flat_map(|reading| &reading.findings)
        .any(|finding| finding.kind.is_mistake());
    row.tail = Vec::from_iter(match entry.verdicts.first() {
        _ if entry.is_broken() => Some(span(" broken", theme::BAD)),
        _ if is_stale => Some(span(" stale", theme::NOTABLE)),
        _ if !entry.differences.is_empty() => {
            Some(span(format!(" ≠ {}", entry.differences.len()), theme::BAD))
        }
        _ if has_mistake => Some(span(" check", theme::NOTABLE)),
        verdict => verdict.map(|verdict| {
            span(
                format!(" {}", duration(Duration::from_millis(verdict.millis))),
                theme::FAINT,
            )
        }),
    });
    row
}
