//! The top line: what is being tested, and how it is going.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use super::draw_row;
use crate::binary::Binary;
use crate::compare::letter;
use crate::explorer::panes::{Row, span, total_width};
use crate::explorer::state::{Baseline, Run, State};
use crate::explorer::theme;
use crate::run::Tally;
use crate::text::{count, duration, width};

const WIDTH_FOR_THE_NAME: usize = 100;
/// The margin, and the gaps between the parts that are always there.
const GAPS: usize = 4;
/// The progress is left out unless the corpus has this much room beside it.
const ROOM_FOR_THE_CORPUS: usize = 8;
const SHORTEST_CORPUS: usize = 10;
const NARROWEST_BAR: usize = 4;
const WIDEST_BAR: usize = 20;

/// The binaries and the counts always show. The progress, the corpus and the bar share the rest.
pub fn draw(state: &State, area: Rect, buffer: &mut Buffer) {
    let columns = usize::from(area.width);
    let has_name = columns >= WIDTH_FOR_THE_NAME;
    let name = if has_name { "casebook  " } else { "" };
    let binaries = binary_labels(state);
    let counts = [changes(state), counts(state)].concat();
    let taken = width(name) + width(&binaries) + total_width(&counts) + GAPS;
    let mut room = columns.saturating_sub(taken);

    let progress = state.run.as_ref().map(progress);
    let progress = progress.filter(|text| width(text) + ROOM_FOR_THE_CORPUS <= room);
    let progress = progress.unwrap_or_else(|| " ".to_owned());
    room = room.saturating_sub(width(&progress));
    let corpus = keep_end(&state.origin.label, room.max(SHORTEST_CORPUS)) + "  ";
    room = room.saturating_sub(width(&corpus));

    let mut row = Row::from_spans(vec![
        span(name, theme::KEY),
        span(corpus, theme::PLAIN),
        span(binaries, theme::STRONG),
    ]);
    row.tail = counts;
    if let Some(run) = &state.run
        && room >= NARROWEST_BAR
    {
        row.tail.extend(bar(run, room.min(WIDEST_BAR)));
    }
    row.tail.push(span(progress, theme::FAINT));
    draw_row(&row, 0, area, buffer);
}

fn progress(run: &Run) -> String {
    format!(" {}/{}  {} ", run.done, run.total, duration(run.elapsed))
}

fn bar(run: &Run, columns: usize) -> [Span<'static>; 3] {
    let done = (columns * run.done / run.total.max(1)).min(columns);
    let style = if run.is_active {
        theme::ACCENT
    } else {
        theme::FAINT
    };
    [
        Span::raw("  "),
        span("━".repeat(done), style),
        span("─".repeat(columns - done), theme::FAINT),
    ]
}

/// Shortens a path from its start.
fn keep_end(path: &str, columns: usize) -> String {
    if width(path) <= columns {
        return path.to_owned();
    }
    let mut ends = path.char_indices().map(|(start, _)| &path[start..]);
    let end = ends.find(|end| width(end) < columns).unwrap_or_default();
    format!("…{end}")
}

fn binary_labels(state: &State) -> String {
    let mut labels = Vec::new();
    match (state.binaries(), &state.origin.recorded_with) {
        ([], None) => labels.push(match &state.origin.remembered_with {
            Some(other) => format!("no binary, results of {}", other.label()),
            None => "no binary".to_owned(),
        }),
        ([own], Some(recorded)) if own.is_given() && !recorded.is_given() => {
            labels.push(format!("reruns by {}", own.label()));
        }
        ([own], Some(recorded)) if own.is_given() && own.path != recorded.path => {
            labels.push(format!("{}, reruns by {}", recorded.label(), own.label()));
        }
        ([] | [_], Some(only))
            if only.is_given() && !state.binaries().iter().any(Binary::is_given) =>
        {
            labels.push(only.label())
        }
        ([], Some(_)) => {}
        ([only], _) => labels.extend(only.is_given().then(|| only.label())),
        (several, _) => {
            for (index, binary) in several.iter().enumerate() {
                labels.push(format!("{} {}", letter(index), binary.label()));
            }
        }
    }
    if state.is_watching {
        labels.push("watching".to_owned());
    }
    labels.join("  ")
}

/// Empty until there is something to compare.
fn changes(state: &State) -> Vec<Span<'static>> {
    let counts = state.list.counts();
    let is_all_unknown = counts.tally == Tally::default() && counts.now_passing == 0;
    if state.baseline == Baseline::None || is_all_unknown {
        return Vec::new();
    }
    let style = |amount: usize, style: Style| if amount > 0 { style } else { theme::FAINT };
    vec![
        span(
            format!("  +{} fixed", counts.fixed),
            style(counts.fixed, theme::GOOD),
        ),
        span(
            format!("  -{} broke  ", counts.broke),
            style(counts.broke, theme::BAD),
        ),
    ]
}

fn counts(state: &State) -> Vec<Span<'static>> {
    let counts = state.list.counts();
    let mut spans = Vec::new();
    let mut add = |amount: usize, word: &str, style: Style| {
        if amount > 0 {
            spans.push(span(format!("  {amount} {word}"), style));
        }
    };
    if state.is_comparing() {
        add(counts.same, "same", theme::GOOD);
        add(counts.differing, "differ", theme::BAD);
    } else {
        add(counts.tally.passed, "passed", theme::GOOD);
        add(counts.now_passing, "now pass", theme::GOOD);
        add(counts.tally.failed, "failed", theme::BAD);
        add(counts.tally.known, "known", theme::NOTABLE);
        // A run that skips everything has shown nothing.
        if counts.tally.is_all_skipped() && counts.now_passing == 0 && !state.is_running() {
            add(counts.tally.skipped, "skipped, none passed", theme::BAD);
        } else {
            add(counts.tally.skipped, "skipped", theme::NOTABLE);
        }
        add(counts.tally.unfinished, "unfinished", theme::FAINT);
    }
    add(counts.stale, "stale", theme::FAINT);
    if spans.is_empty() {
        let cases = count(state.list.entries().len(), "case");
        spans.push(span(format!("  {cases}"), theme::FAINT));
    }
    spans
}
