//! The lines of a transcript or a script: what became of each, and where it is in the file.

use super::{CurrentCase, Item};
use crate::case::{
    Action, Assertion, Expectation, Location, Operation, Place, Rule, Scope, ScriptLine,
};
use crate::compare::Aspect;
use crate::disk::TreePath;
use crate::format::{self, Part};
use crate::observation::{Check, Halt, Sight};
use crate::text::Bytes;
use crate::verdict::{Actual, Detail, DiffRow};

/// What became of a line, or of a whole step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    /// The case has no result at hand.
    NotRun,
    NotReached,
    /// By a condition, or by `stop`.
    LeftOut,
    /// It ran, but the case skipped, or ended while it was in the background.
    Unjudged,
    Held,
    Skips,
    Failed,
}

impl<'a> CurrentCase<'a> {
    /// Whether it is a transcript or a script, and so is listed as its file has it.
    pub fn has_lines(self) -> bool {
        self.case.format.is_single_file()
    }

    pub fn is_skipped(self) -> bool {
        matches!(self.halt(), Some(Halt::Skipped { .. }))
    }

    pub fn halted_step(self) -> Option<usize> {
        self.result()?.evidence().halted_step
    }

    /// Those of a step's lines. Its command comes first.
    pub fn expectations_of(self, step: usize) -> &'a [Expectation] {
        let all = &self.case.expectations;
        let start_of = |step| all.partition_point(|one| one.scope < Scope::Step(step));
        &all[start_of(step)..start_of(step + 1)]
    }

    /// The step that an item is part of, counted from 0.
    pub fn step_of(self, item: &Item) -> Option<usize> {
        match item {
            Item::Step(step) => Some(*step),
            Item::Line { stream, range } => {
                self.details?.transcript().step_at(*stream, range.start)
            }
            Item::Expectation(place) => self.expectation(place)?.step(),
            Item::Halt => self.halted_step(),
            Item::Difference(index) => match self.entry.differences.get(*index)?.aspect {
                Aspect::Exit { step } | Aspect::Output { step, .. } => Some(step),
                _ => None,
            },
            _ => None,
        }
    }

    /// What stands for a step in the Expectations pane: its failure, or else its command.
    pub fn item_of_step(self, step: usize) -> Option<Item> {
        if self.halted_step() == Some(step) {
            return Some(Item::Halt);
        }
        let lines = self.expectations_of(step);
        let failed = lines.iter().find(|one| self.fate(one) == Fate::Failed);
        Some(Item::Expectation(failed.or(lines.first())?.place.clone()))
    }

    pub fn script_line(self, expectation: &Expectation) -> Option<&'a ScriptLine> {
        let Action::Script { lines } = &self.case.steps.get(expectation.step()?)?.action else {
            return None;
        };
        let found = lines.binary_search_by(|line| line.place.cmp(&expectation.place));
        lines.get(found.ok()?)
    }

    pub fn fate(self, expectation: &Expectation) -> Fate {
        let Some(result) = self.result().filter(|_| !self.case.is_broken()) else {
            return Fate::NotRun;
        };
        let check = result.observation.checks.get(&expectation.place);
        let is_command = !matches!(expectation.rule, Rule::Asserts(_));
        let step = expectation.step().filter(|_| is_command);
        let is_halted = check.is_none() && step.is_some() && step == self.halted_step();
        let has_started = step.is_some_and(|step| step < result.observation.steps.len());
        match self.explanation(&expectation.place).map(|one| &one.outcome) {
            _ if check == Some(&Check::Waived) => Fate::LeftOut,
            _ if is_halted && self.is_skipped() => Fate::Skips,
            _ if is_halted => Fate::Failed,
            Some(outcome) if outcome.holds => Fate::Held,
            Some(_) => Fate::Failed,
            None if has_started || check.is_some() => Fate::Unjudged,
            None => Fate::NotReached,
        }
    }

    pub fn fate_of_step(self, step: usize) -> Fate {
        let mut fates = self.expectations_of(step).iter().map(|one| self.fate(one));
        let of_command = fates.next().unwrap_or(Fate::NotRun);
        fates
            .find(|fate| *fate == Fate::Failed)
            .unwrap_or(of_command)
    }

    /// What a line of a script looked at, with the actual side first.
    pub fn sights(self, expectation: &Expectation) -> &'a [Sight] {
        let result = self.result();
        result.map_or(&[], |result| result.observation.sights(expectation))
    }

    /// The paths in the working directory that an expectation is about.
    pub fn paths_of(self, expectation: &'a Expectation) -> impl Iterator<Item = &'a TreePath> {
        let seen = self.sights(expectation).iter().filter_map(Sight::path);
        expectation.rule.path().into_iter().chain(seen)
    }

    /// The archive's file of this name, as long as no `cd` has changed what the name means.
    pub fn initial_content(self, name: &str) -> Option<Bytes> {
        let is_cd = |line: &ScriptLine| matches!(line.operation, Operation::Cd(_));

        let node = self.case.initial_tree.get(&TreePath::clean(name).ok()?)?;
        let is_certain = !self.case.script_lines().any(is_cd);
        node.content().filter(|_| is_certain).cloned()
    }

    /// Where the expected text starts, if the case's file has it line for line.
    pub fn first_expected_line(self, expectation: &Expectation) -> Option<usize> {
        match &expectation.rule {
            Rule::Prints { .. } => {
                let command = self.case.steps.get(expectation.step()?)?.source()?;
                Some(expectation.at().line? + command.split(|byte| *byte == b'\n').count())
            }
            Rule::Asserts(Assertion::Equals { expands, .. }) => {
                let golden = self.sights(expectation).get(1)?;
                let path = golden.path()?;
                let initial = self.case.initial_tree.get(path)?.content()?;
                let seen = golden.content()?;
                let breaks = |text: &[u8]| memchr::memchr_iter(b'\n', text).count();
                let is_same = seen == initial || (*expands && breaks(seen) == breaks(initial));
                let marker = format::location(self.case, Part::InitialFile(path)).line?;
                is_same.then_some(marker + 1)
            }
            _ => None,
        }
    }

    /// The first expected line that differs. Where lines are only extra, it is the one before them.
    pub fn first_differing_line(self, place: &Place) -> Option<Location> {
        let explanation = self.explanation(place)?;
        let outcome = &explanation.outcome;
        let first = self.first_expected_line(&outcome.expectation)?;
        let Detail::Diff(diff) = &explanation.detail else {
            return None;
        };
        if outcome.holds || outcome.actual == Actual::NoExit {
            return None;
        }
        let so_far = diff.rows.iter().take(diff.first_changed_row() + 1);
        let number = so_far.rev().find_map(|row| match row {
            DiffRow::Same([line, _]) | DiffRow::Changed([Some(line), _]) => Some(line.number),
            _ => None,
        });
        Some(Location {
            line: Some(first + number.unwrap_or(0) - 1),
            ..place.at.clone()
        })
    }
}
