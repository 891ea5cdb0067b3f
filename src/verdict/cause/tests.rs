use super::*;
use crate::observation::StepResult;
use crate::run::CaseResult;
use crate::testing::{case, result, step};

fn ran(command: &str, files: &[(&str, &str)], steps: Vec<StepResult>) -> CaseResult {
    result(case(&[&[("command", command)], files].concat()), steps, &[])
}

fn failing(command: &str, error: &str) -> CaseResult {
    ran(command, &[], vec![step(1, "", error)])
}

fn printing(command: &str, pattern: &str, stdout: &str) -> CaseResult {
    ran(
        command,
        &[("expected/stdout", pattern)],
        vec![step(0, stdout, "")],
    )
}

fn writing(command: &str, path: &str, expected: &str, actual: Option<&str>) -> CaseResult {
    let file = format!("expected/files/{path}");
    let case = case(&[("command", command), (&file, expected)]);
    let steps = vec![step(0, "", ""); case.steps.len()];
    result(
        case,
        steps,
        &Vec::from_iter(actual.map(|text| (path, text))),
    )
}

/// Each as its summary and its cases.
fn causes(results: &[CaseResult]) -> Vec<String> {
    let symptoms = results.iter().map(|one| &*one.evidence().symptoms);
    let causes = group_by_cause(symptoms.enumerate()).into_iter();
    causes
        .map(|one| format!("{} {:?}", one.summary, one.cases))
        .collect()
}

#[test]
fn errors_are_one_cause_if_they_differ_only_in_values() {
    let results = [
        failing(
            r#"[["list"]]"#,
            "Traceback:\n  File \"a.py\", line 7\nKeyError: 'agent'\n",
        ),
        failing(
            r#"[["add", "lib"]]"#,
            "add: cannot fetch lib at 5927747d4f\n",
        ),
        failing(
            r#"[["add", "clock"]]"#,
            "add: cannot fetch clock at 02a39e64d0\n",
        ),
        failing(
            r#"[["list"]]"#,
            "Traceback:\n  File \"a.py\", line 9\nKeyError: 'name'\n",
        ),
        ran(r#"[["list"]]"#, &[], vec![step(0, "", "")]),
    ];
    let expected = [
        "add exits 1: cannot fetch … at … [1, 2]",
        "list exits 1: KeyError: 'agent' [0]",
        "list exits 1: KeyError: 'name' [3]",
    ];
    assert_eq!(causes(&results), expected);
}

#[test]
fn errors_that_end_in_the_same_words_are_one_cause() {
    let results = [
        failing(r#"[["list"]]"#, "list: component.surface: is not safe\n"),
        failing(r#"[["list"]]"#, "list: lock: agent.card: is not safe\n"),
    ];
    assert_eq!(causes(&results), ["list exits 1: …: is not safe [0, 1]"]);
}

#[test]
fn a_wrong_file_is_not_blamed_on_one_of_several_commands() {
    let result = writing(r#"[["init"], ["list"], ["list"]]"#, "lock", "", None);
    assert_eq!(
        result.cause().unwrap(),
        "lock is missing after init and list"
    );
}

#[test]
fn the_step_that_ends_a_case_is_its_cause_whatever_came_to_be_missing() {
    let steps = || vec![step(1, "", "not implemented\n")];
    let results = [
        ran(
            r#"[["add"], ["pull"]]"#,
            &[("expected/stdout", "pulled")],
            steps(),
        ),
        ran(r#"[["add"]]"#, &[("expected/files/lock", "x")], steps()),
        ran(
            r#"[["add"]]"#,
            &[("expected/exit-code", "1"), ("expected/stderr", "no URL")],
            steps(),
        ),
    ];
    assert_eq!(causes(&results), ["add exits 1: not implemented [1, 2, 0]"]);
}

#[test]
fn an_error_that_a_case_accepts_is_its_cause_only_if_it_is_the_cause_of_others() {
    let accepting = |missing| {
        let files = [("expected/exit-code", "1"), (missing, "")];
        ran(
            r#"[["add"]]"#,
            &files,
            vec![step(1, "", "not implemented\n")],
        )
    };
    let mut results = vec![
        accepting("expected/files/log"),
        accepting("expected/files/lock"),
    ];
    let apart = [
        "log is missing after add [0]",
        "lock is missing after add [1]",
    ];
    assert_eq!(causes(&results), apart);
    results.extend([0, 1].map(|_| failing(r#"[["add"]]"#, "not implemented\n")));
    assert_eq!(
        causes(&results),
        ["add exits 1: not implemented [2, 3, 0, 1]"]
    );
}

#[test]
fn a_wrong_line_is_told_by_what_differs_in_it() {
    let lock = |name, digest| format!("name: {name}\nmanifest: {digest}\nend\n");
    let wrong_digest = |command, name, digest| {
        writing(
            command,
            "lock",
            &lock(name, digest),
            Some(&lock(name, "0000000000")),
        )
    };
    let results = [
        wrong_digest(r#"[["add", "lib"], ["pull"]]"#, "lib", "5927747d4f"),
        wrong_digest(r#"[["add", "clock"]]"#, "clock", "02a39e64d0"),
        printing(
            r#"[["pull", "lib"]]"#,
            "(?m)^lib is current$",
            "lib is pulled\n",
        ),
        printing(
            r#"[["pull", "clock"]]"#,
            "(?m)^clock is current$",
            "clock is pulled\n",
        ),
    ];
    let expected = [
        "lock has a wrong value in `manifest: …` after add [1, 0]",
        "pull's stdout has `… is pulled` instead of `… is current` [2, 3]",
    ];
    assert_eq!(causes(&results), expected);
}

#[test]
fn a_path_is_read_without_the_names_that_the_case_gave() {
    let results = [
        writing(r#"[["add", "lib"]]"#, "deps/lib/card.json", "{}", None),
        writing(r#"[["add", "clock"]]"#, "deps/clock/card.json", "{}", None),
        writing(r#"[["add"]]"#, "deps/default/card.json", "{}", None),
    ];
    assert_eq!(
        causes(&results),
        ["deps/…/card.json is missing after add [0, 1, 2]"]
    );
}

#[test]
fn a_wrong_exit_code_with_the_right_error_is_one_cause_for_every_command() {
    let usage = |command, error| {
        let files = [("expected/exit-code", "2"), ("expected/stderr", error)];
        ran(command, &files, vec![step(1, "", error)])
    };
    let results = [
        usage(r#"[["add"]]"#, "no URL"),
        usage(r#"[["init"]]"#, "bad option"),
    ];
    assert_eq!(causes(&results), ["the binary exits 1 instead of 2 [0, 1]"]);
}

#[test]
fn an_error_on_the_wrong_stream_is_one_cause_for_every_command() {
    let usage = |command, error| {
        let files = [("expected/exit-code", "2"), ("expected/stderr", error)];
        ran(command, &files, vec![step(2, error, "")])
    };
    let results = [
        usage(r#"[["add"]]"#, "no URL"),
        usage(r#"[["init"]]"#, "bad option"),
    ];
    let expected = "the binary prints its error on stdout instead of stderr [0, 1]";
    assert_eq!(causes(&results), [expected]);
}

#[test]
fn a_summary_holds_no_control_code_and_no_endless_line() {
    let error = format!("\x1b]0;title\x07 {}\n", "word ".repeat(10_000));
    let summary = failing(r#"[["add"]]"#, &error).cause().unwrap();
    assert!(
        !summary.contains(char::is_control) && summary.len() < 200,
        "{summary}"
    );
}
