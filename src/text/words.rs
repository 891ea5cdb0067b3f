//! Small phrases: amounts, suggestions and shell commands.

use std::borrow::Borrow;
use std::time::Duration;

use super::visible;

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

/// A name is suggested only if it is at least this similar, on a scale from 0 to 1.
const MIN_SIMILARITY: f64 = 0.6;
/// A shorter name may be part of another by chance.
const MIN_CONTAINED_LENGTH: usize = 4;

/// "1 case", "2 cases".
pub fn count(amount: usize, noun: &str) -> String {
    let plural = if amount == 1 { "" } else { "s" };
    format!("{amount} {noun}{plural}")
}

/// "a", "a or b", "a, b or c".
pub fn series<S: Borrow<str>>(items: &[S], conjunction: &str) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => {
            format!("{} {conjunction} {}", first.join(", "), last.borrow())
        }
        _ => items.concat(),
    }
}

/// "1 byte", "1.5 KiB", "64 MiB".
pub fn size(bytes: u64) -> String {
    let in_units_of = |unit: u64| one_decimal(bytes as f64 / unit as f64);
    match bytes {
        0..KIB => count(bytes as usize, "byte"),
        KIB..MIB => format!("{} KiB", in_units_of(KIB)),
        MIB..GIB => format!("{} MiB", in_units_of(MIB)),
        GIB.. => format!("{} GiB", in_units_of(GIB)),
    }
}

/// "4ms", "1.5s", "2m05s".
pub fn duration(time: Duration) -> String {
    match time.as_secs() {
        0 => format!("{}ms", time.as_millis()),
        1..100 => format!("{}s", one_decimal(time.as_secs_f64())),
        seconds => format!("{}m{:02}s", seconds / 60, seconds % 60),
    }
}

/// Rounds to one decimal place, and leaves that out if it is zero.
fn one_decimal(amount: f64) -> String {
    format!("{amount:.1}").trim_end_matches(".0").to_owned()
}

/// The candidate that `name` is most likely a typo for, if any is close. The first wins a tie.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let mut best = None;
    let mut best_score = 0.0;
    for candidate in candidates {
        let score = similarity(&name, &candidate.to_lowercase());
        if score >= MIN_SIMILARITY && score > best_score {
            best = Some(candidate);
            best_score = score;
        }
    }
    best
}

/// A name that contains the other is always similar enough, as `stdout.txt` is to `stdout`.
fn similarity(one: &str, other: &str) -> f64 {
    let by_edits = strsim::normalized_damerau_levenshtein(one, other);
    let is_contained = one.len().min(other.len()) >= MIN_CONTAINED_LENGTH
        && (one.contains(other) || other.contains(one));
    if is_contained {
        MIN_SIMILARITY + (1.0 - MIN_SIMILARITY) * by_edits
    } else {
        by_edits
    }
}

/// One word for a POSIX shell that is also safe to print: no control character is left in it.
pub fn shell_word(word: &str) -> String {
    // Zsh replaces `=ls` with the path of `ls`.
    if !word.is_empty() && !word.starts_with('=') && word.chars().all(needs_no_quotes) {
        word.to_owned()
    } else if visible(word) == word {
        format!("'{}'", word.replace('\'', r"'\''"))
    } else {
        quote_with_escapes(word)
    }
}

fn needs_no_quotes(character: char) -> bool {
    character.is_ascii_alphanumeric() || "@%+=:,./_-".contains(character)
}

/// The `$'...'` form, in which any byte can be written in octal.
fn quote_with_escapes(word: &str) -> String {
    let mut escaped = String::new();
    for byte in word.bytes() {
        let character = char::from(byte);
        if needs_no_quotes(character) || character == ' ' {
            escaped.push(character);
        } else {
            escaped.push_str(&format!("\\{byte:03o}"));
        }
    }
    format!("$'{escaped}'")
}

pub fn shell_line(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    words
        .into_iter()
        .map(|word| shell_word(word.as_ref()))
        .collect::<Vec<_>>()
        .join(" ")
}

/// Splits as a POSIX shell would, except that on Windows a backslash is part of a path.
pub fn split_words(line: &str) -> Option<Vec<String>> {
    if !cfg!(windows) {
        return shlex::split(line);
    }
    // No command line holds a NUL, so that can stand for the backslash meanwhile.
    let words = shlex::split(&line.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', r"\")).collect())
}

/// The first `most` items, and a count of the others.
pub fn some_of(items: &[impl ToString], most: usize) -> String {
    let named: Vec<String> = items.iter().take(most).map(ToString::to_string).collect();
    let mut list = named.join(", ");
    if items.len() > most {
        list += &format!(" and {} more", items.len() - most);
    }
    list
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_read_well() {
        assert_eq!(
            [size(1), size(1536), size(64 << 20)],
            ["1 byte", "1.5 KiB", "64 MiB"]
        );
        let times =
            [4, 1500, 60_000, 125_000].map(|millis| duration(Duration::from_millis(millis)));
        assert_eq!(times, ["4ms", "1.5s", "60s", "2m05s"]);
    }

    #[test]
    fn only_close_names_are_suggested() {
        assert_eq!(nearest("stdout.txt", ["stderr", "stdout"]), Some("stdout"));
        assert_eq!(
            nearest("exitcode", ["exit-code", "absent"]),
            Some("exit-code")
        );
        assert_eq!(nearest("banana", ["exit-code", "absent"]), None);
    }

    #[test]
    #[cfg(unix)]
    fn a_shell_reads_quoted_words_back_unchanged() {
        let words = ["", "a b", "it's", "$(touch x)", "!`\\", "\x1b[2J\n'", "é"];
        let line = format!("printf '[%s]' {}", shell_line(words));
        assert!(!line.contains(char::is_control));
        let output = std::process::Command::new("bash")
            .args(["-c", &line])
            .output()
            .unwrap();
        assert_eq!(
            String::from_utf8(output.stdout).unwrap(),
            words.map(|word| format!("[{word}]")).concat()
        );
    }
}
