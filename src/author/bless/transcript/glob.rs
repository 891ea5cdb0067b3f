//! A transcript's globs as regular expressions, so that they are refitted in the same way.

use crate::author::bless::outline::{Outline, PartKind};
use crate::pattern::quote;

const SPECIAL: [char; 3] = ['*', '?', '\\'];

pub fn to_regex(glob: &str) -> String {
    let mut regex = String::new();
    let mut characters = glob.chars().peekable();
    while let Some(character) = characters.next() {
        regex += &match character {
            '*' => ".*".to_owned(),
            '?' => ".".to_owned(),
            '\\' => {
                let escaped = characters.next_if(|next| SPECIAL.contains(next));
                quote(escaped.unwrap_or(character).to_string())
            }
            _ => quote(character.to_string()),
        };
    }
    regex
}

/// `None` if it has a wildcard that no glob has.
pub fn from_regex(regex: &Outline<'_>) -> Option<String> {
    let mut glob = String::new();
    for part in regex.lines.iter().flatten() {
        match (part.kind, part.source) {
            (PartKind::Word, word) => glob += word,
            (PartKind::Sign(sign), _) if SPECIAL.contains(&sign) => glob.extend(['\\', sign]),
            (PartKind::Sign(sign), _) => glob.push(sign),
            (_, ".*") => glob.push('*'),
            (_, ".") => glob.push('?'),
            _ => return None,
        }
    }
    Some(glob)
}
