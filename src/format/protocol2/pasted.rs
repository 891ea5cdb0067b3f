//! Finding output that was pasted into a pattern, where its signs mean something else.
//!
//! These are guesses. Each looks for something that nobody writes on purpose.

use std::collections::HashSet;

use crate::format::Pasted;

/// The first part of `source` that looks pasted. Takes a valid pattern.
pub fn find(source: &str) -> Option<Pasted> {
    if source.contains(r"\Q") {
        return None;
    }
    let mut depth = 0_usize;
    let mut at = 0;
    while let Some(character) = source[at..].chars().next() {
        let (before, rest) = source.split_at(at);
        let mut length = character.len_utf8();
        match character {
            '\\' => length += rest[1..].chars().next().map_or(0, char::len_utf8),
            '[' => {
                length = class_length(rest)?;
                let (class, after) = rest.split_at(length);
                if is_pasted_class(before, &class[1..length - 1], after) {
                    return Some(Pasted::Brackets(class.to_owned()));
                }
            }
            '(' => {
                if let Some(group) = idle_group(rest) {
                    return Some(Pasted::Parentheses(group.to_owned()));
                }
                depth += 1;
            }
            ')' => depth = depth.saturating_sub(1),
            '|' if depth == 0 && before.ends_with(' ') && rest.starts_with("| ") => {
                return Some(Pasted::Bar);
            }
            _ => {}
        }
        at += length;
    }
    None
}

/// With both brackets.
fn class_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let first_member = if text.starts_with("[^") { 2 } else { 1 };
    let mut at = first_member;
    loop {
        match bytes.get(at..)? {
            [] => return None,
            [b']', ..] if at > first_member => return Some(at + 1),
            [b'\\', ..] => at += 2,
            [b'[', b':', ..] => at += text[at..].find(":]").map_or(1, |end| end + 2),
            _ => at += 1,
        }
    }
}

fn is_pasted_class(before: &str, members: &str, after: &str) -> bool {
    let has_class_syntax = members.starts_with('^')
        || members.contains('\\')
        || members.contains("[:")
        || members.as_bytes().windows(3).any(is_usual_range);
    if has_class_syntax || starts_with_repeat(after) {
        return false;
    }
    let mut seen = HashSet::new();
    let has_repeated_member = members.chars().any(|member| !seen.insert(member));
    // As in `[0]`, `[1,2]`, `[y/N]` or `["a"]`.
    let words = members
        .split([',', '/', ' ', '"', '\''])
        .filter(|word| !word.is_empty());
    let words: Vec<&str> = words.collect();
    let is_alphanumeric = |word: &&str| word.chars().all(char::is_alphanumeric);
    let is_list = words.len() > 1 && words.iter().all(is_alphanumeric);
    let is_index = members.len() == 1 && members.starts_with(|only: char| only.is_ascii_digit());
    // A class inside a word, as in `gr[ae]y`, is meant.
    let is_part_of_word =
        |neighbour: char| neighbour.is_alphanumeric() || "[]+*}".contains(neighbour);
    let stands_alone = !before.ends_with(is_part_of_word) && !after.starts_with(is_part_of_word);
    let is_label = stands_alone && reads_as_word(members.trim_start_matches('-'));
    has_repeated_member || is_list || is_index || is_label
}

fn is_usual_range(three: &[u8]) -> bool {
    matches!(
        three,
        [b'0'..=b'9', b'-', b'0'..=b'9'] | [b'a', b'-', b'a'..=b'z'] | [b'A', b'-', b'A'..=b'Z']
    )
}

/// As `INFO` and `ok` do, unlike a choice of letters such as `Ee`, `abc` or `rwx`.
fn reads_as_word(members: &str) -> bool {
    let lower_case = members.to_ascii_lowercase();
    let is_vowel = |letter: char| "aeiou".contains(letter);
    let has_one_case = members.bytes().all(|byte| byte.is_ascii_lowercase())
        || members.bytes().all(|byte| byte.is_ascii_uppercase());
    has_one_case
        && lower_case.contains(is_vowel)
        && !lower_case.chars().all(is_vowel)
        && !lower_case.as_bytes().is_sorted()
}

/// A group that holds only plain text and is not repeated has no effect as a group.
fn idle_group(text: &str) -> Option<&str> {
    let end = 1 + text[1..].find(|sign| r"\+*?()|[]{}^$".contains(sign))?;
    let after = text[end..].strip_prefix(')')?;
    (!starts_with_repeat(after)).then_some(&text[..=end])
}

fn starts_with_repeat(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [b'*' | b'+' | b'?', ..] | [b'{', b'0'..=b'9', ..]
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pasted_output_is_found() {
        let patterns = [
            "[1,2,3]",
            "[1, 2]",
            r#"{"tags": ["a"]}"#,
            "[INFO] started",
            "(?m)^[ok] done$",
            "[ERROR]: no",
            "step [1/3]",
            "items[0] = 4",
            "Continue\\? [y/N]",
            "usage: t [--force]",
            "done (3 files)",
            "2 file(s)",
            "main()",
            "name | size",
            "[[1],[2]]",
        ];
        for pattern in patterns {
            assert!(find(pattern).is_some(), "{pattern}");
        }
    }

    #[test]
    fn ordinary_patterns_are_left_alone() {
        let patterns = [
            r"\[1,2,3\]",
            "[0-9a-f]{40}",
            "[0-9,]+",
            "[Ee]rror",
            "gr[ae]y",
            "[abc]",
            "[yn]",
            "[aeiou]",
            r#"["']name["']"#,
            "a[.]b",
            "[^,,]",
            "[[:alpha:][:digit:]]",
            "a[ ]",
            "[()]",
            "[]]",
            "[,;]",
            r"\d+ [KMG]B",
            "[-rwx]",
            "files?(s)?",
            "(a|b)",
            "(ab){2}",
            r"(\d+)",
            "(?i)ok",
            "(?:ok)",
            "yes|no",
            "(a | b)",
            r"\(default\)",
            r"\Q[1,2]\E",
            "[12]",
        ];
        for pattern in patterns {
            assert_eq!(find(pattern), None, "{pattern}");
        }
    }
}
