//! How far a pattern got before it stopped matching, and on which line.

use std::collections::HashSet;
use std::ops::Range;

use regex_syntax::hir::{Hir, Look};

use super::matcher::Matcher;
use super::syntax::{Item, Kind};
use super::{Haystack, Syntax};
use crate::text::{line_around, line_ranges};

/// Looking for a similar line is a guess, so it gets a bounded effort.
const COMPARED_BYTES: usize = 4 << 20;
const COMPARED_MATCHES: usize = 1000;
const COMPARED_BRANCHES: usize = 16;
/// A line below this likeness is shown only if much of the pattern matches there.
const LEAST_LIKENESS: f64 = 0.35;

#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    /// The part of the pattern that matched, which may be empty.
    pub matched: Range<usize>,
    /// The item of the pattern that did not.
    pub stopped_at: Range<usize>,
    /// What the first part matched in the text. Its end is where the pattern stopped.
    pub reached: Range<usize>,
}

struct Attempt {
    items: usize,
    reached: Range<usize>,
    score: f64,
}

pub fn measure(syntax: &Syntax, haystack: &Haystack<'_>) -> Option<Progress> {
    let branches = match &syntax.root.kind {
        Kind::Choice(branches) => branches,
        _ => std::slice::from_ref(&syntax.root),
    };
    let attempts = branches
        .iter()
        .take(COMPARED_BRANCHES)
        .filter_map(|branch| Some((branch, attempt(branch.sequence(), haystack.text())?)));
    let (branch, best) = attempts.min_by(|one, other| other.1.score.total_cmp(&one.1.score))?;
    let stopped_at = branch.sequence().get(best.items)?.span.clone();
    let start = if branches.len() == 1 {
        0
    } else {
        branch.span.start
    };
    Some(Progress {
        matched: start..stopped_at.start,
        stopped_at,
        reached: haystack.locator()(best.reached),
    })
}

/// The longest matching start of the pattern leads to one line, and likeness may lead to another:
/// a slip in the first letter stops the pattern at once, though the right line is plain to see.
fn attempt(items: &[Item], text: &str) -> Option<Attempt> {
    let wanted = Pairs::of(
        &items
            .iter()
            .filter_map(Item::literal)
            .collect::<String>()
            .into_bytes(),
    );
    let likeness = |line: &Range<usize>| wanted.likeness(&text.as_bytes()[line.clone()]);
    let most_alike = |lines: &mut dyn Iterator<Item = Range<usize>>| {
        lines
            .map(|line| (likeness(&line), line))
            .min_by(|one, other| other.0.total_cmp(&one.0))
            .map(|(_, line)| line)
    };

    let furthest = longest_start(items, |start| start.find(text, 0)).0;
    let start = compile(&items[..furthest])?;
    let mut next = 0;
    let mut lines_reached = std::iter::from_fn(|| {
        let found = start.find(text, Some(next).filter(|next| *next < text.len())?)?;
        let line = line_around(text.as_bytes(), found.start);
        next = line.end + 1;
        Some(line)
    })
    .take(COMPARED_MATCHES);
    let compared = &text.as_bytes()[..text.floor_char_boundary(COMPARED_BYTES)];
    let candidates = [
        most_alike(&mut lines_reached),
        most_alike(&mut line_ranges(compared)),
    ];

    let substance =
        |items: &[Item]| items.iter().filter(|item| !item.is_assertion()).count() as f64;
    let spans_lines = |items: &[Item]| items.iter().any(|item| item.literal() == Some('\n'));
    let attempts = candidates.into_iter().flatten().filter_map(|line| {
        let (count, reached) = longest_start(items, |start| {
            start
                .find(text, line.start)
                .filter(|found| found.start <= line.end)
        });
        let share = substance(&items[..count]) / substance(items).max(1.0);
        // A pattern for several lines resembles no single one, but its start says where to look.
        let is_placed = spans_lines(&items[..count])
            || (count > 0
                && matches!(items[0].kind, Kind::Assertion(Look::Start))
                && spans_lines(items));
        let is_near = is_placed
            || share >= 0.4
            || likeness(&line) >= LEAST_LIKENESS
            || substance(items) == 0.0;
        is_near.then(|| Attempt {
            items: count,
            reached: reached.unwrap_or(line.start..line.start),
            score: share + likeness(&line),
        })
    });
    attempts.min_by(|one, other| other.score.total_cmp(&one.score))
}

/// A binary search: wherever a start of the pattern matches, every shorter one does.
fn longest_start(
    items: &[Item],
    search: impl Fn(&Matcher) -> Option<Range<usize>>,
) -> (usize, Option<Range<usize>>) {
    let (mut holds, mut fails, mut reached) = (0, items.len(), None);
    while holds + 1 < fails {
        let middle = holds.midpoint(fails);
        match compile(&items[..middle]).and_then(|start| search(&start)) {
            Some(found) => (holds, reached) = (middle, Some(found)),
            None => fails = middle,
        }
    }
    (holds, reached)
}

fn compile(items: &[Item]) -> Option<Matcher> {
    Matcher::new(Hir::concat(items.iter().map(Item::to_hir).collect())).ok()
}

/// The neighbouring pairs of bytes in a text, whatever their case.
struct Pairs(HashSet<[u8; 2]>);

impl Pairs {
    fn each(text: &[u8]) -> impl Iterator<Item = [u8; 2]> {
        let padded = || {
            std::iter::once(b' ')
                .chain(text.iter().take(1024).map(u8::to_ascii_lowercase))
                .chain([b' '])
        };
        padded().zip(padded().skip(1)).map(<[u8; 2]>::from)
    }

    fn of(text: &[u8]) -> Self {
        Self(Self::each(text).collect())
    }

    /// From 0 to 1: mostly how many of these pairs the line has, and a little how few others.
    fn likeness(&self, line: &[u8]) -> f64 {
        let mut shared: Vec<[u8; 2]> = Self::each(line)
            .filter(|pair| self.0.contains(pair))
            .collect();
        shared.sort_unstable();
        shared.dedup();
        let shared = shared.len() as f64;
        0.8 * shared / self.0.len() as f64 + 0.2 * shared / (line.len() + 1) as f64
    }
}
