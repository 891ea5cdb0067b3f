//! The moves from one node: following the text, deleting from it, and ending the match.

use memchr::memchr;

use super::automaton::{START, StateId, Transition};
use super::characters::{Decoded, Neighbour, character_at, hold_between};
use super::costs::{self, Place};
use super::graph::{Action, Graph, Mode, Move, Node, Unit};

/// Collects the moves from one node.
pub struct Moves<'a> {
    pub graph: &'a Graph<'a>,
    pub from: Node,
    pub next: Option<Decoded>,
    /// What `next` is.
    pub after: Neighbour,
    pub transitions: &'a [Transition],
    found: &'a mut Vec<Move>,
}

impl<'a> Moves<'a> {
    pub fn new(graph: &'a Graph<'a>, from: Node, found: &'a mut Vec<Move>) -> Self {
        let next = character_at(graph.text, from.offset);
        Self {
            graph,
            from,
            next,
            after: next.map_or(Neighbour::Edge, |next| Neighbour::of(next.character)),
            transitions: &graph.automaton.state(from.state).transitions,
            found,
        }
    }

    pub fn push_all(&mut self) {
        let from = self.from;
        if from.mode == Mode::MissingLine {
            return self.continue_missing_line(0);
        }
        self.follow_text();
        let Some(place) = self.graph.costs.at(from.offset) else {
            return;
        };
        if self.is_between_lines() {
            self.begin_missing_line();
            self.skip_extra_line(place);
        }
        // Without this, a text that lacks its last line end could gain no line after it.
        if self.graph.unit == Unit::Word || from.offset + 1 >= self.graph.text.len() {
            self.edit_line(place);
        }
    }

    pub fn push(&mut self, action: Action, to: Node, cost: u32) {
        self.found.push(Move { action, to, cost });
    }

    fn is_inside_word(&self) -> bool {
        self.from.before.is_word() && self.after.is_word()
    }

    pub fn cost_of_splitting_word(&self) -> u32 {
        costs::SPLIT_WORD * u32::from(self.is_inside_word())
    }

    /// Both in the text and in its repair.
    fn is_between_lines(&self) -> bool {
        let passed = &self.graph.text[..self.from.offset];
        let starts_line = passed.last().is_none_or(|last| *last == b'\n');
        self.from.before.bounds_line() && (starts_line || self.next.is_none())
    }

    /// What it costs to go back to the text here.
    fn cost_of_ending_edit(&self) -> u32 {
        match self.from.mode {
            Mode::Inserting if self.is_inside_word() => costs::SPLIT_WORD,
            Mode::Inserting => costs::ONLY_INSERT,
            Mode::Deleting => self.cost_of_splitting_word(),
            _ => 0,
        }
    }

    /// Copies the next character, or ends the match.
    fn follow_text(&mut self) {
        let from = self.from;
        for transition in self.transitions {
            if !hold_between(transition.looks, from.before, self.after) {
                continue;
            }
            let Some(state) = transition.to else {
                self.accept(transition);
                continue;
            };
            let characters = &self.graph.automaton.state(state).characters;
            if let Some(next) = self.next
                && characters.contains(next.character)
                && !self.gives_fragment_to_wildcard(state)
            {
                let to = Node {
                    offset: from.offset + next.length,
                    state,
                    mode: Mode::Copying,
                    before: self.after,
                };
                self.push(Action::Copy, to, self.cost_of_ending_edit());
            }
        }
    }

    /// Whether an edit would end with a wildcard taking up the rest of a word, as in `okFAILED`.
    fn gives_fragment_to_wildcard(&self, next: StateId) -> bool {
        let wildcard_of = |state| self.graph.automaton.state(state).wildcard;
        let enters_wildcard =
            wildcard_of(next).is_some_and(|one| Some(one) != wildcard_of(self.from.state));
        if !self.from.mode.edits_line() || !enters_wildcard {
            return false;
        }
        let follows_word = Neighbour::before(self.graph.text, self.from.offset).is_word();
        if self.after.is_word() {
            return follows_word || self.from.before.is_word();
        }
        // The sign after a word belongs to it too, as in `Usage:`.
        follows_word && self.from.mode == Mode::Inserting && !self.from.before.is_word()
    }

    fn accept(&mut self, transition: &Transition) {
        // A wildcard at the end, as in `error: \S`, often stands for the start of a word.
        let is_wildcard = self
            .graph
            .automaton
            .state(self.from.state)
            .wildcard
            .is_some();
        let mut cost = self.cost_of_splitting_word() * u32::from(!is_wildcard);
        if self.from.mode.edits_line() {
            // `main` would run into the word that it should replace, as in `maintrunk`.
            if self.is_inside_word() {
                return;
            }
            let is_loose = transition.looks.is_empty() && !self.after.bounds_line();
            cost = self.cost_of_ending_edit() + costs::LOOSE_END * u32::from(is_loose);
        }
        let action = Action::Accept {
            adds_line_end: false,
            skipped: None,
        };
        self.push(action, self.from, cost);
    }

    /// Most places are inside a word or a run of spaces, and an edit there is seldom of any use.
    fn may_edit_inside_run(&self) -> bool {
        let from = self.from.state;
        let state = self.graph.automaton.state(from);
        let stays_in_class = |one: &Move| {
            one.action == Action::Copy
                && self.graph.automaton.state(one.to.state).span == state.span
        };
        // Two ids that begin alike do so by chance, unless one is the other cut short.
        let is_inside_id = state.is_in_id && state.word_end != from;
        from != START && !is_inside_id && !self.found.iter().any(stays_in_class)
    }

    fn edit_line(&mut self, place: &Place) {
        let from = self.from;
        let is_open = from.mode.edits_line();
        let state = self.graph.automaton.state(from.state);
        let is_inside_own_word = state.word_end != from.state;
        if !is_open && place.is_inside_run && !self.may_edit_inside_run() {
            return;
        }
        let opening = match is_open {
            true => 0,
            false => place.open_edit + self.cost_of_splitting_word(),
        };
        if from.mode != Mode::Deleting {
            self.insert(Mode::Inserting, opening);
        }
        let Some(next) = self.next else {
            return;
        };
        let is_last = from.offset + next.length == self.graph.text.len();
        if (next.character == '\n' && !is_last) || from.offset == self.graph.costs.editable.end {
            return;
        }
        // A word replaces a word, and a sign a sign. Anything else is an insertion and a deletion.
        let replaces_alike =
            from.before.is_word() == self.after.is_word() && next.character != '\n';
        let is_unlike = from.mode == Mode::Inserting && !replaces_alike;
        let opening = opening + costs::ONLY_INSERT * u32::from(is_unlike);
        // One letter is enough for a typo, and allowing more would multiply the nodes.
        if let Some(cost) = place.delete_letter
            && from.mode != Mode::Deleting
        {
            self.delete_to(from.offset + next.length, Mode::Deleting, opening + cost);
        }
        if !(is_open && is_inside_own_word) {
            self.delete_to(place.word_end, Mode::Deleting, opening + place.delete_rest);
        }
    }

    fn delete_to(&mut self, offset: usize, mode: Mode, cost: u32) {
        let to = Node {
            offset,
            mode,
            ..self.from
        };
        self.push(Action::Delete, to, cost);
    }

    fn skip_extra_line(&mut self, place: &Place) {
        let offset = self.from.offset;
        let editable = &self.graph.text[offset..self.graph.costs.editable.end];
        let length = match memchr(b'\n', editable) {
            Some(line_end) => line_end + 1,
            None if offset + editable.len() == self.graph.text.len() => editable.len(),
            None => 0,
        };
        let cost = match self.from.mode {
            Mode::ExtraLine => costs::NEXT_EXTRA_LINE,
            _ => costs::EXTRA_LINE,
        };
        if length > 0 {
            self.delete_to(offset + length, Mode::ExtraLine, cost + place.line_claims);
        }
    }

    fn begin_missing_line(&mut self) {
        let is_elsewhere = self.from.offset != self.graph.costs.preferred_line;
        let cost = costs::MISSING_LINE + costs::TIE_BREAK * u32::from(is_elsewhere);
        self.continue_missing_line(cost);
    }

    fn continue_missing_line(&mut self, opening: u32) {
        self.insert(Mode::MissingLine, opening);
        let from = self.from;
        for transition in self.transitions.iter().filter(|one| one.to.is_none()) {
            let holds_before = |after| hold_between(transition.looks, from.before, after);
            let adds_line_end = holds_before(Neighbour::LineEnd);
            if adds_line_end || (self.next.is_none() && holds_before(Neighbour::Edge)) {
                let action = Action::Accept {
                    adds_line_end,
                    skipped: transition.skipped,
                };
                let mode = Mode::MissingLine;
                let cost = opening + costs::TIE_BREAK * u32::from(!adds_line_end);
                self.push(action, Node { mode, ..from }, cost);
            }
        }
    }
}
