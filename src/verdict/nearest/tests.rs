use proptest::prelude::*;

use crate::case::Stream;
use crate::pattern::{self, EDITED_BYTES};
use crate::run::CaseResult;
use crate::testing::{case, result, step};
use crate::verdict::{Coverage, Detail, Diff, DiffRow, Nearest};

fn run(patterns: &str, stdout: impl AsRef<[u8]>) -> CaseResult {
    let case = case(&[("expected/stdout", patterns)]);
    result(case, vec![step(0, stdout, "")], &[])
}

fn nearest(result: &CaseResult) -> Vec<&Nearest> {
    let explanations = result.evidence().explanations.iter();
    explanations.filter_map(|one| one.nearest()).collect()
}

/// The changed rows of the one diff that all the failed patterns must share.
#[track_caller]
fn changes(patterns: &str, stdout: &str) -> Vec<String> {
    let result = run(patterns, stdout);
    let all = nearest(&result);
    assert_eq!(all.len(), result.mismatches().count());
    assert!(all.iter().all(|one| one.shares_diff_with(all[0])));
    let diff = &all[0].diff;
    let mut rows = Vec::new();
    for row in Diff::unify(&diff.rows) {
        if let DiffRow::Changed(lines) = row {
            let side = usize::from(lines[0].is_none());
            let line = lines[side].as_ref().unwrap();
            let text = line.excerpt(&diff.sides[side], line.range.clone(), 200);
            rows.push(format!("{}{} {text}", ['-', '+'][side], line.number));
        }
    }
    rows
}

#[test]
fn text_that_a_pattern_leaves_free_is_a_placeholder() {
    let added = r"\Aadded lib at [0-9a-f]{40}\n\z";
    for wrong in ["HEAD", "5927747", &"a".repeat(64)] {
        let rows = changes(added, &format!("added lib at {wrong}\n"));
        assert_eq!(rows[0], "-1 added lib at ‹40 hex digits›");
    }
    assert_eq!(
        changes(r"(?m)^took \d+ ms$", "took 12 s\n")[0],
        "-1 took 12 ms"
    );
    assert_eq!(
        changes("(?m)^from .* to .*$", ""),
        ["-1 from ‹any text› to ‹any text›"]
    );
    let lookalike = changes(added, "added lib at ‹40 hex digits›\n");
    assert!(lookalike.last().unwrap().contains("‹U+2039›40 hex"));
}

#[test]
fn patterns_about_one_text_share_one_diff() {
    let by_line_and_whole = "(?m)^apple$\n\\Aapple\\npear\\n\\z";
    assert_eq!(
        changes(by_line_and_whole, "banana\npear\n"),
        ["-1 apple", "+1 banana"]
    );
    assert_eq!(
        changes(
            "\"size\":1,\n\"kind\":\"a\"",
            "{\"size\":2,\"kind\":\"b\"}\n"
        ),
        [r#"-1 {"size":1,"kind":"a"}"#, r#"+1 {"size":2,"kind":"b"}"#]
    );
    // The line goes to the nearer of two patterns, and the other's is missing.
    assert_eq!(
        changes(
            "(?m)^user bob has 5$\n(?m)^user carol has 7$",
            "user carol has 8\n"
        ),
        [
            "-1 user carol has 7",
            "-2 user bob has 5",
            "+1 user carol has 8"
        ]
    );
}

#[test]
fn a_loose_pattern_for_the_whole_text_gives_way_to_an_exact_one_for_a_line() {
    assert_eq!(
        changes(
            "(?m)^lib\\tmain\\tclean$\n\\Alib\\t.*\\n\\z",
            "lib main clean\n"
        ),
        ["-1 lib→main→clean", "+1 lib main clean"]
    );
    let any_two_keys = r"\A(?:\W*(?:id\W+app|about\W+it)){2}\W*\z";
    assert_eq!(
        changes(&format!("{any_two_keys}\n(?m)^about: it$"), "id: app\n"),
        ["-2 about: it"]
    );
}

#[test]
fn patterns_that_contradict_each_other_have_a_diff_each() {
    let result = run("\\Aone\\n\\z\n\\Atwo\\n\\z", "three\n");
    let all = nearest(&result);
    assert!(!all[0].shares_diff_with(all[1]));
    assert_eq!([all[0].example(), all[1].example()], [b"one\n", b"two\n"]);
}

#[test]
fn a_missing_line_goes_where_the_order_of_the_patterns_puts_it() {
    let patterns = "(?m)^first$\n(?m)^second$\n(?m)^third$";
    assert_eq!(
        changes(patterns, "title\nfirst\nthird\nend\n"),
        ["-3 second"]
    );
    assert_eq!(changes(patterns, "title\nsecond\nthird\n"), ["-2 first"]);
}

#[test]
fn the_reason_says_what_differs() {
    for (patterns, stdout, said) in [
        (
            "ref: main",
            "a\n  ref: dev\n",
            "line 2 is `ref: dev`, expected `ref: main`",
        ),
        (r"\Aok\n", "\nok\n", "line 1 is an extra blank line"),
        (
            r"\A\z",
            "oops\nagain\n",
            "line 1 is extra: `oops` (and 1 more difference)",
        ),
        (r"\A\z", "\n", "line 1 is an extra blank line"),
        ("wrote 3 files", "", "`wrote 3 files` is missing"),
        (r"\Aok\n\z", "ok", "only the final newline differs"),
        (
            "(?m)^a: b$",
            " a: b\nc\n",
            "line 1 is ` a: b`, expected `a: b`",
        ),
    ] {
        let reason = format!("expected/stdout:1 matches nothing: {said}");
        assert_eq!(run(patterns, stdout).reason(), Some(reason));
    }
    assert_eq!(
        run("!oops", "a\nb oops\n").reason().unwrap(),
        "expected/stdout:1 matches, and must not: line 2 is `b oops`"
    );
}

#[test]
fn the_step_named_is_the_one_that_printed_the_wrong_line() {
    let case = case(&[
        ("command", r#"[["a"], ["b"]]"#),
        ("expected/stdout", r"\Aadded lib\nremoved lib\n\z"),
    ]);
    let steps = vec![step(0, "added lib\n", ""), step(0, "dropped lib\n", "")];
    let result = result(case, steps, &[]);
    let Detail::Search(search) = &result.evidence().explanations[1].detail else {
        panic!()
    };
    assert_eq!(search.step, Some(1));
}

#[test]
fn a_line_that_a_failed_pattern_is_about_counts_as_checked() {
    let result = run("ref: main", "other\nref: dev\n");
    let evidence = result.evidence();
    let coverage = Coverage::new(&result.case, &evidence.transcript).with_failures(evidence);
    let is_checked = [0..5, 6..14].map(|line| coverage.covers_line(Stream::Stdout, &line));
    assert_eq!(is_checked, [false, true]);
}

#[test]
fn a_long_text_is_searched_in_part_and_a_very_long_one_only_gets_the_marker() {
    let filler = "nothing of note\n".repeat(EDITED_BYTES / 4);
    let long = run(
        "(?m)^wrote 3 files$",
        format!("{filler}wrote 4 files\n{filler}"),
    );
    let found = nearest(&long)[0];
    assert!(found.is_partial);
    assert_eq!(found.edits[0].line, EDITED_BYTES / 4 + 1);

    let all_extra = run(r"\Anothing of note\n\z", &filler);
    let Detail::Search(search) = &all_extra.evidence().explanations[1].detail else {
        panic!()
    };
    assert!(search.nearest.is_none() && search.progress.is_some());
    let details = crate::report::details(&all_extra).join("\n");
    assert!(details.contains("no diff was found"), "{details}");
}

proptest! {
    #![proptest_config(crate::testing::seeded(400))]

    #[test]
    fn the_edits_of_each_pattern_make_it_match(
        patterns in proptest::collection::vec(
            r"(\\A|\(\?m\)\^)?(ab|cd|:|\\n|\.\*|\\d\+|\\x20){1,5}(\\z|\$)?",
            1..4,
        ),
        text in proptest::collection::vec(
            proptest::sample::select(vec![&b"ab"[..], b"cd", b"1", b" ", b":", b"\n", b"\xff"]),
            0..14,
        ),
    ) {
        let result = run(&patterns.join("\n"), text.concat());
        for explanation in &result.evidence().explanations {
            if explanation.outcome.is_miss() {
                let source = explanation.outcome.expectation.rule.pattern().unwrap();
                let found = explanation.nearest().unwrap();
                prop_assert!(pattern::find(source, &found.example()).is_some());
                prop_assert!(matches!(found.diff.rows[found.row], DiffRow::Changed(_)));
            }
        }
        prop_assert_eq!(crate::report::details(&result).is_empty(), result.reason().is_none());
    }
}
