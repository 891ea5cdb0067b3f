//! A command's output and exit code as the lines of a transcript.

use bstr::ByteSlice;

use super::escape;

const NO_LINE_END: &[u8] = b" (no-eol)";

pub struct PrintedLine {
    /// As it was printed, with ` (no-eol)` in the place of a missing LF.
    pub text: Vec<u8>,
    /// As cram writes it, and then as prysk does if that differs. Empty if both leave it as it is.
    spellings: Vec<Vec<u8>>,
}

/// prysk writes the path `temp` as `$TMPDIR`.
pub fn printed_lines<'a>(
    output: &'a [u8],
    exit_code: i64,
    temp: &'a str,
) -> impl Iterator<Item = PrintedLine> + 'a {
    let exit = (exit_code != 0).then(|| format!("[{exit_code}]").into_bytes());
    let texts = split(output).map(|line| match line.strip_suffix(b"\n") {
        Some(text) => text.to_vec(),
        None => [line, NO_LINE_END].concat(),
    });
    texts.chain(exit).map(|text| PrintedLine::new(text, temp))
}

/// With their ends. A CR on its own ends a line too.
fn split(mut output: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = match memchr::memchr2(b'\r', b'\n', output) {
            Some(end) if output[end..].starts_with(b"\r\n") => end + 2,
            Some(end) => end + 1,
            None => output.len(),
        };
        let (line, rest) = output.split_at(length);
        output = rest;
        (length > 0).then_some(line)
    })
}

impl PrintedLine {
    fn new(text: Vec<u8>, temp: &str) -> Self {
        let names_temp = !temp.is_empty() && text.contains_str(temp);
        let mut spellings = Vec::new();
        if names_temp || !escape::is_printable_ascii(&text) {
            let of_prysk = escape::escape_unprintable(&text);
            spellings = vec![escape::escape_all_but_ascii(&text), of_prysk.clone()];
            spellings.extend(names_temp.then(|| of_prysk.replace(temp, "$TMPDIR")));
            spellings.dedup();
        }
        Self { text, spellings }
    }

    pub(super) fn spellings(&self) -> impl Iterator<Item = &[u8]> {
        let plain = self.spellings.is_empty().then_some(&self.text);
        self.spellings.iter().chain(plain).map(Vec::as_slice)
    }

    /// As a line of a transcript that both cram and prysk would match with it.
    pub fn written(&self) -> Vec<u8> {
        escape::escape_for_both(&self.text)
    }
}
