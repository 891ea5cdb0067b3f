//! The bridge to the `regex` crate's engine.

use std::ops::Range;

use regex_automata::meta::Regex;
use regex_automata::{Anchored, Input};
use regex_syntax::hir::{Capture, Dot, Hir, Look, Repetition};

use super::PatternError;

/// Enough for `\pL{1,1000}`, the largest single repeat that Go takes.
const LARGEST_AUTOMATON: usize = 96 << 20;

pub struct Matcher {
    regex: Regex,
    /// ASCII `\B` also holds inside a character, and the engine loses real matches when it skips
    /// such hits. A pattern with one therefore steps over whole characters by itself.
    walks_characters: bool,
}

impl Matcher {
    pub fn new(mut hir: Hir) -> Result<Self, PatternError> {
        let walks_characters = hir.properties().look_set().contains(Look::WordAsciiNegate);
        if walks_characters {
            hir = Hir::concat(vec![
                any_characters(),
                Hir::capture(Capture {
                    index: 1,
                    name: None,
                    sub: Box::new(hir),
                }),
            ]);
        }
        // Most patterns search one short text once, so engines that are costly to build do not pay.
        let config = Regex::config()
            .nfa_size_limit(Some(LARGEST_AUTOMATON))
            .dfa(false)
            .onepass(false);
        let regex = Regex::builder()
            .configure(config)
            .build_from_hir(&hir)
            .map_err(|_| PatternError::TooLarge)?;
        Ok(Self {
            regex,
            walks_characters,
        })
    }

    /// The leftmost match that starts at `from` or later.
    pub fn find(&self, text: &str, from: usize) -> Option<Range<usize>> {
        let input = Input::new(text).range(from..);
        if !self.walks_characters {
            return self.regex.find(input).map(|found| found.range());
        }
        let mut captures = self.regex.create_captures();
        self.regex
            .captures(input.anchored(Anchored::Yes), &mut captures);
        captures.get_group(1).map(|span| span.range())
    }

    pub fn matches(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        std::iter::successors(self.find(text, 0), move |last| {
            let step = if last.is_empty() {
                text[last.end..].chars().next()?.len_utf8()
            } else {
                0
            };
            self.find(text, last.end + step)
        })
    }
}

/// `(?s:.)*?`
pub fn any_characters() -> Hir {
    Hir::repetition(Repetition {
        min: 0,
        max: None,
        greedy: false,
        sub: Box::new(Hir::dot(Dot::AnyChar)),
    })
}
