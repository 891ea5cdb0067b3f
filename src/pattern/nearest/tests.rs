use proptest::prelude::*;

use super::*;
use crate::pattern::{Syntax, find};

fn repair(source: &str, text: &[u8], others: &[&str]) -> Option<Repair> {
    let mut claims = Claims::default();
    for other in others {
        let syntax = Syntax::parse(other).unwrap();
        claims.add_match(&syntax, text, find(other, text).unwrap());
    }
    let guide = Guide {
        claims: &claims,
        place: text.len(),
        focus: 0..0,
    };
    let pattern = Pattern::new(source).unwrap();
    pattern.repair(text, &guide, &TimeLimit::unlimited())
}

#[track_caller]
fn repaired(source: &str, text: &str, others: &[&str]) -> String {
    let repair = repair(source, text.as_bytes(), others).unwrap();
    String::from_utf8(apply_splices(text.as_bytes(), &repair.splices)).unwrap()
}

#[test]
fn a_wrong_word_is_replaced_whole() {
    for (source, text, wanted) in [
        ("ref: main", "a: b\nref: trunk\n", "a: b\nref: main\n"),
        (
            "3 files in",
            "wrote 4 files in all\n",
            "wrote 3 files in all\n",
        ),
        (r"took \d+ ms", "took 12 s\n", "took 12 ms\n"),
        ("(?m)^dependencies:$", "edpendencies:\n", "dependencies:\n"),
        (r"\Aremove: \S", "needs a name\n", "remove: needs a name\n"),
        (
            r"(?m)^Usage: \S+ \[flags\]$",
            "Usage: [flags]\n",
            "Usage: x [flags]\n",
        ),
        (
            "(?m)^result: ok.*$",
            "result: FAILED badly\n",
            "result: ok badly\n",
        ),
        (
            r"wrote \d+ files",
            "wrote 3 file in /x\n",
            "wrote 3 files in /x\n",
        ),
        (
            r"(?m)^version \d+\.\d+\.\d+$",
            "version 1.2\n",
            "version 1.2.0\n",
        ),
        ("(?m)^id [0-9a-f]{8}$", "id abcdef1\n", "id 00000000\n"),
        ("(?m)^ok test$", "\x1b[32mok\x1b[0m test\n", "ok test\n"),
        ("called", "caleld\n", "called\n"),
        ("(?m)^schema: 2$", "schema: \"2\"\n", "schema: 2\n"),
        ("größe: groß", "größe: klein\n", "größe: groß\n"),
        (
            "5927747d4f02",
            "commit: 9324d4198f1b\n",
            "commit: 5927747d4f02\n",
        ),
        (r"(?m)^ {4}id: app$", "  id: app\n", "    id: app\n"),
        (r"\bcat sat\b", "the cats sat\n", "the cat sat\n"),
    ] {
        assert_eq!(repaired(source, text, &[]), wanted, "{source}");
    }
}

#[test]
fn whole_lines_are_added_and_removed() {
    for (source, text, wanted) in [
        (r"\Aadded\n", "\nadded\n", "added\n"),
        (r"\A\z", "one\ntwo", ""),
        (r"\Aa 1\nb 2\nc 3\n\z", "a 1\nc 3\n", "a 1\nb 2\nc 3\n"),
        (r"\Adone\n\z", "done", "done\n"),
        ("^done$", "done\n", "done"),
        ("wrote 3 files", "", "wrote 3 files\n"),
        (
            r"(?m)^ +ref:\s*main$",
            "a:\n    b: c\n",
            "a:\n    b: c\n    ref: main\n",
        ),
    ] {
        assert_eq!(repaired(source, text, &[]), wanted, "{source}");
    }
}

#[test]
fn a_line_that_another_pattern_asks_for_is_spared() {
    let (source, text) = ("(?m)^path: deps/alpha$", "path: deps/beta\n");
    assert_eq!(repaired(source, text, &[]), "path: deps/alpha\n");
    assert_eq!(
        repaired(source, text, &["deps/beta"]),
        "path: deps/beta\npath: deps/alpha\n"
    );
    assert_eq!(repaired(source, text, &["path: .*"]), "path: deps/alpha\n");
}

#[test]
fn the_marker_is_on_the_part_of_the_pattern_that_the_text_does_not_meet() {
    for (source, text, marked) in [
        (r"(?m)^a:\n +ref: trunk$", "a:\n  ref: main\n", "trunk"),
        (r"at [0-9a-f]{40}\n", "at HEAD\n", "[0-9a-f]{40}"),
        (r"\Aone\n\z", "one\ntwo\n", r"\z"),
    ] {
        let marker = repair(source, text.as_bytes(), &[]).unwrap().marker;
        assert_eq!(&source[marker], marked);
    }
}

#[test]
fn there_is_no_repair_for_a_pattern_that_matches_always_or_never() {
    assert_eq!(repair("a", b"a", &[]), None);
    assert_eq!(repair("a^b", b"ab\n", &[]), None);
    assert_eq!(repair(r"[^\s\S]", b"ab\n", &[]), None);
}

#[test]
fn a_long_pattern_that_differs_in_many_lines_is_still_repaired() {
    let lines = |word: &str| -> String {
        let line = |n| format!("item {n} is {}\n", if n % 3 == 0 { word } else { "fine" });
        (0..150).map(line).collect()
    };
    let source = format!(r"\A{}\z", lines("old"));
    assert_eq!(repaired(&source, &lines("new"), &[]), lines("old"));
}

proptest! {
    #![proptest_config(crate::testing::seeded(600))]

    #[test]
    fn every_pattern_that_can_match_gets_a_repair_that_does(
        parts in proptest::collection::vec(
            r"ab|é| |\\n|\.|\.\*|\\d\+|\[\^a\]\?|\(\?:a\|b\\n\)\*|\\w\{2\}|\\s\*|\(\?i:B\)",
            0..6,
        ),
        start in r"|\\A|\(\?m\)\^",
        end in r"|\\z|\$",
        text in proptest::collection::vec(
            proptest::sample::select(&b"ab1 \n\n\xc3\xa9\xff"[..]),
            0..24,
        ),
    ) {
        let source = format!("{start}{}{end}", parts.concat());
        let repair = repair(&source, &text, &[]);
        prop_assert_eq!(repair.is_some(), find(&source, &text).is_none());
        if let Some(repair) = repair {
            prop_assert!(find(&source, &apply_splices(&text, &repair.splices)).is_some());
            prop_assert!(source.get(repair.marker).is_some());
        }
    }
}
