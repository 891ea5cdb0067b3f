//! Cutting a line into the pieces that are compared between runs.

use std::cmp::Reverse;
use std::ops::Range;

use super::clock::{Shape, find_shapes};
use super::places::Place;

#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub kind: Kind<'a>,
    /// Where it stands in its run's text.
    pub start: usize,
    pub text: &'a [u8],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind<'a> {
    /// Letters and digits. A number with a decimal point is one word.
    Word,
    Shape(Shape),
    Place(&'a Place),
    /// A space or a sign, once or several times.
    Sign(u8),
}

/// The text of one run.
pub struct Scanned<'a> {
    pub text: &'a [u8],
    /// Its shapes and places, in order.
    marks: Vec<Piece<'a>>,
}

impl Piece<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is_blank(&self) -> bool {
        matches!(self.kind, Kind::Sign(b' ' | b'\t'))
    }

    /// Whether the two could be the same part of a line, in different runs.
    pub fn lines_up_with(&self, other: &Self) -> bool {
        match (self.kind, other.kind) {
            (Kind::Sign(one), Kind::Sign(other)) => one == other,
            (Kind::Sign(_), _) | (_, Kind::Sign(_)) => false,
            _ => true,
        }
    }

    /// Whether the two differ at most as two numbers, ids, dates or paths do.
    pub fn resembles(&self, other: &Self) -> bool {
        let is_plain_word =
            |piece: &Self| piece.kind == Kind::Word && !piece.text.iter().any(u8::is_ascii_digit);
        let are_plain_words = is_plain_word(self) || is_plain_word(other);
        self.text == other.text || (self.lines_up_with(other) && !are_plain_words)
    }
}

impl<'a> Scanned<'a> {
    pub fn new(text: &'a [u8], places: &'a [Place]) -> Self {
        let mark = |kind: Kind<'a>, span: Range<usize>| Piece {
            kind,
            start: span.start,
            text: &text[span],
        };
        let mut marks = Vec::new();
        for place in places {
            marks.extend(
                place
                    .find_in(text)
                    .map(|span| mark(Kind::Place(place), span)),
            );
        }
        marks.extend(find_shapes(text).map(|(shape, span)| mark(Kind::Shape(shape), span)));
        // Of those that overlap, the one that starts first stays, and of those the longest.
        marks.sort_by_key(|mark| (mark.start, Reverse(mark.text.len())));
        marks.dedup_by(|later, earlier| later.start < earlier.range().end);
        Self { text, marks }
    }

    pub fn marks_in(&self, range: &Range<usize>) -> &[Piece<'a>] {
        let first = self.marks.partition_point(|mark| mark.start < range.start);
        let count = self.marks[first..].partition_point(|mark| mark.start < range.end);
        &self.marks[first..first + count]
    }

    /// The last one is what follows the last line end, so it is often empty.
    pub fn lines(&self) -> Vec<Range<usize>> {
        let mut lines = Vec::new();
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', self.text) {
            lines.push(start..end);
            start = end + 1;
        }
        lines.push(start..self.text.len());
        lines
    }

    pub fn pieces(&self, line: &Range<usize>) -> Vec<Piece<'a>> {
        let mut pieces = Vec::new();
        let mut start = line.start;
        for mark in self.marks_in(line) {
            self.push_words_and_signs(start..mark.start, &mut pieces);
            pieces.push(*mark);
            start = mark.range().end;
        }
        self.push_words_and_signs(start..line.end, &mut pieces);
        pieces
    }

    fn push_words_and_signs(&self, range: Range<usize>, pieces: &mut Vec<Piece<'a>>) {
        let mut start = range.start;
        while start < range.end {
            let rest = &self.text[start..range.end];
            let first = rest[0];
            let (kind, length) = if is_word_byte(first) {
                (Kind::Word, word_length(rest))
            } else {
                (Kind::Sign(first), count_while(rest, |byte| byte == first))
            };
            let text = &rest[..length];
            pieces.push(Piece { kind, start, text });
            start += length;
        }
    }
}

/// Every byte beyond ASCII counts, so that no piece ends within a character.
fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn word_length(text: &[u8]) -> usize {
    let digits = count_while(text, |byte| byte.is_ascii_digit());
    let start = match text[digits..] {
        [b'.', b'0'..=b'9', ..] => digits + 1,
        _ => 0,
    };
    start + count_while(&text[start..], is_word_byte)
}

fn count_while(text: &[u8], test: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|byte| test(**byte)).count()
}
