//! Whether a line of text is what a line of a pattern has become, judged by the words they share.

use std::collections::HashSet;
use std::ops::Range;

use bstr::ByteSlice;

use super::outline::{Part, PartKind};

/// Sharing only `a` or `is` means nothing.
const FEWEST_SHARED_LETTERS: usize = 3;
/// A line with more than this many words for each shared one is about something else.
const MOST_WORDS_PER_SHARED: usize = 4;
/// From 0 to 1. Above this, two words count as two spellings of one, as `fig` and `figs` do.
const NEAR_SPELLING: f64 = 0.7;
/// Spellings are compared only among this many words of a line, and only for short words.
const MOST_SPELLINGS: usize = 64;

/// All words are in lower case.
pub struct PatternWords {
    pub words: Vec<Word>,
    /// The sources of its wildcards, but for those that stand for spaces.
    pub wildcards: Vec<String>,
    /// Only a pattern without wildcards has one.
    pub skeleton: Option<String>,
}

pub struct Word {
    pub text: String,
    /// Whether a wildcard touches it, as in `files?`, so that it may be part of a longer word.
    is_fragment: bool,
}

pub struct LineWords {
    /// Those that no other pattern speaks of.
    pub free: HashSet<String>,
    /// The first few of those, in order.
    leading: Vec<String>,
    count: usize,
    /// Only a line that no other pattern speaks of has one.
    pub skeleton: Option<String>,
}

/// Higher is closer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Resemblance {
    differs_only_in_numbers: bool,
    shared_percent: usize,
    /// Left at 0 here, as finding it takes a search.
    pub matching_wildcards: usize,
    has_same_length: bool,
}

impl LineWords {
    pub fn of(text: &[u8], line: &Range<usize>, is_free: impl Fn(&Range<usize>) -> bool) -> Self {
        let content = &text[line.clone()];
        let mut words = Self {
            free: HashSet::new(),
            leading: Vec::new(),
            count: 0,
            skeleton: is_free(line).then(|| skeleton(&content.to_str_lossy())),
        };
        for span in word_spans(content) {
            words.count += 1;
            if !is_free(&(line.start + span.start..line.start + span.end)) {
                continue;
            }
            let word = content[span].to_str_lossy().to_lowercase();
            if words.leading.len() < MOST_SPELLINGS {
                words.leading.push(word.clone());
            }
            words.free.insert(word);
        }
        words
    }

    fn has(&self, word: &Word) -> bool {
        if word.is_fragment && self.leading.iter().any(|own| own.contains(&word.text)) {
            return true;
        }
        let word = word.text.as_str();
        let is_near = |own: &String| {
            is_spelled_out(own) && strsim::normalized_damerau_levenshtein(own, word) > NEAR_SPELLING
        };
        self.free.contains(word) || (is_spelled_out(word) && self.leading.iter().any(is_near))
    }
}

impl PatternWords {
    pub fn of(parts: &[Part<'_>]) -> Self {
        let mut words = Vec::new();
        let mut wildcards = Vec::new();
        let mut text = String::new();
        for (index, part) in parts.iter().enumerate() {
            match part.kind {
                PartKind::Word => {
                    let around = &parts[index.saturating_sub(1)..parts.len().min(index + 2)];
                    words.push(Word {
                        text: part.source.to_lowercase(),
                        is_fragment: around.iter().any(stands_for_text),
                    });
                    text += part.source;
                }
                PartKind::Sign(sign) => text.push(sign),
                _ if stands_for_text(part) => wildcards.push(part.source.to_owned()),
                _ => {}
            }
        }
        Self {
            words,
            skeleton: wildcards.is_empty().then(|| skeleton(&text)),
            wildcards,
        }
    }

    pub fn has_letters(&self) -> bool {
        self.words
            .iter()
            .any(|word| word.text.contains(char::is_alphabetic))
    }

    /// `None` if the line is unrelated.
    pub fn resemblance(&self, line: &LineWords) -> Option<Resemblance> {
        let shared: Vec<&Word> = self.words.iter().filter(|word| line.has(word)).collect();
        let resemblance = Resemblance {
            differs_only_in_numbers: self.skeleton.is_some() && self.skeleton == line.skeleton,
            shared_percent: (100 * shared.len()).checked_div(self.words.len())?,
            matching_wildcards: 0,
            has_same_length: line.count == self.words.len() + self.wildcards.len(),
        };
        if resemblance.differs_only_in_numbers {
            return Some(resemblance);
        }
        let characters = shared.iter().flat_map(|word| word.text.chars());
        if characters.filter(|one| one.is_alphabetic()).count() < FEWEST_SHARED_LETTERS {
            return None;
        }
        let is_crowded = line.count > MOST_WORDS_PER_SHARED * shared.len() + self.wildcards.len();
        let has_same_label = self.words.first().map(|word| &word.text) == line.leading.first();
        let is_related = match resemblance.shared_percent {
            100 => true,
            51.. => !is_crowded,
            // As in `status: ok` and `status: not ready`, or `old name` and `new name`.
            50 => !is_crowded && (has_same_label || resemblance.has_same_length),
            _ => false,
        };
        is_related.then_some(resemblance)
    }
}

fn word_spans(text: &[u8]) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (start, end, character) in text.char_indices() {
        match spans.last_mut() {
            _ if !character.is_alphanumeric() => {}
            Some(last) if last.end == start => last.end = end,
            _ => spans.push(start..end),
        }
    }
    spans
}

/// The text with every number made `0`, and without its spaces.
fn skeleton(text: &str) -> String {
    let mut skeleton = String::new();
    for character in text.chars().filter(|one| !one.is_whitespace()) {
        if !character.is_ascii_digit() {
            skeleton.push(character);
        } else if !skeleton.ends_with('0') {
            skeleton.push('0');
        }
    }
    skeleton
}

fn is_spelled_out(word: &str) -> bool {
    (3..=MOST_SPELLINGS).contains(&word.len()) && word.chars().all(char::is_alphabetic)
}

fn stands_for_text(part: &Part<'_>) -> bool {
    let is_for_spaces = part.source.starts_with(' ') || part.source.starts_with(r"\s");
    part.kind == PartKind::Wildcard && !is_for_spaces
}
