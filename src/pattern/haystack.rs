//! Bytes as Go's matcher sees them: each invalid byte is one U+FFFD.

use std::borrow::Cow;
use std::ops::Range;

pub struct Haystack<'a> {
    bytes: &'a [u8],
    text: Cow<'a, str>,
}

impl<'a> Haystack<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        // Not `from_utf8_lossy`, which gives one U+FFFD for a cut sequence of several bytes.
        let repair = |_| {
            let mut text = String::with_capacity(bytes.len());
            for chunk in bytes.utf8_chunks() {
                text.push_str(chunk.valid());
                text.extend(chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER));
            }
            Cow::Owned(text)
        };
        Self {
            bytes,
            text: str::from_utf8(bytes).map_or_else(repair, Cow::Borrowed),
        }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// Turns ranges of the text into ranges of the bytes. They must come in ascending order.
    pub(super) fn locator(&self) -> impl FnMut(Range<usize>) -> Range<usize> {
        let (mut in_text, mut in_bytes) = (0, 0);
        let mut locate = move |offset: usize| {
            if self.text.len() == self.bytes.len() {
                return offset;
            }
            for character in self.text[in_text..offset].chars() {
                let was_invalid = character == char::REPLACEMENT_CHARACTER
                    && !self.bytes[in_bytes..].starts_with("\u{fffd}".as_bytes());
                in_bytes += if was_invalid { 1 } else { character.len_utf8() };
            }
            in_text = offset;
            in_bytes
        };
        move |range| locate(range.start)..locate(range.end)
    }
}
