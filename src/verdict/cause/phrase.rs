//! A line with its values set aside, so that two lines which say the same thing are equal.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::text::{clip, visible};

/// Only the start of a longer line is looked at.
const LONGEST_LINE: usize = 400;
/// In columns, when the phrase is shown.
const WIDEST: usize = 90;
/// A shorter run of hex digits may be a word, or a number that means something.
const SHORTEST_ID: usize = 7;
/// The start of a placeholder that says nothing of what it stands for.
const ANYTHING: &str = "‹any ";
const OPEN: char = '‹';
const CLOSE: char = '›';

/// Two phrases are equal if they differ only in their values.
#[derive(Clone, Debug, Default)]
pub struct Phrase {
    parts: Vec<Part>,
}

#[derive(Clone, Debug)]
enum Part {
    Fixed(String),
    /// `None` if it is not worth showing, or if it differs between the lines that this stands for.
    Value(Option<String>),
}

impl Phrase {
    pub fn fixed(text: impl AsRef<[u8]>) -> Self {
        let mut phrase = Self::default();
        phrase.push_fixed(&start_of(text.as_ref()));
        phrase
    }

    /// Sets aside ids, numbers, paths, and the words for which `is_value` holds.
    pub fn new(line: impl AsRef<[u8]>, is_value: impl Fn(&str) -> bool) -> Self {
        let mut phrase = Self::default();
        for token in tokens(&start_of(line.as_ref())) {
            if is_id(token) || token.starts_with(ANYTHING) {
                phrase.push_value(None);
            } else if token.starts_with(OPEN) || looks_like_value(token) || is_value(token) {
                phrase.push_value(Some(token));
            } else {
                phrase.push_fixed(token);
            }
        }
        phrase
    }

    pub fn push_fixed(&mut self, text: &str) {
        match self.parts.last_mut() {
            _ if text.is_empty() => {}
            Some(Part::Fixed(last)) => last.push_str(text),
            _ => self.parts.push(Part::Fixed(text.to_owned())),
        }
    }

    /// Values with at most a space between them are one, since a value may have any number of words.
    pub fn push_value(&mut self, value: Option<&str>) {
        if let [.., Part::Value(last), Part::Fixed(between)] = &mut self.parts[..]
            && between == " "
        {
            let both = last.as_deref().zip(value);
            *last = both.map(|(last, value)| format!("{last} {value}"));
            self.parts.pop();
        } else if let [.., Part::Value(last)] = &mut self.parts[..] {
            *last = last
                .as_deref()
                .zip(value)
                .map(|(last, value)| format!("{last}{value}"));
        } else {
            self.parts.push(Part::Value(value.map(str::to_owned)));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// Its text, if it has no values.
    pub fn only_fixed(&self) -> Option<&str> {
        match &self.parts[..] {
            [] => Some(""),
            [only] => only.fixed(),
            _ => None,
        }
    }

    pub fn has_values(&self) -> bool {
        self.parts.iter().any(|part| part.fixed().is_none())
    }

    /// Whether any word is left beside the values.
    pub fn has_words(&self) -> bool {
        let mut fixed = self.parts.iter().filter_map(Part::fixed);
        fixed.any(|text| text.contains(char::is_alphabetic))
    }

    /// Keeps only the values that an equal phrase has too.
    pub fn generalize(&mut self, other: &Self) {
        for pair in self.parts.iter_mut().zip(&other.parts) {
            if let (Part::Value(own), Part::Value(other)) = pair
                && own != other
            {
                *own = None;
            }
        }
    }

    fn shape(&self) -> impl Iterator<Item = Option<&str>> {
        self.parts.iter().map(Part::fixed)
    }
}

impl Part {
    fn fixed(&self) -> Option<&str> {
        match self {
            Self::Fixed(text) => Some(text),
            Self::Value(_) => None,
        }
    }
}

impl PartialEq for Phrase {
    fn eq(&self, other: &Self) -> bool {
        self.shape().eq(other.shape())
    }
}

impl Hash for Phrase {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.parts.len().hash(state);
        self.shape().for_each(|part| part.hash(state));
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texts = self.parts.iter().map(|part| match part {
            Part::Fixed(text) | Part::Value(Some(text)) => text.as_str(),
            Part::Value(None) => "…",
        });
        f.write_str(&clip(&visible(texts.collect::<String>()), WIDEST))
    }
}

fn start_of(line: &[u8]) -> String {
    String::from_utf8_lossy(&line[..line.len().min(LONGEST_LINE)]).into_owned()
}

/// Splits a line into words, placeholders such as `‹any text›`, and single other characters.
pub fn tokens(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = line.chars().next()?;
        let placeholder = (first == OPEN).then(|| line.find(CLOSE)).flatten();
        let length = match placeholder {
            Some(close) => close + CLOSE.len_utf8(),
            None => word_length(line).max(first.len_utf8()),
        };
        let (token, rest) = line.split_at(length);
        line = rest;
        Some(token)
    })
}

/// A name, a path and a URL are one word each. The full stop after a word is no part of it.
fn word_length(text: &str) -> usize {
    let is_in_word = |one: char| one.is_alphanumeric() || "_-./\\@~+".contains(one);
    let mut length = 0;
    loop {
        let rest = &text[length..];
        length += rest.len() - rest.trim_start_matches(is_in_word).len();
        let mut joints = ["://", "<ROOT>", "<CORPUS_ROOT>"].into_iter();
        match joints.find(|joint| text[length..].starts_with(joint)) {
            Some(joint) => length += joint.len(),
            None => return text[..length].trim_end_matches('.').len(),
        }
    }
}

fn is_id(word: &str) -> bool {
    let is_hex = word.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_hex && word.len() >= SHORTEST_ID
}

/// A path, or a word with so many digits that it is hardly a name such as `a2amodule.lock`.
fn looks_like_value(word: &str) -> bool {
    let is_digit = |one: char| one.is_ascii_digit();
    let is_path = word.len() > 1 && word.contains(['/', '\\', '<']);
    let is_numbered = word.starts_with(is_digit) || word.ends_with(is_digit);
    is_path || is_numbered || word.matches(is_digit).count() > 1
}

#[cfg(test)]
mod tests {
    use super::*;

    fn phrase(line: &str) -> Phrase {
        Phrase::new(line, |word| ["lib", "clock"].contains(&word))
    }

    #[test]
    fn lines_that_differ_only_in_values_are_equal() {
        for (one, other) in [
            ("added lib at 5927747d4f", "added clock at ‹40 hex digits›"),
            ("line 7: took 1.5s.", "line 120: took 30ms."),
            ("open <ROOT>/a.txt: gone", "open file:///tmp/b: gone"),
            ("no lib", "no lib clock"),
        ] {
            assert_eq!(phrase(one), phrase(other));
        }
    }

    #[test]
    fn lines_that_differ_in_a_word_or_in_spacing_are_not() {
        for (one, other) in [
            ("KeyError: 'agent'", "KeyError: 'name'"),
            ("read a2amodule.lock", "read a2amodule.yml"),
            ("lib\tclock", "lib clock"),
        ] {
            assert_ne!(phrase(one), phrase(other));
        }
    }

    #[test]
    fn only_the_values_that_every_line_has_are_shown_and_never_an_id() {
        let mut shared = phrase("lib\x1b: 2 of 3 at 5927747d4f");
        shared.generalize(&phrase("lib\x1b: 1 of 3 at 5927747d4f"));
        assert_eq!(shared.to_string(), "lib‹ESC›: … of 3 at …");
    }
}
