//! The `(esc)` lines of a transcript, in which bytes are written as Python writes them.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::ESCAPED;

/// A character that Python calls printable: any but a control or a separator, or else a space.
static PRINTABLE: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"^[^\p{C}\p{Z}]").ok());

pub fn is_printable_ascii(text: &[u8]) -> bool {
    text.iter().all(|byte| (b' '..=b'~').contains(byte))
}

pub fn is_printable(character: &[u8]) -> bool {
    let is_match = |printable: &Regex| printable.is_match(character);
    is_printable_ascii(character) || (!character.is_ascii() && PRINTABLE.iter().any(is_match))
}

/// Each character, or each run of bytes that is none.
pub fn characters(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.char_indices().map(|(start, end, _)| &text[start..end])
}

/// As cram writes a line.
pub fn escape_all_but_ascii(text: &[u8]) -> Vec<u8> {
    escape(text, is_printable_ascii, escape_bytes)
}

/// As prysk writes a line.
pub fn escape_unprintable(text: &[u8]) -> Vec<u8> {
    escape(text, is_printable, |character| {
        match bstr::decode_utf8(character).0.map(u32::from) {
            Some(code @ 0x80..0x100) => format!(r"\x{code:02x}"),
            Some(code @ 0x100..0x1_0000) => format!(r"\u{code:04x}"),
            Some(code @ 0x1_0000..) => format!(r"\U{code:08x}"),
            _ => escape_bytes(character),
        }
    })
}

/// Readable text stays as it is, unless it would be taken for a command or an annotation.
pub fn escape_for_both(text: &[u8]) -> Vec<u8> {
    let is_prompt = text.starts_with(b"$ ") || text.starts_with(b"> ");
    let mut annotations = [ESCAPED, b" (re)", b" (glob)"].into_iter();
    let is_annotated = annotations.any(|annotation| text.ends_with(annotation));
    if !is_prompt && !is_annotated {
        return escape(text, is_printable, escape_bytes);
    }
    let (prompt, rest) = text.split_at(usize::from(is_prompt));
    let mut escaped = Vec::new();
    escaped.extend(prompt.iter().flat_map(|byte| hex(*byte).into_bytes()));
    escaped.extend(escape_always(rest, is_printable, escape_bytes));
    escaped
}

type Keeps = fn(&[u8]) -> bool;
type Spell = fn(&[u8]) -> String;

fn escape(text: &[u8], keeps: Keeps, spell: Spell) -> Vec<u8> {
    if characters(text).all(keeps) {
        return text.to_vec();
    }
    escape_always(text, keeps, spell)
}

fn escape_always(text: &[u8], keeps: Keeps, spell: Spell) -> Vec<u8> {
    let mut escaped = Vec::new();
    for character in characters(text) {
        match character {
            b"\\" => escaped.extend(br"\\"),
            _ if keeps(character) => escaped.extend(character),
            _ => escaped.extend(spell(character).bytes()),
        }
    }
    escaped.extend(ESCAPED);
    escaped
}

fn escape_bytes(bytes: &[u8]) -> String {
    let spell = |byte: &u8| match byte {
        b'\t' => r"\t".to_owned(),
        b'\r' => r"\r".to_owned(),
        _ => hex(*byte),
    };
    bytes.iter().map(spell).collect()
}

/// For a text whose backslashes are escaped already.
pub fn hex_beyond_ascii(text: &[u8]) -> Vec<u8> {
    let spell = |byte: &u8| match byte.is_ascii() {
        true => vec![*byte],
        false => hex(*byte).into_bytes(),
    };
    text.iter().flat_map(spell).collect()
}

fn hex(byte: u8) -> String {
    format!(r"\x{byte:02x}")
}

/// `None` where Python would refuse the text. An escape that it does not know stays as it is.
pub fn unescape(mut text: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    while let Some((before, after)) = text.split_once_str("\\") {
        bytes.extend(before);
        let (byte, length) = match *after.first()? {
            b'x' => (number(after.get(1..3)?, 16)?, 3),
            b'0'..=b'7' => {
                let digits = after.iter().take(3);
                let length = digits.take_while(|one| matches!(one, b'0'..=b'7')).count();
                (number(&after[..length], 8)?, length)
            }
            letter => match b"\\'\"abfnrtv".find_byte(letter) {
                Some(index) => (b"\\'\"\x07\x08\x0c\n\r\t\x0b"[index], 1),
                None => (b'\\', 0),
            },
        };
        bytes.push(byte);
        text = &after[length..];
    }
    bytes.extend(text);
    Some(bytes)
}

/// Python keeps the low byte of an octal number that is too large.
fn number(digits: &[u8], radix: u32) -> Option<u8> {
    let mut value = 0;
    for digit in digits {
        value = value * radix + char::from(*digit).to_digit(radix)?;
    }
    Some(value as u8)
}
