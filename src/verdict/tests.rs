use std::time::Duration;

use proptest::prelude::*;

use super::*;
use crate::case::Stream;
use crate::disk::TreePath;
use crate::observation::Exit;
use crate::run::CaseResult;
use crate::testing::{case, result, step};

fn last_hints(result: &CaseResult) -> Vec<Hint> {
    let explanation = result.evidence().explanations.last().unwrap();
    assert!(!explanation.outcome.holds);
    explanation.hints.clone()
}

fn hints(pattern: &str, stdout: &str, stderr: &str) -> Vec<Hint> {
    last_hints(&result(
        case(&[("expected/stdout", pattern)]),
        vec![step(0, stdout, stderr)],
        &[],
    ))
}

#[test]
fn each_pattern_hint_appears_when_true_and_only_then() {
    for (hint, pattern, (stdout, stderr), (other_stdout, other_stderr)) in [
        (Hint::MultiLine, "^b$", ("a\nb\n", ""), ("a\nbb\n", "")),
        (Hint::IgnoringCase, "Done", ("done", ""), ("dome", "")),
        (
            Hint::OtherStream(Stream::Stderr),
            "done",
            ("", "done"),
            ("", "failed"),
        ),
        (
            Hint::WithoutColours,
            "ok: 1",
            ("\x1b[32mok\x1b[0m: 1", ""),
            ("\x1b[32mok\x1b[0m: 2", ""),
        ),
        (Hint::AsLiteralText, "f(x)", ("f(x)", ""), ("f(y)", "")),
        (
            Hint::BeforeNormalizing,
            r"a\r\n",
            ("a\r\n", ""),
            ("b\r\n", ""),
        ),
        (
            Hint::BeforeNormalizing,
            "/work/f",
            ("/t/work/f", ""),
            ("/t/work/g", ""),
        ),
    ] {
        assert_eq!(hints(pattern, stdout, stderr), [hint]);
        assert_eq!(hints(pattern, other_stdout, other_stderr), []);
    }
    assert_eq!(hints(r"\A\z", "noise", ""), []);
}

#[test]
fn steps_that_never_ran_are_blamed_only_if_there_are_some() {
    let two_steps = |pattern| {
        case(&[
            ("command", r#"[["a"], ["b"]]"#),
            ("expected/stdout", pattern),
        ])
    };
    let hint = Hint::StepsNeverRan(StepsNeverRan {
        step: 1,
        exit: Exit::Code(3),
        last: 2,
    });
    assert_eq!(
        last_hints(&result(two_steps("done"), vec![step(3, "", "")], &[])),
        [hint]
    );
    assert_eq!(
        last_hints(&result(
            two_steps("done"),
            vec![step(0, "", ""), step(3, "", "")],
            &[]
        )),
        []
    );
    assert_eq!(
        last_hints(&result(
            two_steps("!panic"),
            vec![step(3, "panic", "")],
            &[]
        )),
        []
    );
}

#[test]
fn file_hints_appear_when_true_and_only_then() {
    let hints = |written| {
        last_hints(&result(
            case(&[("expected/file-patterns.json", r#"{"d/a.yml": ["(?m)^x$"]}"#)]),
            vec![step(0, "", "")],
            &[written],
        ))
    };
    assert_eq!(
        hints(("d/a.yaml", "")),
        [Hint::NearName(TreePath::new("d/a.yaml"))]
    );
    assert_eq!(
        hints(("e/a.yml", "")),
        [Hint::NearName(TreePath::new("e/a.yml"))]
    );
    assert_eq!(hints(("d/other", "")), []);
    assert_eq!(hints(("d/a.yml", "x\r\n")), [Hint::WithLfLineEnds]);
    assert_eq!(hints(("d/a.yml", "y\r\n")), []);
}

#[test]
fn normalizing_spans_steps_and_remembers_who_printed_what() {
    let result = result(
        case(&[]),
        vec![
            step(0, "a\r", ""),
            step(0, "\n/t/wo", ""),
            step(0, "rk /corpus\r\r\n", ""),
        ],
        &[],
    );
    let transcript = Transcript::new(&result.case, &result.observation);
    let part = |step| {
        String::from_utf8_lossy(
            &transcript.text(Stream::Stdout)[transcript.part(Stream::Stdout, step)],
        )
        .into_owned()
    };
    assert_eq!(
        [part(0), part(1), part(2)],
        ["a", "\n", "<ROOT> <CORPUS_ROOT>\r\n"]
    );
    assert_eq!(transcript.step_at(Stream::Stdout, 2), Some(2));
}

#[test]
fn every_kind_of_expectation_can_fail_and_says_how() {
    let case = case(&[
        ("expected/stdout", "wanted\n!panic"),
        ("expected/files/f", "1"),
        (
            "expected/file-patterns.json",
            r#"{"f": ["3"], "g": [], "d": []}"#,
        ),
        ("expected/absent", "d"),
    ]);
    let result = result(case, vec![step(2, "panic", "")], &[("f", "2"), ("d/x", "")]);
    assert_eq!(
        result
            .outcomes
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>(),
        [
            "expected/exit-code:1 wants exit code 0, but step 1 exited 2",
            "expected/stdout:1 matches nothing",
            "expected/stdout:2 matches, and must not",
            "expected/files/f differs from the result",
            "expected/file-patterns.json:1 matches nothing in f",
            "expected/file-patterns.json:1 wants g, which is missing",
            "expected/file-patterns.json:1 wants d to be a file, but it is a folder",
            "expected/absent:1 wants d absent, but it is a folder",
        ]
    );
}

#[test]
fn coverage_tells_checked_from_unchecked() {
    let case = case(&[("expected/stdout", "one\n!two"), ("expected/files/a", "")]);
    let result = result(
        case,
        vec![step(0, "one\nthree\none\n", "")],
        &[("a", ""), ("d/b", "")],
    );
    let coverage = Coverage::new(
        &result.case,
        &Transcript::new(&result.case, &result.observation),
    );
    assert_eq!(
        [0..3, 4..9, 10..13].map(|line| coverage.covers_line(Stream::Stdout, &line)),
        [true, false, true]
    );
    let unchecked = coverage.unchecked_changes(result.observation.snapshots.as_ref().unwrap());
    assert_eq!(
        unchecked
            .iter()
            .map(|change| change.path.to_string())
            .collect::<Vec<_>>(),
        ["d/b"]
    );
}

fn diff(old: impl Into<Vec<u8>>, new: impl Into<Vec<u8>>) -> Option<Diff> {
    Diff::new(
        &old.into().into(),
        &new.into().into(),
        Duration::from_secs(10),
    )
}

#[test]
fn a_diff_names_differences_that_cannot_be_seen() {
    for (new, said) in [
        ("a\r\nb\r\n", "only line endings differ"),
        ("a\nb", "only the final newline differs"),
        ("\u{feff}a\nb\n", "only the byte order mark differs"),
        ("a \nb\n", "only white space at line ends differs"),
        ("a\r\nc\r\n", "the first difference is on line 1"),
        (
            "а\nb\n",
            "the first difference is on line 1: U+0061 against U+0430",
        ),
        (
            "a\0",
            "binary, 4 bytes against 2 bytes; the first difference is at offset 0x1",
        ),
    ] {
        assert_eq!(diff("a\nb\n", new).unwrap().summary.to_string(), said);
    }
}

#[test]
fn a_diff_folds_context_and_marks_words() {
    let old: String = (1..=100_000).map(|n| format!("line {n} end\n")).collect();
    let new = old.replace("line 99950 ", "line fifty ");
    let rows = diff(old, new.clone()).unwrap().rows;
    assert_eq!(
        (rows.len(), &rows[0], &rows[8]),
        (9, &DiffRow::Folded(99_946), &DiffRow::Folded(47))
    );
    let DiffRow::Changed([_, Some(line)]) = &rows[4] else {
        panic!("{rows:?}")
    };
    assert_eq!(
        (line.number, &new[line.marks[0].clone()]),
        (99_950, "fifty")
    );
}

proptest! {
    #![proptest_config(crate::testing::seeded(500))]

    #[test]
    fn texts_that_differ_always_show_a_changed_row(old in "[ab\né]{0,30}", new in "[ab\né]{0,30}") {
        let rows = diff(old.clone(), new.clone()).map(|diff| Diff::unify(&diff.rows));
        let changed = rows.iter().flatten().any(|row| matches!(row, DiffRow::Changed(_)));
        prop_assert_eq!(changed, old != new);
    }
}
