//! Files with a `>` before each line, so that an archive can hold what looks like its own markers.

use bstr::ByteSlice;

pub fn quote_file(text: &[u8]) -> Vec<u8> {
    bstr::concat(text.lines_with_terminator().flat_map(|line| [b">", line]))
}

/// `None` if the text is not quoted.
pub fn unquote_file(text: &[u8]) -> Option<Vec<u8>> {
    match text.strip_prefix(b">") {
        Some(rest) if rest.ends_with(b"\n") => Some(rest.replace("\n>", "\n")),
        None if text.is_empty() => Some(Vec::new()),
        _ => None,
    }
}
