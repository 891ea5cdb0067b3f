//! The signs that stand beside a case, a step, a file or an expectation. Each has one meaning.

use ratatui::text::Span;

use super::span;
use crate::case::Stream;
use crate::explorer::state::{Entry, Fate, Progress, State};
use crate::explorer::theme;
use crate::observation::Exit;
use crate::run::Status;

/// Before the selected row, and before the line that the selection is about.
pub const POINTER: &str = "❯";

/// In the reading of a pattern.
pub const LINE_BREAK: &str = "⏎";

pub fn tick(holds: bool) -> Span<'static> {
    span(if holds { "✓ " } else { "✗ " }, theme::good_or_bad(holds))
}

pub fn not_run() -> Span<'static> {
    span("▫ ", theme::FAINT)
}

/// For a case that skipped, and for a line that its script left out.
pub fn left_out() -> Span<'static> {
    span("↷ ", theme::NOTABLE)
}

pub fn of_fate(fate: Fate) -> Span<'static> {
    match fate {
        Fate::NotRun | Fate::NotReached => not_run(),
        Fate::LeftOut | Fate::Skips => left_out(),
        Fate::Unjudged => span("· ", theme::FAINT),
        Fate::Held => tick(true),
        Fate::Failed => tick(false),
    }
}

/// For the end of a step's row.
pub fn exit_note(exit: &Exit) -> String {
    match exit {
        Exit::Code(code) => format!(" exit {code}"),
        Exit::Signal(name) => format!(" {name}"),
    }
}

pub fn running() -> Span<'static> {
    span("● ", theme::ACCENT)
}

pub fn marked() -> Span<'static> {
    span("◆ ", theme::KEY)
}

/// For a path that is expected, and is not there.
pub fn missing() -> Span<'static> {
    span("∅ ", theme::BAD)
}

pub fn fold_arrow(is_folded: bool) -> Span<'static> {
    span(if is_folded { "▸ " } else { "▾ " }, theme::FAINT)
}

/// Before a line of output. Neither is the line that borders are drawn with.
pub fn of_stream(stream: Stream) -> Span<'static> {
    match stream {
        Stream::Stdout => span("┆ ", theme::FAINT),
        Stream::Stderr => span("┃ ", theme::PLAIN),
    }
}

fn of_status(status: Status) -> Span<'static> {
    match status {
        Status::Pass => tick(true),
        Status::Fail => tick(false),
        Status::Xfail => span("! ", theme::NOTABLE),
        Status::Xpass => span("★ ", theme::GOOD),
        Status::Flaky => span("± ", theme::BAD),
        Status::Skipped => left_out(),
        Status::NotRun | Status::Unfinished => span("⊘ ", theme::FAINT),
    }
}

/// One for each binary.
pub fn of_case(state: &State, entry: &Entry) -> Vec<Span<'static>> {
    let sign = |binary: usize| match (&entry.progress, entry.verdicts.get(binary)) {
        (Progress::Running(_), _) => running(),
        (Progress::Queued, _) => span("○ ", theme::FAINT),
        (Progress::Idle, Some(verdict)) => of_status(verdict.status),
        (Progress::Idle, None) if entry.is_broken() => tick(false),
        (Progress::Idle, None) => not_run(),
    };
    (0..state.binaries().len().max(1)).map(sign).collect()
}
