//! `--reference`, and `compare --verdicts-only`.

use crate::support::Project;
use crate::terminal::Terminal;

/// `good` passes the first two cases, and `bad` only the second. Neither passes the third.
fn project() -> Project {
    let project = Project::new();
    let greets = r#"pwd; echo "$0"; echo "hello $WHO"; echo "$WHO" > "by-$WHO""#;
    project.case(
        "001-greets",
        &[greets],
        &[("expected/stdout", "hello good")],
    );
    project.case("002-both-pass", &["echo $WHO"], &[]);
    project.case("003-both-fail", &["echo $WHO; exit 3"], &[]);
    let logs = r#"test "$1" = -c && echo ran >> "$PROJECT/runs""#;
    project.script("good", &format!(r#"{logs}; WHO=good exec /bin/sh "$@""#));
    project.script("bad", r#"WHO=bad exec /bin/sh "$@""#);
    project
}

#[test]
fn a_run_says_on_stderr_which_failures_the_reference_shares_and_changes_nothing_else() {
    let project = project();
    let plain = project.run("run --bin ./bad");
    let with_reference = project.run("run --bin ./bad --reference ./good");
    with_reference
        .exits(1)
        .notes("the reference, good, passes 1 of the 2 cases that failed")
        .notes("the reference also fails 003-both-fail");
    assert_eq!(with_reference.stdout, plain.stdout);
    assert_eq!(project.read("runs"), "ran\nran\n");
    let failed = project.run("--list --failed");
    assert_eq!(failed.stdout, "001-greets\n003-both-fail\n");
    project
        .run("run 1 --bin ./good --reference ./bad")
        .exits(0)
        .notes("the reference was not run");
}

#[test]
fn a_bad_reference_is_refused_before_anything_runs() {
    let project = project();
    project.write("text", "");
    for (flags, message) in [
        (
            "./none",
            "cannot find the reference ./none; pass --reference",
        ),
        ("./text", "the reference ./text is not executable"),
        ("./cases", "the reference ./cases is not a file"),
        ("git-a2a@x", "pass --reference PATH"),
        ("./bad --record bad", "the reference are the same file"),
    ] {
        let line = format!("run --bin ./good --reference {flags}");
        project.run(&line).exits(2).notes(message);
    }
    assert!(!project.path("runs").exists());
    Terminal::open(&project, r#"exec "$0" --reference ./none"#)
        .sees("cannot find the reference")
        .exits(2);
}

#[test]
fn the_reference_runs_once_for_the_case_on_the_screen_and_is_not_remembered() {
    let project = project();
    project.run("run --bin ./bad").exits(1);
    let mut terminal = Terminal::open(&project, r#"exec "$0" --bin ./bad --reference ./good"#);
    terminal.sees("1 passed  2 failed");
    assert!(!project.path("runs").exists());
    terminal
        .next_binary()
        .sees("The reference, good, passes this case.")
        .sees("- hello good")
        .sees("+ hello bad")
        .sees("1   <ROOT>")
        .sees("by-good");
    terminal.run_case().sees("by-bad").sees("≠");
    terminal.sees("1 passed  2 failed").quit().exits(0);
    assert_eq!(project.read("runs"), "ran\n");
    let failed = project.run("--list --failed");
    assert_eq!(failed.stdout, "001-greets\n003-both-fail\n");
}

#[test]
fn the_reference_runs_again_when_the_case_or_the_reference_has_changed_on_disk() {
    let project = project();
    let mut terminal = Terminal::open(&project, r#"exec "$0" --bin ./bad --reference ./good"#);
    terminal.sees("001-greets").run_case().sees("1 failed");
    terminal.next_binary().sees("good, passes this case");
    project.write("cases/001-greets/expected/stdout", "goodbye");
    terminal.next_binary().next_binary();
    terminal.sees("good, fails this case");
    terminal.sees("Your result is from another version of the case.");
    assert_eq!(project.read("runs"), "ran\nran\n");
    std::fs::remove_file(project.path("good")).unwrap();
    terminal.next_binary().next_binary();
    terminal.sees("cannot find the reference").quit().exits(0);
}

#[test]
fn a_record_is_set_beside_the_reference_but_its_own_cases_are_never_run() {
    let project = project();
    project.run("run --bin ./bad --record r").exits(1);
    let opens = r#"exec "$0" open r --reference ./good"#;
    let mut terminal = Terminal::open(&project, opens);
    terminal.sees("2 failed").next_binary();
    terminal
        .sees("passes this case")
        .sees("- hello good")
        .quit()
        .exits(0);
    project
        .run("open r --reference ./good")
        .exits(1)
        .notes("--reference is not used");

    std::fs::remove_dir_all(project.path("cases/001-greets")).unwrap();
    let mut terminal = Terminal::open(&project, opens);
    terminal.sees("2 failed").next_binary();
    terminal.sees("needs this case on disk").quit().exits(0);
    assert_eq!(project.read("runs"), "ran\n");
}

#[test]
fn quitting_ends_a_reference_that_hangs() {
    let project = project();
    let hangs = r#"test "$1" = -c || exit; echo $$ >> "$PROJECT/pids"; exec sleep 600"#;
    project.script("hangs", hangs);
    let mut terminal = Terminal::open(&project, r#"exec "$0" --bin ./bad --reference ./hangs"#);
    terminal.sees("001-greets").next_binary();
    project.wait_for("pids");
    terminal.run_all().sees("1 passed  2 failed");
    terminal.sees("is running this case").quit().exits(0);
    project.assert_tidy();
}

#[test]
fn the_offered_release_is_fetched_only_after_a_yes_and_a_failure_is_explained() {
    let project = Project::new();
    let pip = r#"
        test $1 = --help && exit
        echo "$*" >> "$PROJECT/calls"
        echo Retrying >&2; exit 1"#;
    project.script("bin/pip", pip);
    let mut terminal = Terminal::open(&project, r#"PATH="$PWD/bin:$PATH" exec "$0""#);
    terminal.sees("001-").next_binary();
    terminal.sees("Use git-a2a 2.0.0 as the reference?");
    assert!(!project.path("calls").exists());
    terminal.confirm().sees("cannot fetch git-a2a 2.0.0");
    terminal.interrupt().exits(0);
    assert!(project.read("calls").contains("git-a2a==2.0.0"));
}

#[test]
fn compare_can_list_only_the_cases_whose_verdicts_differ() {
    let project = project();
    let compare = |more: &str| {
        project.run(&format!(
            "compare --bin ./good --bin ./bad --verdicts-only {more}"
        ))
    };
    for format in ["text", "markdown"] {
        let report = compare(&format!("--format {format}"));
        report.exits(1).prints("001-greets").prints("hello bad");
        report.prints("the verdicts differ in 1 of 3 cases");
        assert!(!report.stdout.contains("-both-"), "{}", report.stdout);
    }
    let json = compare("--format json").exits(1).json();
    assert_eq!(json["cases"].as_array().unwrap().len(), 1);
    assert_eq!(json["cases"][0]["name"], "001-greets");
    assert_eq!(json["compared"], 3);
    assert_eq!(json["differing"], 1);

    let json = compare("2 3 --format json").exits(0).json();
    assert_eq!(json["cases"], serde_json::json!([]));
    project.run("compare 2 3 --bin ./good --bin ./bad").exits(1);

    let script = r#"exec "$0" compare --bin ./good --bin ./bad --verdicts-only"#;
    let mut terminal = Terminal::open(&project, script);
    terminal.sees("2 same  1 differ").sees("verdicts differ");
    terminal.keys("F").sees("002-both-pass").quit().exits(0);
}
