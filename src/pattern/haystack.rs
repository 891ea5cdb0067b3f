//! Bytes as Go's matcher sees them: each invalid byte is one U+FFFD.

use std::borrow::Cow;
use std::ops::Range;

pub struct Haystack<'a> {
    bytes: &'a [u8],
    text: Cow<'a, str>,
}

impl<'a> Haystack<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let text = match str::from_utf8(bytes) {
            Ok(text) => Cow::Borrowed(text),
            Err(_) => Cow::Owned(replace_invalid_bytes(bytes)),
        };
        Self { bytes, text }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn offset_map(&self) -> OffsetMap<'_> {
        OffsetMap {
            haystack: self,
            text_offset: 0,
            byte_offset: 0,
        }
    }
}

/// `from_utf8_lossy` is not used, as it gives one U+FFFD for a truncated sequence of several bytes.
fn replace_invalid_bytes(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for _ in chunk.invalid() {
            text.push(char::REPLACEMENT_CHARACTER);
        }
    }
    text
}

/// Turns offsets into a haystack's text into offsets into its bytes.
///
/// It continues from the last offset that it was given, so they must come in ascending order.
pub(super) struct OffsetMap<'a> {
    haystack: &'a Haystack<'a>,
    text_offset: usize,
    byte_offset: usize,
}

impl OffsetMap<'_> {
    pub fn byte_range(&mut self, in_text: Range<usize>) -> Range<usize> {
        let start = self.advance_to(in_text.start);
        let end = self.advance_to(in_text.end);
        start..end
    }

    fn advance_to(&mut self, text_offset: usize) -> usize {
        let Haystack { bytes, text } = self.haystack;
        let nothing_was_replaced = text.len() == bytes.len();
        if nothing_was_replaced {
            return text_offset;
        }
        for character in text[self.text_offset..text_offset].chars() {
            let was_invalid = character == char::REPLACEMENT_CHARACTER
                && !bytes[self.byte_offset..].starts_with("\u{fffd}".as_bytes());
            self.byte_offset += if was_invalid { 1 } else { character.len_utf8() };
        }
        self.text_offset = text_offset;
        self.byte_offset
    }
}
