//! One set of changes to a text, after which as many of its failed patterns as possible match.

use std::ops::Range;

use super::line_edit;
use crate::pattern::{
    Claims, EDITED_BYTES, Guide, Haystack, Pattern, Repair, Splice, TimeLimit, apply_splices,
};
use crate::text::line_around;

pub struct Miss {
    pub pattern: Pattern,
    /// Where a missing line belongs, if the pattern leaves that open.
    pub place: usize,
}

pub struct Joint {
    /// In the order of the text.
    pub splices: Vec<Splice>,
    /// One for each miss.
    pub repairs: Vec<Option<Repaired>>,
}

pub struct Repaired {
    pub repair: Repair,
    /// False if it contradicts another pattern's, and so is not among the joint splices.
    pub is_joint: bool,
}

/// A splice, and the index of the miss that it was made for.
#[derive(Clone)]
struct Owned {
    splice: Splice,
    miss: usize,
}

#[derive(Clone)]
struct Joiner<'a> {
    text: &'a [u8],
    misses: &'a [Miss],
    claims: Claims,
    time: &'a TimeLimit<'a>,
    /// In the order of the text.
    joined: Vec<Owned>,
}

impl Joint {
    pub fn find(text: &[u8], misses: &[Miss], claims: Claims, time: &TimeLimit<'_>) -> Self {
        let joiner = Joiner {
            text,
            misses,
            claims,
            time,
            joined: Vec::new(),
        };
        let repairs: Vec<Option<Repair>> = misses.iter().map(|one| joiner.repair(one)).collect();
        // A line goes to the pattern that is nearest to it.
        let mut order: Vec<usize> = (0..misses.len()).collect();
        order.sort_by_key(|&index| repairs[index].as_ref().map(|repair| repair.cost));
        let is_for_whole_text = |index: &usize| misses[*index].pattern.syntax().is_for_whole_text();
        let (whole, partial): (Vec<usize>, Vec<usize>) =
            order.into_iter().partition(is_for_whole_text);
        if whole.is_empty() || partial.is_empty() {
            return joiner.join_all(&[whole, partial].concat(), repairs);
        }
        // A pattern for the whole text may know best what each line should be, or it may say only
        // which lines are allowed. So it is tried both first and last.
        let first = joiner
            .clone()
            .join_all(&[&whole[..], &partial].concat(), repairs.clone());
        let last = joiner.join_all(&[partial, whole].concat(), repairs);
        std::cmp::min_by_key(first, last, |joint| {
            let repairs = joint.repairs.iter().flatten();
            let left_out = repairs.filter(|one| !one.is_joint).count();
            (left_out, line_edit::of(text, &joint.splices).len())
        })
    }
}

impl Joiner<'_> {
    /// `repairs` has what each miss would need by itself.
    fn join_all(mut self, order: &[usize], mut repairs: Vec<Option<Repair>>) -> Joint {
        for &index in order {
            if let Some(repair) = &mut repairs[index] {
                self.join(index, repair);
            }
        }
        let splices = splices_of(&self.joined);
        let checked = self.misses.iter().zip(repairs).map(|(miss, repair)| {
            let repair = repair?;
            let is_joint = repair.splices.iter().all(|own| splices.contains(own))
                && miss.pattern.matches_after(self.text, &splices, self.time);
            Some(Repaired { repair, is_joint })
        });
        Joint {
            repairs: checked.collect(),
            splices,
        }
    }

    fn repair(&self, miss: &Miss) -> Option<Repair> {
        self.time.check().ok()?;
        let mut focus = 0..0;
        if self.text.len() > EDITED_BYTES {
            let progress = miss
                .pattern
                .progress_within(&Haystack::new(self.text), self.time)?;
            focus = progress.reached;
        }
        let guide = Guide {
            claims: &self.claims,
            place: miss.place,
            focus,
        };
        miss.pattern.repair(self.text, &guide, self.time)
    }

    /// Makes the miss's repair a part of the joint one, changing it if that helps.
    fn join(&mut self, index: usize, repair: &mut Repair) {
        let miss = &self.misses[index];
        if let Some(shared) = self.splices_that_satisfy(&miss.pattern) {
            repair.splices = shared;
        } else if !self.add(index, repair)
            && let Some(elsewhere) = self.repair(miss)
            && self.add(index, &elsewhere)
        {
            *repair = elsewhere;
        }
    }

    /// Those of the joint splices that make this pattern match, if they do.
    fn splices_that_satisfy(&self, pattern: &Pattern) -> Option<Vec<Splice>> {
        if self.joined.is_empty() {
            return None;
        }
        let all = splices_of(&self.joined);
        let changed = apply_splices(self.text, &all);
        let found = pattern
            .find_within(&Haystack::new(&changed), self.time)
            .ok()??;
        let mut within = Vec::new();
        let (mut added, mut removed) = (0, 0);
        for splice in &all {
            let start = splice.range.start + added - removed;
            let end = start + splice.text.len();
            let is_within = if splice.is_whole_lines && !splice.text.is_empty() {
                start < found.end && found.start < end
            } else {
                start <= found.end && found.start <= end
            };
            if is_within {
                within.push(splice.clone());
            }
            added += splice.text.len();
            removed += splice.range.len();
        }
        let is_enough = pattern.matches_after(self.text, &within, self.time);
        Some(if is_enough { within } else { all })
    }

    /// Gives whether the repair agrees with those that are there. If not, it changes nothing.
    fn add(&mut self, miss: usize, repair: &Repair) -> bool {
        let mut joined = self.joined.clone();
        for splice in repair.splices.iter().cloned() {
            joined.push(Owned { splice, miss });
        }
        joined.sort_by_key(|Owned { splice, miss }| {
            let is_missing_line = splice.is_whole_lines && splice.range.is_empty();
            (splice.range.start, !is_missing_line, *miss)
        });
        let mut neighbours = joined.windows(2);
        if neighbours.any(|pair| self.clash(&pair[0], &pair[1])) {
            return false;
        }
        let is_on_same_line = |other: &&Owned| {
            let mut own = repair.splices.iter();
            own.any(|own| overlap(&self.lines_of(own), &self.lines_of(&other.splice)))
        };
        let affected = self.joined.iter().filter(is_on_same_line);
        let mut affected = affected.map(|one| one.miss).chain([miss]);
        let splices = splices_of(&joined);
        let matches = |index: usize| {
            let pattern = &self.misses[index].pattern;
            pattern.matches_after(self.text, &splices, self.time)
        };
        if !affected.all(matches) {
            return false;
        }
        self.joined = joined;
        for splice in &repair.splices {
            self.claims.add(self.lines_of(splice));
        }
        true
    }

    /// Whether two splices in a row cannot both be made.
    fn clash(&self, one: &Owned, next: &Owned) -> bool {
        let (end, start) = (one.splice.range.end, next.splice.range.start);
        let are_within_line = !one.splice.is_whole_lines && !next.splice.is_whole_lines;
        let leaves_line_open = one.splice.text.last().is_some_and(|last| *last != b'\n');
        let run_together = are_within_line || (one.splice.is_whole_lines && leaves_line_open);
        end > start || (end == start && run_together && one.miss != next.miss)
    }

    /// The lines that a splice changes or removes.
    fn lines_of(&self, splice: &Splice) -> Range<usize> {
        if splice.is_whole_lines {
            return splice.range.clone();
        }
        line_around(self.text, splice.range.start)
    }
}

fn splices_of(joined: &[Owned]) -> Vec<Splice> {
    joined.iter().map(|one| one.splice.clone()).collect()
}

fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}
