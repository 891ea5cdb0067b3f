//! A few lines of a text or a diff, each behind a label.

use std::ops::Range;
use std::time::Duration;

use crate::author::Edit;
use crate::text::{
    Fidelity, count, glyphs, line_around, line_number, line_ranges, visible, width, window,
};
use crate::verdict::{Diff, DiffLine, DiffRow, Search, hex_row};

const WIDEST: usize = 120;

/// Lines whose labels are set flush right, so that their texts line up.
#[derive(Default)]
pub struct Excerpt(Vec<(String, String)>);

impl Excerpt {
    pub fn push(&mut self, label: impl Into<String>, text: impl Into<String>) {
        self.0.push((label.into(), text.into()));
    }

    /// The line that holds `span`, with carets under it.
    pub fn point_at(
        &mut self,
        label: impl Into<String>,
        text: &[u8],
        span: Range<usize>,
        note: &str,
    ) {
        let line = line_around(text, span.start);
        let shown = window(text, line.clone(), span.start, WIDEST);
        let start = span.start.clamp(shown.start, shown.end);
        let indent =
            width(&visible(&text[shown.start..start])) + usize::from(shown.start > line.start);
        let carets = width(&visible(&text[start..span.end.clamp(start, shown.end)])).max(1);
        self.push(label, cut(text, &line, shown, Fidelity::Readable));
        self.push(
            "",
            format!("{}{} {note}", " ".repeat(indent), "^".repeat(carets)),
        );
    }

    /// The first or last lines of a text.
    pub fn sample(&mut self, label: &str, text: &[u8], most: usize, from_end: bool) {
        let total = line_ranges(text).count();
        let skipped = if from_end {
            total.saturating_sub(most)
        } else {
            0
        };
        let left_out = (total > most).then(|| {
            (
                String::new(),
                format!(
                    "… {}",
                    count(
                        total - most,
                        if from_end {
                            "earlier line"
                        } else {
                            "more line"
                        }
                    )
                ),
            )
        });
        self.0.extend(left_out.clone().filter(|_| from_end));
        for line in line_ranges(text).skip(skipped).take(most) {
            self.push(
                label,
                cut(
                    text,
                    &line,
                    window(text, line.clone(), line.start, WIDEST),
                    Fidelity::Readable,
                ),
            );
        }
        self.0.extend(left_out.filter(|_| !from_end));
    }

    pub fn search(&mut self, search: &Search, place: &str) {
        let Search { pattern, text, .. } = search;
        let label = |offset: usize| format!("{place}:{}", line_number(text, offset));
        match &search.progress {
            Some(progress) if !pattern.contains('\n') => self.point_at(
                "pattern",
                pattern.as_bytes(),
                progress.stopped_at.clone(),
                "stops here",
            ),
            _ => self.push("pattern", crate::text::clip(&visible(pattern), WIDEST)),
        }
        match (&search.found, &search.progress) {
            (Some(found), _) => self.point_at(
                label(found.start),
                text,
                found.clone(),
                &search_note(search),
            ),
            (_, Some(progress)) => self.point_at(
                label(progress.reached.end),
                text,
                progress.reached.end..progress.reached.end,
                &search_note(search),
            ),
            _ if text.is_empty() => self.push(place, "(empty)"),
            _ => self.sample(place, text, 3, false),
        }
    }

    /// Unified, from the first difference, with `signs` for the two sides.
    pub fn diff(&mut self, diff: &Diff, signs: [char; 2], most: usize) {
        if diff.rows.is_empty() {
            for (side, offset) in [0, 1]
                .into_iter()
                .flat_map(|side| diff.hex_offsets(0, 1).map(move |offset| (side, offset)))
            {
                self.push(
                    format!("{} {offset:08x}", signs[side]),
                    hex_row(&diff.sides[side], offset).join(" "),
                );
            }
        }
        let is_change = |index: usize| {
            matches!(
                diff.rows.get(index),
                Some(DiffRow::Changed(_) | DiffRow::Cut)
            )
        };
        let mut near_changes = (0..diff.rows.len())
            .filter(|index| (index.saturating_sub(1)..=index + 1).any(is_change));
        let shown: Vec<DiffRow> = near_changes
            .by_ref()
            .take(most)
            .map(|index| diff.rows[index].clone())
            .collect();
        for row in Diff::unify(&shown) {
            match row {
                DiffRow::Same([_, line]) => {
                    self.diff_line(' ', &diff.sides[1], &line, Fidelity::Readable)
                }
                DiffRow::Changed(pair) => {
                    for (side, line) in pair
                        .iter()
                        .enumerate()
                        .filter_map(|(side, line)| Some((side, line.as_ref()?)))
                    {
                        self.diff_line(signs[side], &diff.sides[side], line, Fidelity::Exact);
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

    fn diff_line(&mut self, sign: char, text: &[u8], line: &DiffLine, fidelity: Fidelity) {
        let focus = line
            .marks
            .first()
            .map_or(line.range.start, |mark| mark.start);
        let ending = if line.lacks_newline && fidelity == Fidelity::Exact {
            "‹no newline›"
        } else {
            ""
        };
        self.push(
            format!("{sign} {}", line.number),
            cut(
                text,
                &line.range,
                window(text, line.range.clone(), focus, WIDEST),
                fidelity,
            ) + ending,
        );
    }

    pub fn lines(self, indent: usize) -> impl Iterator<Item = String> {
        let labels = self
            .0
            .iter()
            .map(|(label, _)| width(label))
            .max()
            .unwrap_or(0);
        self.0.into_iter().map(move |(label, text)| {
            format!(
                "{}{label} | {text}",
                " ".repeat(indent + labels - width(&label))
            )
            .trim_end()
            .to_owned()
        })
    }
}

fn cut(text: &[u8], line: &Range<usize>, shown: Range<usize>, fidelity: Fidelity) -> String {
    let (before, after) = (
        if shown.start > line.start { "…" } else { "" },
        if shown.end < line.end { "…" } else { "" },
    );
    let body: String = glyphs(&text[shown], fidelity)
        .iter()
        .map(|glyph| &*glyph.text)
        .collect();
    format!("{before}{body}{after}")
}

/// What the marked place in the text is.
fn search_note(search: &Search) -> String {
    let what = if search.found.is_some() {
        "the match"
    } else {
        "the nearest line"
    };
    search.step.map_or(what.to_owned(), |step| {
        format!("{what}, from step {}", step + 1)
    })
}

/// An edit as a diff, for approval.
pub fn edit_lines(edit: &Edit) -> Vec<String> {
    let mut excerpt = Excerpt::default();
    match edit.diff(Duration::from_secs(1)) {
        Some(diff) => excerpt.diff(&diff, ['-', '+'], usize::MAX),
        None => excerpt.push("+", "(an empty file)"),
    }
    excerpt.lines(2).collect()
}
