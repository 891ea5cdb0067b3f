//! Which cases the text of the filter finds.

mod error;
mod search;
mod status;
mod term;
mod words;

use std::cmp::Reverse;

use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Matcher, Utf32Str};

pub use self::error::FilterError;
pub use self::search::expectation_text;
pub use self::status::STATUS_WORDS;
use self::term::{Condition, Term};
use super::Entry;

/// A case must meet every term, except that it need be in only one of the ranges.
#[derive(Default)]
pub struct Filter {
    text: String,
    terms: Vec<Term>,
    /// Stands in for the plain words, if no case has them all.
    fuzzy: Option<Pattern>,
    error: Option<FilterError>,
}

impl Filter {
    /// What a term means, and whether it is a mistake, can depend on the cases.
    pub fn new(text: String, entries: &[Entry]) -> Self {
        let mut filter = Self::default();
        for word in words::split(&text) {
            let (term, error) = Term::parse(&word, entries);
            filter.terms.extend(term);
            filter.error = filter.error.or(error);
        }
        filter.text = text;
        filter.fall_back_to_fuzzy(entries);
        filter
    }

    fn fall_back_to_fuzzy(&mut self, entries: &[Entry]) {
        let words: Vec<&str> = self.terms.iter().filter_map(Term::plain_word).collect();
        let has_all = |entry: &Entry| words.iter().all(|word| term::has_word(entry, word));
        if words.is_empty() || entries.iter().any(has_all) {
            return;
        }
        self.fuzzy = Some(Pattern::new(
            &words.join(" "),
            CaseMatching::Ignore,
            Normalization::Smart,
            AtomKind::Fuzzy,
        ));
        self.terms.retain(|term| term.plain_word().is_none());
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The first term that is a mistake. Such a term finds nothing.
    pub fn error(&self) -> Option<&FilterError> {
        self.error.as_ref()
    }

    /// Whether a new result can change what it finds.
    pub fn depends_on_results(&self) -> bool {
        let is_status = |term: &Term| matches!(term.condition, Condition::Status(_));
        self.searches_output() || self.terms.iter().any(is_status)
    }

    fn searches_output(&self) -> bool {
        let mut conditions = self.terms.iter().map(|term| &term.condition);
        conditions.any(|condition| matches!(condition, Condition::Output(_)))
    }

    /// How many cases it cannot judge, because they have not been read.
    pub fn unread(&self, entries: &[Entry]) -> usize {
        if self.text.is_empty() {
            return 0;
        }
        entries
            .iter()
            .filter(|entry| entry.loaded.is_none())
            .count()
    }

    /// How many cases have output that it would search, if that were in memory.
    pub fn unsearched(&self, entries: &[Entry]) -> usize {
        if !self.searches_output() {
            return 0;
        }
        let lacks_output = |entry: &&Entry| {
            let mut verdicts = entry.verdicts.iter();
            verdicts.any(|verdict| verdict.held_details().is_none())
        };
        entries.iter().filter(lacks_output).count()
    }

    /// The indices of the entries that it finds, the best first. `kept` stays, whatever its result.
    pub fn find(&mut self, entries: &[Entry], kept: Option<usize>) -> Vec<usize> {
        let mut matcher = Matcher::default();
        let mut buffer = Vec::new();
        let mut scored = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            if kept != Some(index) && !self.holds_for(entry) {
                continue;
            }
            let score = match &self.fuzzy {
                Some(fuzzy) => fuzzy.score(Utf32Str::new(&entry.name, &mut buffer), &mut matcher),
                None => Some(self.has_words_in_name(entry).into()),
            };
            scored.extend(score.map(|score| (Reverse(score), index)));
        }
        scored.sort();
        scored.into_iter().map(|(_, index)| index).collect()
    }

    fn holds_for(&mut self, entry: &Entry) -> bool {
        let mut is_in_a_range = None;
        for term in &mut self.terms {
            let holds = term.holds_for(entry);
            if term.is_range() {
                is_in_a_range = Some(holds || is_in_a_range == Some(true));
            } else if !holds {
                return false;
            }
        }
        is_in_a_range != Some(false)
    }

    fn has_words_in_name(&self, entry: &Entry) -> bool {
        let mut words = self.terms.iter().filter_map(Term::plain_word);
        words.all(|word| term::name_has(entry, word))
    }
}
