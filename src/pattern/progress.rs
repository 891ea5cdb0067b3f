//! For a pattern that does not match: the line that it was probably meant for, and how much of the
//! pattern matches there.

use std::ops::Range;

use regex_syntax::hir::{Hir, Look};

use super::matcher::Matcher;
use super::similarity::Bigrams;
use super::syntax::{Item, Kind};
use super::{Haystack, Syntax, TimeLimit};
use crate::text::{line_around, line_ranges};

// The search for a similar line is only a guess, so these limit what it may cost.
const MAX_COMPARED_BYTES: usize = 4 << 20;
const MAX_COMPARED_MATCHES: usize = 1000;
const MAX_COMPARED_BRANCHES: usize = 16;

// A line is worth showing if it reaches either of these.
const MIN_SIMILARITY: f64 = 0.35;
const MIN_MATCHED_SHARE: f64 = 0.4;

#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    /// The part of the pattern that matched, which may be empty.
    pub matched: Range<usize>,
    /// The item of the pattern that did not.
    pub stopped_at: Range<usize>,
    /// The text that `matched` matched. Its end is where the pattern stopped.
    pub reached: Range<usize>,
}

pub fn measure(syntax: &Syntax, haystack: &Haystack<'_>, time: &TimeLimit<'_>) -> Option<Progress> {
    let branches = syntax.root.branches();
    let near_misses = branches
        .iter()
        .take(MAX_COMPARED_BRANCHES)
        .take_while(|_| time.check().is_ok())
        .filter_map(|branch| Search::new(branch, haystack.text(), time).best_near_miss());
    let best = highest_scoring(near_misses, |near_miss| near_miss.score)?;

    let stopped_at = best.branch.sequence().get(best.prefix.length)?.span.clone();
    // A pattern's only branch includes any flags that come before its first item.
    let matched_from = if branches.len() == 1 {
        0
    } else {
        best.branch.span.start
    };
    Some(Progress {
        matched: matched_from..stopped_at.start,
        stopped_at,
        reached: haystack.offset_map().byte_range(best.prefix.found),
    })
}

/// The first items of a branch, and the text that they match.
struct Prefix {
    /// How many items.
    length: usize,
    found: Range<usize>,
}

/// A place where a branch almost matches.
struct NearMiss<'a> {
    branch: &'a Item,
    prefix: Prefix,
    score: f64,
}

/// The search of a text for near misses of one branch.
struct Search<'a> {
    branch: &'a Item,
    items: &'a [Item],
    /// Those of the branch's literal characters.
    bigrams: Bigrams,
    text: &'a str,
    time: &'a TimeLimit<'a>,
}

impl<'a> Search<'a> {
    fn new(branch: &'a Item, text: &'a str, time: &'a TimeLimit<'a>) -> Self {
        let items = branch.sequence();
        let literals: String = items.iter().filter_map(Item::literal).collect();
        Self {
            branch,
            items,
            bigrams: Bigrams::of(literals.as_bytes()),
            text,
            time,
        }
    }

    /// Two lines compete: one where the longest prefix matches, and the most similar of all.
    /// The second is needed because a typo in the first letter leaves no prefix that matches.
    fn best_near_miss(&self) -> Option<NearMiss<'a>> {
        let longest = self.longest_prefix(0..self.text.len());
        let prefix = compile(&self.items[..longest.length])?;
        let compared = &self.text[..self.text.floor_char_boundary(MAX_COMPARED_BYTES)];
        let candidates = [
            self.most_similar(self.lines_matching(&prefix)),
            self.most_similar(line_ranges(compared.as_bytes())),
        ];
        let near_misses = candidates
            .into_iter()
            .flatten()
            .filter_map(|line| self.near_miss_on(line));
        highest_scoring(near_misses, |near_miss| near_miss.score)
    }

    /// `None` if the line is too far off to be worth showing.
    fn near_miss_on(&self, line: Range<usize>) -> Option<NearMiss<'a>> {
        let prefix = self.longest_prefix(line.clone());
        let matched = &self.items[..prefix.length];
        let total = count_consuming(self.items);
        let matched_share = count_consuming(matched) as f64 / total.max(1) as f64;
        let similarity = self.similarity(&line);

        let has_only_assertions = total == 0;
        let is_near = matched_share >= MIN_MATCHED_SHARE
            || similarity >= MIN_SIMILARITY
            || has_only_assertions
            || self.locates_multi_line_match(matched);
        if !is_near {
            return None;
        }
        Some(NearMiss {
            branch: self.branch,
            prefix,
            score: matched_share + similarity,
        })
    }

    /// A pattern for several lines resembles no single line. Its place is still clear once it has
    /// matched to the end of a line, or if it is anchored to the start of the text.
    fn locates_multi_line_match(&self, matched: &[Item]) -> bool {
        let is_anchored = matched
            .first()
            .is_some_and(|first| matches!(first.kind, Kind::Assertion(Look::Start)));
        has_newline(matched) || (is_anchored && has_newline(self.items))
    }

    /// The longest prefix, short of the whole branch, with a match that starts in `area` or at its
    /// end. A binary search finds it, because wherever a prefix matches, every shorter one does.
    fn longest_prefix(&self, area: Range<usize>) -> Prefix {
        let mut longest = Prefix {
            length: 0,
            found: area.start..area.start,
        };
        let mut too_long = self.items.len();
        while longest.length + 1 < too_long && self.time.check().is_ok() {
            let length = longest.length.midpoint(too_long);
            let matcher = compile(&self.items[..length]);
            match matcher.and_then(|matcher| matcher.find(self.text, area.start, self.time).ok()?) {
                Some(found) if found.start <= area.end => longest = Prefix { length, found },
                _ => too_long = length,
            }
        }
        longest
    }

    /// The lines on which a match starts.
    fn lines_matching(&self, matcher: &Matcher) -> Vec<Range<usize>> {
        let mut lines = Vec::new();
        let mut from = 0;
        while from < self.text.len() && lines.len() < MAX_COMPARED_MATCHES {
            let Ok(Some(found)) = matcher.find(self.text, from, self.time) else {
                break;
            };
            let line = line_around(self.text.as_bytes(), found.start);
            from = line.end + 1;
            lines.push(line);
        }
        lines
    }

    fn most_similar(&self, lines: impl IntoIterator<Item = Range<usize>>) -> Option<Range<usize>> {
        highest_scoring(lines, |line| self.similarity(line))
    }

    fn similarity(&self, line: &Range<usize>) -> f64 {
        self.bigrams.similarity(&self.text.as_bytes()[line.clone()])
    }
}

fn compile(items: &[Item]) -> Option<Matcher> {
    Matcher::new(Hir::concat(items.iter().map(Item::to_hir).collect())).ok()
}

/// How many of the items match characters, rather than a position.
fn count_consuming(items: &[Item]) -> usize {
    items.iter().filter(|item| !item.is_assertion()).count()
}

fn has_newline(items: &[Item]) -> bool {
    items.iter().any(|item| item.literal() == Some('\n'))
}

/// In a tie the first one wins, whereas `Iterator::max_by` would return the last.
fn highest_scoring<T>(
    candidates: impl IntoIterator<Item = T>,
    score_of: impl Fn(&T) -> f64,
) -> Option<T> {
    let mut best = None;
    let mut best_score = f64::NEG_INFINITY;
    for candidate in candidates {
        let score = score_of(&candidate);
        if score > best_score {
            best = Some(candidate);
            best_score = score;
        }
    }
    best
}
