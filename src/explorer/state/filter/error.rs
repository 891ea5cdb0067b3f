//! What can be wrong with a term of the filter.

use super::STATUS_WORDS;
use crate::corpus::{InvalidGlob, NegationInList, RangeError};
use crate::text::{nearest, series};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum FilterError {
    #[error("`{0}` is not a status; {advice}", advice = choose(.0, &status_words()))]
    UnknownStatus(String),
    #[error("no case has the tag `{tag}`; {}", choose(.tag, .in_use))]
    UnknownTag { tag: String, in_use: Vec<String> },
    #[error("`{0}:` is not a field, and no case has that text; use is:, tag:, out: or expect:")]
    UnknownField(String),
    #[error("after `{field}:`, type {wanted}")]
    NoValue { field: String, wanted: String },
    #[error("`{0}` matches no name; a glob must match the whole name, as `*pull*` does")]
    UnmatchedGlob(String),
    #[error("the text to search for is too long")]
    TooLong,
    #[error(transparent)]
    Glob(#[from] InvalidGlob),
    #[error(transparent)]
    Range(#[from] RangeError),
    #[error(transparent)]
    Tags(#[from] NegationInList),
}

impl FilterError {
    /// The user may well be about to type it.
    pub fn is_about_missing_value(&self) -> bool {
        matches!(self, Self::NoValue { .. })
    }
}

pub fn status_words() -> Vec<String> {
    STATUS_WORDS.iter().map(|one| one.word.to_owned()).collect()
}

/// The choices that `typed` starts, or else the one that it is near to, or else all of them.
fn choose(typed: &str, choices: &[String]) -> String {
    let all = || choices.iter().map(String::as_str);
    let mut likely: Vec<&str> = all().filter(|one| one.starts_with(typed)).collect();
    if likely.is_empty() {
        likely.extend(nearest(typed, all()));
    }
    if !likely.is_empty() {
        format!("did you mean {}?", series(&likely, "or"))
    } else if choices.is_empty() {
        "there are none".to_owned()
    } else {
        format!("use {}", series(choices, "or"))
    }
}
