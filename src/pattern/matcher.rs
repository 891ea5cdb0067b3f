//! The bridge to the `regex` crate's engine.

use std::ops::Range;

use regex_automata::meta::Regex;
use regex_automata::{Anchored, Input};
use regex_syntax::hir::{Capture, Dot, Hir, Look, Repetition};

use super::PatternError;

/// Enough for `\pL{1,1000}`, the largest single repeat that Go takes.
const MAX_AUTOMATON_BYTES: usize = 96 << 20;

pub struct Matcher {
    regex: Regex,
    /// Whether the pattern was compiled as `(?s:.)*?(pattern)`, to be run as an anchored search.
    ///
    /// ASCII `\B` also holds between the bytes of one character, and the engine loses real matches
    /// when it skips such hits. The prefix avoids them by stepping over whole characters.
    has_search_prefix: bool,
}

impl Matcher {
    pub fn new(mut hir: Hir) -> Result<Self, PatternError> {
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
            regex,
            has_search_prefix,
        })
    }

    /// The leftmost match that starts at `from` or later.
    pub fn find(&self, text: &str, from: usize) -> Option<Range<usize>> {
        let input = Input::new(text).range(from..);
        if !self.has_search_prefix {
            return self.regex.find(input).map(|found| found.range());
        }
        let anchored = input.anchored(Anchored::Yes);
        let mut captures = self.regex.create_captures();
        self.regex.captures(anchored, &mut captures);
        captures.get_group(1).map(|span| span.range())
    }

    pub fn matches(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        std::iter::successors(self.find(text, 0), move |previous| {
            let mut from = previous.end;
            // Without this step, the same empty match would be found again.
            if previous.is_empty() {
                from += text[from..].chars().next()?.len_utf8();
            }
            self.find(text, from)
        })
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
