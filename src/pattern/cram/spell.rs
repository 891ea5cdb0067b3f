//! Writing a `(re)` for a printed line. It has to match the line as each runner has escaped it.

use std::ops::Range;

use bstr::ByteSlice;

use super::{ESCAPED, PrintedLine, escape};
use crate::pattern::quote;

impl PrintedLine {
    /// A Python pattern in which each of these parts, which are in order, has its wildcard.
    pub fn pattern(&self, wildcards: &[(Range<usize>, &str)]) -> String {
        let by_cram = !escape::is_printable_ascii(&self.text);
        let by_prysk = !escape::characters(&self.text).all(escape::is_printable);
        let literal = |range: Range<usize>| -> String {
            let chunks = self.text[range].chunk_by(|one, next| one.is_ascii() == next.is_ascii());
            chunks
                .map(|chunk| either(chunk, by_cram, by_prysk))
                .collect()
        };
        let mut pattern = String::new();
        let mut done = 0;
        for (range, wildcard) in wildcards {
            pattern += &literal(done..range.start);
            pattern += wildcard;
            done = range.end;
        }
        pattern += &literal(done..self.text.len());
        pattern += match (by_cram, by_prysk) {
            (true, true) => r" \(esc\)",
            (true, false) => r"( \(esc\))?",
            (false, _) => "",
        };
        pattern
    }
}

/// A pattern for a part of a line, given which of the runners escape that line.
fn either(text: &[u8], by_cram: bool, by_prysk: bool) -> String {
    // A runner escapes a backslash only in a line that has something else to escape.
    let forced = [text, b"\t"].concat();
    let spelled = |is_escaped: bool, escape: fn(&[u8]) -> Vec<u8>| {
        let escaped = escape(&forced);
        let spelling = if is_escaped {
            &escaped[..escaped.len() - br"\t".len() - ESCAPED.len()]
        } else {
            text
        };
        if spelling.is_ascii() {
            quote(spelling)
        } else {
            // Only a backslash is special here, and `quote` has Go's escapes for the rest.
            spelling.to_str_lossy().replace('\\', r"\\")
        }
    };
    let of_cram = spelled(by_cram, escape::escape_all_but_ascii);
    let of_prysk = spelled(by_prysk, escape::escape_unprintable);
    if of_cram == of_prysk {
        return of_cram;
    }
    format!("({of_prysk}|{of_cram})")
}
