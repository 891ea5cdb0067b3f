//! The top line: what is being tested, and how it is going.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Span;

use super::pane::draw_row;
use crate::compare::letter;
use crate::explorer::panes::{Row, span};
use crate::explorer::state::State;
use crate::explorer::theme;
use crate::run::Tally;
use crate::text::{count, duration, width};

const WIDEST_BAR: usize = 20;

pub fn draw(state: &State, area: Rect, buffer: &mut Buffer) {
    let columns = usize::from(area.width);
    let (counts, binary_labels) = (counts(state), binary_labels(state));
    let progress = state
        .run
        .as_ref()
        .map(|run| format!(" {}/{}  {} ", run.done, run.total, duration(run.elapsed)))
        .unwrap_or(" ".to_owned());
    let name = if columns >= 100 { "casebook  " } else { "" };
    let taken =
        width(name) + counts.iter().map(Span::width).sum::<usize>() + width(&binary_labels) + 4;
    let progress = if taken + width(&progress) + 8 <= columns {
        progress
    } else {
        " ".to_owned()
    };
    let corpus = keep_end(
        &state.origin.label,
        columns.saturating_sub(taken + width(&progress)).max(10),
    );
    let bar_width = columns
        .saturating_sub(taken + width(&progress) + width(&corpus) + 2)
        .min(WIDEST_BAR);
    let mut tail = counts;
    if let Some(run) = state.run.as_ref().filter(|_| bar_width >= 4) {
        let done = (bar_width * run.done / run.total.max(1)).min(bar_width);
        tail.extend([
            Span::raw("  "),
            span(
                "━".repeat(done),
                if run.is_active {
                    theme::ACCENT
                } else {
                    theme::FAINT
                },
            ),
            span("─".repeat(bar_width - done), theme::FAINT),
        ]);
    }
    tail.push(span(progress, theme::FAINT));
    let body = vec![
        span(name, theme::KEY),
        span(format!("{corpus}  "), theme::PLAIN),
        span(binary_labels, theme::STRONG),
    ];
    draw_row(
        &Row {
            tail,
            ..Row::of(body)
        },
        0,
        area,
        buffer,
    );
}

fn keep_end(path: &str, columns: usize) -> String {
    let fits = path
        .char_indices()
        .map(|(at, _)| &path[at..])
        .find(|end| width(end) < columns);
    if width(path) <= columns {
        path.to_owned()
    } else {
        format!("…{}", fits.unwrap_or_default())
    }
}

fn binary_labels(state: &State) -> String {
    let label = match (&state.binaries[..], &state.origin.recorded_with) {
        ([], Some(recorded)) => recorded.label(),
        ([], None) => "no binary".to_owned(),
        ([only], _) => only.label(),
        (several, _) => several
            .iter()
            .enumerate()
            .map(|(index, binary)| format!("{} {}", letter(index), binary.label()))
            .collect::<Vec<_>>()
            .join("  "),
    };
    if state.watching {
        label + "  watching"
    } else {
        label
    }
}

fn counts(state: &State) -> Vec<Span<'static>> {
    let entries = &state.list.entries;
    let judged = || entries.iter().filter(|entry| !entry.verdicts.is_empty());
    let tally: Tally = judged().map(|entry| entry.verdicts[0].status).collect();
    let counts = if state.is_comparing() {
        let differing = judged().filter(|entry| entry.has_failed()).count();
        vec![
            (judged().count() - differing, "same", theme::GOOD),
            (differing, "differ", theme::BAD),
        ]
    } else {
        vec![
            (tally.passed, "passed", theme::GOOD),
            (tally.failed, "failed", theme::BAD),
            (tally.known, "known", theme::NOTABLE),
            (tally.unfinished, "unfinished", theme::FAINT),
        ]
    };
    let stale = (
        judged()
            .filter(|entry| entry.staleness(&state.binaries).is_some())
            .count(),
        "stale",
        theme::FAINT,
    );
    let spans: Vec<_> = counts
        .into_iter()
        .chain([stale])
        .filter(|(amount, ..)| *amount > 0)
        .map(|(amount, word, style)| span(format!("  {amount} {word}"), style))
        .collect();
    if spans.is_empty() {
        vec![span(
            format!("  {}", count(entries.len(), "case")),
            theme::FAINT,
        )]
    } else {
        spans
    }
}
