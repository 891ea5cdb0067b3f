//! The list of cases.

use std::time::Duration;

use ratatui::text::Span;

use super::{Document, Row, groups, signs, span};
use crate::compare::Criterion;
use crate::corpus::split_name;
use crate::explorer::keys::{Action, press_to};
use crate::explorer::state::{Entry, Group, ListRow, Order, Shown, State};
use crate::explorer::theme;
use crate::run::Change;
use crate::text::duration;

/// The list's title and, if it has no rows, the reason.
pub fn case_list(state: &State) -> Document {
    let list = &state.list;
    let mut conditions = Vec::new();
    match list.order() {
        Order::Name => {}
        Order::Cause => conditions.push("by cause".to_owned()),
        Order::Tag => conditions.push("by tag".to_owned()),
    }
    if !list.filter().text().is_empty() {
        conditions.push(format!("/{}", list.filter().text()));
    }
    let shown = match list.shown() {
        Shown::All => None,
        Shown::Failures if state.criterion == Criterion::Verdicts => Some("verdicts differ"),
        Shown::Failures if state.is_comparing() => Some("differing"),
        Shown::Failures => Some("failures"),
        Shown::Changes => Some("changes"),
    };
    conditions.extend(shown.map(str::to_owned));
    if list.counts().marked > 0 {
        conditions.push(format!("{} marked", list.counts().marked));
    }
    let mut document = Document::new("Cases", conditions.join(" · "));
    if list.row_count() == 0 {
        document.push_prose(why_empty(state), theme::FAINT);
    }
    document
}

fn why_empty(state: &State) -> String {
    if state.list.entries().is_empty() {
        let advice = press_to(Action::Quit, "quit, or put them back while watching");
        format!("No cases are left. {advice}")
    } else if state.list.shown() == Shown::Failures && state.is_comparing() {
        let advice = press_to(Action::OnlyFailures, "see every case");
        let so_far = if state.is_running() { " so far" } else { "" };
        format!("No case differs{so_far}. {advice}")
    } else if state.list.shown() == Shown::Failures {
        let advice = press_to(Action::OnlyFailures, "see every case");
        format!("No failures here. {advice} The filter /known lists the known failures.")
    } else if state.list.shown() == Shown::Changes {
        let advice = press_to(Action::OnlyChanges, "see every case");
        format!("No case here has been fixed or broken. {advice}")
    } else {
        let advice = press_to(Action::Back, "clear the filter");
        format!("No case matches. {advice}")
    }
}

pub fn list_row(state: &State, row: usize) -> Option<Row> {
    Some(match state.list.row(row)? {
        ListRow::Group(group) => groups::header(state, group),
        ListRow::Case(entry, group) => case_row(state, entry, group),
    })
}

fn case_row(state: &State, entry: &Entry, group: Option<&Group>) -> Row {
    let name = match group {
        Some(group) if group.key.is_folder() => split_name(&entry.name).1,
        _ => &entry.name,
    };
    let mut row = match entry.staleness {
        Some(_) => Row::new(name, theme::FAINT),
        None => Row::new(name, theme::PLAIN),
    };
    if group.is_some() {
        row.gutter.push(Span::raw("  "));
    }
    row.gutter.extend(signs::of_case(state, entry));
    if entry.is_marked {
        row.gutter.push(signs::marked());
    }
    row.tail.extend(note(entry));
    row
}

/// The one thing that is most worth saying beside the case's name.
fn note(entry: &Entry) -> Option<Span<'static>> {
    let has_mistake = entry.findings().iter().any(|one| one.kind.is_mistake());
    Some(if entry.is_broken() {
        span(" broken", theme::BAD)
    } else if entry.staleness.is_some() {
        span(" stale", theme::NOTABLE)
    } else if entry.change() == Some(Change::Broke) {
        span(" broke", theme::BAD)
    } else if entry.change() == Some(Change::Fixed) {
        span(" fixed", theme::GOOD)
    } else if !entry.differences.is_empty() {
        span(format!(" ≠ {}", entry.differences.len()), theme::BAD)
    } else if entry.verdicts.iter().any(|one| one.passed_early.is_some()) {
        span(" early", theme::NOTABLE)
    } else if has_mistake {
        span(" check", theme::NOTABLE)
    } else {
        let time = Duration::from_millis(entry.verdicts.first()?.millis?);
        span(format!(" {}", duration(time)), theme::FAINT)
    })
}
