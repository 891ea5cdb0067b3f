//! One term of the filter. Ranges, globs and tags are read as on the command line.

use super::error::{FilterError, status_words};
use super::search::{Needle, OutputSearch};
use super::status::{self, StatusWord};
use super::words::Word;
use crate::corpus::{NamePattern, RangeError, TagCondition, TagCounts};
use crate::explorer::state::Entry;
use crate::text::series;

pub struct Term {
    is_negated: bool,
    pub condition: Condition,
}

/// Words are kept in lower case.
pub enum Condition {
    Word(String),
    /// Like a word, but never matched fuzzily.
    Phrase(String),
    /// A range or a glob. Text that only looks like one, such as `001-2`, is still found.
    Names(NamePattern, String),
    /// Any of these.
    Status(Vec<&'static StatusWord>),
    Tags(TagCondition),
    Output(OutputSearch),
    Expectation(Needle),
    /// For a term that is a mistake.
    Never,
}

impl Term {
    /// A field that has no value yet gives no term, so that the list stays while one is typed.
    pub fn parse(word: &Word, entries: &[Entry]) -> (Option<Self>, Option<FilterError>) {
        match condition(word, entries) {
            Ok(condition) => (Some(Self::new(word.is_negated, condition)), None),
            Err(error @ FilterError::NoValue { .. }) => (None, Some(error)),
            Err(error) => {
                let term = Self::new(word.is_negated, Condition::Never);
                (Some(term), Some(error))
            }
        }
    }

    fn new(is_negated: bool, condition: Condition) -> Self {
        Self {
            is_negated,
            condition,
        }
    }

    pub fn plain_word(&self) -> Option<&str> {
        match &self.condition {
            Condition::Word(word) if !self.is_negated => Some(word),
            _ => None,
        }
    }

    pub fn is_range(&self) -> bool {
        !self.is_negated && matches!(self.condition, Condition::Names(NamePattern::Range(_), _))
    }

    pub fn holds_for(&mut self, entry: &Entry) -> bool {
        let is_met = match &mut self.condition {
            Condition::Word(word) | Condition::Phrase(word) => has_word(entry, word),
            Condition::Names(pattern, text) => fits(entry, pattern, text),
            Condition::Status(statuses) => statuses.iter().any(|one| (one.holds_for)(entry)),
            Condition::Tags(tags) => tags.holds_for(tags_of(entry)),
            Condition::Output(search) => search.finds(entry),
            Condition::Expectation(needle) => needle.is_expected_by(entry),
            Condition::Never => false,
        };
        is_met != self.is_negated
    }
}

fn condition(word: &Word, entries: &[Entry]) -> Result<Condition, FilterError> {
    let text = &word.text;
    let field = word.field.as_deref().map(str::to_lowercase);
    let no_value = |wanted: String| FilterError::NoValue {
        field: field.clone().unwrap_or_default(),
        wanted,
    };
    let needle = || match text.as_str() {
        "" => Err(no_value("a word or a \"quoted phrase\"".to_owned())),
        _ => Needle::new(text).ok_or(FilterError::TooLong),
    };
    match field.as_deref() {
        Some("is" | "status") if text.is_empty() => Err(no_value(series(&status_words(), "or"))),
        Some("is" | "status") => statuses(text),
        Some("tag") => {
            let in_use = tags_in_use(entries);
            if text.is_empty() {
                return Err(no_value(choice_of_tags(&in_use)));
            }
            tags(text, &in_use)
        }
        Some("out" | "output") => Ok(Condition::Output(OutputSearch::new(needle()?))),
        Some("expect" | "expected") => Ok(Condition::Expectation(needle()?)),
        _ => without_field(word, entries),
    }
}

fn statuses(list: &str) -> Result<Condition, FilterError> {
    let words = list.split(',').filter(|word| !word.is_empty());
    let named = |word: &str| status::named(word).ok_or(FilterError::UnknownStatus(word.into()));
    let statuses: Result<Vec<_>, _> = words.map(named).collect();
    statuses.map(Condition::Status)
}

fn tags(list: &str, in_use: &TagCounts) -> Result<Condition, FilterError> {
    let condition = TagCondition::parse(list, in_use)?;
    match condition.tags.iter().find(|tag| !in_use.contains(tag)) {
        Some(unknown) => Err(FilterError::UnknownTag {
            tag: unknown.clone(),
            in_use: in_use.names().map(str::to_owned).collect(),
        }),
        None => Ok(Condition::Tags(condition)),
    }
}

fn without_field(word: &Word, entries: &[Entry]) -> Result<Condition, FilterError> {
    let text = word.with_field_as_text();
    let lower = text.to_lowercase();
    let is_anywhere = || entries.iter().any(|entry| has_word(entry, &lower));
    if let Some(field) = &word.field
        && !field.is_empty()
        && field.chars().all(char::is_alphabetic)
        && !is_anywhere()
    {
        return Err(FilterError::UnknownField(field.clone()));
    }
    if word.is_quoted {
        return Ok(Condition::Phrase(lower));
    }
    if let Ok(statuses) = statuses(&text) {
        return Ok(statuses);
    }
    let is_glob = text.contains(['*', '?', '[', '{']);
    match NamePattern::parse(&text) {
        Ok(pattern @ NamePattern::Range(_)) => names(pattern, &text, entries),
        Ok(pattern) if is_glob => names(pattern, &text, entries),
        Err(error) if is_glob && !is_anywhere() => Err(error.into()),
        _ => Ok(Condition::Word(lower)),
    }
}

fn names(pattern: NamePattern, text: &str, entries: &[Entry]) -> Result<Condition, FilterError> {
    let lower = text.to_lowercase();
    if entries.iter().any(|entry| fits(entry, &pattern, &lower)) {
        return Ok(Condition::Names(pattern, lower));
    }
    let names = entries.iter().map(|entry| entry.name.as_str());
    Err(match RangeError::explain(text, names) {
        Some(error) => error.into(),
        None => FilterError::UnmatchedGlob(text.to_owned()),
    })
}

fn fits(entry: &Entry, pattern: &NamePattern, text: &str) -> bool {
    pattern.matches(&entry.name) || has_word(entry, text)
}

pub fn has_word(entry: &Entry, word: &str) -> bool {
    let keywords = entry.loaded.as_ref().map_or("", |loaded| &loaded.keywords);
    keywords.contains(word) || name_has(entry, word)
}

pub fn name_has(entry: &Entry, word: &str) -> bool {
    entry.name.to_lowercase().contains(word)
}

fn choice_of_tags(in_use: &TagCounts) -> String {
    let counted = in_use.iter().map(|(tag, cases)| format!("{tag} ({cases})"));
    let counted: Vec<String> = counted.collect();
    if counted.is_empty() {
        "a tag, though no case has one".to_owned()
    } else {
        series(&counted, "or")
    }
}

fn tags_of(entry: &Entry) -> &[String] {
    entry.loaded.as_ref().map_or(&[], |one| &one.case.tags)
}

fn tags_in_use(entries: &[Entry]) -> TagCounts {
    let mut in_use = TagCounts::default();
    for entry in entries {
        in_use.add(tags_of(entry));
    }
    in_use
}
