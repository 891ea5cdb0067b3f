//! A diff as rows: side by side, or unified where there is no room.

use std::time::Duration;

use ratatui::style::Style;
use ratatui::text::Span;

use super::excerpt::{Excerpt, Mark};
use super::{Document, LowerPanes, Row, span};
use crate::explorer::theme;
use crate::text::{Fidelity, count, window};
use crate::verdict::{Diff, DiffLine, DiffRow, Summary, hex_row};

/// Of a longer line, this much is shown around its first difference.
const LONGEST_LINE: usize = 2000;
/// The same for binary content, in which most bytes take a stand-in.
const LONGEST_BINARY_LINE: usize = 32;
/// Lines count from 1, so this stands for one whose number is not shown.
pub const UNNUMBERED: usize = 0;
/// For a diff that is made while a key waits for its frame.
pub const TIME_LIMIT: Duration = Duration::from_millis(10);

#[derive(Clone, Copy)]
struct Side {
    /// Into the pairs that a diff is made of.
    index: usize,
    sign: &'static str,
    style: Style,
}

const OLD: Side = Side {
    index: 0,
    sign: "- ",
    style: theme::BAD,
};
const NEW: Side = Side {
    index: 1,
    sign: "+ ",
    style: theme::GOOD,
};

/// `sides` are empty but for their titles. `notes` go above the diff, after its summary.
pub fn panes(diff: &Diff, sides: [Document; 2], mut notes: Vec<Row>, is_wide: bool) -> LowerPanes {
    let summary = sentence(&diff.summary.to_string());
    notes.insert(0, Row::prose(summary, theme::NOTABLE));
    panes_under([Vec::new(), notes], diff, sides, is_wide)
}

/// With these rows above each of its sides.
pub fn panes_under(
    headings: [Vec<Row>; 2],
    diff: &Diff,
    mut sides: [Document; 2],
    is_wide: bool,
) -> LowerPanes {
    if !is_wide {
        let mut unified = unified_document(&sides);
        unified.extend(headings.concat());
        push_unified(&mut unified, diff);
        return LowerPanes::Single(unified);
    }
    let level = headings[0].len().max(headings[1].len());
    for (side, rows) in sides.iter_mut().zip(headings) {
        side.extend(rows);
        side.pad_to(level);
    }
    push_sides(&mut sides, diff);
    LowerPanes::SideBySide(sides)
}

/// Empty, with a title that names both sides.
pub fn unified_document([old, new]: &[Document; 2]) -> Document {
    let title = format!("- {}  + {}", old.title, new.title);
    Document::new(title, new.subtitle.content.as_bytes())
}

pub fn sentence(phrase: &str) -> String {
    let mut rest = phrase.chars();
    match rest.next() {
        Some(first) => format!("{}{}.", first.to_uppercase(), rest.as_str()),
        None => String::new(),
    }
}

pub fn push_sides(sides: &mut [Document; 2], diff: &Diff) {
    for document in sides.iter_mut() {
        document.anchor_row = document.row_count() + diff.first_changed_row();
    }
    push_rows_on_sides(sides, diff, &diff.rows, LONGEST_LINE);
    push_hex(&mut sides[OLD.index], diff, OLD);
    push_hex(&mut sides[NEW.index], diff, NEW);
}

pub fn push_unified(document: &mut Document, diff: &Diff) {
    document.anchor_row = document.row_count() + diff.first_changed_row();
    push_rows_unified(document, diff, &diff.rows, LONGEST_LINE);
    push_hex(document, diff, OLD);
    push_hex(document, diff, NEW);
}

/// Some of the rows of a diff, on its two sides. Of each line, `longest` bytes are shown.
pub fn push_rows_on_sides(
    [old, new]: &mut [Document; 2],
    diff: &Diff,
    rows: &[DiffRow],
    longest: usize,
) {
    for row in rows {
        old.push(side_row(diff, row, OLD, longest).unwrap_or_default());
        new.push(side_row(diff, row, NEW, longest).unwrap_or_default());
    }
}

/// Some of the rows of a diff, with both sides in one document.
pub fn push_rows_unified(document: &mut Document, diff: &Diff, rows: &[DiffRow], longest: usize) {
    for row in Diff::unify(rows) {
        let either =
            side_row(diff, &row, NEW, longest).or_else(|| side_row(diff, &row, OLD, longest));
        document.push(either.unwrap_or_default());
    }
}

/// `None` where this side has no line.
fn side_row(diff: &Diff, row: &DiffRow, side: Side, longest: usize) -> Option<Row> {
    let text = &diff.sides[side.index];
    let longest = match diff.summary {
        Summary::Binary { .. } => LONGEST_BINARY_LINE,
        _ => longest,
    };
    Some(match row {
        DiffRow::Same(lines) => {
            let row = line_row(text, &lines[side.index], &[], Fidelity::Readable, longest);
            row.with_gutter(Span::raw("  "))
        }
        DiffRow::Changed(lines) => changed_row(text, lines[side.index].as_ref()?, side, longest),
        DiffRow::Folded(lines) => {
            Row::new(format!("⋯ {}", count(*lines, "equal line")), theme::FAINT)
        }
        DiffRow::Cut => Row::new("⋯ the rest is not shown", theme::FAINT),
    })
}

fn changed_row(text: &[u8], line: &DiffLine, side: Side, longest: usize) -> Row {
    let mut marks = vec![Mark::styled(line.range.clone(), side.style)];
    for word in line.marks.iter().filter(|word| !word.is_empty()) {
        marks.push(Mark::highlighted(word.clone(), side.style));
    }
    for placeholder in &line.placeholders {
        marks.push(Mark::styled(placeholder.clone(), theme::PLACEHOLDER));
    }
    let mut row = line_row(text, line, &marks, Fidelity::Exact, longest);
    if line.range.is_empty() {
        row.body.push(span("‹blank line›", theme::STAND_IN));
    }
    if line.lacks_newline {
        row.body.push(span("‹no newline›", theme::STAND_IN));
    }
    row.with_gutter(span(side.sign, side.style))
}

fn line_row(
    text: &[u8],
    line: &DiffLine,
    marks: &[Mark],
    fidelity: Fidelity,
    longest: usize,
) -> Row {
    let first_difference = line.marks.first().unwrap_or(&line.range).start;
    let shown = window(text, line.range.clone(), first_difference, longest);
    let number = match line.number {
        UNNUMBERED => Span::raw("    "),
        number => span(format!("{number:>3} "), theme::FAINT),
    };
    let mut row = Row::default().with_gutter(number);
    if shown.start > line.range.start {
        row.body.push(span("…", theme::FAINT));
    }
    let mut excerpt = Excerpt::new(text, shown.clone(), marks);
    excerpt.fidelity = fidelity;
    excerpt.placeholders = &line.placeholders;
    excerpt.append_to(&mut row);
    if shown.end < line.range.end {
        row.body.push(span("…", theme::FAINT));
    }
    row
}

/// Binary content has no lines, so the bytes around its first difference are shown.
fn push_hex(document: &mut Document, diff: &Diff, side: Side) {
    if !diff.rows.is_empty() {
        return;
    }
    let [old, new] = &diff.sides;
    for start in diff.hex_offsets(1, 2) {
        let mut row = Row::default()
            .with_gutter(span(format!("{start:08x} "), theme::FAINT))
            .with_gutter(span(side.sign, side.style));
        for (digits, offset) in hex_row(&diff.sides[side.index], start).iter().zip(start..) {
            if old.get(offset) == new.get(offset) {
                row.body.push(span(digits, theme::PLAIN));
            } else {
                row.push_highlighted(digits, side.style);
            }
            row.body.push(Span::raw(" "));
        }
        document.push(row);
    }
}
