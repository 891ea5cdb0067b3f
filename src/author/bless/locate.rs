//! Finding the line that each failed pattern was meant for. No two patterns get the same line.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use super::resemblance::{LineWords, PatternWords, Resemblance};
use crate::author::Refusal;
use crate::pattern::{Haystack, Pattern};
use crate::text::line_ranges;

// Comparing every pattern with every line would take quadratic time. So a pattern is compared
// with the lines that have its rarest words, and with those near its own place in the list.
const RARE_WORDS: usize = 3;
/// For each such word, shared out among the patterns.
const LINES_PER_WORD: usize = 2000;
const FEWEST_LINES_PER_WORD: usize = 8;
const NEIGHBOURS: usize = 6;

struct Line {
    range: Range<usize>,
    words: LineWords,
}

struct Candidate {
    pattern: usize,
    line: usize,
    resemblance: Resemblance,
    /// How far the line is from where the pattern's place in the list would put it.
    distance: usize,
}

/// Gives a line for each of `patterns`, which are in the order in which the case has them.
/// `is_free` says whether a part of the text is one that no other pattern speaks of.
pub fn locate(
    patterns: &[PatternWords],
    text: &[u8],
    is_free: impl Fn(&Range<usize>) -> bool,
) -> Vec<Result<Range<usize>, Refusal>> {
    if patterns.is_empty() {
        return Vec::new();
    }
    let mut lines = Vec::new();
    let mut seen = HashSet::new();
    for range in line_ranges(text) {
        let words = LineWords::of(text, &range, &is_free);
        if !words.free.is_empty() && seen.insert(&text[range.clone()]) {
            lines.push(Line { range, words });
        }
    }
    let mut candidates = candidates(patterns, &lines, text);
    candidates.sort_by_key(|one| (Reverse(one.resemblance), one.distance));

    let mut chosen: Vec<Option<&Candidate>> = vec![None; patterns.len()];
    let mut taken = HashSet::new();
    for candidate in &candidates {
        if chosen[candidate.pattern].is_none() && taken.insert(candidate.line) {
            chosen[candidate.pattern] = Some(candidate);
        }
    }
    let range_of = |candidate: &Candidate| lines[candidate.line].range.clone();
    let mut located: Vec<_> = chosen
        .iter()
        .map(|choice| choice.map(range_of).ok_or(Refusal::NoLine))
        .collect();
    for rival in candidates.iter().filter(|one| !taken.contains(&one.line)) {
        if let Some(choice) = chosen[rival.pattern]
            && choice.resemblance == rival.resemblance
        {
            located[rival.pattern] = Err(Refusal::SeveralLines);
        }
    }
    located
}

fn candidates(patterns: &[PatternWords], lines: &[Line], text: &[u8]) -> Vec<Candidate> {
    let index = Index::of(lines);
    let lines_per_word = FEWEST_LINES_PER_WORD.max(LINES_PER_WORD / patterns.len());
    let mut candidates = Vec::new();
    for (pattern, words) in patterns.iter().enumerate() {
        // A bare number says too little about its line to choose among several.
        if !words.has_letters() && lines.len() > patterns.len() {
            continue;
        }
        let expected = pattern * lines.len() / patterns.len();
        let mut nearby = index.lines_with_rare_words(words, lines_per_word);
        nearby.extend(expected.saturating_sub(NEIGHBOURS)..lines.len().min(expected + NEIGHBOURS));
        let wildcards: Vec<Pattern> = words
            .wildcards
            .iter()
            .flat_map(|one| Pattern::new(one))
            .collect();
        for line in nearby {
            if let Some(mut resemblance) = words.resemblance(&lines[line].words) {
                let content = Haystack::new(&text[lines[line].range.clone()]);
                let matching = wildcards
                    .iter()
                    .filter_map(|wildcard| wildcard.find(&content));
                resemblance.matching_wildcards = matching.count();
                candidates.push(Candidate {
                    pattern,
                    line,
                    resemblance,
                    distance: line.abs_diff(expected),
                });
            }
        }
    }
    candidates
}

/// The lines that have each word, or each skeleton.
struct Index<'a>(HashMap<&'a str, Vec<usize>>);

impl<'a> Index<'a> {
    fn of(lines: &'a [Line]) -> Self {
        let mut index: HashMap<&str, Vec<usize>> = HashMap::new();
        for (number, line) in lines.iter().enumerate() {
            for key in line.words.free.iter().chain(&line.words.skeleton) {
                index.entry(key).or_default().push(number);
            }
        }
        Self(index)
    }

    fn lines_with_rare_words(&self, pattern: &PatternWords, most: usize) -> BTreeSet<usize> {
        let words = pattern.words.iter().map(|word| &word.text);
        let keys = words.chain(&pattern.skeleton);
        let mut lists: Vec<&Vec<usize>> = keys.filter_map(|key| self.0.get(key.as_str())).collect();
        lists.sort_by_key(|lines| lines.len());
        let rarest = lists.into_iter().take(RARE_WORDS);
        rarest
            .flat_map(|lines| lines.iter().copied().take(most))
            .collect()
    }
}
