//! Telling the reasons that Casebook wrote, which it may renew, from those that a person wrote.
//!
//! Casebook ends its own in a checksum, so that any edit makes a reason the person's.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::{Digest, visible};

const CHECKSUM_DIGITS: usize = 4;

/// Version 0.1 wrote no checksum. Its reasons were the first mismatch, in exactly these words.
static UNMARKED: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let size = r"[\d.]+ \w+";
    let node = format!(
        r"a folder|(a|an executable) file of {size}|a link to \S+|a pipe, socket or device"
    );
    let ending = r"exited -?\d+|was killed by (\w+|signal \d+)";
    let messages = [
        &format!(r"wants exit code -?\d+, but step \d+ ({ending})"),
        "matches, and must not",
        r"matches nothing( in \S+)?",
        "differs from the result",
        "wants .+, which is missing",
        &format!("wants .+ (absent|to be a file), but it is ({node})"),
        &format!("wants .+, which is ({node}): past the limit of {size} for reading results"),
    ];
    let place = r"expected/(files/.+|[\w.-]+(:\d+)?)";
    Regex::new(&format!("^{place} ({})$", messages.join("|"))).ok()
});

pub fn from_cause(cause: &str) -> String {
    let cause = visible(cause);
    let cause = cause.trim();
    format!("{cause}{}", mark(cause))
}

/// The reason as it is shown.
pub fn without_mark(reason: &str) -> &str {
    match reason.rfind(" (auto ").map(|start| reason.split_at(start)) {
        Some((cause, end)) if end == mark(cause) => cause,
        _ => reason,
    }
}

pub fn is_automatic(reason: &str) -> bool {
    without_mark(reason) != reason || UNMARKED.as_ref().is_some_and(|old| old.is_match(reason))
}

fn mark(cause: &str) -> String {
    let digest = Digest::of(cause.as_bytes());
    format!(" (auto {})", &digest[..CHECKSUM_DIGITS])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_edit_makes_a_reason_the_persons() {
        let written = from_cause("pull exits 1: not (auto 0000) implemented\n");
        assert!(is_automatic(&written) && !written.contains('\n'));
        assert!(without_mark(&written).starts_with("pull exits 1: not (auto 0000) implemented"));
        for edited in [
            written.replace("pull", "Ann says pull"),
            format!("{written}, see the tracker"),
            without_mark(&written).to_owned(),
        ] {
            assert!(!is_automatic(&edited), "{edited}");
            assert_eq!(without_mark(&edited), edited);
        }
    }

    #[test]
    fn the_reasons_of_the_first_release_are_automatic_until_they_are_edited() {
        for reason in [
            "expected/exit-code:1 wants exit code 0, but step 2 exited 1",
            "expected/exit-code:1 wants exit code -1, but step 1 was killed by SIGSEGV",
            "expected/stdout:3 matches nothing",
            "expected/stderr:1 matches, and must not",
            "expected/file-patterns.json:7 matches nothing in a2amodule.lock",
            "expected/file-patterns.json:2 wants deps/a b, which is missing",
            "expected/files/with space.md differs from the result",
            "expected/files/f wants f to be a file, but it is a link to ../g",
            "expected/absent:1 wants deps absent, but it is a folder",
            "expected/absent:2 wants f absent, but it is an executable file of 1.5 KiB",
        ] {
            assert!(is_automatic(reason), "{reason}");
            assert!(!is_automatic(&format!("{reason} (ask Ann)")), "{reason}");
            assert!(!is_automatic(&format!("later: {reason}")), "{reason}");
        }
    }
}
