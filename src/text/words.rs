//! Small phrases: amounts, suggestions and shell commands.

use std::time::Duration;

use super::visible;

/// "1 case", "2 cases".
pub fn count(amount: usize, noun: &str) -> String {
    format!("{amount} {noun}{}", if amount == 1 { "" } else { "s" })
}

pub fn size(bytes: u64) -> String {
    let in_units = |shift: u32, unit: &str| {
        let amount = format!("{:.1}", bytes as f64 / f64::from(1u32 << shift));
        format!("{} {unit}", amount.trim_end_matches(".0"))
    };
    match bytes {
        0..1024 => count(bytes as usize, "byte"),
        1024..0x10_0000 => in_units(10, "KiB"),
        0x10_0000..0x4000_0000 => in_units(20, "MiB"),
        _ => in_units(30, "GiB"),
    }
}

pub fn duration(time: Duration) -> String {
    match time.as_millis() {
        millis @ 0..1000 => format!("{millis}ms"),
        1000..100_000 => format!("{:.1}s", time.as_secs_f64()).replace(".0s", "s"),
        _ => format!("{}m{:02}s", time.as_secs() / 60, time.as_secs() % 60),
    }
}

/// The candidate that `name` is most likely a slip for, if any is close.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let contained = name.len().min(candidate.len()) >= 4
            && (candidate.contains(&name) || name.contains(&candidate));
        let edits = strsim::normalized_damerau_levenshtein(&name, &candidate);
        if contained { 0.6 + 0.4 * edits } else { edits }
    };
    let close = candidates
        .into_iter()
        .map(|candidate| (likeness(candidate), candidate))
        .filter(|(score, _)| *score >= 0.6);
    close
        .min_by(|one, other| other.0.total_cmp(&one.0))
        .map(|(_, candidate)| candidate)
}

/// One word for a POSIX shell that is also safe to print: no control character is left in it.
pub fn shell_word(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "@%+=:,./_-".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else if visible(word) == word {
        format!("'{}'", word.replace('\'', r"'\''"))
    } else {
        let escape = |byte: u8| {
            if is_plain(byte.into()) || byte == b' ' {
                char::from(byte).to_string()
            } else {
                format!("\\{byte:03o}")
            }
        };
        format!("$'{}'", word.bytes().map(escape).collect::<String>())
    }
}

pub fn shell_line(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    words
        .into_iter()
        .map(|word| shell_word(word.as_ref()))
        .collect::<Vec<_>>()
        .join(" ")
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
