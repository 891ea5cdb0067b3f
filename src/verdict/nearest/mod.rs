//! The nearest text that failed patterns would match, as one diff for all those about one text.

mod joint;
mod line_edit;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use self::joint::{Joint, Miss, Repaired};
pub use self::line_edit::{ChangedWords, ExpectedLine, LineEdit, example};
use super::explain::Explainer;
use super::{Diff, Outcome};
use crate::case::{Place, Rule, Scope, Stream};
use crate::disk::TreePath;
use crate::pattern::{Claims, EDITED_BYTES, Pattern, Syntax, TimeLimit, apply_splices};
use crate::text::{Bytes, line_around};

/// Each check of a repair copies and searches the whole text.
const LONGEST_TEXT: usize = 4 << 20;
/// Of the failed patterns about one text, only this many get a diff.
const MOST_MISSES: usize = 250;

#[derive(Clone, Debug)]
pub struct Nearest {
    /// What this pattern needs. The real matcher has confirmed that they are enough. Never empty.
    pub edits: Vec<LineEdit>,
    /// The part of the pattern that asks for the first of them.
    pub marker: Range<usize>,
    /// The part of the text that the pattern is about.
    pub matched: Range<usize>,
    /// These edits, and those of the other failed patterns about the text that agree with them.
    pub diff: Arc<Diff>,
    /// The row of the diff that shows this pattern's first edit.
    pub row: usize,
    /// Whether only a part of the text was searched.
    pub is_partial: bool,
}

impl Nearest {
    /// What to say of one that [`is_partial`](Self::is_partial).
    pub const PARTIAL: &str = "the text is long, so only the part around here was searched";

    pub fn shares_diff_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.diff, &other.diff)
    }

    /// Whether both patterns find fault with the same line of the same text.
    pub fn shares_line_with(&self, other: &Self) -> bool {
        let mut lines = self.edits.iter().filter(|edit| edit.actual.is_some());
        self.shares_diff_with(other) && lines.any(|edit| other.finds_fault_with(edit.line))
    }

    /// Whether the line of this number is changed or extra.
    pub fn finds_fault_with(&self, line: usize) -> bool {
        // The lines that are missing before a line come before its own edit.
        let up_to_it = self.edits.partition_point(|edit| edit.line <= line);
        let last = self.edits[..up_to_it].last();
        last.is_some_and(|edit| edit.line == line && edit.actual.is_some())
    }

    /// A text that the pattern matches: the actual one after the edits.
    pub fn example(&self) -> Vec<u8> {
        example(&self.diff.sides[1], &self.edits)
    }

    /// The lines that are changed or extra, with their line ends.
    pub fn lines_at_fault(&self) -> impl Iterator<Item = &Range<usize>> {
        self.edits.iter().filter_map(|edit| edit.actual.as_ref())
    }
}

/// A text that patterns are searched in.
#[derive(PartialEq)]
enum Searched<'a> {
    Output(Scope, Stream),
    File(Scope, &'a TreePath),
    /// What one line of a script looked at.
    Sight(&'a Place),
}

impl Explainer<'_> {
    /// A failed pattern is left out if no diff for it is found in time.
    pub fn nearest_texts(
        &self,
        outcomes: &[Outcome],
        time: &TimeLimit<'_>,
    ) -> HashMap<Place, Nearest> {
        let mut found = HashMap::new();
        let mut done = Vec::new();
        for miss in outcomes.iter().filter(|outcome| outcome.is_miss()) {
            let searched = searched_by(miss);
            if time.check().is_err() {
                break;
            }
            if done.contains(&searched) {
                continue;
            }
            let mut group: Vec<&Outcome> = outcomes.iter().collect();
            group.retain(|one| searched_by(one) == searched && !one.expectation.rule.is_negated());
            if let Some(text) = self.searched_text(&miss.expectation)
                && text.len() <= LONGEST_TEXT
            {
                found.extend(self.nearest_text(&text, &group, time));
            }
            done.push(searched);
        }
        found
    }

    /// `group` has every pattern about the text, in the order of the case.
    fn nearest_text(
        &self,
        text: &Bytes,
        group: &[&Outcome],
        time: &TimeLimit<'_>,
    ) -> Vec<(Place, Nearest)> {
        let mut claims = Claims::default();
        let mut misses = Vec::new();
        let mut places = Vec::new();
        for (index, outcome) in group.iter().enumerate() {
            if time.check().is_err() {
                return Vec::new();
            }
            let source = self.searched_pattern(&outcome.expectation);
            if let Some(span) = outcome.span_in(text)
                && let Ok(syntax) = Syntax::parse(&source)
            {
                claims.add_match(&syntax, text, span);
            } else if outcome.is_miss()
                && misses.len() < MOST_MISSES
                && let Ok(pattern) = Pattern::new(&source)
            {
                let place = place_for_missing_line(text, group, index);
                misses.push(Miss { pattern, place });
                places.push(outcome.expectation.place.clone());
            }
        }
        let joint = Joint::find(text, &misses, claims, time);
        let diff = Arc::new(Diff::of_edits(text, &line_edit::of(text, &joint.splices)));
        let repairs = places.into_iter().zip(joint.repairs);
        repairs
            .filter_map(|(place, one)| Some((place, nearest(one?, text, &diff)?)))
            .collect()
    }
}

fn nearest(repaired: Repaired, text: &Bytes, joint_diff: &Arc<Diff>) -> Option<Nearest> {
    let Repaired { repair, is_joint } = repaired;
    let edits = line_edit::of(text, &repair.splices);
    // It is the splices that the real matcher has confirmed, and the edits that are shown.
    if example(text, &edits) != apply_splices(text, &repair.splices) {
        return None;
    }
    let diff = if is_joint {
        Arc::clone(joint_diff)
    } else {
        Arc::new(Diff::of_edits(text, &edits))
    };
    Some(Nearest {
        row: diff.row_of(edits.first()?),
        edits,
        marker: repair.marker,
        matched: repair.matched,
        diff,
        is_partial: text.len() > EDITED_BYTES,
    })
}

fn searched_by(outcome: &Outcome) -> Option<Searched<'_>> {
    let expectation = &outcome.expectation;
    expectation.rule.pattern()?;
    match expectation.rule.stream() {
        _ if matches!(expectation.rule, Rule::Asserts(_)) => {
            Some(Searched::Sight(&expectation.place))
        }
        Some(stream) => Some(Searched::Output(expectation.scope, stream)),
        None => Some(Searched::File(expectation.scope, expectation.rule.path()?)),
    }
}

/// Patterns are usually written in the order of their lines. So a missing line goes after that of
/// the pattern before its own, or else before that of the next.
fn place_for_missing_line(text: &[u8], group: &[&Outcome], own: usize) -> usize {
    let line_of = |outcome: &&Outcome| {
        let span = outcome.span_in(text)?;
        let length = text[span.clone()].trim_ascii_end().len();
        let is_whole_text = span.len() == text.len();
        (length > 0 && !is_whole_text).then(|| line_around(text, span.start + length - 1))
    };
    let after_previous = group[..own].iter().rev().find_map(line_of);
    let after_previous = after_previous.map(|line| text.len().min(line.end + 1));
    let before_next = || group[own..].iter().find_map(line_of).map(|line| line.start);
    after_previous.or_else(before_next).unwrap_or(text.len())
}
