//! The narrowest pattern that will also match the values of runs to come.

use crate::pattern::quote;

/// The lengths of MD5, SHA-1 and SHA-256 digests, which never vary.
const DIGEST_LENGTHS: [usize; 3] = [32, 40, 64];

/// For the words that the runs have in one place.
pub fn for_words(words: &[&[u8]]) -> String {
    let length = words[0].len();
    let is_digest =
        DIGEST_LENGTHS.contains(&length) && words.iter().all(|word| word.len() == length);
    if is_digest && consist_of(words, is_hex) {
        format!("[0-9a-f]{{{length}}}")
    } else if let Some(number) = for_numbers(words) {
        number.to_owned()
    } else if consist_of(words, is_hex) && words.iter().any(|word| has_digit(word)) {
        "[0-9a-f]+".to_owned()
    } else if let Some(labelled) = for_labelled_numbers(words) {
        labelled
    } else if consist_of(words, |byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        r"\w+".to_owned()
    } else {
        for_any_text(words)
    }
}

/// For parts of a line that have no form in common. Some of them may be empty.
pub fn for_any_text(texts: &[&[u8]]) -> String {
    let character = if consist_of(texts, |byte| byte == b' ') {
        " "
    } else if consist_of(texts, |byte| !byte.is_ascii_whitespace()) {
        r"\S"
    } else {
        "."
    };
    let may_be_empty = texts.iter().any(|text| text.is_empty());
    let repeat = if may_be_empty { '*' } else { '+' };
    format!("{character}{repeat}")
}

fn for_numbers(words: &[&[u8]]) -> Option<&'static str> {
    if words.iter().any(|word| word.is_empty()) {
        None
    } else if consist_of(words, |byte| byte.is_ascii_digit()) {
        Some(r"\d+")
    } else if consist_of(words, |byte| byte.is_ascii_digit() || byte == b'.') {
        Some(r"[\d.]+")
    } else {
        None
    }
}

/// Keeps the letters around the number in `job17` or `0.25s`.
fn for_labelled_numbers(words: &[&[u8]]) -> Option<String> {
    let first = words[0];
    let prefix = &first[..first.iter().position(u8::is_ascii_digit)?];
    let suffix = &first[first.iter().rposition(u8::is_ascii_digit)? + 1..];
    let mut numbers = Vec::new();
    for word in words {
        numbers.push(word.strip_prefix(prefix)?.strip_suffix(suffix)?);
    }
    let number = for_numbers(&numbers)?;
    Some(format!("{}{number}{}", quote(prefix), quote(suffix)))
}

fn consist_of(texts: &[&[u8]], test: fn(u8) -> bool) -> bool {
    texts.iter().all(|text| text.iter().copied().all(test))
}

fn is_hex(byte: u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'a'..=b'f')
}

fn has_digit(word: &[u8]) -> bool {
    word.iter().any(u8::is_ascii_digit)
}
