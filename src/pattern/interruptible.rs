//! A search that can be given up halfway, for a large pattern on a large text.
//!
//! The engine's own search cannot be interrupted, and its cost can reach the size of the pattern
//! times the size of the text. This drives the engine's lazy DFA one byte at a time instead.

use std::ops::Range;

use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::prefilter::Prefilter;
use regex_automata::{Anchored, Input, MatchKind, Span};
use regex_syntax::hir::Hir;

use super::matcher::search_prefix;
use super::{OutOfTime, TimeLimit};

/// The time is checked after about this many steps of the automaton's states.
const WORK_BETWEEN_CHECKS: usize = 1 << 20;

pub struct InterruptibleSearch {
    /// Skips to the first place where a match could start.
    prefilter: Option<Prefilter>,
    /// Finds where the leftmost match ends.
    forward: Automaton,
    /// Finds where it starts, going back from there.
    backward: Automaton,
}

impl InterruptibleSearch {
    pub fn new(hir: &Hir) -> Option<Self> {
        let anywhere = Hir::concat(vec![search_prefix(), hir.clone()]);
        Some(Self {
            prefilter: Prefilter::from_hir_prefix(MatchKind::LeftmostFirst, hir),
            forward: Automaton::new(&anywhere, Direction::Forward)?,
            backward: Automaton::new(hir, Direction::Backward)?,
        })
    }

    /// The leftmost match that starts at `from` or later.
    pub fn find(
        &mut self,
        text: &str,
        mut from: usize,
        time: &TimeLimit<'_>,
    ) -> Result<Option<Range<usize>>, OutOfTime> {
        if let Some(prefilter) = &self.prefilter {
            match prefilter.find(text.as_bytes(), Span::from(from..text.len())) {
                Some(candidate) => from = text.floor_char_boundary(candidate.start),
                None => return Ok(None),
            }
        }
        let Some(length) = self.forward.scan(text, from..text.len(), time)? else {
            return Ok(None);
        };
        let end = from + length;
        let length = self.backward.scan(text, from..end, time)?;
        // What matched forward matches backward, so this is never an error.
        let start = end - length.ok_or(OutOfTime)?;
        Ok(Some(start..end))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Forward,
    Backward,
}

/// A DFA that is never told to give up fails only for want of memory. Each such error is
/// reported as [`OutOfTime`], so that it can never be taken for the lack of a match.
struct Automaton {
    dfa: DFA,
    cache: Cache,
    direction: Direction,
}

impl Automaton {
    fn new(hir: &Hir, direction: Direction) -> Option<Self> {
        let nfa_config = thompson::Config::new()
            .which_captures(WhichCaptures::None)
            .reverse(direction == Direction::Backward);
        let mut compiler = thompson::Compiler::new();
        let nfa = compiler.configure(nfa_config).build_from_hir(hir).ok()?;
        // Going backward, the longest match is the one that starts leftmost.
        let match_kind = match direction {
            Direction::Forward => MatchKind::LeftmostFirst,
            Direction::Backward => MatchKind::All,
        };
        let config = DFA::config()
            .match_kind(match_kind)
            .skip_cache_capacity_check(true);
        let dfa = DFA::builder().configure(config).build_from_nfa(nfa).ok()?;
        Some(Self {
            cache: dfa.create_cache(),
            dfa,
            direction,
        })
    }

    /// The length of the match that begins at the near end of `area`.
    fn scan(
        &mut self,
        text: &str,
        area: Range<usize>,
        time: &TimeLimit<'_>,
    ) -> Result<Option<usize>, OutOfTime> {
        let stride = (WORK_BETWEEN_CHECKS / self.dfa.get_nfa().states().len()).max(1);
        let mut next_check = 0;
        let mut state = self.start(text, area.clone())?;
        let mut matched = None;
        // A DFA reports a match one byte late, so the byte after the area is read too.
        for length in 0..=area.len() {
            if length == next_check {
                time.check()?;
                next_check += stride;
            }
            let at = match self.direction {
                Direction::Forward => Some(area.start + length),
                Direction::Backward => area.end.checked_sub(length + 1),
            };
            let next = match at.and_then(|at| text.as_bytes().get(at)) {
                Some(byte) => self.dfa.next_state(&mut self.cache, state, *byte),
                None => self.dfa.next_eoi_state(&mut self.cache, state),
            };
            state = next.map_err(|_| OutOfTime)?;
            if state.is_match() {
                matched = Some(length);
            } else if state.is_dead() {
                break;
            }
        }
        Ok(matched)
    }

    fn start(&mut self, text: &str, area: Range<usize>) -> Result<LazyStateID, OutOfTime> {
        let input = Input::new(text).range(area).anchored(Anchored::Yes);
        let state = match self.direction {
            Direction::Forward => self.dfa.start_state_forward(&mut self.cache, &input),
            Direction::Backward => self.dfa.start_state_reverse(&mut self.cache, &input),
        };
        state.map_err(|_| OutOfTime)
    }
}
