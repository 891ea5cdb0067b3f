//! Which cases the text of the filter finds.

use std::cmp::Reverse;

use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Matcher, Utf32Str};

use super::Entry;
use crate::run::Status;

/// The word that finds the known failures.
const KNOWN: &str = "known";

/// The indices of the entries that have every word, those with them in their names first. If there
/// are none, those whose names are a fuzzy match.
pub fn find(entries: &[Entry], filter: &str) -> Vec<usize> {
    let filter = filter.to_lowercase();
    let words: Vec<&str> = filter.split_whitespace().collect();
    let exact = best_first(entries, |entry| exact_score(entry, &words));
    if !exact.is_empty() || words.contains(&KNOWN) {
        return exact;
    }
    let pattern = Pattern::new(
        &filter,
        CaseMatching::Ignore,
        Normalization::Smart,
        AtomKind::Fuzzy,
    );
    let mut matcher = Matcher::default();
    let mut buffer = Vec::new();
    best_first(entries, |entry| {
        pattern.score(Utf32Str::new(&entry.name, &mut buffer), &mut matcher)
    })
}

fn exact_score(entry: &Entry, words: &[&str]) -> Option<u32> {
    let name = entry.name.to_lowercase();
    let keywords = entry.loaded.as_ref().map_or("", |loaded| &loaded.keywords);
    let has = |word: &&str| match *word {
        KNOWN => entry.verdicts.iter().any(|one| one.status == Status::Xfail),
        _ => name.contains(word) || keywords.contains(word),
    };
    if !words.iter().all(has) {
        return None;
    }
    let is_all_in_name = words.iter().all(|word| name.contains(word));
    Some(is_all_in_name.into())
}

fn best_first(entries: &[Entry], mut score: impl FnMut(&Entry) -> Option<u32>) -> Vec<usize> {
    let scores: Vec<Option<u32>> = entries.iter().map(&mut score).collect();
    let mut found: Vec<usize> = (0..entries.len())
        .filter(|index| scores[*index].is_some())
        .collect();
    found.sort_by_key(|index| Reverse(scores[*index]));
    found
}
