//! The words for a group of cases: its header in the list, and its line in the banner.

use std::collections::HashMap;

use ratatui::text::Span;

use super::{Fit, Row, signs, span};
use crate::explorer::state::{Group, GroupKey, ListRow, Order, Score, State};
use crate::explorer::theme;
use crate::text::count;

/// Among more groups than this, the cause of a single case is cut to one line. Every frame has to
/// measure each header that wraps.
const MOST_WRAPPED_GROUPS: usize = 100;

pub fn header(state: &State, group: &Group) -> Row {
    let mut row = Row::new(title(state, group), theme::STRONG);
    row.gutter
        .push(signs::fold_arrow(state.list.is_folded(group)));
    if state.list.counts().marked > 0 && state.list.has_marks(group) {
        row.tail.extend([Span::raw(" "), signs::marked()]);
    }
    if matches!(
        group.key,
        GroupKey::Tag(_) | GroupKey::Untagged | GroupKey::Folder(_)
    ) {
        let Score {
            total,
            passed,
            failed,
        } = group.score;
        row.body
            .push(span(format!(" {passed}/{total}"), theme::ACCENT));
        if failed > 0 {
            row.tail.push(span(format!(" {failed} failed"), theme::BAD));
        } else if passed == total {
            row.tail.push(signs::tick(true));
        }
        return row;
    }
    let style = match group.key {
        _ if group.score.failed > 0 => theme::BAD,
        GroupKey::KnownCause(_) | GroupKey::Known => theme::NOTABLE,
        GroupKey::Passed | GroupKey::NowPassing => theme::GOOD,
        _ => theme::FAINT,
    };
    let digits = state.list.entries().len().to_string().len();
    row.gutter
        .push(span(format!("{:>digits$} ", group.size), style));
    row.is_prose = wraps(state, group);
    row
}

fn wraps(state: &State, group: &Group) -> bool {
    let is_one_of_many = group.size == 1 && state.list.group_count() > MOST_WRAPPED_GROUPS;
    group.key.cause().is_some() && !is_one_of_many
}

/// By row, for the headers that may take several lines.
pub fn header_heights(state: &State, fit: Fit) -> HashMap<usize, usize> {
    let mut heights = HashMap::new();
    if state.list.order() != Order::Cause {
        return heights;
    }
    for row in 0..state.list.row_count() {
        if let Some(ListRow::Group(group)) = state.list.row(row)
            && wraps(state, group)
        {
            heights.insert(row, header(state, group).height(fit));
        }
    }
    heights
}

fn title(state: &State, group: &Group) -> String {
    match &group.key {
        GroupKey::Cause(_) => group.summary.clone(),
        GroupKey::KnownCause(_) => format!("known: {}", group.summary),
        GroupKey::Known => "known failures".to_owned(),
        GroupKey::Unread => "failed, still being read".to_owned(),
        GroupKey::Unexplained => "failed; run them to see why".to_owned(),
        GroupKey::Differing => "differ, though none fails".to_owned(),
        GroupKey::NowPassing => "listed, and now passing".to_owned(),
        GroupKey::Passed if state.is_comparing() => "same".to_owned(),
        GroupKey::Passed => "passed".to_owned(),
        GroupKey::Skipped => "skipped".to_owned(),
        GroupKey::NotRun => "not run".to_owned(),
        GroupKey::Tag(tag) => tag.clone(),
        GroupKey::Folder(path) => format!("{path}/"),
        GroupKey::Untagged => "(no tag)".to_owned(),
    }
}

/// Says why the panes show a case, though a header is selected.
pub fn which_case(group: &Group) -> Option<String> {
    let cases = count(group.size, "case");
    match group.key.cause() {
        _ if group.size <= 1 => None,
        Some(_) => Some(format!("the simplest of {cases}")),
        None => Some(format!("the first of {cases}")),
    }
}
