//! Turns any bytes into text that a terminal, a report or a parser can only read as text.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fidelity {
    /// Stand-ins only for what would act on the terminal or vanish.
    Readable,
    /// Also for trailing spaces, combining marks and the stand-in signs themselves,
    /// so that different bytes never give the same text.
    Exact,
}

pub struct Glyph<'a> {
    pub offset: usize,
    pub text: Cow<'a, str>,
    pub stands_in: bool,
}

/// One glyph for each character or bad byte of a line.
pub fn glyphs(line: &[u8], fidelity: Fidelity) -> Vec<Glyph<'_>> {
    let trailing_from = line.trim_ascii_end().len();
    let mut glyphs = Vec::with_capacity(line.len());
    let mut offset = 0;
    for chunk in line.utf8_chunks() {
        for (index, character) in chunk.valid().char_indices() {
            let stand_in = stand_in(character, fidelity, offset >= trailing_from);
            let itself = &chunk.valid()[index..index + character.len_utf8()];
            glyphs.push(Glyph {
                offset,
                stands_in: stand_in.is_some(),
                text: stand_in.unwrap_or(itself.into()),
            });
            offset += itself.len();
        }
        for byte in chunk.invalid() {
            glyphs.push(Glyph {
                offset,
                stands_in: true,
                text: format!("‹{byte:02X}›").into(),
            });
            offset += 1;
        }
    }
    glyphs
}

fn stand_in(character: char, fidelity: Fidelity, trailing: bool) -> Option<Cow<'static, str>> {
    let exact = fidelity == Fidelity::Exact;
    let code_point = || format!("‹U+{:04X}›", u32::from(character)).into();
    Some(match character {
        ' ' if exact && trailing => "·".into(),
        ' '..='~' => return None,
        '\t' => "→".into(),
        '\n' => "‹LF›".into(),
        '\r' => "‹CR›".into(),
        '\0' => "‹NUL›".into(),
        '\x1b' => "‹ESC›".into(),
        '\u{feff}' => "‹BOM›".into(),
        // Zero-width spaces, line separators, direction overrides, and what XML forbids.
        '\u{200b}'
        | '\u{200e}'
        | '\u{200f}'
        | '\u{2028}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}'
        | '\u{fffe}'
        | '\u{ffff}' => code_point(),
        _ if character.is_control() => code_point(),
        '‹' | '→' | '·' if exact => code_point(),
        _ if exact && (character.is_whitespace() || character.width() == Some(0)) => code_point(),
        _ => return None,
    })
}

/// The bytes as one harmless line.
pub fn visible(bytes: impl AsRef<[u8]>) -> String {
    glyphs(bytes.as_ref(), Fidelity::Readable)
        .iter()
        .map(|glyph| &*glyph.text)
        .collect()
}

/// In terminal columns.
pub fn width(text: &str) -> usize {
    UnicodeWidthStr::width(text)
}

/// Cuts `text` to `columns`, ending it in an ellipsis if anything was cut.
pub fn clip(text: &str, columns: usize) -> String {
    if width(text) <= columns {
        return text.to_owned();
    }
    let mut used = 0;
    let kept = text.graphemes(true).take_while(|grapheme| {
        used += width(grapheme);
        used < columns
    });
    kept.chain((columns > 0).then_some("…")).collect()
}

static COLOUR_CODE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\x1b\[[0-9;:]*m").expect("a valid pattern"));

pub fn colour_codes(text: &[u8]) -> impl Iterator<Item = Range<usize>> + '_ {
    COLOUR_CODE.find_iter(text).map(|code| code.range())
}

pub fn without_colours(text: &[u8]) -> Cow<'_, [u8]> {
    COLOUR_CODE.replace_all(text, &b""[..])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn exact(bytes: &[u8]) -> String {
        glyphs(bytes, Fidelity::Exact)
            .iter()
            .map(|glyph| &*glyph.text)
            .collect()
    }

    #[test]
    fn unseen_bytes_get_stand_ins() {
        assert_eq!(
            visible(b"\x1b[2J\xff\r\n\xc2\x9b"),
            "‹ESC›[2J‹FF›‹CR›‹LF›‹U+009B›"
        );
        assert_eq!(exact("\u{feff}a\tb c  \r".as_bytes()), "‹BOM›a→b c··‹CR›");
    }

    #[test]
    fn look_alikes_differ() {
        for (one, other) in [
            ("\r", "‹CR›"),
            ("a ", "a·"),
            ("a b", "a\u{a0}b"),
            ("\t", "→"),
        ] {
            assert_ne!(exact(one.as_bytes()), exact(other.as_bytes()));
        }
        assert_eq!(exact("e\u{301}".as_bytes()), "e‹U+0301›");
    }

    #[test]
    fn clipping_counts_columns() {
        assert_eq!(clip("日本語です", 6), "日本…");
        assert_eq!(clip("abc", 3), "abc");
        assert_eq!(clip("abc", 0), "");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]
        #[test]
        fn no_control_character_gets_through(bytes: Vec<u8>) {
            prop_assert!(!visible(bytes).contains(char::is_control));
        }
    }
}
