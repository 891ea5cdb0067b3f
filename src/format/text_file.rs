//! A file that a person edits, in whichever encoding their editor saved it.

use std::ops::Range;

use bstr::ByteSlice;

use crate::case::CaseErrorKind;
use crate::text::line_ranges;

const BOM: char = '\u{feff}';
const UTF8_BOM: &[u8] = b"\xEF\xBB\xBF";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16LittleEndian,
    Utf16BigEndian,
}

/// Decodes to UTF-8, and encodes back to the very same bytes.
#[derive(Clone, Debug, Default)]
pub struct TextFile {
    encoding: Encoding,
    /// Bytes, since a comment may hold anything.
    pub text: Vec<u8>,
}

/// A line that is neither blank nor a comment.
pub struct Entry<'a> {
    pub number: usize,
    /// Where the trimmed line stands in the text.
    pub span: Range<usize>,
    pub text: Result<&'a str, CaseErrorKind>,
}

impl TextFile {
    pub fn decode(bytes: &[u8]) -> Result<Self, CaseErrorKind> {
        let encoding = match bytes {
            [0xEF, 0xBB, 0xBF, ..] => Encoding::Utf8WithBom,
            [0xFF, 0xFE, ..] => Encoding::Utf16LittleEndian,
            [0xFE, 0xFF, ..] => Encoding::Utf16BigEndian,
            _ if looks_like_utf16(bytes) => return Err(CaseErrorKind::Utf16WithoutBom),
            _ => Encoding::Utf8,
        };
        let text = match encoding {
            Encoding::Utf8 => bytes.to_vec(),
            Encoding::Utf8WithBom => bytes[UTF8_BOM.len()..].to_vec(),
            Encoding::Utf16LittleEndian => decode_utf16(&bytes[2..], u16::from_le_bytes)?,
            Encoding::Utf16BigEndian => decode_utf16(&bytes[2..], u16::from_be_bytes)?,
        };
        Ok(Self { encoding, text })
    }

    pub fn encode(&self) -> Vec<u8> {
        match self.encoding {
            Encoding::Utf8 => self.text.clone(),
            Encoding::Utf8WithBom => [UTF8_BOM, &self.text].concat(),
            Encoding::Utf16LittleEndian => encode_utf16(&self.text, u16::to_le_bytes),
            Encoding::Utf16BigEndian => encode_utf16(&self.text, u16::to_be_bytes),
        }
    }

    pub fn has_bom(&self) -> bool {
        self.encoding != Encoding::Utf8
    }

    /// The line end that the file uses.
    pub fn newline(&self) -> &'static str {
        if self.text.contains_str("\r\n") {
            "\r\n"
        } else {
            "\n"
        }
    }

    /// Adds a line at the end, in the file's own style.
    pub fn push_line(&mut self, line: &str) {
        let newline = self.newline();
        if !self.text.is_empty() && !self.text.ends_with(b"\n") {
            self.text.extend(newline.bytes());
        }
        self.text.extend(line.bytes());
        self.text.extend(newline.bytes());
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let has_cr_line_ends = self.has_cr_line_ends();
        line_ranges(&self.text)
            .zip(1..)
            .filter_map(move |(line, number)| self.entry(line, number, has_cr_line_ends))
    }

    fn entry(
        &self,
        line: Range<usize>,
        number: usize,
        has_cr_line_ends: bool,
    ) -> Option<Entry<'_>> {
        let bytes = &self.text[line.clone()];
        let valid = <[u8]>::utf8_chunks(bytes)
            .next()
            .map_or("", |chunk| chunk.valid());
        // When saved files are joined, their byte order marks end up at the start of a line.
        let unindented = valid.trim_start_matches(BOM).trim_start();
        let start = line.start + valid.len() - unindented.len();
        let content = unindented.trim_end();
        let text = if has_cr_line_ends {
            Err(CaseErrorKind::CarriageReturnLineEnds)
        } else if content.starts_with('#') {
            return None;
        } else if valid.len() < bytes.len() {
            Err(CaseErrorKind::NotUtf8)
        } else if content.is_empty() {
            return None;
        } else {
            Ok(content)
        };
        Some(Entry {
            number,
            span: start..start + content.len(),
            text,
        })
    }

    fn has_cr_line_ends(&self) -> bool {
        let trimmed = self.text.trim_ascii();
        trimmed.contains(&b'\r') && !trimmed.contains(&b'\n') && !self.text.ends_with(b"\n")
    }
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Vec<u8>, CaseErrorKind> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
    match String::from_utf16(&units) {
        // UTF-32 starts with the same mark, and then decodes to a NUL.
        Ok(text) if odd_byte.is_empty() && !text.starts_with('\0') => Ok(text.into_bytes()),
        _ => Err(CaseErrorKind::BrokenUtf16),
    }
}

fn encode_utf16(text: &[u8], to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    let marked = format!("{BOM}{}", text.to_str_lossy());
    marked.encode_utf16().flat_map(to_bytes).collect()
}

/// Read as UTF-8, such a file would hold negations and paths that can never apply.
fn looks_like_utf16(bytes: &[u8]) -> bool {
    let (pairs, odd_byte) = bytes.as_chunks::<2>();
    let with_nul = pairs.iter().filter(|pair| pair.contains(&0)).count();
    let is_mostly_nul = with_nul * 3 > pairs.len() * 2;
    let ends_in_wide_newline = pairs.last() == Some(&[b'\n', 0]);
    odd_byte.is_empty() && (is_mostly_nul || ends_in_wide_newline)
}
