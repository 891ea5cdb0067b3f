//! Go's regular expressions.
//!
//! Rust's dialect reads many of Go's patterns differently, some silently, so the syntax is
//! parsed here and only the matching is left to the `regex` crate's engine.

mod class;
mod error;
mod escape;
mod haystack;
mod matcher;
mod parse;
mod progress;
mod reach;
mod syntax;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use error::PatternError;
pub use haystack::Haystack;
use matcher::Matcher;
pub use progress::Progress;
pub use syntax::{Item, Syntax};

/// A compiled pattern.
pub struct Pattern {
    syntax: Syntax,
    matcher: Matcher,
}

impl Pattern {
    pub fn new(source: &str) -> Result<Self, PatternError> {
        let syntax = Syntax::parse(source)?;
        let matcher = Matcher::new(syntax.root.to_hir())?;
        Ok(Self { syntax, matcher })
    }

    /// The leftmost match, as offsets into the haystack's bytes.
    pub fn find(&self, haystack: &Haystack<'_>) -> Option<Range<usize>> {
        self.matcher
            .find(haystack.text(), 0)
            .map(haystack.locator())
    }

    /// Up to `most` successive matches.
    pub fn find_all(&self, haystack: &Haystack<'_>, most: usize) -> Vec<Range<usize>> {
        self.matcher
            .matches(haystack.text())
            .take(most)
            .map(haystack.locator())
            .collect()
    }

    /// How far a pattern that does not match got. `None` if no line resembles it.
    pub fn progress(&self, haystack: &Haystack<'_>) -> Option<Progress> {
        progress::measure(&self.syntax, haystack)
    }
}

/// Where `source` matches `bytes`. An invalid pattern matches nowhere.
pub fn find(source: &str, bytes: &[u8]) -> Option<Range<usize>> {
    Pattern::new(source).ok()?.find(&Haystack::new(bytes))
}

/// A pattern that matches exactly these bytes, and holds no unseen character.
pub fn quote(bytes: impl AsRef<[u8]>) -> String {
    let mut quoted = String::new();
    for character in Haystack::new(bytes.as_ref()).text().chars() {
        match character {
            '\t' => quoted.push_str(r"\t"),
            '\n' => quoted.push_str(r"\n"),
            '\r' => quoted.push_str(r"\r"),
            _ if r"\.+*?()|[]{}^$".contains(character) => quoted.extend(['\\', character]),
            ' '..='~' => quoted.push(character),
            _ if character.is_alphanumeric() => quoted.push(character),
            _ => quoted.push_str(&format!(r"\x{{{:X}}}", u32::from(character))),
        }
    }
    quoted
}
