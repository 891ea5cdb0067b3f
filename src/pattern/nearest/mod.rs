//! For a pattern that does not match: the smallest sensible change to the text that makes it match.
//!
//! The change is a shortest path over pairs of a place in the text and a place in the pattern.
//! Following both together is free, and every other move is an edit that has a cost.

mod automaton;
mod beam;
mod characters;
mod claims;
mod costs;
mod graph;
mod insertions;
mod moves;
mod search;
mod splice;
#[cfg(test)]
mod tests;

use std::ops::Range;

use automaton::Automaton;
pub use claims::Claims;
use costs::TextCosts;
use graph::{Graph, Unit};
pub use splice::{Placeholder, Splice, apply_splices};

use super::{Haystack, Pattern, TimeLimit};
use crate::text::{line_around, window};

/// Of a longer text, only this much around the likeliest place may be edited.
pub const EDITED_BYTES: usize = 16 << 10;

/// What is known about a text beyond the pattern that fails on it.
pub struct Guide<'a> {
    /// What other patterns ask for, and so is probably right.
    pub claims: &'a Claims,
    /// Where a missing line belongs, if the pattern leaves that open.
    pub place: usize,
    /// The part of a long text that comes nearest to matching.
    pub focus: Range<usize>,
}

/// A change to a text after which a pattern matches it.
#[derive(Clone, Debug, PartialEq)]
pub struct Repair {
    /// In the order of the text. Never empty.
    pub splices: Vec<Splice>,
    /// The part of the pattern that asks for the first splice.
    pub marker: Range<usize>,
    /// The part of the text that the match would cover.
    pub matched: Range<usize>,
    pub cost: u32,
}

impl Pattern {
    /// `None` if the pattern matches already, can match no text, or needs too long a search.
    pub fn repair(&self, text: &[u8], guide: &Guide<'_>, time: &TimeLimit<'_>) -> Option<Repair> {
        // The search passes the text that matches one character at a time.
        if guide.focus.len() > search::MOST_VISITS || u32::try_from(text.len()).is_err() {
            return None;
        }
        let automaton = Automaton::of(&self.syntax)?;
        let editable = window(text, 0..text.len(), guide.focus.end, EDITED_BYTES);
        let costs = TextCosts::new(text, editable, guide);
        let path = [Unit::Word, Unit::Line].into_iter().find_map(|unit| {
            let graph = Graph {
                automaton: &automaton,
                text,
                costs: &costs,
                unit,
            };
            search::shortest_path(&graph, guide.focus.start, time)
        })?;
        let mut repair = splice::repair_along(&path, &automaton, text)?;
        // The search has a matcher of its own, and only the real one is to be believed.
        if !self.matches_after(text, &repair.splices, time) {
            return None;
        }
        let mut indented = repair.splices.clone();
        for splice in &mut indented {
            splice.indent_like(neighbour(text, splice.range.start));
        }
        if indented != repair.splices && self.matches_after(text, &indented, time) {
            repair.splices = indented;
        }
        Some(repair)
    }

    pub fn matches_after(&self, text: &[u8], splices: &[Splice], time: &TimeLimit<'_>) -> bool {
        let changed = apply_splices(text, splices);
        let found = self.find_within(&Haystack::new(&changed), time);
        matches!(found, Ok(Some(_)))
    }
}

/// Of the lines before and after a line start, the one that is indented further.
fn neighbour(text: &[u8], line_start: usize) -> &[u8] {
    let before = &text[line_around(text, line_start.saturating_sub(1))];
    let after = &text[line_around(text, line_start)];
    std::cmp::max_by_key(after, before, |line| splice::indentation(line).len())
}
