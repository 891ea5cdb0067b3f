//! A failed pattern as a diff: the nearest text that it would match, beside the actual one.

use super::diff::{push_rows_on_sides, push_rows_unified, sentence, unified_document};
use super::excerpt::Mark;
use super::pattern::{Amount, pattern_rows};
use super::signs::tick;
use super::{Document, LowerPanes, Row};
use crate::explorer::theme;
use crate::verdict::{DiffRow, Nearest, Search};

/// Both sides of a change must be in view together. The raw view has the whole of each line.
const LONGEST_LINE: usize = 160;
/// Rows are built while a key waits for its frame, so only this many on each side of the change.
const ROWS_AROUND: usize = 200;
/// In a long run of changes, the pattern interrupts the diff this many rows after its own change.
const MOST_ROWS_BEFORE_PATTERN: usize = 5;

/// `sides` are empty but for their titles. The pattern and the `hints` follow the change that the
/// pattern asks for, so that they stay in view in a long diff.
pub fn panes(
    search: &Search,
    nearest: &Nearest,
    mut sides: [Document; 2],
    hints: Vec<Row>,
    is_wide: bool,
) -> LowerPanes {
    let diff = &nearest.diff;
    let (lead_in, rest) = diff.rows.split_at(nearest.row.min(diff.rows.len()));
    let (own, later) = rest.split_at(if is_wide {
        length_of_hunk(rest)
    } else {
        length_of_change(rest)
    });
    let lead_in = &lead_in[lead_in.len().saturating_sub(ROWS_AROUND)..];
    let mut later = later[..later.len().min(ROWS_AROUND)].to_vec();
    if own.len() + later.len() < rest.len() {
        later.push(DiffRow::Cut);
    }
    let marker = Some(nearest.marker.clone());
    let pattern = pattern_rows("pattern ", &search.pattern, marker, Amount::Brief);
    let mut notes = vec![Row::prose(summary(nearest), theme::BAD).with_gutter(tick(false))];
    notes.extend(hints);
    if nearest.is_partial {
        notes.push(Row::prose(sentence(Nearest::PARTIAL), theme::FAINT));
    }

    if !is_wide {
        let mut unified = unified_document(&sides);
        push_rows_unified(&mut unified, diff, lead_in, LONGEST_LINE);
        unified.anchor_row = unified.row_count();
        push_rows_unified(&mut unified, diff, own, LONGEST_LINE);
        notes
            .into_iter()
            .chain(pattern)
            .for_each(|row| unified.push(row));
        push_rows_unified(&mut unified, diff, &later, LONGEST_LINE);
        return LowerPanes::Single(unified);
    }
    push_rows_on_sides(&mut sides, diff, lead_in, LONGEST_LINE);
    push_rows_on_sides(&mut sides, diff, own, LONGEST_LINE);
    let level = lead_in.len() + own.len() + pattern.len().max(notes.len());
    for (side, rows) in sides.iter_mut().zip([pattern, notes]) {
        side.anchor_row = lead_in.len();
        rows.into_iter().for_each(|row| side.push(row));
        side.pad_to(level);
    }
    push_rows_on_sides(&mut sides, diff, &later, LONGEST_LINE);
    LowerPanes::SideBySide(sides)
}

/// Where there is little room, the pattern comes before the context that follows its change.
fn length_of_change(rows: &[DiffRow]) -> usize {
    let changed = rows
        .iter()
        .take_while(|row| matches!(row, DiffRow::Changed(_)));
    changed.count().min(MOST_ROWS_BEFORE_PATTERN)
}

/// How many of these rows come before the pattern: up to the next fold, or all if they are few.
fn length_of_hunk(rows: &[DiffRow]) -> usize {
    let fold = rows
        .iter()
        .position(|row| matches!(row, DiffRow::Folded(_)));
    let length = match fold {
        Some(fold) if fold + 1 < rows.len() => fold,
        _ => rows.len(),
    };
    if length > MOST_ROWS_BEFORE_PATTERN + 2 {
        MOST_ROWS_BEFORE_PATTERN
    } else {
        length
    }
}

pub fn summary(nearest: &Nearest) -> String {
    let diff = &nearest.diff;
    let own = sentence(&diff.name_row(nearest.row));
    if diff.changed_row_count() > 1 {
        format!("{own} In all, {}.", diff.tally())
    } else {
        own
    }
}

/// For where the actual text is shown by itself. The last mark is the one to look at.
pub fn marks_in_actual(nearest: &Nearest) -> Vec<Mark> {
    let mut marks = Vec::new();
    for row in nearest
        .diff
        .rows
        .iter()
        .take(nearest.row + ROWS_AROUND)
        .rev()
    {
        if let DiffRow::Changed([_, Some(line)]) = row
            && nearest.finds_fault_with(line.number)
        {
            marks.push(Mark::styled(line.range.clone(), theme::BAD));
            let words = line.marks.iter().filter(|word| !word.is_empty()).rev();
            marks.extend(words.map(|word| Mark::highlighted(word.clone(), theme::BAD)));
        }
    }
    marks
}
