//! A diff as rows: side by side, or unified where there is no room.

use std::time::Duration;

use ratatui::style::{Modifier, Style};
use ratatui::text::Span;

use super::text::{Mark, styled};
use super::{Detail, Doc, Row, span};
use crate::author::FileEdit;
use crate::explorer::theme;
use crate::text::{Fidelity, count, window};
use crate::verdict::{Diff, DiffLine, DiffRow, HEX_ROW, hex_row};

const SIGNS: [(&str, Style); 2] = [("-", theme::BAD), ("+", theme::GOOD)];
/// Of a longer line, this much round its first difference.
const LONGEST_LINE: usize = 2000;
/// For a diff that is made while a key waits for its frame.
pub const PATIENCE: Duration = Duration::from_millis(10);

/// `docs` are the empty panes for the two sides, and `notes` go above the diff.
pub fn diff(diff: &Diff, mut docs: [Doc; 2], notes: Vec<Row>, side_by_side: bool) -> Detail {
    let summary = Row::prose(capitalized(&diff.summary.to_string()), theme::NOTABLE);
    if !side_by_side {
        let mut doc = Doc::new(
            format!("- {}  + {}", docs[0].title, docs[1].title),
            docs[1].subtitle.content.as_bytes(),
        );
        std::iter::once(summary)
            .chain(notes)
            .for_each(|row| doc.push(row));
        push_unified(&mut doc, diff);
        return Detail::One(doc);
    }
    for note in std::iter::once(summary).chain(notes) {
        docs[0].gap();
        docs[1].push(note);
    }
    for (side, doc) in docs.iter_mut().enumerate() {
        let first = doc.len();
        diff.rows
            .iter()
            .for_each(|row| doc.push(side_row(diff, row, side).unwrap_or_default()));
        doc.focus = first + first_change(&diff.rows);
        push_hex(doc, diff, side);
    }
    Detail::Aligned(docs)
}

/// The edits that are about to be written.
pub fn preview(title: &str, edits: &[FileEdit]) -> Doc {
    let mut doc = Doc::new(title, "");
    for edit in edits {
        doc.say(
            format!(
                "{}{}",
                edit.file,
                if edit.before.is_none() { " (new)" } else { "" }
            ),
            theme::STRONG,
        );
        if let Some(diff) = edit.diff(PATIENCE) {
            push_unified(&mut doc, &diff);
        }
    }
    doc
}

fn capitalized(phrase: &str) -> String {
    phrase
        .chars()
        .take(1)
        .flat_map(char::to_uppercase)
        .chain(phrase.chars().skip(1))
        .chain(['.'])
        .collect()
}

fn first_change(rows: &[DiffRow]) -> usize {
    rows.iter()
        .position(|row| matches!(row, DiffRow::Changed(_)))
        .unwrap_or(0)
}

fn push_unified(doc: &mut Doc, diff: &Diff) {
    doc.focus = doc.len() + first_change(&diff.rows);
    for row in Diff::unify(&diff.rows) {
        doc.push(
            side_row(diff, &row, 1)
                .or_else(|| side_row(diff, &row, 0))
                .unwrap_or_default(),
        );
    }
    (0..2).for_each(|side| push_hex(doc, diff, side));
}

/// `None` where this side has no line.
fn side_row(diff: &Diff, row: &DiffRow, side: usize) -> Option<Row> {
    Some(match row {
        DiffRow::Same(lines) => line_row(diff, &lines[side], side, false),
        DiffRow::Changed(lines) => line_row(diff, lines[side].as_ref()?, side, true),
        DiffRow::Folded(lines) => Row::new(span(
            format!("⋯ {}", count(*lines, "equal line")),
            theme::FAINT,
        )),
        DiffRow::Cut => Row::new(span("⋯ the rest is not shown", theme::FAINT)),
    })
}

fn line_row(diff: &Diff, line: &DiffLine, side: usize, is_changed: bool) -> Row {
    let text = &diff.sides[side];
    let (sign, style) = if is_changed {
        SIGNS[side]
    } else {
        (" ", theme::PLAIN)
    };
    let emphasis = style.add_modifier(Modifier::REVERSED);
    let inline = line
        .marks
        .iter()
        .filter(|mark| !mark.is_empty())
        .map(|mark| (mark.clone(), emphasis));
    let marks: Vec<Mark> = is_changed
        .then(|| (line.range.clone(), style))
        .into_iter()
        .chain(inline)
        .collect();
    let part = window(
        text,
        line.range.clone(),
        line.marks
            .first()
            .map_or(line.range.start, |mark| mark.start),
        LONGEST_LINE,
    );
    let ellipsis = |is_cut: bool| is_cut.then(|| span("…", theme::FAINT));
    let mut body: Vec<Span<'static>> = ellipsis(part.start > line.range.start)
        .into_iter()
        .collect();
    body.extend(styled(
        text,
        part.clone(),
        &marks,
        if is_changed {
            Fidelity::Exact
        } else {
            Fidelity::Readable
        },
        false,
    ));
    body.extend(ellipsis(part.end < line.range.end));
    body.extend((is_changed && line.lacks_newline).then(|| span("‹no newline›", theme::STAND_IN)));
    Row::of(body)
        .behind(span(format!("{:>3} ", line.number), theme::FAINT))
        .behind(span(format!("{sign} "), style))
}

fn push_hex(doc: &mut Doc, diff: &Diff, side: usize) {
    let (sign, style) = SIGNS[side];
    for offset in diff.hex_offsets(1, 2).filter(|_| diff.rows.is_empty()) {
        let differs = |at: usize| diff.sides[0].get(at) != diff.sides[1].get(at);
        let byte = |(digits, at): (String, usize)| {
            [
                span(
                    digits,
                    if differs(at) {
                        style.add_modifier(Modifier::REVERSED)
                    } else {
                        theme::PLAIN
                    },
                ),
                Span::raw(" "),
            ]
        };
        let body = hex_row(&diff.sides[side], offset)
            .into_iter()
            .zip(offset..offset + HEX_ROW)
            .flat_map(byte)
            .collect();
        doc.push(
            Row::of(body)
                .behind(span(format!("{offset:08x} "), theme::FAINT))
                .behind(span(format!("{sign} "), style)),
        );
    }
}
