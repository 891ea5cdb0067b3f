//! A few lines of a text or a diff, each behind a label.

use std::iter::once;
use std::ops::Range;
use std::time::Duration;

use crate::author::FileEdit;
use crate::observation::Streams;
use crate::text::{
    Fidelity, clip, count, glyphs, line_around, line_number, line_ranges, visible, width, window,
};
use crate::verdict::{Diff, DiffLine, DiffRow, Passage, Search, Transcript, hex_row};

const WIDEST: usize = 120;
/// Of a text in which no line comes near the pattern.
const LINES_OF_UNRELATED_TEXT: usize = 3;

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

    /// The line that holds `span`, with carets under it.
    fn point_at(&mut self, label: &str, text: &[u8], span: Range<usize>, note: &str) {
        let line = line_around(text, span.start);
        let shown = window(text, line.clone(), span.start, WIDEST);
        let start = span.start.clamp(shown.start, shown.end);
        let end = span.end.clamp(start, shown.end);
        let ellipsis = usize::from(shown.start > line.start);
        let indent = " ".repeat(ellipsis + width(&visible(&text[shown.start..start])));
        let carets = "^".repeat(width(&visible(&text[start..end])).max(1));
        self.push(label, line_text(text, line, span.start, Fidelity::Readable));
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
    pub fn last_lines(&mut self, transcript: &Transcript, step: usize, most: usize) {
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
            self.push_lines(&stream.to_string(), transcript.text(stream), once(range));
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
            self.push(label, line_text(text, line, start, Fidelity::Readable));
        }
    }

    /// The pattern, and then the match or the nearest line.
    pub fn search(&mut self, search: &Search) {
        let Search { pattern, text, .. } = search;
        match &search.progress {
            Some(progress) if !pattern.contains('\n') => {
                let stop = progress.stopped_at.clone();
                self.point_at("pattern", pattern.as_bytes(), stop, "stops here");
            }
            _ => self.push("pattern", clip(&visible(pattern), WIDEST)),
        }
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
            (None, None) => return self.first_lines(&source, text, LINES_OF_UNRELATED_TEXT),
        };
        let label = format!("{source}:{}", line_number(text, span.start));
        let note = match search.step {
            Some(step) => format!("{what}, from step {}", step + 1),
            None => what.to_owned(),
        };
        self.point_at(&label, text, span, &note);
    }

    /// A unified diff of up to `most` rows, with `signs` for the two sides.
    pub fn diff(&mut self, diff: &Diff, signs: [char; 2], most: usize) {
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
        let mut near_changes = (0..diff.rows.len()).filter(is_near_change);
        let shown = near_changes.by_ref().take(most);
        let shown: Vec<DiffRow> = shown.map(|index| diff.rows[index].clone()).collect();
        for row in Diff::unify(&shown) {
            match row {
                DiffRow::Same([_, line]) => {
                    self.diff_line(' ', &diff.sides[1], &line, Fidelity::Readable)
                }
                DiffRow::Changed(pair) => {
                    for (side, line) in pair.iter().enumerate() {
                        if let Some(line) = line {
                            self.diff_line(signs[side], &diff.sides[side], line, Fidelity::Exact);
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

    fn hex_diff(&mut self, diff: &Diff, signs: [char; 2]) {
        for (sign, bytes) in signs.iter().zip(&diff.sides) {
            for offset in diff.hex_offsets(0, 1) {
                let label = format!("{sign} {offset:08x}");
                self.push(label, hex_row(bytes, offset).join(" "));
            }
        }
    }

    fn diff_line(&mut self, sign: char, text: &[u8], line: &DiffLine, fidelity: Fidelity) {
        let focus = line.marks.first().unwrap_or(&line.range).start;
        let mut shown = line_text(text, line.range.clone(), focus, fidelity);
        if line.lacks_newline && fidelity == Fidelity::Exact {
            shown += "‹no newline›";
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

/// One line of `text`. A long one is cut to the part round `focus`.
fn line_text(text: &[u8], line: Range<usize>, focus: usize, fidelity: Fidelity) -> String {
    let shown = window(text, line.clone(), focus, WIDEST);
    let before = if shown.start > line.start { "…" } else { "" };
    let after = if shown.end < line.end { "…" } else { "" };
    let glyphs = glyphs(&text[shown], fidelity);
    let body: String = glyphs.iter().map(|glyph| &*glyph.text).collect();
    format!("{before}{body}{after}")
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
