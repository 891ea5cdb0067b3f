//! A pattern's source, broken where the text that it matches would be.

use std::ops::Range;

use super::Syntax;
use super::syntax::{Item, Kind};

/// A longer source is not parsed, since this is asked while drawing.
const LONGEST_PARSED: usize = 8 << 10;

/// A few lines of a source, and where they are among all of its lines.
pub struct SourceExcerpt {
    pub lines: Vec<Range<usize>>,
    /// An index into `lines`, of the one that holds the offset.
    pub marked: usize,
    pub lines_before: usize,
    /// Before and after them together.
    pub left_out: usize,
}

impl SourceExcerpt {
    /// At most `most` lines, from around `offset`.
    pub fn around(source: &str, offset: usize, most: usize) -> Self {
        let all = source_lines(source);
        let marked = all
            .iter()
            .rposition(|line| line.start <= offset)
            .unwrap_or(0);
        let first = marked.saturating_sub(most / 2);
        let first = first.min(all.len().saturating_sub(most));
        let lines = all[first..all.len().min(first + most)].to_vec();
        Self {
            marked: marked - first,
            lines_before: first,
            left_out: all.len() - lines.len(),
            lines,
        }
    }
}

/// The parts of `source` that each match one line, or a run of lines. Never empty.
fn source_lines(source: &str) -> Vec<Range<usize>> {
    let mut ends: Vec<usize> = if source.len() > LONGEST_PARSED {
        escaped_line_ends(source)
    } else if let Ok(syntax) = Syntax::parse(source) {
        let ending = syntax.items().iter().filter(|item| ends_line(item));
        ending.map(|item| item.span.end).collect()
    } else {
        Vec::new()
    };
    // A last line of only `\z` would look like a line of the text.
    ends.retain(|end| !["", r"\z", "$"].contains(&&source[*end..]));
    let starts = std::iter::once(0).chain(ends.clone());
    ends.push(source.len());
    starts.zip(ends).map(|(start, end)| start..end).collect()
}

/// JSON can put a real line end in a pattern. Its escape means the same, and reads better.
pub fn escape_line_ends(source: &str) -> String {
    if source.contains("\\\n") || source.contains(r"\Q") {
        return source.to_owned();
    }
    source.replace('\n', r"\n")
}

fn ends_line(item: &Item) -> bool {
    match &item.kind {
        Kind::Literal { character, .. } => *character == '\n',
        Kind::Sequence(items) => items.last().is_some_and(ends_line),
        Kind::Alternation(branches) => branches.iter().all(ends_line),
        Kind::Repeat { item, .. } => ends_line(item),
        Kind::Text(_) | Kind::Class(_) | Kind::Assertion(_) => false,
    }
}

/// The end of each `\n`, even of one in a class or a group.
fn escaped_line_ends(source: &str) -> Vec<usize> {
    let mut ends = Vec::new();
    let mut escaped = None;
    for at in memchr::memchr_iter(b'\\', source.as_bytes()) {
        if escaped == Some(at) {
            continue;
        }
        escaped = Some(at + 1);
        if source[at + 1..].starts_with('n') {
            ends.push(at + 2);
        }
    }
    ends
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(source: &str) -> Vec<&str> {
        let ranges = source_lines(source).into_iter();
        ranges.map(|line| &source[line]).collect()
    }

    #[test]
    fn a_source_breaks_after_what_ends_a_line() {
        assert_eq!(
            lines(r"\Aa\n(?:b\n|c\n)*[^\n]\\n\n\z"),
            [r"\Aa\n", r"(?:b\n|c\n)*", r"[^\n]\\n\n\z"]
        );
        assert_eq!(lines(r"(\n"), [r"(\n"]);
        assert_eq!(lines(""), [""]);
        assert_eq!(lines(&r"a\\n\n".repeat(2000)), [r"a\\n\n"; 2000]);
    }
}
