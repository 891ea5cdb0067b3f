//! A pattern's source as rows, one for each line that it matches.

use std::ops::Range;

use super::excerpt::{Excerpt, Mark};
use super::{Row, span};
use crate::explorer::theme;
use crate::pattern::SourceExcerpt;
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
    let at = marker.as_ref().map_or(0, |marker| marker.start);
    let SourceExcerpt {
        lines, left_out, ..
    } = SourceExcerpt::around(source, at, most);
    let marks: Vec<Mark> = marker
        .map(|one| Mark::highlighted(one, theme::BAD))
        .into_iter()
        .collect();

    let mut rows = Vec::new();
    for line in lines {
        let shown = window(source.as_bytes(), line, at, longest_line);
        let mut row = Row::default();
        Excerpt::new(source.as_bytes(), shown, &marks).append_to(&mut row);
        rows.push(row);
    }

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
