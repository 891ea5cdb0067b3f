//! Colour codes: the escape sequences, such as `ESC [ 1 ; 31 m`, that style terminal output.
//!
//! They are only ever read here. No sequence is passed on to the terminal as it came.

use std::borrow::Cow;
use std::ops::Range;

use anstyle_parse::{Params, Parser, Perform};
use bstr::ByteSlice;

const INTRODUCER: &[u8] = b"\x1b[";

/// One thing that a colour code asks for.
///
/// Styles that would hide text or look like Casebook's own marks, such as reverse video and
/// underlining, are left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StyleChange {
    Reset,
    Bold,
    Dim,
    Italic,
    NotBoldOrDim,
    NotItalic,
    /// `None` is the terminal's default colour.
    Foreground(Option<Colour>),
    Background(Option<Colour>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Colour {
    /// From the terminal's palette of 256.
    Indexed(u8),
    Rgb(u8, u8, u8),
}

/// Where the colour codes are in `text`.
///
/// This is stricter than a terminal's parser, which skips over control characters inside a
/// sequence. A colour code is hidden from the reader, so it must hold nothing but its numbers.
pub fn colour_codes(text: &[u8]) -> impl Iterator<Item = Range<usize>> + '_ {
    text.find_iter(INTRODUCER).filter_map(|start| {
        let parameters = start + INTRODUCER.len();
        let last = parameters + text[parameters..].find_not_byteset("0123456789;:")?;
        (text[last] == b'm').then_some(start..last + 1)
    })
}

pub fn without_colours(text: &[u8]) -> Cow<'_, [u8]> {
    let mut plain = Vec::new();
    let mut copied = 0;
    for code in colour_codes(text) {
        plain.extend_from_slice(&text[copied..code.start]);
        copied = code.end;
    }
    if copied == 0 {
        return Cow::Borrowed(text);
    }
    plain.extend_from_slice(&text[copied..]);
    Cow::Owned(plain)
}

/// What a code that [`colour_codes`] found asks for, in order.
pub fn style_changes(code: &[u8]) -> Vec<StyleChange> {
    let mut parser: Parser = Parser::default();
    let mut changes = Changes(Vec::new());
    for &byte in code {
        parser.advance(&mut changes, byte);
    }
    changes.0
}

struct Changes(Vec<StyleChange>);

impl Perform for Changes {
    fn csi_dispatch(&mut self, parameters: &Params, _: &[u8], _: bool, _: u8) {
        let mut parameters = parameters.iter();
        while let Some([number, subparameters @ ..]) = parameters.next() {
            let change = match to_byte(*number) {
                0 => StyleChange::Reset,
                1 => StyleChange::Bold,
                2 => StyleChange::Dim,
                3 => StyleChange::Italic,
                22 => StyleChange::NotBoldOrDim,
                23 => StyleChange::NotItalic,
                number @ 30..=37 => StyleChange::Foreground(Some(normal(number - 30))),
                38 => StyleChange::Foreground(extended(subparameters, &mut parameters)),
                39 => StyleChange::Foreground(None),
                number @ 40..=47 => StyleChange::Background(Some(normal(number - 40))),
                48 => StyleChange::Background(extended(subparameters, &mut parameters)),
                49 => StyleChange::Background(None),
                number @ 90..=97 => StyleChange::Foreground(Some(bright(number - 90))),
                number @ 100..=107 => StyleChange::Background(Some(bright(number - 100))),
                _ => continue,
            };
            self.0.push(change);
        }
    }
}

fn normal(index: u8) -> Colour {
    Colour::Indexed(index)
}

fn bright(index: u8) -> Colour {
    Colour::Indexed(8 + index)
}

/// The colour after a 38 or a 48. Its numbers are either subparameters, as in `38:5:208`, or the
/// parameters that follow, as in `38;5;208`.
fn extended<'a>(
    subparameters: &[u16],
    following: &mut impl Iterator<Item = &'a [u16]>,
) -> Option<Colour> {
    match *subparameters {
        [] => read_colour(following.flatten().copied()),
        [2, _colour_space, red, green, blue] => read_colour([2, red, green, blue]),
        _ => read_colour(subparameters.iter().copied()),
    }
}

/// Reads `5, index` or `2, red, green, blue`.
fn read_colour(numbers: impl IntoIterator<Item = u16>) -> Option<Colour> {
    let mut numbers = numbers.into_iter().map(to_byte);
    if numbers.next()? == 5 {
        return numbers.next().map(Colour::Indexed);
    }
    let red = numbers.next()?;
    let green = numbers.next()?;
    let blue = numbers.next()?;
    Some(Colour::Rgb(red, green, blue))
}

fn to_byte(number: u16) -> u8 {
    u8::try_from(number).unwrap_or(u8::MAX)
}

#[cfg(test)]
mod tests {
    use super::StyleChange::{Background, Bold, Foreground, Reset};
    use super::*;

    #[test]
    fn colour_codes_are_removed() {
        let coloured = b"\x1b[1;31mred\x1b[m \x1b[38:5:208morange\x1b[0m";
        assert_eq!(*without_colours(coloured), *b"red orange");
    }

    #[test]
    fn no_other_sequence_is_taken_for_a_colour_code() {
        for sequence in [
            "\x1b[2J",
            "\x1b[?1m",
            "\x1b[>4;2m",
            "\x1b[1 m",
            "\x1b[3\n1m",
            "\x1b[3\x7f1m",
            "\x1b[31",
            "\x1b]0;m\x07",
            "\u{9b}31m",
        ] {
            assert_eq!(colour_codes(sequence.as_bytes()).count(), 0, "{sequence:?}");
        }
    }

    #[test]
    fn each_way_to_write_a_colour_is_read() {
        let rgb = Foreground(Some(Colour::Rgb(1, 2, 3)));
        let indexed = |index| Some(Colour::Indexed(index));
        for (parameters, expected) in [
            ("", vec![Reset]),
            ("1;31", vec![Bold, Foreground(indexed(1))]),
            ("102", vec![Background(indexed(10))]),
            ("48;5;208;1", vec![Background(indexed(208)), Bold]),
            ("48:5:208;1", vec![Background(indexed(208)), Bold]),
            ("38;2;1;2;3", vec![rgb]),
            ("38:2:1:2:3", vec![rgb]),
            ("38:2::1:2:3", vec![rgb]),
            ("38;5", vec![Foreground(None)]),
            ("4:3;7;8;99999", vec![]),
        ] {
            let code = format!("\x1b[{parameters}m");
            assert_eq!(style_changes(code.as_bytes()), expected, "{parameters}");
        }
    }
}
