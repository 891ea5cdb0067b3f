//! A few lines of a text or a diff, each behind a label.

use std::iter::once;
use std::ops::Range;
use std::time::Duration;

use crate::author::FileEdit;
use crate::case::Stream;
use crate::observation::Streams;
use crate::pattern::SourceExcerpt;
use crate::text::{
    Fidelity, count, line_around, line_excerpt, line_number, line_ranges, visible, width,
};
use crate::verdict::{Diff, DiffLine, DiffRow, Passage, Search, Transcript, hex_row};

const WIDEST: usize = 120;
/// Of a text in which no line comes near the pattern.
const LINES_OF_UNRELATED_TEXT: usize = 3;
const PATTERN_LINES: usize = 4;

/// Rows whose labels are set flush right, so that their texts line up.
#[derive(Default)]
pub struct Excerpt(Vec<Row>);

struct Row {
    label: String,
    text: String,
}

impl Excerpt {
    pub fn push(&mut self, label: impl Into<String>, text: impl Into<String>) {
        self.0.push(Row {
            label: label.into(),
            text: text.into(),
        });
    }

    /// A line, with carets under `span`.
    fn point_at(
        &mut self,
        label: &str,
        text: &[u8],
        line: Range<usize>,
        span: Range<usize>,
        note: &str,
    ) {
        let excerpt = line_excerpt(text, line, span.start, WIDEST);
        let shown = &excerpt.shown;
        let start = span.start.clamp(shown.start, shown.end);
        let end = span.end.clamp(start, shown.end);
        let ellipsis = usize::from(excerpt.is_cut_at_start());
        let indent = " ".repeat(ellipsis + width(&visible(&text[shown.start..start])));
        let carets = "^".repeat(width(&visible(&text[start..end])).max(1));
        self.push(label, excerpt.show(Fidelity::Readable, &[]));
        self.push("", format!("{indent}{carets} {note}"));
    }

    pub fn first_lines(&mut self, label: &str, text: &[u8], most: usize) {
        let mut lines = line_ranges(text);
        self.push_lines(label, text, lines.by_ref().take(most));
        let more = lines.count();
        if more > 0 {
            self.push("", format!("… {}", count(more, "more line")));
        }
    }

    /// The last lines of each of a step's streams, in the order in which they arrived.
    pub fn last_lines(
        &mut self,
        transcript: &Transcript,
        step: usize,
        most: usize,
        label: impl Fn(Stream) -> &'static str,
    ) {
        let mut remaining = Streams::from_fn(|stream| {
            line_ranges(&transcript.text(stream)[transcript.part(stream, step)]).count()
        });
        let mut left_out = 0;
        for Passage { stream, range } in transcript.lines_in_order(step) {
            remaining[stream] -= 1;
            if remaining[stream] >= most {
                left_out += 1;
                continue;
            }
            if left_out > 0 {
                self.push("", format!("… {}", count(left_out, "earlier line")));
                left_out = 0;
            }
            self.push_lines(label(stream), transcript.text(stream), once(range));
        }
    }

    /// A usage error says why in its first line, and a traceback in its last ones.
    pub fn first_and_last_lines(&mut self, label: &str, text: &[u8], last: usize) {
        let total = line_ranges(text).count();
        let left_out = total.saturating_sub(last + 1);
        if left_out <= 1 {
            return self.push_lines(label, text, line_ranges(text));
        }
        self.push_lines(label, text, line_ranges(text).take(1));
        self.push("", format!("… {}", count(left_out, "more line")));
        self.push_lines(label, text, line_ranges(text).skip(total - last));
    }

    fn push_lines(&mut self, label: &str, text: &[u8], lines: impl Iterator<Item = Range<usize>>) {
        for line in lines {
            let start = line.start;
            let excerpt = line_excerpt(text, line, start, WIDEST);
            self.push(label, excerpt.show(Fidelity::Readable, &[]));
        }
    }

    /// The lines of the pattern around its marker.
    pub fn pattern(&mut self, search: &Search) {
        let pattern = search.pattern.as_bytes();
        let marker = search.marker();
        let at = marker.as_ref().map_or(0, |marker| marker.start);
        let shown = SourceExcerpt::around(&search.pattern, at, PATTERN_LINES);
        for (index, line) in shown.lines.iter().enumerate() {
            let label = match (index == 0, shown.left_out > 0) {
                (true, false) => "pattern".to_owned(),
                (true, true) => format!("pattern:{}", shown.lines_before + 1),
                (false, _) => String::new(),
            };
            match marker.clone().filter(|_| index == shown.marked) {
                Some(marker) => {
                    let note = if search.nearest.is_some() {
                        ""
                    } else {
                        "stops here"
                    };
                    self.point_at(&label, pattern, line.clone(), marker, note);
                }
                None => self.push_lines(&label, pattern, std::iter::once(line.clone())),
            }
        }
    }

    /// The match, or for a pattern that has no diff, the nearest line.
    pub fn searched_text(&mut self, search: &Search) {
        let text = &search.text;
        let source = match search.stream {
            Some(stream) => stream.to_string(),
            None => "file".to_owned(),
        };
        let (span, what) = match (&search.found, &search.progress) {
            (Some(found), _) => (found.clone(), "the match"),
            (None, Some(progress)) => {
                let stop = progress.reached.end;
                (stop..stop, "the nearest line")
            }
            (None, None) if text.is_empty() => return self.push(source, "(empty)"),
            (None, None) if search.stream == Some(Stream::Stderr) => {
                return self.first_and_last_lines(&source, text, LINES_OF_UNRELATED_TEXT);
            }
            (None, None) => return self.first_lines(&source, text, LINES_OF_UNRELATED_TEXT),
        };
        let label = format!("{source}:{}", line_number(text, span.start));
        let note = match search.step {
            Some(step) => format!("{what}, from step {}", step + 1),
            None => what.to_owned(),
        };
        self.point_at(&label, text, line_around(text, span.start), span, &note);
    }

    /// A unified diff of up to `most` rows, with `signs` for the two sides.
    pub fn diff(&mut self, diff: &Diff, signs: [char; 2], most: usize) {
        self.diff_from(diff, 0, signs, most);
    }

    /// As [`diff`](Self::diff), but it leaves out the changes before the row `first`.
    pub fn diff_from(&mut self, diff: &Diff, first: usize, signs: [char; 2], most: usize) {
        if diff.rows.is_empty() {
            return self.hex_diff(diff, signs);
        }
        let is_change = |index: usize| {
            matches!(
                diff.rows.get(index),
                Some(DiffRow::Changed(_) | DiffRow::Cut)
            )
        };
        let is_near_change = |index: &usize| (index.saturating_sub(1)..=index + 1).any(is_change);
        let mut near_changes = (first.saturating_sub(1)..diff.rows.len()).filter(is_near_change);
        let shown = near_changes.by_ref().take(most);
        let shown: Vec<DiffRow> = shown.map(|index| diff.rows[index].clone()).collect();
        for row in Diff::unify(&shown) {
            match row {
                DiffRow::Same([_, line]) => {
                    let label = format!("  {}", line.number);
                    self.push_lines(&label, &diff.sides[1], std::iter::once(line.range));
                }
                DiffRow::Changed(pair) => {
                    for (side, line) in pair.iter().enumerate() {
                        if let Some(line) = line {
                            self.diff_line(signs[side], &diff.sides[side], line);
                        }
                    }
                }
                DiffRow::Folded(_) => {}
                DiffRow::Cut => self.push("", "… the rest is not shown"),
            }
        }
        if near_changes.any(is_change) {
            self.push("", "… and more differences");
        }
    }

    /// Adds the last line of stderr after its diff, unless that shows it. It often says most.
    pub fn end_of_stderr(&mut self, search: &Search) {
        if search.stream != Some(Stream::Stderr) {
            return;
        }
        let text = &search.text;
        let Some(last) = line_ranges(text).last() else {
            return;
        };
        let number = line_number(text, last.start);
        let labels = [format!("  {number}"), format!("+ {number}")];
        let is_shown = self.0.iter().any(|row| labels.contains(&row.label));
        if !is_shown {
            self.push_lines(&format!("stderr:{number}"), text, std::iter::once(last));
        }
    }

    fn hex_diff(&mut self, diff: &Diff, signs: [char; 2]) {
        for (sign, bytes) in signs.iter().zip(&diff.sides) {
            for offset in diff.hex_offsets(0, 1) {
                let label = format!("{sign} {offset:08x}");
                self.push(label, hex_row(bytes, offset).join(" "));
            }
        }
    }

    fn diff_line(&mut self, sign: char, text: &[u8], line: &DiffLine) {
        let mut shown = line.excerpt(text, line.range.clone(), WIDEST);
        if shown.is_empty() {
            shown = "‹blank line›".to_owned();
        }
        self.push(format!("{sign} {}", line.number), shown);
    }

    pub fn lines(self, indent: usize) -> Vec<String> {
        let widest_label = self.0.iter().map(|row| width(&row.label)).max();
        let label_end = indent + widest_label.unwrap_or(0);
        let mut lines = Vec::new();
        for Row { label, text } in self.0 {
            let padding = " ".repeat(label_end - width(&label));
            lines.push(format!("{padding}{label} | {text}").trim_end().to_owned());
        }
        lines
    }
}

/// An edit as a diff, for approval.
pub fn edit_lines(edit: &FileEdit) -> Vec<String> {
    let mut excerpt = Excerpt::default();
    match edit.diff(Duration::from_secs(1)) {
        Some(diff) => excerpt.diff(&diff, ['-', '+'], usize::MAX),
        None => excerpt.push("+", "(an empty file)"),
    }
    excerpt.lines(2)
}
