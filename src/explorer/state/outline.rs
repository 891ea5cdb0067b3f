//! The order of the Expectations pane: what failed comes first, and the rest is folded.

use super::{CurrentCase, Direction, Fold, Item};
use crate::case::Expectation;
use crate::verdict::Explanation;

impl<'a> CurrentCase<'a> {
    /// The items of the Expectations pane in order, without those that are folded away.
    pub fn expectation_items(self) -> Vec<Item> {
        let mut items = Vec::new();
        if self.entry.is_compared() {
            items.extend((0..self.entry.differences.len()).map(Item::Difference));
        } else if self.has_lines() {
            items.extend((0..self.case.errors.len()).map(Item::Error));
            self.push_lines(&mut items);
        } else {
            items.extend((0..self.case.errors.len()).map(Item::Error));
            items.extend(self.halt().map(|_| Item::Halt));
            items.extend(self.failed_step().map(|_| Item::FailedStep));
            self.push_fold(&mut items, Fold::Consequences);
            items.extend(self.expectations_in(None).into_iter().map(item_of));
            self.push_fold(&mut items, Fold::Holding);
        }
        items.extend(self.listed_findings().into_iter().map(Item::Finding));
        items.push(Item::Overview);
        items
    }

    /// In the order of the file, with a halt just after its command.
    fn push_lines(self, items: &mut Vec<Item>) {
        let start = items.len();
        items.extend(self.case.expectations.iter().map(item_of));
        if self.halt().is_some() {
            let halted = self
                .halted_step()
                .and_then(|step| self.expectations_of(step).first());
            let command = halted.map(item_of);
            let position = items.iter().position(|item| Some(item) == command.as_ref());
            items.insert(position.map_or(start, |command| command + 1), Item::Halt);
        }
    }

    fn push_fold(self, items: &mut Vec<Item>, fold: Fold) {
        let members = self.expectations_in(Some(fold));
        if members.is_empty() {
            return;
        }
        items.push(Item::Fold(fold));
        if !self.state.options.is_folded(&Item::Fold(fold)) {
            items.extend(members.into_iter().map(item_of));
        }
    }

    /// Those under this fold, or with `None` those that are under no fold.
    pub fn expectations_in(self, fold: Option<Fold>) -> Vec<&'a Expectation> {
        let has_failure = self.has_failure();
        let belongs = |expectation: &&Expectation| {
            let explanation = self.explanation(&expectation.place);
            fold == explanation.filter(|_| has_failure).and_then(fold_of)
        };
        self.case.expectations.iter().filter(belongs).collect()
    }

    /// The fold that this item is under.
    pub fn fold_around(self, item: &Item) -> Option<Fold> {
        match item {
            Item::Expectation(place) if self.has_failure() && !self.has_lines() => {
                fold_of(self.explanation(place)?)
            }
            _ => None,
        }
    }

    pub fn has_failure(self) -> bool {
        self.halt().is_some() || self.explanations().iter().any(|one| !one.outcome.holds)
    }

    /// Whether this is a reason why the case fails, or why the binaries differ.
    pub fn is_mismatch(self, item: &Item) -> bool {
        match item {
            Item::Halt => !self.is_skipped(),
            Item::FailedStep | Item::Error(_) | Item::Difference(_) => true,
            Item::Expectation(place) => {
                let explanation = self.explanation(place);
                explanation.is_some_and(|explanation| !explanation.outcome.holds)
            }
            _ => false,
        }
    }

    /// Whether this is a mismatch, and not one that only follows from another.
    pub fn is_own_mismatch(self, item: &Item) -> bool {
        match item {
            Item::Expectation(place) => {
                let explanation = self.explanation(place);
                explanation.is_some_and(|explanation| fold_of(explanation).is_none())
            }
            _ => self.is_mismatch(item),
        }
    }

    /// The nearest such mismatch beyond `from`, or with no `from` the first in this direction.
    pub fn next_mismatch(self, from: Option<&Item>, direction: Direction) -> Option<Item> {
        let items = self.expectation_items();
        let position = items.iter().position(|item| Some(item) == from);
        let ahead = match (position, direction) {
            (None, _) => &items[..],
            (Some(position), Direction::Forward) => &items[position + 1..],
            (Some(position), Direction::Backward) => &items[..position],
        };
        let mismatches = ahead.iter().filter(|item| self.is_own_mismatch(item));
        direction.first_of(mismatches).cloned()
    }
}

/// In a case that has a failure.
fn fold_of(explanation: &Explanation) -> Option<Fold> {
    if explanation.outcome.holds {
        Some(Fold::Holding)
    } else if explanation.is_consequence {
        Some(Fold::Consequences)
    } else {
        None
    }
}

fn item_of(expectation: &Expectation) -> Item {
    Item::Expectation(expectation.place.clone())
}
