//! Go's regular expressions.
//!
//! Rust's dialect reads many of Go's patterns differently, some silently, so the syntax is
//! parsed here and only the matching is left to the `regex` crate's engine.

mod class;
mod cram;
mod cursor;
mod error;
mod escape;
mod group;
mod haystack;
mod interruptible;
mod long;
mod matcher;
mod nearest;
mod parse;
mod progress;
mod python;
mod quote;
mod reachability;
mod reading;
mod similarity;
mod source_lines;
mod syntax;
#[cfg(test)]
mod tests;
mod time_limit;

use std::ops::Range;

pub use cram::{LinePattern, LineStyle, PrintedLine, printed_lines};
pub use error::PatternError;
pub use haystack::Haystack;
pub use long::LONG_SOURCE;
use long::Prefix;
use matcher::Matcher;
pub use nearest::{Claims, EDITED_BYTES, Guide, Placeholder, Repair, Splice, apply_splices};
pub use parse::MAX_ITEMS;
pub use progress::Progress;
use python::PythonPattern;
pub use quote::quote;
pub use reading::{Extent, Reading};
pub use source_lines::{SourceExcerpt, escape_line_ends};
pub use syntax::{Item, Syntax};
pub use time_limit::{OutOfTime, TimeLimit};

/// A compiled pattern.
pub struct Pattern {
    syntax: Syntax,
    prefix: Prefix,
    /// For what follows the prefix.
    matcher: Matcher,
}

impl Pattern {
    pub fn new(source: &str) -> Result<Self, PatternError> {
        let syntax = Syntax::parse(source)?;
        let (prefix, rest) = Prefix::split_from(&syntax);
        let matcher = Matcher::new(rest)?;
        Ok(Self {
            syntax,
            prefix,
            matcher,
        })
    }

    pub fn syntax(&self) -> &Syntax {
        &self.syntax
    }

    /// The leftmost match, as offsets into the haystack's bytes.
    pub fn find(&self, haystack: &Haystack<'_>) -> Option<Range<usize>> {
        let rest = self.prefix.strip(haystack.text())?;
        let found = self.prefix.extend(self.matcher.find_at_once(rest, 0)?);
        Some(haystack.offset_map().byte_range(found))
    }

    /// As [`find`](Self::find), but it gives up when the time is up.
    pub fn find_within(
        &self,
        haystack: &Haystack<'_>,
        time: &TimeLimit<'_>,
    ) -> Result<Option<Range<usize>>, OutOfTime> {
        Ok(self.find_all(haystack, 1, time)?.pop())
    }

    /// Up to `limit` successive matches.
    pub fn find_all(
        &self,
        haystack: &Haystack<'_>,
        limit: usize,
        time: &TimeLimit<'_>,
    ) -> Result<Vec<Range<usize>>, OutOfTime> {
        let Some(rest) = self.prefix.strip(haystack.text()) else {
            return Ok(Vec::new());
        };
        let mut offsets = haystack.offset_map();
        let matches = self.matcher.find_all(rest, limit, time)?;
        Ok(matches
            .into_iter()
            .map(|found| offsets.byte_range(self.prefix.extend(found)))
            .collect())
    }

    /// For a pattern that does not match: how much of it does. `None` if no line resembles it.
    #[cfg(test)]
    pub fn progress(&self, haystack: &Haystack<'_>) -> Option<Progress> {
        self.progress_within(haystack, &TimeLimit::unlimited())
    }

    /// As [`progress`](Self::progress), but also `None` if the time runs out.
    pub fn progress_within(
        &self,
        haystack: &Haystack<'_>,
        time: &TimeLimit<'_>,
    ) -> Option<Progress> {
        let progress = if long::is_worth_following(&self.syntax) {
            long::progress(&self.syntax, haystack, time)?
        } else {
            progress::measure(&self.syntax, haystack, time)?
        };
        // A search that was given up counted as a miss, so the answer may be wrong.
        time.check().is_ok().then_some(progress)
    }
}

/// Where `source` matches `bytes`. An invalid pattern matches nowhere.
pub fn find(source: &str, bytes: &[u8]) -> Option<Range<usize>> {
    Pattern::new(source).ok()?.find(&Haystack::new(bytes))
}
