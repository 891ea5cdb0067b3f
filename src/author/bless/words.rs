//! Blessing a pattern by changing only the words that its diff shows to differ.
//!
//! The rest of the pattern stays as it is, however intricate.

use std::ops::Range;

use bstr::ByteSlice;

use super::fit::filled;
use crate::author::template::Template;
use crate::case::Tokens;
use crate::pattern::{self, quote};
use crate::verdict::{ChangedWords, Nearest};

/// A word that the pattern has in more places than this is not tried in all of them.
const MOST_PLACES: usize = 8;
const MOST_CANDIDATES: usize = 64;

/// The ways to rewrite `source`, none of which has been tried on the actual text.
pub fn candidates(
    source: &str,
    nearest: &Nearest,
    template: &Template,
    tokens: Option<&Tokens>,
) -> Vec<String> {
    let mut sources = vec![source.to_owned()];
    for edit in &nearest.edits {
        let Some(changes) = edit.changed_words(&template.text) else {
            return Vec::new();
        };
        // With another first word, it may well be another line, and the right one may be gone.
        let renames_line = |change: &ChangedWords<'_>| {
            let start = edit.actual.as_ref().map_or(0, |line| line.start);
            let before = &template.text[start..change.actual.start];
            !before.chars().any(char::is_alphanumeric)
        };
        if changes.iter().any(renames_line) {
            return Vec::new();
        }
        for change in changes {
            let rewritten = sources
                .iter()
                .flat_map(|one| replacing(one, &change, template));
            sources = rewritten.take(MOST_CANDIDATES).collect();
        }
    }
    // A pattern that the old text would pass as well has only been loosened.
    let old_text = nearest.example();
    sources.retain(|new| pattern::find(&filled(new, tokens), &old_text).is_none());
    sources
}

/// Whether all that differs is one word on each side.
pub fn is_one_word(nearest: &Nearest, text: &[u8]) -> bool {
    let is_word = |bytes: &[u8]| bytes.chars().all(char::is_alphanumeric);
    let [edit] = &nearest.edits[..] else {
        return false;
    };
    match edit.changed_words(text).as_deref() {
        Some([only]) => is_word(only.expected) && is_word(&text[only.actual.clone()]),
        _ => false,
    }
}

/// `source` with the words replaced in one of the places that have them.
fn replacing(source: &str, change: &ChangedWords<'_>, template: &Template) -> Vec<String> {
    let cuts_hole = |offset: usize| {
        let hole = template.hole_at(offset);
        hole.is_some_and(|hole| hole.range.start < offset)
    };
    if change.expected.is_empty() || cuts_hole(change.actual.start) || cuts_hole(change.actual.end)
    {
        return Vec::new();
    }
    let old = quote(change.expected);
    let new = template.pattern(change.actual.clone());
    let places = source
        .as_bytes()
        .find_iter(&old)
        .map(|at| at..at + old.len());
    places
        .filter(|place| is_whole_word(source, place))
        .take(MOST_PLACES)
        .map(|place| format!("{}{new}{}", &source[..place.start], &source[place.end..]))
        .collect()
}

fn is_whole_word(source: &str, place: &Range<usize>) -> bool {
    let is_letter = |character: char| character.is_alphanumeric();
    let (before, own, after) = (
        &source[..place.start],
        &source[place.clone()],
        &source[place.end..],
    );
    // The `n` of `\n` is no letter of the text.
    let follows_letter = before
        .strip_suffix(is_letter)
        .is_some_and(|rest| !rest.ends_with('\\'));
    let continues_word = follows_letter && own.starts_with(is_letter);
    let is_continued = own.ends_with(is_letter) && after.starts_with(is_letter);
    let is_repeated = after.starts_with(['?', '*', '+']);
    !before.ends_with('\\') && !continues_word && !is_continued && !is_repeated
}
