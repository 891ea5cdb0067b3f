//! A diff in a few words, for where there is no room for its rows.

use std::ops::Range;

use super::{Diff, DiffLine, DiffRow, Summary};
use crate::text::{Fidelity, clip, count, line_excerpt, series};

/// About how many bytes of a line are quoted.
const LONGEST_QUOTE: usize = 90;
/// Stand-ins make a binary line many times longer.
const WIDEST_QUOTE: usize = 120;

impl Diff {
    pub fn first_changed_row(&self) -> usize {
        let is_change = |row: &DiffRow| matches!(row, DiffRow::Changed(_));
        self.rows.iter().position(is_change).unwrap_or(0)
    }

    /// What differs in one row, with the lines quoted. The old side is the expected one.
    pub fn quote_row(&self, row: usize) -> String {
        let Some(DiffRow::Changed(lines)) = self.rows.get(row) else {
            return self.summary.to_string();
        };
        let is_visible = matches!(self.summary, Summary::Text { .. } | Summary::Binary { .. });
        let indentation = self.common_indentation(lines);
        let quote = |side: usize, line: &DiffLine| {
            let text = &self.sides[side];
            let shown = line.range.start + indentation..line.range.end;
            let quoted = line.excerpt(text, shown, LONGEST_QUOTE);
            format!("`{}`", clip(&quoted, WIDEST_QUOTE))
        };
        match lines {
            [Some(expected), Some(actual)] if is_visible => {
                let (number, is, wanted) = (actual.number, quote(1, actual), quote(0, expected));
                format!("line {number} is {is}, expected {wanted}")
            }
            [Some(line), None] if !line.range.is_empty() => {
                format!("{} is missing", quote(0, line))
            }
            [None, Some(line)] if !line.range.is_empty() => {
                format!("line {} is extra: {}", line.number, quote(1, line))
            }
            _ => self.name_row(row),
        }
    }

    /// What differs in one row, for a reader who sees the row too.
    pub fn name_row(&self, row: usize) -> String {
        let Some(DiffRow::Changed(lines)) = self.rows.get(row) else {
            return self.summary.to_string();
        };
        match (lines, self.summary) {
            ([Some(_), Some(actual)], Summary::Text { .. } | Summary::Binary { .. }) => {
                format!("line {} differs", actual.number)
            }
            ([Some(_), None], _) if self.sides[1].is_empty() => "the text is empty".to_owned(),
            ([Some(line), None], _) if line.range.is_empty() => {
                format!("a blank line is missing {}", self.position_of_missing(row))
            }
            ([Some(_), None], _) => format!("a line is missing {}", self.position_of_missing(row)),
            ([None, Some(line)], _) if line.range.is_empty() => {
                format!("line {} is an extra blank line", line.number)
            }
            ([None, Some(line)], _) => format!("line {} is extra", line.number),
            _ => self.summary.to_string(),
        }
    }

    /// Such as `2 changed lines and 1 missing line`.
    pub fn tally(&self) -> String {
        let lines_with = |has_sides: [bool; 2]| {
            let is_it = |row: &&DiffRow| match row {
                DiffRow::Changed(lines) => lines.each_ref().map(Option::is_some) == has_sides,
                _ => false,
            };
            self.rows.iter().filter(is_it).count()
        };
        let kinds = [
            (lines_with([true, true]), "changed line"),
            (lines_with([true, false]), "missing line"),
            (lines_with([false, true]), "extra line"),
        ];
        let present = kinds.into_iter().filter(|(amount, _)| *amount > 0);
        let phrases: Vec<String> = present.map(|(amount, noun)| count(amount, noun)).collect();
        series(&phrases, "and")
    }

    pub fn changed_row_count(&self) -> usize {
        let is_change = |row: &&DiffRow| matches!(row, DiffRow::Changed(_));
        self.rows.iter().filter(is_change).count()
    }

    fn position_of_missing(&self, row: usize) -> String {
        let before = self.rows[..row].iter().rev().find_map(|row| match row {
            DiffRow::Same([_, line]) | DiffRow::Changed([_, Some(line)]) => Some(line.number),
            _ => None,
        });
        match before {
            Some(number) => format!("after line {number}"),

            None => "at the start".to_owned(),
        }
    }

    /// How many bytes of indentation the lines of a row share, and so need not be quoted.
    fn common_indentation(&self, lines: &[Option<DiffLine>; 2]) -> usize {
        let present = self.sides.iter().zip(lines);
        let present = present.filter_map(|(text, line)| Some(&text[line.as_ref()?.range.clone()]));
        let indentations: Vec<&[u8]> = present
            .map(|line| &line[..line.len() - line.trim_ascii_start().len()])
            .collect();
        let is_blank = lines
            .iter()
            .flatten()
            .any(|line| line.range.len() == indentations[0].len());
        match indentations[..] {
            _ if is_blank => 0,
            [only] => only.len(),
            [one, other] if one == other => one.len(),
            _ => 0,
        }
    }
}

impl DiffLine {
    /// A part of the line as harmless text. If it is long, the part around its first difference.
    pub fn excerpt(&self, text: &[u8], part: Range<usize>, length: usize) -> String {
        let focus = self.marks.first().unwrap_or(&self.range).start;
        let excerpt = line_excerpt(text, part, focus, length);
        let mut shown = excerpt.show(Fidelity::Exact, &self.placeholders);
        if self.lacks_newline {
            shown += "‹no newline›";
        }
        shown
    }
}
