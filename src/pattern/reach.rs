//! Whether a pattern can ever match, or ever miss, found by walking its automaton.

use std::collections::{BTreeSet, HashSet};

use regex_automata::hybrid::dfa::DFA;
use regex_automata::nfa::thompson;
use regex_automata::{Anchored, Input};
use regex_syntax::hir::{Class, Hir, HirKind};

use super::matcher::any_characters;

const MOST_STATES: usize = 2000;

/// Whether some text gives the answer `matched`. `None` if the pattern is too large to tell.
pub fn some_text(hir: &Hir, matched: bool) -> Option<bool> {
    let search = Hir::concat(vec![any_characters(), hir.clone()]);
    let nfa = thompson::Compiler::new()
        .configure(thompson::Config::new().nfa_size_limit(Some(1 << 20)))
        .build_from_hir(&search)
        .ok()?;
    // Clearing the cache would renumber the states.
    let config = DFA::config().minimum_cache_clear_count(Some(0));
    let dfa = DFA::builder().configure(config).build_from_nfa(nfa).ok()?;
    let mut cache = dfa.create_cache();
    let start = dfa
        .start_state_forward(&mut cache, &Input::new("").anchored(Anchored::Yes))
        .ok()?;
    let alphabet = alphabet(hir);
    let (mut seen, mut pending) = (HashSet::from([start]), vec![start]);
    while let Some(state) = pending.pop() {
        if dfa.next_eoi_state(&mut cache, state).ok()?.is_match() == matched {
            return Some(true);
        }
        for character in &alphabet {
            let (mut next, mut has_matched) = (state, false);
            for byte in character.encode_utf8(&mut [0; 4]).bytes() {
                next = dfa.next_state(&mut cache, next, byte).ok()?;
                has_matched |= next.is_match();
            }
            if has_matched && matched {
                return Some(true);
            } else if !has_matched && seen.insert(next) {
                pending.push(next);
            }
        }
        if seen.len() > MOST_STATES {
            return None;
        }
    }
    Some(false)
}

/// One character from each stretch of characters that the pattern treats alike.
fn alphabet(hir: &Hir) -> BTreeSet<char> {
    let mut ranges = character_ranges(hir);
    // What the assertions tell apart.
    ranges.extend([
        ('\0', '\0'),
        ('\n', '\n'),
        ('0', '9'),
        ('A', 'Z'),
        ('_', '_'),
        ('a', 'z'),
    ]);
    ranges
        .into_iter()
        .flat_map(|(low, high)| [Some(low), (high..=char::MAX).nth(1)])
        .flatten()
        .collect()
}

/// The first and last character of every range that occurs in `hir`.
pub fn character_ranges(hir: &Hir) -> Vec<(char, char)> {
    match hir.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0)
            .chars()
            .map(|c| (c, c))
            .collect(),
        HirKind::Class(Class::Unicode(class)) => class
            .iter()
            .map(|range| (range.start(), range.end()))
            .collect(),
        other => other.subs().iter().flat_map(character_ranges).collect(),
    }
}
