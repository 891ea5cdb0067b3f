//! The part of a long line that is worth showing.

use std::ops::Range;

use super::{Fidelity, glyphs_with_placeholders, window};

pub struct LineExcerpt<'a> {
    text: &'a [u8],
    line: Range<usize>,
    pub shown: Range<usize>,
}

/// About `length` bytes of `line`, with `focus` among them.
pub fn line_excerpt(
    text: &[u8],
    line: Range<usize>,
    focus: usize,
    length: usize,
) -> LineExcerpt<'_> {
    LineExcerpt {
        shown: window(text, line.clone(), focus, length),
        text,
        line,
    }
}

impl LineExcerpt<'_> {
    pub fn is_cut_at_start(&self) -> bool {
        self.shown.start > self.line.start
    }

    /// As harmless text, with an ellipsis at each end that was cut.
    pub fn show(&self, fidelity: Fidelity, placeholders: &[Range<usize>]) -> String {
        let before = if self.is_cut_at_start() { "…" } else { "" };
        let after = if self.shown.end < self.line.end {
            "…"
        } else {
            ""
        };
        let glyphs =
            glyphs_with_placeholders(self.text, self.shown.clone(), fidelity, placeholders);
        let body: String = glyphs.iter().map(|glyph| &*glyph.text).collect();
        format!("{before}{body}{after}")
    }
}
