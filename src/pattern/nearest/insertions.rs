//! The moves that make up text for the pattern.

use super::automaton::{START, StateId, Transition};
use super::characters::{Neighbour, hold_between};
use super::costs;
use super::graph::{Action, Mode, Node};
use super::moves::Moves;

impl Moves<'_> {
    /// Makes up each word or sign that the pattern allows next.
    pub fn insert(&mut self, mode: Mode, opening: u32) {
        let automaton = self.graph.automaton;
        let begins_edit = mode == Mode::Inserting && self.from.mode != mode;
        let may_be_typo = begins_edit && (self.from.before.is_word() || self.after.is_word());
        for transition in self.transitions {
            let Some(first) = transition.to else {
                continue;
            };
            let state = automaton.state(first);
            // More of what a class has matched already would lead nowhere new.
            let is_repeat = first == self.from.state && mode == Mode::Inserting;
            for (index, &character) in state.characters.samples().iter().enumerate() {
                // Any other sample differs from the first only for an assertion.
                let is_needed = (index == 0 && !is_repeat)
                    || character == '\n'
                    || automaton.has_word_assertions;
                if !is_needed || !self.may_insert(character, transition, mode) {
                    continue;
                }
                let insertion = Insertion {
                    first,
                    last: if index == 0 { state.word_end } else { first },
                    character,
                    mode,
                };
                self.push_insertion(insertion, transition, opening);
                if may_be_typo && insertion.last != first && !state.is_in_id {
                    let one_letter = Insertion {
                        last: first,
                        ..insertion
                    };
                    self.push_insertion(one_letter, transition, opening);
                }
            }
        }
    }

    fn may_insert(&self, character: char, transition: &Transition, mode: Mode) -> bool {
        let from = self.from;
        let kind = Neighbour::of(character);
        let splits_line = character == '\n' && mode == Mode::Inserting && self.next.is_some();
        let joins_word = from.state == START && from.before.is_word() && kind.is_word();
        !splits_line && !joins_word && hold_between(transition.looks, from.before, kind)
    }

    fn push_insertion(&mut self, insertion: Insertion, transition: &Transition, opening: u32) {
        let Insertion {
            first,
            last,
            character,
            mode,
        } = insertion;
        let samples = self.graph.automaton.state(last).characters.samples();
        let last_character = if first == last { character } else { samples[0] };
        let ends_missing_line = mode == Mode::MissingLine && last_character == '\n';
        let to = Node {
            offset: self.from.offset,
            state: last,
            mode: if ends_missing_line {
                Mode::Copying
            } else {
                mode
            },
            before: Neighbour::of(last_character),
        };
        let action = Action::Insert {
            first,
            character,
            skipped: transition.skipped.filter(|_| mode == Mode::MissingLine),
        };
        self.push(action, to, opening + self.cost_of(insertion));
    }

    fn cost_of(&self, insertion: Insertion) -> u32 {
        let automaton = self.graph.automaton;
        let state = automaton.state(insertion.first);
        let mut cost = state.cost * (insertion.first - insertion.last + 1);
        // `key: value` reads better than `key:value`, where the pattern allows both.
        if automaton.state(self.from.state).characters.samples() == [':'] {
            cost = if insertion.character == ' ' {
                0
            } else {
                cost + costs::TIE_BREAK
            };
        }
        let is_at_id = self
            .graph
            .costs
            .at(self.from.offset)
            .is_some_and(|place| place.starts_id);
        match insertion.mode {
            // The line's own cost covers its end.
            Mode::MissingLine if insertion.character == '\n' => 0,
            // A line that would match only by what is made up for a wildcard is a poor guess.
            Mode::MissingLine if state.wildcard.is_some() => cost,
            Mode::MissingLine => costs::in_missing_line(cost),
            _ if state.is_in_id && is_at_id => costs::REPLACE_ID,
            _ => cost,
        }
    }
}

/// Text that is made up for the states from `first` down to `last`.
#[derive(Clone, Copy)]
struct Insertion {
    first: StateId,
    last: StateId,
    character: char,
    mode: Mode,
}
