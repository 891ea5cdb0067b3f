//! A pattern's source as rows, one for each line that it matches.

use std::ops::Range;

use super::excerpt::{Excerpt, Mark};
use super::{Row, span};
use crate::explorer::theme;
use crate::pattern::source_lines;
use crate::text::{count, window};

/// How much of a long pattern is shown, from around its marker.
#[derive(Clone, Copy)]
pub enum Amount {
    /// It must leave room for what is said about it.
    Brief,
    Ample,
}

/// `label` stands before the first row.
pub fn pattern_rows(
    label: &str,
    source: &str,
    marker: Option<Range<usize>>,
    amount: Amount,
) -> Vec<Row> {
    let (most, longest_line) = match amount {
        Amount::Brief => (3, 240),
        Amount::Ample => (200, 2000),
    };
    let lines = source_lines(source);
    let at = marker.as_ref().map_or(0, |marker| marker.start);
    let marked = lines.iter().rposition(|line| line.start <= at).unwrap_or(0);
    let first = marked
        .saturating_sub(most / 2)
        .min(lines.len().saturating_sub(most));
    let end = lines.len().min(first + most);
    let marks: Vec<Mark> = marker
        .map(|one| Mark::highlighted(one, theme::BAD))
        .into_iter()
        .collect();

    let mut rows = Vec::new();
    for line in &lines[first..end] {
        let shown = window(source.as_bytes(), line.clone(), at, longest_line);
        let mut row = Row::default();
        Excerpt::new(source.as_bytes(), shown, &marks).append_to(&mut row);
        rows.push(row);
    }
    let left_out = lines.len() - rows.len();
    if left_out > 0 {
        rows.push(Row::new(
            format!("⋯ {}", count(left_out, "other line")),
            theme::FAINT,
        ));
    }
    for (index, row) in rows.iter_mut().enumerate() {
        let text = if index == 0 { label } else { "" };
        row.gutter.push(span(
            format!("{text:width$}", width = label.len()),
            theme::LABEL,
        ));
    }
    rows
}
