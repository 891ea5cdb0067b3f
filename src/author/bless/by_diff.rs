//! Keeping the blessing of a pattern to what its diff shows.

use std::ops::Range;

use super::fit::filled;
use super::outline::Outline;
use super::patterns::{PatternBlesser, Refitted, first_filled};
use super::words;
use crate::author::Refusal;
use crate::case::Expectation;
use crate::pattern;
use crate::text::line_around;
use crate::verdict::{Explanation, Nearest};

impl<'a> PatternBlesser<'a, '_> {
    /// The diff that the user sees for a failed pattern.
    fn nearest(&self, expectation: &Expectation) -> Option<&'a Nearest> {
        let evidence = self.samples.first().result.evidence();
        evidence
            .at(&expectation.place)
            .and_then(Explanation::nearest)
    }

    pub(super) fn change_words(&self, expectation: &Expectation) -> Result<Refitted, Refusal> {
        let nearest = self.nearest(expectation).ok_or(Refusal::TooIntricate)?;
        let source = expectation.rule.pattern().unwrap_or_default();
        let candidates = words::candidates(source, nearest, self.template, self.tokens());
        let mut lines = nearest.lines_at_fault();
        let line = lines.next().ok_or(Refusal::TooIntricate)?;
        let region = line.start..lines.last().unwrap_or(line).end;
        let refitted = self.first_that_holds(candidates, region);
        refitted.map_err(|_| Refusal::TooIntricate)
    }

    /// The line of the diff, as long as its words confirm it. `by_words` is the line that they
    /// point to, which serves where there is no diff.
    pub(super) fn line_for(
        &self,
        expectation: &Expectation,
        outline: &Outline<'_>,
        by_words: Result<Range<usize>, Refusal>,
    ) -> Result<Range<usize>, Refusal> {
        let Some(nearest) = self.nearest(expectation) else {
            return by_words;
        };
        let text = &self.template.text;
        let first = first_filled(&outline.lines);
        let at_fault = nearest.lines_at_fault().next().ok_or(Refusal::NoLine)?;
        if by_words == Err(Refusal::SeveralLines) {
            return by_words;
        }
        let filled_lines = outline.lines.iter().filter(|parts| !parts.is_empty());
        let line = if filled_lines.count() == 1 {
            let changed = nearest.edits.iter().find(|edit| edit.expected.is_some());
            let changed = changed.and_then(|edit| edit.actual.as_ref());
            line_around(text, changed.unwrap_or(at_fault).start)
        } else {
            let mut line = line_around(text, nearest.matched.start);
            for _ in 0..first {
                line = line_around(text, line.end + 1);
            }
            line
        };
        if !self.is_related(outline, &outline.lines[first], &line) {
            return Err(Refusal::TooDifferent);
        }
        Ok(line)
    }

    /// For a pattern that no line was fitted to, though its diff may show one.
    pub(super) fn last_resort(
        &self,
        expectation: &Expectation,
        refusal: Refusal,
    ) -> Result<Refitted, Refusal> {
        let Some(nearest) = self.nearest(expectation) else {
            return Err(refusal);
        };
        let has_extra_line = nearest.edits.iter().any(|edit| edit.expected.is_none());
        match refusal {
            Refusal::TooDifferent if words::is_one_word(nearest, &self.template.text) => {
                self.change_words(expectation).or(Err(refusal))
            }
            Refusal::NoLine if has_extra_line => Err(Refusal::TooIntricate),
            _ => Err(refusal),
        }
    }

    /// Whether what fitting kept of a pattern has only lost the part that failed. That leaves
    /// `\d*` of `[1-9]\d*`, and lets a wildcard slide onto the word beside it.
    pub(super) fn is_looser(&self, expectation: &Expectation, fitted: &str) -> bool {
        let Some(nearest) = self.nearest(expectation) else {
            return false;
        };
        let mut expected = nearest.edits.iter().flat_map(|edit| &edit.expected);
        let wildcards = |source: &str| Outline::of(source).map(|one| one.wildcard_count());
        let has_lost_wildcard = wildcards(fitted) < expectation.rule.pattern().and_then(wildcards);
        let fitted = filled(fitted, self.tokens());
        expected.any(|line| !line.placeholders.is_empty())
            || has_lost_wildcard
            || pattern::find(&fitted, &nearest.example()).is_some()
    }
}
