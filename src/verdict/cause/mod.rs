//! Failures grouped by their cause.
//!
//! Each failed case lists its symptoms: the first things that went wrong in it, each worded in
//! several ways. The symptom that the most cases share becomes a cause and takes those cases, and
//! so on with the rest. A cause's summary is therefore true of every case in it.

mod diagnose;
mod lines;
mod phrase;
mod scripted;
mod symptom;
#[cfg(test)]
mod tests;
mod values;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

pub(super) use self::diagnose::diagnose;
use self::symptom::{Kind, Symptom};
use crate::case::Place;

/// A broad symptom says little, so it takes only cases that would each be alone, and only if
/// there are so many that a list of them would say less.
const SMALLEST_BROAD_CAUSE: usize = 4;
const MOST_NAMED_COMMANDS: usize = 4;

/// What went wrong first in one case.
#[derive(Clone, Debug, Default)]
pub struct Symptoms {
    /// The most telling first.
    readings: Vec<Reading>,
    /// The commands of the steps that ran, in order.
    commands: Vec<String>,
    size: CaseSize,
}

/// Orders cases from the simplest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct CaseSize {
    steps: usize,
    /// What a command does is simpler to start with than what it refuses.
    expects_an_error: bool,
    input_files: usize,
    expectations: usize,
}

#[derive(Clone, Debug)]
struct Reading {
    symptom: Symptom,
    id: CauseId,
    breadth: Breadth,
    /// The expectations that show it. Empty if it is about the result as a whole.
    places: Vec<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Breadth {
    Narrow,
    /// It leaves out the command or the line.
    Broad,
    /// It may be quite right. It counts only if other cases have shown it to be a cause.
    Doubtful,
}

/// Stays the same while cases join and leave a cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CauseId(u64);

#[derive(Debug)]
pub struct Cause {
    pub id: CauseId,
    /// One sentence without its full stop, ready to print.
    pub summary: String,
    /// The numbers that the cases came with, the simplest case first. Never empty.
    pub cases: Vec<usize>,
}

impl Symptoms {
    /// For a case that passes, though it is listed as a known failure.
    pub fn of_unexpected_pass() -> Self {
        Self::only(Kind::Passes)
    }

    /// For a failure of which no more is known.
    pub fn unknown() -> Self {
        Self::only(Kind::Unknown)
    }

    fn only(kind: Kind) -> Self {
        let mut symptoms = Self::default();
        symptoms.add(Symptom::new(kind), Breadth::Narrow, None);
        symptoms
    }

    fn add(&mut self, symptom: Symptom, breadth: Breadth, place: Option<&Place>) {
        let id = CauseId(FixedState::default().hash_one(&symptom));
        if self.reading(id).is_none() {
            self.readings.push(Reading {
                symptom,
                id,
                breadth,
                places: Vec::new(),
            });
        }
        self.add_place(place, |reading| reading.id == id);
    }

    fn add_place(&mut self, place: Option<&Place>, shows_it: impl Fn(&Reading) -> bool) {
        for reading in self.readings.iter_mut().filter(|one| shows_it(one)) {
            let new = place.filter(|place| !reading.places.contains(place));
            reading.places.extend(new.cloned());
        }
    }

    fn reading(&self, id: CauseId) -> Option<&Reading> {
        self.readings.iter().find(|reading| reading.id == id)
    }

    /// The cause of this case taken alone. `None` if nothing went wrong.
    pub fn summary(&self) -> Option<String> {
        summary(self.readings.first()?.id, &[self])
    }

    /// The expectations that show this cause: none if all its failures follow from it, and `None`
    /// if the case does not have it.
    pub fn places_of(&self, cause: CauseId) -> Option<&[Place]> {
        Some(&self.reading(cause)?.places)
    }

    pub fn first_place_of(&self, cause: CauseId) -> Option<&Place> {
        self.places_of(cause)?.first()
    }
}

/// Puts each case that has symptoms in exactly one cause. The largest cause comes first.
pub fn group_by_cause<'a>(cases: impl Iterator<Item = (usize, &'a Symptoms)>) -> Vec<Cause> {
    let (numbers, cases): (Vec<usize>, Vec<&Symptoms>) = cases.unzip();
    let mut grouping = Grouping {
        cases: &cases,
        is_taken: vec![false; cases.len()],
        causes: HashMap::default(),
    };
    grouping.take_shared(Breadth::Narrow, 2);
    grouping.add_doubtful();
    grouping.take_shared(Breadth::Broad, SMALLEST_BROAD_CAUSE);
    for (index, case) in cases.iter().enumerate() {
        if let Some(first) = case.readings.first()
            && !grouping.is_taken[index]
        {
            grouping.take(first.id, vec![index]);
        }
    }
    let mut causes = Vec::new();
    for (id, mut members) in grouping.causes {
        members.sort_by_key(|member| (cases[*member].size, *member));
        let symptoms: Vec<&Symptoms> = members.iter().map(|member| cases[*member]).collect();
        causes.push(Cause {
            id,
            summary: summary(id, &symptoms).unwrap_or_default(),
            cases: members.iter().map(|member| numbers[*member]).collect(),
        });
    }
    causes.sort_by_key(|cause| (Reverse(cause.cases.len()), cause.cases[0]));
    causes
}

struct Grouping<'a> {
    cases: &'a [&'a Symptoms],
    is_taken: Vec<bool>,
    causes: HashMap<CauseId, Vec<usize>>,
}

/// A case that has some symptom.
struct Sharer {
    case: usize,
    /// Where the symptom stands among those of the case.
    rank: usize,
}

impl Grouping<'_> {
    /// Makes causes of the symptoms that at least `fewest` of the remaining cases share.
    fn take_shared(&mut self, breadth: Breadth, fewest: usize) {
        let mut sharers = self.sharers(breadth);
        let priority = |id: CauseId, sharers: &[Sharer]| {
            let ranks: usize = sharers.iter().map(|one| one.rank).sum();
            (sharers.len(), Reverse(ranks), id)
        };
        let priorities = sharers.iter().map(|(id, all)| priority(*id, all));
        let mut queue: BinaryHeap<_> = priorities.filter(|one| one.0 >= fewest).collect();
        while let Some((count, _, id)) = queue.pop() {
            let remaining = sharers.entry(id).or_default();
            remaining.retain(|one| !self.is_taken[one.case]);
            if remaining.len() == count {
                self.take(id, remaining.iter().map(|one| one.case).collect());
            } else if remaining.len() >= fewest {
                queue.push(priority(id, remaining));
            }
        }
    }

    fn sharers(&self, breadth: Breadth) -> HashMap<CauseId, Vec<Sharer>> {
        let mut sharers: HashMap<CauseId, Vec<Sharer>> = HashMap::default();
        for (case, symptoms) in self.cases.iter().enumerate() {
            for (rank, reading) in symptoms.readings.iter().enumerate() {
                if reading.breadth == breadth && !self.is_taken[case] {
                    let sharer = Sharer { case, rank };
                    sharers.entry(reading.id).or_default().push(sharer);
                }
            }
        }
        sharers
    }

    fn add_doubtful(&mut self) {
        for (case, symptoms) in self.cases.iter().enumerate() {
            let mut readings = symptoms.readings.iter().map(|reading| reading.id);
            if !self.is_taken[case]
                && let Some(id) = readings.find(|id| self.causes.contains_key(id))
            {
                self.take(id, vec![case]);
            }
        }
    }

    fn take(&mut self, id: CauseId, cases: Vec<usize>) {
        for case in &cases {
            self.is_taken[*case] = true;
        }
        self.causes.entry(id).or_default().extend(cases);
    }
}

/// Words the symptom with the values that all these cases share.
fn summary(id: CauseId, cases: &[&Symptoms]) -> Option<String> {
    let mut readings = cases.iter().filter_map(|case| case.reading(id));
    let mut symptom = readings.next()?.symptom.clone();
    for other in readings {
        symptom.generalize(&other.symptom);
    }
    let all_ran = |command: &&String| cases.iter().all(|case| case.commands.contains(command));
    let mut commands: Vec<&str> = Vec::new();
    for command in cases.first()?.commands.iter().filter(all_ran) {
        if !command.is_empty() && !commands.contains(&command.as_str()) {
            commands.push(command);
        }
    }
    // Any of the commands may be the one at fault, so none is named without the others.
    Some(match &commands[..] {
        _ if !symptom.lacks_a_step() || commands.len() > MOST_NAMED_COMMANDS => symptom.to_string(),
        [] => symptom.to_string(),
        [only] => format!("{symptom} after {only}"),
        [others @ .., last] => format!("{symptom} after {} and {last}", others.join(", ")),
    })
}
