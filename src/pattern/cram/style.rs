//! Which of the ways to write a line a transcript has chosen. cram and prysk read them all.

use bstr::ByteSlice;

use super::{ESCAPED, PrintedLine, escape};

#[derive(Default)]
pub struct LineStyle {
    /// Whether it has `\xc3\xa9 (esc)` for `é`, as cram would write it.
    escapes_all_but_ascii: bool,
    /// Of the tab and the CR, those that it has as they are.
    raw_controls: Vec<u8>,
}

impl LineStyle {
    /// Takes the lines that a transcript expects. One with CRLF line ends has its CRs as they are.
    pub fn of<'a>(lines: impl IntoIterator<Item = &'a [u8]>, has_crlf: bool) -> Self {
        let mut style = Self::default();
        style.raw_controls.extend(has_crlf.then_some(b'\r'));
        for line in lines {
            if let Some(text) = line.strip_suffix(ESCAPED).and_then(escape::unescape) {
                let is_readable = |one: &[u8]| !one.is_ascii() && escape::is_printable(one);
                style.escapes_all_but_ascii |=
                    line.is_ascii() && escape::characters(&text).any(is_readable);
            }
            for control in [b'\t', b'\r'] {
                if line.contains(&control) && !style.raw_controls.contains(&control) {
                    style.raw_controls.push(control);
                }
            }
        }
        style
    }

    pub fn write(&self, line: &PrintedLine) -> Vec<u8> {
        let mut masked = line.text.clone();
        for control in &self.raw_controls {
            masked = masked.replace([*control], "_");
        }
        let may_stay = masked.is_ascii() || !self.escapes_all_but_ascii;
        // A CR that no LF followed would be taken for half of a CRLF.
        let has_lone_cr = line
            .text
            .find_byte(b'\r')
            .is_some_and(|at| at + 1 < line.text.len());
        if may_stay && !has_lone_cr && escape::escape_for_both(&masked) == masked {
            return line.text.clone();
        }
        let written = line.written();
        match written.strip_suffix(ESCAPED) {
            _ if may_stay => written,
            Some(escaped) => [&escape::hex_beyond_ascii(escaped), ESCAPED].concat(),
            None => escape::escape_all_but_ascii(&written),
        }
    }
}
