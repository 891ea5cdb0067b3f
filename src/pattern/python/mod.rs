//! Python's regular expressions on bytes, as cram matches them against a line.
//!
//! The syntax is that of Python 3.11. It is parsed here, and `fancy-regex` does the matching.

mod cost;
mod error;
mod parse;
mod scan;
#[cfg(test)]
mod tests;
mod translate;
mod tree;

use fancy_regex::{BytesMode, Regex, RegexBuilder};

use super::OutOfTime;
use error::PythonPatternError;
use tree::Node;

const MAX_SOURCE_BYTES: usize = 100_000;
/// A few seconds at worst.
const MAX_STEPS: u64 = 500_000_000;
/// The limit on backtracking is compiled in, so one regex is kept for lines up to this length.
const SHORT_LINE: usize = 200;

pub struct PythonPattern {
    tree: Node,
    translation: String,
    for_short_lines: Regex,
}

impl PythonPattern {
    /// Appends `\Z` as plain text, as cram does, so only the last branch must reach the end.
    pub fn new(source: &[u8]) -> Result<Self, PythonPatternError> {
        if source.len() > MAX_SOURCE_BYTES {
            return Err(PythonPatternError::TooLarge);
        }
        let tree = parse::parse(&[source, br"\Z"].concat())?;
        let translation = translate::translate(&tree)?;
        let for_short_lines = affordable_attempts(&tree, SHORT_LINE)
            .and_then(|attempts| compile(&translation, attempts))
            .ok_or(PythonPatternError::TooLarge)?;
        Ok(Self {
            tree,
            translation,
            for_short_lines,
        })
    }

    /// Whether the pattern matches from the start of `line`, which holds no line feed.
    pub fn matches(&self, line: &[u8]) -> Result<bool, OutOfTime> {
        if line.len() <= SHORT_LINE
            && let Ok(is_match) = self.for_short_lines.is_match(line)
        {
            return Ok(is_match);
        }
        affordable_attempts(&self.tree, line.len())
            .and_then(|attempts| compile(&self.translation, attempts)?.is_match(line).ok())
            .ok_or(OutOfTime)
    }
}

/// `None` if even one attempt could take too long.
fn affordable_attempts(tree: &Node, line_length: usize) -> Option<usize> {
    let attempts = MAX_STEPS / cost::steps_per_attempt(tree, line_length);
    (attempts > 0).then_some(attempts as usize)
}

fn compile(translation: &str, attempts: usize) -> Option<Regex> {
    RegexBuilder::new(translation)
        .bytes_mode(BytesMode::Ascii)
        .backtrack_limit(attempts)
        .optimize(false)
        .build()
        .ok()
}
