use proptest::prelude::*;
use serde_json::Value;

use super::*;
use crate::text::line_around;

/// The text of a row, which is in hexadecimal if it is not UTF-8.
fn text_of(row: &Value) -> Vec<u8> {
    let Some(hex) = row["text_hex"].as_str() else {
        return row["text"].as_str().unwrap().into();
    };
    (0..hex.len())
        .step_by(2)
        .map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap())
        .collect()
}

/// Searches in both ways, which must find the very same match.
fn find_both_ways(pattern: &Pattern, text: &str, from: usize) -> Option<Range<usize>> {
    let at_once = pattern.matcher.find_at_once(text, from);
    let mut interruptible =
        interruptible::InterruptibleSearch::new(&pattern.syntax.root.to_hir()).unwrap();
    let stepped = interruptible.find(text, from, &TimeLimit::unlimited());
    assert_eq!(stepped, Ok(at_once.clone()), "in {text:?} from {from}");
    at_once
}

/// Each line of `rows` is a JSON object with a pattern, a text and Go's answer.
fn assert_agrees_with_go(rows: &str) {
    assert!(!rows.is_empty());
    let mut wrong = Vec::new();
    for line in rows.lines() {
        let row: Value = serde_json::from_str(line).unwrap();
        let text = text_of(&row);
        let answer = match Pattern::new(row["pattern"].as_str().unwrap()) {
            Err(_) => "error",
            Ok(pattern) if find_both_ways(&pattern, Haystack::new(&text).text(), 0).is_some() => {
                "match"
            }
            Ok(_) => "no-match",
        };
        if row["go"] != answer {
            wrong.push(format!("{answer}: {row}"));
        }
    }
    let first_few = wrong[..wrong.len().min(40)].join("\n");
    assert!(wrong.is_empty(), "{} wrong:\n{first_few}", wrong.len());
}

#[test]
fn every_sample_row_gets_the_answer_that_go_gives() {
    assert_agrees_with_go(include_str!("../../tests/data/go-regexp.jsonl"));
}

#[test]
#[ignore = "needs rows from Go: run .ci/fuzz-patterns"]
fn generated_rows_get_the_answer_that_go_gives() {
    let path = std::env::var("GO_ROWS").unwrap();
    assert_agrees_with_go(&std::fs::read_to_string(path).unwrap());
}

#[test]
fn nesting_and_size_are_bounded() {
    let nested = |open: &str, close: &str, depth: usize| {
        Syntax::parse(&format!("{}a{}", open.repeat(depth), close.repeat(depth))).err()
    };
    assert_eq!(nested("(?:", ")", 5000), None);
    assert_eq!(nested("(", ")", 300), None);
    assert_eq!(nested("(", ")", 1100), Some(PatternError::TooDeep));
    assert_eq!(nested("(?:", ")*", 20_000), Some(PatternError::TooDeep));
    assert_eq!(
        Syntax::parse(&r"\pL".repeat(5000)).err(),
        Some(PatternError::TooLarge)
    );
}

#[test]
fn a_long_search_is_given_up_halfway_and_is_no_miss() {
    let pattern = Pattern::new(&format!("{}x", "(?s:.{1000})".repeat(20))).unwrap();
    let text = "ab".repeat(5_000_000);
    let checks = std::cell::Cell::new(0);
    let is_cancelled = || checks.replace(checks.get() + 1) >= 3;
    let time = TimeLimit::or_cancelled(std::time::Duration::MAX, &is_cancelled);
    let found = pattern.find_within(&Haystack::new(text.as_bytes()), &time);
    assert_eq!(found, Err(OutOfTime));
}

#[test]
fn offsets_count_the_original_bytes() {
    assert_eq!(find("b.c", b"\xff\xe2\x82ab\xffc"), Some(4..7));
}

/// The matched part of the pattern, the item that stopped it, and the line with `|` at that point.
fn stop(source: &str, text: &str) -> Option<[String; 3]> {
    let pattern = Pattern::new(source).unwrap();
    let progress = pattern.progress(&Haystack::new(text.as_bytes()))?;
    let point = progress.reached.end;
    let line = line_around(text.as_bytes(), point);
    Some([
        source[progress.matched].into(),
        source[progress.stopped_at].into(),
        format!("{}|{}", &text[line.start..point], &text[point..line.end]),
    ])
}

#[test]
fn a_miss_leads_to_the_nearest_line() {
    let noise = "took the lock\n".repeat(400);
    assert_eq!(
        stop(r"took \d+ ms", &format!("{noise}took 12 s\n{noise}")).unwrap(),
        [r"took \d+ ", "m", "took 12 |s"]
    );
    assert_eq!(
        stop("Warning: disk full", "Wait\nwarning: disk full\n").unwrap(),
        ["", "W", "|warning: disk full"]
    );
    assert_eq!(
        stop("nope|version [0-9]$", "version 10\n").unwrap(),
        ["version [0-9]", "$", "version 1|0"]
    );
    assert_eq!(stop(r"\A\z", "x\n").unwrap(), [r"\A", r"\z", "|x"]);
    assert_eq!(
        stop(r"\A1\napple\nbanana\ncherry\n\z", "1\napricot\nbanana\n").unwrap(),
        [r"\A1\nap", "p", "ap|ricot"]
    );
    assert_eq!(stop("quick brown fox", "zzz\n123\n"), None);
}

#[test]
fn patterns_that_cannot_fail_or_cannot_match_are_told_from_the_rest() {
    for source in ["", ".*", "^", "a*", "x|", "(?m)^.*$", "(?s)^.*$"] {
        let syntax = Syntax::parse(source).unwrap();
        assert!(syntax.matches_every_text(), "{source}");
        assert!(!syntax.matches_no_text(), "{source}");
    }
    for source in ["a^b", r"a\zb", r"[^\x00-\x{10FFFF}]"] {
        let syntax = Syntax::parse(source).unwrap();
        assert!(!syntax.matches_every_text(), "{source}");
        assert!(syntax.matches_no_text(), "{source}");
    }
    for source in [
        "^$",
        "^.*$",
        "(?m)^$",
        r"^[^é]*$",
        "a",
        r"(?m)a\n^b",
        r"\bé",
    ] {
        let syntax = Syntax::parse(source).unwrap();
        assert!(!syntax.matches_every_text(), "{source}");
        assert!(!syntax.matches_no_text(), "{source}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(1000))]

    #[test]
    fn any_pattern_is_refused_or_gives_usable_offsets(
        source in r"([ab()|*+?^$.{}\[\]é1,:-]|\\[dBbQEpxL]|\(\?[im]){0,10}",
        text in r"[ab\né1 ]{0,12}",
    ) {
        let haystack = Haystack::new(text.as_bytes());
        let Ok(pattern) = Pattern::new(&source) else { return Ok(()) };
        for (from, _) in text.char_indices() {
            find_both_ways(&pattern, &text, from);
        }
        if let Some(found) = pattern.find(&haystack) {
            prop_assert!(text.get(found).is_some());
            prop_assert!(!pattern.syntax.matches_no_text());
        } else {
            prop_assert!(!pattern.syntax.matches_every_text());
            if let Some(progress) = pattern.progress(&haystack) {
                prop_assert!(source.get(progress.matched).is_some());
                prop_assert!(source.get(progress.stopped_at).is_some());
                prop_assert!(text.get(progress.reached).is_some());
            }
        }
    }

    #[test]
    fn quoted_bytes_match_themselves(bytes: Vec<u8>) {
        prop_assert_eq!(find(&format!("^{}$", quote(&bytes)), &bytes), Some(0..bytes.len()));
    }
}
