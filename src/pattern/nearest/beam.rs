//! Giving up the paths that have fallen far behind. That may cost the best repair, but seldom does.

use super::automaton::{Automaton, START};
use super::characters::Neighbour;
use super::costs::BEAM_WIDTH;
use super::graph::{Mode, Node};

/// A path is given up once one that costs no more has copied its way this much further through the
/// pattern. Otherwise every edit would be tried all along the part of a long pattern that matches.
const LONGEST_LAG: u32 = 200;

/// Progress is measured by how many characters the pattern still needs.
pub struct Beam<'a> {
    automaton: &'a Automaton<'a>,
    /// The least that any path has had left just after copying.
    least_after_copy: u32,
    /// The least that any path has had left.
    least: usize,
    /// From `least` on, what it first cost to have no more than this much left.
    first_costs: Vec<u32>,
}

impl<'a> Beam<'a> {
    pub fn new(automaton: &'a Automaton<'a>) -> Self {
        let whole = automaton.state(START).remaining;
        Self {
            automaton,
            least_after_copy: whole,
            least: whole as usize,
            first_costs: vec![0; whole as usize + 1],
        }
    }

    /// The nodes must come in the order of their totals.
    pub fn leaves_out(&mut self, node: Node, total: u32) -> bool {
        let remaining = self.automaton.state(node.state).remaining;
        if node.mode == Mode::Copying && node.before != Neighbour::LineEnd {
            self.least_after_copy = self.least_after_copy.min(remaining);
        }
        if let Some(newly_reached) = self.first_costs.get_mut(remaining as usize..self.least) {
            newly_reached.fill(total);
            self.least = remaining as usize;
        }
        let first_cost = self.first_costs.get(remaining as usize).unwrap_or(&0);
        let is_costly = node.mode.edits_line() && total > first_cost.saturating_add(BEAM_WIDTH);
        is_costly || remaining > self.least_after_copy + LONGEST_LAG
    }
}
