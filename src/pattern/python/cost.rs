//! An upper bound on the work of a match.
//!
//! The engine counts only how often it backtracks, and between two of those it may read the whole
//! line, even many times. So the number that it is allowed depends on the pattern and the line.

use super::tree::{Greed, Node};

/// The most steps that matching `node` takes between two backtracks.
pub fn steps_per_attempt(node: &Node, line_length: usize) -> u64 {
    let positions = line_length as u64 + 1;
    steps_per_position(node, positions, false).saturating_mul(positions)
}

fn steps_per_position(node: &Node, positions: u64, is_repeated: bool) -> u64 {
    let (copies, repeats) = match node {
        Node::Repeat(repeat, _) => (
            repeat.max.unwrap_or(repeat.min).max(1),
            repeat.max != Some(1),
        ),
        _ => (1, false),
    };
    let reads_ahead = match node {
        Node::Look(..) | Node::Atomic(_) | Node::Reference { .. } => true,
        Node::Repeat(repeat, _) => repeat.greed == Greed::Possessive,
        _ => false,
    };
    let inside = node.children().iter();
    let steps = inside
        .map(|child| steps_per_position(child, positions, is_repeated || repeats))
        .fold(1, u64::saturating_add)
        .saturating_mul(copies);
    if reads_ahead && is_repeated {
        let reach = node
            .children()
            .iter()
            .chain([node])
            .map(|node| node.width().max);
        return steps.saturating_mul(reach.fold(1, u64::max).min(positions));
    }
    steps
}
