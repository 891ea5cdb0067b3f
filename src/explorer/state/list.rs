//! The list of cases, and which of them the filter lets through.

use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Matcher, Utf32Str};

use super::Entry;
use crate::corpus::CaseRef;
use crate::run::Status;

#[derive(Default)]
pub struct CaseList {
    /// In name order.
    pub entries: Vec<Entry>,
    /// Indices of the entries that are listed, in the order listed.
    pub shown: Vec<usize>,
    /// An index into `shown`.
    pub selected: usize,
    pub filter: String,
    pub only_failures: bool,
    /// The entries that the filter finds, kept because results arrive more often than keys.
    found: Vec<usize>,
}

impl CaseList {
    pub fn new(entries: Vec<Entry>) -> Self {
        let all: Vec<usize> = (0..entries.len()).collect();
        Self {
            entries,
            shown: all.clone(),
            found: all,
            ..Self::default()
        }
    }

    pub fn current(&self) -> Option<&Entry> {
        self.entries.get(*self.shown.get(self.selected)?)
    }

    pub fn current_mut(&mut self) -> Option<&mut Entry> {
        self.entries.get_mut(*self.shown.get(self.selected)?)
    }

    pub fn listed(&self) -> impl Iterator<Item = &Entry> {
        self.shown.iter().map(|index| &self.entries[*index])
    }

    /// What the filter finds, failed or not.
    pub fn found(&self) -> impl Iterator<Item = &Entry> {
        self.found.iter().map(|index| &self.entries[*index])
    }

    fn position(&self, name: &str) -> Result<usize, usize> {
        self.entries
            .binary_search_by(|entry| entry.name.as_str().cmp(name))
    }

    /// For changing the entry, which its panes must then follow.
    pub fn touch(&mut self, name: &str) -> Option<&mut Entry> {
        let position = self.position(name).ok()?;
        self.entries[position].revision += 1;
        self.entries.get_mut(position)
    }

    /// Adds and removes cases, and keeps the selection on the same one.
    pub fn amend(&mut self, added: impl Iterator<Item = CaseRef>, removed: &[String]) {
        let current = self.current().map(|entry| entry.name.clone());
        self.entries.retain(|entry| {
            !removed.contains(&entry.name)
                || entry.verdicts.iter().any(|verdict| verdict.is_recorded)
        });
        for place in added {
            if let Err(position) = self.position(&place.name) {
                self.entries.insert(position, Entry::at(place));
            }
        }
        self.found = self.find();
        self.show(current.and_then(|name| self.position(&name).ok()), false);
    }

    pub fn apply_filter(&mut self) {
        self.found = self.find();
        self.show(self.shown.get(self.selected).copied(), false);
    }

    /// A case that has just been mended stays listed while it is selected.
    pub fn follow_results(&mut self) {
        if self.only_failures {
            self.show(self.shown.get(self.selected).copied(), true);
        }
    }

    fn show(&mut self, current: Option<usize>, keep_current: bool) {
        let passes = |index: &usize| {
            !self.only_failures
                || self.entries[*index].has_failed()
                || (keep_current && Some(*index) == current)
        };
        self.shown = self.found.iter().copied().filter(passes).collect();
        self.selected = self
            .shown
            .iter()
            .position(|index| Some(*index) == current)
            .unwrap_or(0);
    }

    /// Cases that hold every word, those with them in their names first. Failing any, fuzzy matches.
    fn find(&self) -> Vec<usize> {
        let filter = self.filter.to_lowercase();
        let words: Vec<&str> = filter.split_whitespace().collect();
        let rank = |entry: &Entry| {
            let name = entry.name.to_lowercase();
            let is_known = entry
                .verdicts
                .iter()
                .any(|verdict| verdict.status == Status::Xfail);
            let holds = |word: &&str| match *word {
                "known" => is_known,
                _ => {
                    name.contains(word)
                        || entry
                            .reading
                            .as_ref()
                            .is_some_and(|reading| reading.words.contains(word))
                }
            };
            words
                .iter()
                .all(holds)
                .then(|| u32::from(words.iter().all(|word| name.contains(word))))
        };
        let exact = self.ranked(rank);
        if !exact.is_empty() || words.contains(&"known") {
            return exact;
        }
        let pattern = Pattern::new(
            &filter,
            CaseMatching::Ignore,
            Normalization::Smart,
            AtomKind::Fuzzy,
        );
        let (mut matcher, mut buffer) = (Matcher::default(), Vec::new());
        self.ranked(|entry| pattern.score(Utf32Str::new(&entry.name, &mut buffer), &mut matcher))
    }

    fn ranked(&self, mut rank: impl FnMut(&Entry) -> Option<u32>) -> Vec<usize> {
        let mut ranked: Vec<_> = self
            .entries
            .iter()
            .enumerate()
            .filter_map(|(index, entry)| Some((std::cmp::Reverse(rank(entry)?), index)))
            .collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, index)| index).collect()
    }
}
