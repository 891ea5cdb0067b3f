//! The graph that is searched: its nodes, and where a match can start.

use regex_syntax::hir::{Look, LookSet};

use super::automaton::{Automaton, START, StateId, Transition};
use super::characters::{Neighbour, hold_between};
use super::costs::TextCosts;
use super::moves::Moves;

/// The smallest part of the text that an edit may replace.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    /// Or a letter of one.
    Word,
    /// Far fewer nodes, for a text that differs from its pattern in many places.
    Line,
}

/// What the last move was a part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    Copying,
    /// An edit within a line inserts first, and then deletes.
    Inserting,
    Deleting,
    MissingLine,
    ExtraLine,
}

impl Mode {
    pub const ALL: [Self; 5] = [
        Self::Copying,
        Self::Inserting,
        Self::Deleting,
        Self::MissingLine,
        Self::ExtraLine,
    ];

    pub fn edits_line(self) -> bool {
        matches!(self, Self::Inserting | Self::Deleting)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    /// How much of the text has been copied or deleted.
    pub offset: usize,
    pub state: StateId,
    pub mode: Mode,
    /// The last character of the repaired text so far.
    pub before: Neighbour,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Start,
    Copy,
    Delete,
    /// Makes up a character for each state from `first` down to the one that the move leads to.
    Insert {
        first: StateId,
        /// For the first of them. The others get their plainest.
        character: char,
        /// An index into the wildcards, for one that is passed just before the character.
        skipped: Option<usize>,
    },
    /// Ends the match, and with it a missing line that has not ended yet.
    Accept {
        adds_line_end: bool,
        skipped: Option<usize>,
    },
}

#[derive(Clone, Copy)]
pub struct Move {
    pub action: Action,
    pub to: Node,
    pub cost: u32,
}

pub struct Graph<'a> {
    pub automaton: &'a Automaton<'a>,
    pub text: &'a [u8],
    pub costs: &'a TextCosts,
    pub unit: Unit,
}

impl Graph<'_> {
    /// The move into the graph for a match that starts at `offset`, if one can.
    pub fn start_at(&self, offset: usize) -> Option<Move> {
        let before = Neighbour::before(self.text, offset);
        let anchors = LookSet::singleton(Look::Start).insert(Look::StartLF);
        let allows = |one: &Transition| hold_between(one.looks.intersect(anchors), before, before);
        if !self.automaton.state(START).transitions.iter().any(allows) {
            return None;
        }
        let to = Node {
            offset,
            state: START,
            mode: Mode::Copying,
            before,
        };
        Some(Move {
            action: Action::Start,
            to,
            cost: Moves::new(self, to, &mut Vec::new()).cost_of_splitting_word(),
        })
    }

    pub fn push_moves(&self, from: Node, found: &mut Vec<Move>) {
        Moves::new(self, from, found).push_all();
    }
}
