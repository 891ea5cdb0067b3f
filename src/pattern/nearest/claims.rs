//! The parts of a text that other patterns ask for. A repair spares them if it can.

use std::ops::Range;

use bstr::ByteSlice;

use super::characters::Neighbour;
use crate::pattern::Syntax;
use crate::pattern::syntax::Item;

/// Of a longer match, only the start is claimed.
const LONGEST_CLAIM: usize = 64 << 10;

/// They are in no order, and may overlap.
#[derive(Clone, Debug, Default)]
pub struct Claims(Vec<Range<usize>>);

impl Claims {
    /// Claims what a pattern spells out within its match. Its wildcards claim nothing.
    pub fn add_match(&mut self, syntax: &Syntax, text: &[u8], matched: Range<usize>) {
        let searched = &text[matched.start..matched.end.min(matched.start + LONGEST_CLAIM)];
        let mut phrases = Vec::new();
        collect_phrases(&syntax.root, &mut phrases);
        phrases.sort_unstable();
        phrases.dedup();
        for phrase in phrases {
            for start in searched.find_iter(&phrase) {
                let found = matched.start + start..matched.start + start + phrase.len();
                if !splits_word(text, found.start) && !splits_word(text, found.end) {
                    self.add(found);
                }
            }
        }
    }

    pub fn add(&mut self, part: Range<usize>) {
        self.0.push(part);
    }

    /// For each byte of `part`, whether it is claimed.
    pub(super) fn of_bytes(&self, part: &Range<usize>) -> Vec<bool> {
        let mut is_claimed = vec![false; part.len()];
        let within = |offset: usize| offset.clamp(part.start, part.end) - part.start;
        for claim in &self.0 {
            is_claimed[within(claim.start)..within(claim.end)].fill(true);
        }
        is_claimed
    }
}

/// The runs of literal characters that have a word in them.
fn collect_phrases(item: &Item, phrases: &mut Vec<String>) {
    let is_literal = |item: &Item| item.literal().is_some();
    for run in item
        .sequence()
        .chunk_by(|a, b| is_literal(a) && is_literal(b))
    {
        let phrase: String = run.iter().filter_map(Item::literal).collect();
        if phrase.contains(char::is_alphanumeric) {
            phrases.push(phrase);
        }
        for child in run.iter().flat_map(|item| item.kind.children()) {
            collect_phrases(child, phrases);
        }
    }
}

fn splits_word(text: &[u8], offset: usize) -> bool {
    Neighbour::before(text, offset).is_word() && Neighbour::after(text, offset).is_word()
}
