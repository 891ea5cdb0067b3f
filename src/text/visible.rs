//! Turns any bytes into text that a terminal, a report or a parser can only read as text.

use std::borrow::Cow;
use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Which characters are replaced by a stand-in, such as `‹ESC›` or `→`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fidelity {
    /// Only those that would act on the terminal or be invisible.
    Readable,
    /// Also trailing spaces, combining marks and the signs that stand-ins are made of, so that
    /// different bytes never give the same text.
    Exact,
}

/// What is shown for one character or one invalid byte.
pub struct Glyph<'a> {
    /// Where that is in the line.
    pub offset: usize,
    pub text: Cow<'a, str>,
    /// Whether `text` is a stand-in, rather than the character itself.
    pub stands_in: bool,
}

/// The glyphs for a part of `text`. Its `placeholders` are words of Casebook's own between `‹` and
/// `›`, and there the first mark stands for itself.
pub fn glyphs_with_placeholders<'a>(
    text: &'a [u8],
    part: Range<usize>,
    fidelity: Fidelity,
    placeholders: &[Range<usize>],
) -> Vec<Glyph<'a>> {
    let mut glyphs = glyphs(&text[part.clone()], fidelity);
    for glyph in glyphs.iter_mut().filter(|glyph| glyph.stands_in) {
        let offset = part.start + glyph.offset;
        let is_ours = placeholders.iter().any(|range| range.contains(&offset));
        if is_ours && text[offset..].starts_with("‹".as_bytes()) {
            glyph.text = "‹".into();
        }
    }
    glyphs
}

pub fn glyphs(line: &[u8], fidelity: Fidelity) -> Vec<Glyph<'_>> {
    let trailing_space_start = line.trim_ascii_end().len();
    let mut glyphs = Vec::with_capacity(line.len());
    let mut offset = 0;
    for chunk in line.utf8_chunks() {
        for (index, character) in chunk.valid().char_indices() {
            let original = &chunk.valid()[index..index + character.len_utf8()];
            let is_trailing = offset >= trailing_space_start;
            let stand_in = stand_in(character, fidelity, is_trailing);
            glyphs.push(Glyph {
                offset,
                stands_in: stand_in.is_some(),
                text: stand_in.unwrap_or(original.into()),
            });
            offset += original.len();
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

/// `None` if the character is shown as it is.
fn stand_in(character: char, fidelity: Fidelity, is_trailing: bool) -> Option<Cow<'static, str>> {
    let is_exact = fidelity == Fidelity::Exact;
    let stand_in = match character {
        ' ' if is_exact && is_trailing => "·".into(),
        ' '..='~' => return None,
        '\t' => "→".into(),
        '\n' => "‹LF›".into(),
        '\r' => "‹CR›".into(),
        '\0' => "‹NUL›".into(),
        '\x1b' => "‹ESC›".into(),
        '\u{feff}' => "‹BOM›".into(),
        _ if is_unprintable(character) || (is_exact && is_ambiguous(character)) => {
            format!("‹U+{:04X}›", u32::from(character)).into()
        }
        _ => return None,
    };
    Some(stand_in)
}

fn is_unprintable(character: char) -> bool {
    match character {
        // The zero-width space and the direction marks.
        '\u{200b}' | '\u{200e}' | '\u{200f}' => true,
        // Line and paragraph separators, and direction overrides.
        '\u{2028}'..='\u{202e}' => true,
        // The word joiner, invisible operators and direction isolates.
        '\u{2060}'..='\u{2069}' => true,
        // XML forbids these.
        '\u{fffe}' | '\u{ffff}' => true,
        _ => character.is_control(),
    }
}

/// Whether it could be mistaken for a stand-in, for a plain space, or for nothing at all.
fn is_ambiguous(character: char) -> bool {
    matches!(character, '‹' | '→' | '·')
        || character.is_whitespace()
        || character.width() == Some(0)
}

/// The bytes as one line that is safe to print.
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
    if columns == 0 {
        return String::new();
    }
    let room = columns - 1;
    let mut clipped = String::new();
    let mut used = 0;
    for grapheme in text.graphemes(true) {
        used += width(grapheme);
        if used > room {
            break;
        }
        clipped.push_str(grapheme);
    }
    clipped.push('…');
    clipped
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
    fn invisible_bytes_get_stand_ins() {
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
