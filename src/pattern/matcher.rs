//! The bridge to the `regex` crate's engine.

use std::ops::Range;

use parking_lot::Mutex;
use regex_automata::meta::Regex;
use regex_automata::{Anchored, Input};
use regex_syntax::hir::{Capture, Dot, Hir, Look, Repetition};

use super::interruptible::InterruptibleSearch;
use super::{OutOfTime, PatternError, TimeLimit};

/// Enough for `\pL{1,1000}`, the largest single repeat that Go takes.
const MAX_AUTOMATON_BYTES: usize = 96 << 20;

/// The size of an automaton times that of a text, both in bytes, up to which even the slowest
/// search takes well under a second, and so need not be interrupted.
const MAX_UNINTERRUPTED_WORK: usize = 1 << 30;

pub struct Matcher {
    hir: Hir,
    regex: Regex,
    /// Built when a search first needs it.
    interruptible: Mutex<Option<InterruptibleSearch>>,
    /// Whether the pattern was compiled as `(?s:.)*?(pattern)`, to be run as an anchored search.
    ///
    /// ASCII `\B` also holds between the bytes of one character, and the engine loses real matches
    /// when it skips such hits. The prefix avoids them by stepping over whole characters.
    has_search_prefix: bool,
}

impl Matcher {
    pub fn new(original: Hir) -> Result<Self, PatternError> {
        let mut hir = original.clone();
        let has_search_prefix = hir.properties().look_set().contains(Look::WordAsciiNegate);
        if has_search_prefix {
            let captured = Hir::capture(Capture {
                index: 1,
                name: None,
                sub: Box::new(hir),
            });
            hir = Hir::concat(vec![search_prefix(), captured]);
        }
        // Most patterns search one short text once, so engines that are slow to build are left out.
        let config = Regex::config()
            .nfa_size_limit(Some(MAX_AUTOMATON_BYTES))
            .dfa(false)
            .onepass(false);
        let regex = Regex::builder()
            .configure(config)
            .build_from_hir(&hir)
            .map_err(|_| PatternError::TooLarge)?;
        Ok(Self {
            hir: original,
            regex,
            interruptible: Mutex::default(),
            has_search_prefix,
        })
    }

    /// The leftmost match that starts at `from` or later.
    pub fn find(
        &self,
        text: &str,
        from: usize,
        time: &TimeLimit<'_>,
    ) -> Result<Option<Range<usize>>, OutOfTime> {
        time.check()?;
        let work = self.regex.memory_usage().saturating_mul(text.len() - from);
        if work <= MAX_UNINTERRUPTED_WORK {
            return Ok(self.find_at_once(text, from));
        }
        let mut interruptible = self.interruptible.lock();
        if interruptible.is_none() {
            *interruptible = InterruptibleSearch::new(&self.hir);
        }
        match &mut *interruptible {
            Some(interruptible) => interruptible.find(text, from, time),
            None => Ok(self.find_at_once(text, from)),
        }
    }

    pub fn find_at_once(&self, text: &str, from: usize) -> Option<Range<usize>> {
        let input = Input::new(text).range(from..);
        if !self.has_search_prefix {
            return self.regex.find(input).map(|found| found.range());
        }
        let anchored = input.anchored(Anchored::Yes);
        let mut captures = self.regex.create_captures();
        self.regex.captures(anchored, &mut captures);
        captures.get_group(1).map(|span| span.range())
    }

    /// Up to `limit` successive matches.
    pub fn find_all(
        &self,
        text: &str,
        limit: usize,
        time: &TimeLimit<'_>,
    ) -> Result<Vec<Range<usize>>, OutOfTime> {
        let mut matches: Vec<Range<usize>> = Vec::new();
        let mut from = 0;
        while matches.len() < limit && from <= text.len() {
            let Some(found) = self.find(text, from, time)? else {
                break;
            };
            from = found.end;
            // Without this step, the same empty match would be found again.
            if found.is_empty() {
                from += text[from..].chars().next().map_or(1, char::len_utf8);
            }
            // Go does not count an empty match where the one before it ends.
            if matches.last().is_none_or(|last| last.end != found.end) {
                matches.push(found);
            }
        }
        Ok(matches)
    }
}

/// `(?s:.)*?`, which lets an anchored search find a match that starts anywhere.
pub fn search_prefix() -> Hir {
    Hir::repetition(Repetition {
        min: 0,
        max: None,
        greedy: false,
        sub: Box::new(Hir::dot(Dot::AnyChar)),
    })
}
