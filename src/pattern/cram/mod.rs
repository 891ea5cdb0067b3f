//! The lines that a cram transcript expects, and the printed lines that they match.
//!
//! cram writes the output down as a transcript would have it, and then compares text with text.
//! So a pattern sees the escapes and the annotations of a printed line, and an exit code is a line.

mod escape;
mod printed;
mod spell;
mod style;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;
use std::fmt::Write;

use regex::bytes::Regex;

pub use self::printed::{PrintedLine, printed_lines};
pub use self::style::LineStyle;
use super::{OutOfTime, PythonPattern};

const ESCAPED: &[u8] = b" (esc)";

/// One expected line. A pattern is compiled only if the line does not match as it stands.
pub struct LinePattern<'a> {
    text: &'a [u8],
    /// cram leaves it on both the pattern and the line, which shows in `^a` and in `a|b`.
    indentation: Vec<u8>,
    matcher: OnceCell<Matcher>,
}

enum Matcher {
    /// Also for a pattern that is not valid, which matches only itself.
    Literal,
    Unescaped(Vec<u8>),
    Glob(Regex),
    Python(PythonPattern),
}

impl<'a> LinePattern<'a> {
    /// `text` is the line without its indentation.
    pub fn new(text: &'a [u8], indent: u8) -> Self {
        Self {
            text,
            indentation: vec![b' '; indent.into()],
            matcher: OnceCell::new(),
        }
    }

    pub fn is_pattern(&self) -> bool {
        self.text.ends_with(b" (re)") || self.text.ends_with(b" (glob)")
    }

    /// Why it is not a valid pattern, if it is meant as one.
    pub fn error(&self) -> Option<String> {
        self.compile().err()
    }

    pub fn matches(&self, line: &PrintedLine) -> Result<bool, OutOfTime> {
        if self.text == line.text || line.spellings().any(|spelling| spelling == self.text) {
            return Ok(true);
        }
        for spelling in line.spellings() {
            if self.matches_spelling(line, spelling)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether it matches however cram or prysk writes the line.
    pub fn matches_in_both_runners(&self, line: &PrintedLine) -> bool {
        let matches = |spelling| self.matches_spelling(line, spelling) == Ok(true);
        line.spellings().all(matches)
    }

    fn matches_spelling(&self, line: &PrintedLine, spelling: &[u8]) -> Result<bool, OutOfTime> {
        let compile = || self.compile().unwrap_or(Matcher::Literal);
        match self.matcher.get_or_init(compile) {
            Matcher::Literal => Ok(false),
            Matcher::Unescaped(text) => Ok(*text == line.text),
            Matcher::Glob(glob) => Ok(glob.is_match(spelling)),
            Matcher::Python(pattern) => pattern.matches(&[&self.indentation, spelling].concat()),
        }
    }

    fn compile(&self) -> Result<Matcher, String> {
        if let Some(source) = self.text.strip_suffix(b" (re)") {
            let pattern = PythonPattern::new(&[&self.indentation, source].concat());
            pattern
                .map(Matcher::Python)
                .map_err(|error| error.to_string())
        } else if let Some(source) = self.text.strip_suffix(b" (glob)") {
            glob(source).map(Matcher::Glob)
        } else if let Some(source) = self.text.strip_suffix(ESCAPED) {
            let text = escape::unescape(source).ok_or("an escape is cut short")?;
            Ok(Matcher::Unescaped(text))
        } else {
            Ok(Matcher::Literal)
        }
    }
}

/// Only `*` and `?` are special. A backslash takes that from them, and from another backslash.
fn glob(source: &[u8]) -> Result<Regex, String> {
    let mut pattern = String::from("(?s-u)^");
    let mut bytes = source.iter().peekable();
    while let Some(mut byte) = bytes.next() {
        match byte {
            b'*' => pattern += ".*",
            b'?' => pattern += ".",
            _ => {
                if *byte == b'\\' {
                    byte = bytes.next_if(|next| b"*?\\".contains(next)).unwrap_or(byte);
                }
                // Writing to a string cannot fail.
                let _ = write!(pattern, r"\x{byte:02x}");
            }
        }
    }
    Regex::new(&(pattern + "$")).map_err(|_| "it is too long".to_owned())
}
