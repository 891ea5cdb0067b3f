//! A pattern as text that a person can read: `ref:\s*["']?main["']?` reads `ref: main`.
//!
//! A reading shows the plainest text that matches. It leaves out what is optional, and puts a
//! placeholder wherever the pattern allows a real choice. It is only ever shown, never matched.

mod characters;
mod choice;
mod extent;
mod layout;
mod part;
pub(super) mod placeholder;
mod repeat;
mod spelled;
#[cfg(test)]
mod tests;

use regex_syntax::hir::Look;

pub use self::extent::Extent;
use super::Syntax;
use super::syntax::Item;
use crate::text::visible;

/// Readings are made while drawing, so only this many bytes of a pattern are read.
const LONGEST_SOURCE: usize = 4096;
/// The search for a start of a long pattern that is valid by itself ends at this length.
const SHORTEST_START: usize = 256;
/// A pattern that is nested more deeply would be no clearer in words than in its source.
const MAX_DEPTH: usize = 32;
/// Under `(?i)`, the parser visits every character of a class, which can take milliseconds.
const MOST_WIDE_FOLDED_CLASSES: usize = 4;

const LINE_BREAK: char = '⏎';

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// Never empty.
    pub pieces: Vec<Piece>,
    pub extent: Extent,
    is_nothing: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    /// As it stands in a matching text, so it may hold line breaks and control characters.
    Text(String),
    /// Words that stand for text, without the marks around them.
    Placeholder(String),
}

impl Reading {
    /// An invalid pattern reads as its source, and so does one that is too costly to read.
    pub fn of(source: &str) -> Self {
        if source.len() <= LONGEST_SOURCE {
            return Self::parsed(source).unwrap_or_else(|| Self::verbatim(source));
        }
        let mut reading = Self::of_start(source);
        reading.pieces.push(Piece::Text(" ".to_owned()));
        reading.pieces.push(Piece::placeholder("and more"));
        reading.extent = Extent::Anywhere;
        reading.is_nothing = false;
        reading
    }

    /// Whether only an empty text matches, as with `\A\z`. The caller knows what would be empty,
    /// and so has better words for it than the reading's `‹nothing›`.
    pub fn is_nothing(&self) -> bool {
        self.is_nothing
    }

    /// Harmless text, without the indentation of its first line or the break after its last.
    pub fn one_line(&self) -> String {
        let line = self.lines().join(&LINE_BREAK.to_string());
        line.trim_start_matches(' ').to_owned()
    }

    /// Each line as harmless text. There is at least one.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = lines_of(&self.pieces);
        if lines.len() > 1 && lines.last().is_some_and(String::is_empty) {
            lines.pop();
        }
        lines
    }

    /// Each on one line. There are several if the whole pattern is a choice.
    pub fn alternatives(&self) -> Vec<String> {
        let or = Piece::placeholder(layout::OR);
        let alternatives = self.pieces.split(|piece| *piece == or);
        alternatives
            .map(|one| inline(one).trim().to_owned())
            .collect()
    }

    fn parsed(source: &str) -> Option<Self> {
        if may_ignore_case(source) && wide_classes(source) > MOST_WIDE_FOLDED_CLASSES {
            return None;
        }
        let root = Syntax::parse(source).ok()?.root;
        if root.depth > MAX_DEPTH {
            return None;
        }
        let is_nothing = is_nothing(&root);
        let parts = part::read(&root);
        let extent = Extent::of(&root, &parts);
        let mut pieces = layout::whole(parts);
        if is_nothing {
            pieces = vec![Piece::placeholder("nothing")];
        } else if pieces.iter().all(Piece::is_blank) {
            pieces = vec![Piece::Placeholder(spelled::words(&root))];
        }
        Some(Self {
            pieces,
            extent,
            is_nothing,
        })
    }

    fn verbatim(source: &str) -> Self {
        Self {
            pieces: vec![Piece::Text(source.to_owned())],
            extent: Extent::Anywhere,
            is_nothing: false,
        }
    }

    /// Reads the start of a long pattern. A cut inside a group leaves an invalid pattern, so
    /// shorter starts are then tried.
    fn of_start(source: &str) -> Self {
        let mut limit = LONGEST_SOURCE;
        while limit >= SHORTEST_START {
            if let Some(reading) = Self::parsed(start_of(source, limit)) {
                return reading;
            }
            limit /= 2;
        }
        Self::verbatim(start_of(source, LONGEST_SOURCE))
    }
}

impl Piece {
    fn placeholder(words: &str) -> Self {
        Self::Placeholder(words.to_owned())
    }

    fn is_blank(&self) -> bool {
        matches!(self, Self::Text(text) if text.trim().is_empty())
    }
}

/// At most `limit` bytes, up to the end of a line if one is near.
fn start_of(source: &str, limit: usize) -> &str {
    let start = &source[..source.floor_char_boundary(limit)];
    match start.rfind(r"\n") {
        Some(line_end) if line_end > limit / 2 => &start[..line_end],
        _ => start,
    }
}

fn may_ignore_case(source: &str) -> bool {
    source.split("(?").skip(1).any(|group| {
        let mut flags = group.chars().take_while(char::is_ascii_alphabetic);
        flags.any(|flag| flag == 'i')
    })
}

/// At most how many Unicode classes there are, and ranges that reach beyond ASCII.
fn wide_classes(source: &str) -> usize {
    let named = source.matches(r"\p").count() + source.matches(r"\P").count();
    let is_wide = |end: &&str| end.starts_with(r"\x{") || end.starts_with(|c: char| !c.is_ascii());
    named + source.split('-').skip(1).filter(is_wide).count()
}

fn is_nothing(root: &Item) -> bool {
    let items = root.sequence();
    let has = |wanted: Look| items.iter().any(|item| item.look() == Some(wanted));
    items.iter().all(Item::is_assertion) && has(Look::Start) && has(Look::End)
}

fn lines_of(pieces: &[Piece]) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    for piece in pieces {
        match piece {
            Piece::Placeholder(words) => line += &format!("‹{}›", visible(words)),
            Piece::Text(text) => {
                for (index, part) in text.split('\n').enumerate() {
                    if index > 0 {
                        lines.push(std::mem::take(&mut line));
                    }
                    line += &harmless(part);
                }
            }
        }
    }
    lines.push(line);
    lines
}

/// The pieces as one harmless line, to stand among the words of a placeholder.
fn inline(pieces: &[Piece]) -> String {
    lines_of(pieces).join(&LINE_BREAK.to_string())
}

/// Literal text, in which nothing can be taken for a placeholder or for a line break.
fn harmless(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '‹' | '›' | LINE_BREAK => escaped += &format!("‹U+{:04X}›", u32::from(character)),
            _ => escaped.push(character),
        }
    }
    visible(escaped)
}
