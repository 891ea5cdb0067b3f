//! Whether a pattern can ever match, or ever miss, found by visiting the states of its automaton.

use std::collections::{BTreeSet, HashSet};
use std::ops::RangeInclusive;

use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson;
use regex_automata::{Anchored, Input};
use regex_syntax::hir::Hir;

use super::class::character_ranges;
use super::matcher::search_prefix;

const MAX_STATES: usize = 2000;
const MAX_AUTOMATON_BYTES: usize = 1 << 20;

/// The characters that `^`, `$` and `\b` tell apart from the rest.
const ASSERTION_RANGES: [RangeInclusive<char>; 5] =
    ['\n'..='\n', '0'..='9', 'A'..='Z', '_'..='_', 'a'..='z'];

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Match,
    Miss,
}

/// Whether some text matches. `None` if the pattern is too large to tell.
pub fn can_match(hir: &Hir) -> Option<bool> {
    is_reachable(hir, Answer::Match)
}

/// Whether some text does not match. `None` if the pattern is too large to tell.
pub fn can_miss(hir: &Hir) -> Option<bool> {
    is_reachable(hir, Answer::Miss)
}

/// Visits every state that a text can lead to without having matched on the way.
fn is_reachable(hir: &Hir, wanted: Answer) -> Option<bool> {
    let mut automaton = Automaton::new(hir)?;
    let alphabet = alphabet(hir);
    let start = automaton.start()?;
    let mut seen = HashSet::from([start]);
    let mut pending = vec![start];
    while let Some(state) = pending.pop() {
        if automaton.at_end_of_text(state)? == wanted {
            return Some(true);
        }
        for &character in &alphabet {
            match automaton.step(state, character)? {
                Step::Matched if wanted == Answer::Match => return Some(true),
                // No text that starts like this can miss any more.
                Step::Matched => {}
                Step::To(next) => {
                    if seen.insert(next) {
                        pending.push(next);
                    }
                }
            }
        }
        if seen.len() > MAX_STATES {
            return None;
        }
    }
    Some(false)
}

/// A lazy DFA that searches for a pattern. Its methods return `None` when it outgrows its memory.
struct Automaton {
    dfa: DFA,
    cache: Cache,
}

enum Step {
    Matched,
    To(LazyStateID),
}

impl Automaton {
    fn new(hir: &Hir) -> Option<Self> {
        let search = Hir::concat(vec![search_prefix(), hir.clone()]);
        let nfa = thompson::Compiler::new()
            .configure(thompson::Config::new().nfa_size_limit(Some(MAX_AUTOMATON_BYTES)))
            .build_from_hir(&search)
            .ok()?;
        // It must give up rather than clear its cache, which would renumber the states.
        let config = DFA::config().minimum_cache_clear_count(Some(0));
        let dfa = DFA::builder().configure(config).build_from_nfa(nfa).ok()?;
        let cache = dfa.create_cache();
        Some(Self { dfa, cache })
    }

    fn start(&mut self) -> Option<LazyStateID> {
        let input = Input::new("").anchored(Anchored::Yes);
        self.dfa.start_state_forward(&mut self.cache, &input).ok()
    }

    /// The answer for a text that ends in `state`.
    fn at_end_of_text(&mut self, state: LazyStateID) -> Option<Answer> {
        let last = self.dfa.next_eoi_state(&mut self.cache, state).ok()?;
        if last.is_match() {
            Some(Answer::Match)
        } else {
            Some(Answer::Miss)
        }
    }

    fn step(&mut self, mut state: LazyStateID, character: char) -> Option<Step> {
        for byte in character.encode_utf8(&mut [0; 4]).bytes() {
            state = self.dfa.next_state(&mut self.cache, state, byte).ok()?;
            if state.is_match() {
                return Some(Step::Matched);
            }
        }
        Some(Step::To(state))
    }
}

/// One character from each run of characters that the pattern treats alike.
///
/// A run can only begin at the first character of all, at the start of a range, or just after one.
fn alphabet(hir: &Hir) -> BTreeSet<char> {
    let mut ranges = character_ranges(hir);
    ranges.push(char::MIN..=char::MIN);
    ranges.extend(ASSERTION_RANGES);
    let mut alphabet = BTreeSet::new();
    for range in ranges {
        alphabet.insert(*range.start());
        if let Some(after) = (*range.end()..=char::MAX).nth(1) {
            alphabet.insert(after);
        }
    }
    alphabet
}
