//! The text of a control file, in whichever encoding an editor saved it.

use std::ops::Range;

use super::Fault;
use crate::text::line_ranges;

const UTF8_BOM: &[u8] = b"\xEF\xBB\xBF";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16 {
        big_endian: bool,
    },
}

/// Decodes to UTF-8 and encodes back to the very same bytes.
#[derive(Clone, Debug, Default)]
pub struct ControlText {
    encoding: Encoding,
    /// Bytes, since a comment may hold anything.
    pub text: Vec<u8>,
}

/// A line that is neither blank nor a comment.
pub struct Entry<'a> {
    pub number: usize,
    /// Where the trimmed line stands in the text.
    pub span: Range<usize>,
    pub text: Result<&'a str, Fault>,
}

impl ControlText {
    pub fn decode(bytes: &[u8]) -> Result<Self, Fault> {
        let (encoding, text) = match bytes {
            [0xEF, 0xBB, 0xBF, rest @ ..] => (Encoding::Utf8WithBom, rest.to_vec()),
            [0xFF, 0xFE, rest @ ..] => (
                Encoding::Utf16 { big_endian: false },
                utf16(rest, u16::from_le_bytes)?,
            ),
            [0xFE, 0xFF, rest @ ..] => (
                Encoding::Utf16 { big_endian: true },
                utf16(rest, u16::from_be_bytes)?,
            ),
            _ if looks_like_utf16(bytes) => return Err(Fault::Utf16WithoutBom),
            _ => (Encoding::Utf8, bytes.to_vec()),
        };
        Ok(Self { encoding, text })
    }

    pub fn encode(&self) -> Vec<u8> {
        match self.encoding {
            Encoding::Utf8 => self.text.clone(),
            Encoding::Utf8WithBom => [UTF8_BOM, &self.text].concat(),
            Encoding::Utf16 { big_endian } => {
                let to_bytes = if big_endian {
                    u16::to_be_bytes
                } else {
                    u16::to_le_bytes
                };
                format!("\u{feff}{}", String::from_utf8_lossy(&self.text))
                    .encode_utf16()
                    .flat_map(to_bytes)
                    .collect()
            }
        }
    }

    pub fn has_bom(&self) -> bool {
        self.encoding != Encoding::Utf8
    }

    /// The line end that the file uses.
    pub fn newline(&self) -> &'static str {
        if memchr::memmem::find(&self.text, b"\r\n").is_some() {
            "\r\n"
        } else {
            "\n"
        }
    }

    /// Adds a line at the end, in the file's own style.
    pub fn push_line(&mut self, line: &str) {
        let newline = self.newline();
        let lead = if self.text.is_empty() || self.text.ends_with(b"\n") {
            ""
        } else {
            newline
        };
        self.text.extend(format!("{lead}{line}{newline}").bytes());
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let only_carriage_returns = !self.text.trim_ascii().contains(&b'\n')
            && self.text.trim_ascii().contains(&b'\r')
            && !self.text.ends_with(b"\n");
        line_ranges(&self.text)
            .zip(1..)
            .filter_map(move |(line, number)| {
                let bytes = &self.text[line.clone()];
                let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
                // Joining saved files leaves their marks at the start of a line.
                let content = valid.trim_start_matches('\u{feff}').trim_start();
                let start = line.start + valid.len() - content.len();
                let text = if only_carriage_returns {
                    Err(Fault::CarriageReturnLineEnds)
                } else if content.starts_with('#') {
                    return None;
                } else if valid.len() < bytes.len() {
                    Err(Fault::NotUtf8)
                } else {
                    Ok(Some(content.trim_end()).filter(|content| !content.is_empty())?)
                };
                Some(Entry {
                    number,
                    span: start..start + content.trim_end().len(),
                    text,
                })
            })
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Vec<u8>, Fault> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    // UTF-32 starts with the same mark, and then decodes to a NUL.
    text.ok()
        .filter(|text| odd_byte.is_empty() && !text.starts_with('\0'))
        .map(String::into_bytes)
        .ok_or(Fault::BrokenUtf16)
}

/// Read as UTF-8, such a file would hold negations and paths that can never apply.
fn looks_like_utf16(bytes: &[u8]) -> bool {
    let (pairs, odd_byte) = bytes.as_chunks::<2>();
    let with_nul = pairs.iter().filter(|pair| pair.contains(&0)).count();
    odd_byte.is_empty()
        && (with_nul * 3 > pairs.len() * 2 || matches!(pairs.last(), Some([b'\n', 0])))
}
