//! Selecting, running and listing cases without a screen.

use std::fs;
use std::process::Command;

use crate::support::{Project, finish, repository_file};

fn three_cases() -> Project {
    let project = Project::new();
    project.case(
        "010-greets",
        &["echo hello"],
        &[
            ("expected/stdout", "hello"),
            ("case.json", r#"{"tags": ["fast"]}"#),
        ],
    );
    project.case(
        "020-times",
        &["echo took 12 s; touch left"],
        &[
            ("expected/stdout", "# why\ntook \\d+ ms"),
            ("expected/absent", "left"),
        ],
    );
    project.case("030-last", &["true"], &[]);
    project
}

#[test]
fn results_come_in_name_order_with_every_mismatch() {
    let project = three_cases();
    // The first case cannot end before the last has begun.
    project.case(
        "005-waits",
        &[r#"until test -e "$PROJECT/begun"; do sleep 0.01; done"#],
        &[],
    );
    project.case("030-last", &[r#"touch "$PROJECT/begun""#], &[]);
    project.write("cases/025-broken/command", "[");
    insta::assert_snapshot!(project.run("-j 2").exits(1).notes("testing /bin/sh").stdout);
}

#[test]
fn cases_are_chosen_by_name_number_path_glob_and_tag() {
    let project = three_cases();
    for (words, listed) in [
        ("030-last 010-greets", "010-greets\n030-last\n"),
        ("20", "020-times\n"),
        ("cases/020-times/", "020-times\n"),
        ("'*t?'", "010-greets\n"),
        ("--tag fast", "010-greets\n"),
        ("--tag '!fast' '0[12]*'", "020-times\n"),
        ("--shard 1/2", "010-greets\n030-last\n"),
    ] {
        let run = project.run(&format!("--list --bin /none {words}"));
        assert_eq!(run.exits(0).stdout, listed, "{words}");
    }
}

#[test]
fn a_case_whose_tags_cannot_be_read_is_not_skipped() {
    let project = three_cases();
    project.write("cases/030-last/case.json", r#"{"tags": ["fast",]}"#);
    assert_eq!(
        project.run("--tag fast").verdicts(),
        ["PASS 010-greets", "FAIL 030-last"]
    );
}

#[test]
fn what_cannot_run_exits_2_with_one_message() {
    let project = three_cases();
    project.write("plain", "");
    project
        .shell("echo text > no-program; chmod +x no-program")
        .exits(0);
    project.write("cases/030-last/git-fixture.json", r#"{"files": {"a": ""}}"#);
    let is_refused = |command: &mut Command, message: &str| {
        let run = finish(command);
        run.exits(2).notes(message);
        assert_eq!(run.stderr.lines().count(), 1, "{}", run.stderr);
        assert_eq!(run.stdout, "");
    };
    for (words, message) in [
        ("010-greets 020-timse", "did you mean 020-times?"),
        ("--tag slow", "no selected case has the tags"),
        ("--cases home", "holds no case"),
        ("--cases nowhere", "cannot read the cases in nowhere"),
        ("--bin ./none", "cannot find the binary"),
        ("--bin plain", "chmod +x"),
        ("--bin ./no-program", "starts with #!"),
        ("--bin ./home", "is not a file"),
        ("--bin /bin/sh run", "goes before the options"),
        ("--watch", "needs a terminal"),
    ] {
        is_refused(&mut project.casebook(words), message);
    }
    is_refused(project.casebook("").env("PATH", "/none"), "install git");
    is_refused(project.casebook("").env("TMPDIR", "/none"), "set TMPDIR");

    let mut no_binary = project.casebook("");
    no_binary.env_remove("CONFORMANCE_BIN").env("PATH", "/none");
    finish(&mut no_binary).exits(2).notes("pass --bin PATH");
}

#[test]
fn a_bare_name_is_a_file_here_before_it_is_on_the_path() {
    let project = three_cases();
    project.run("010 --bin sh").exits(0);
    project.script("sh", "echo mine");
    project
        .run("010 --bin sh")
        .exits(1)
        .notes(&format!("testing {}", project.path("sh").display()));
}

#[test]
fn fail_fast_starts_nothing_after_a_failure() {
    let run = three_cases().run("run -j 1 --fail-fast");
    assert_eq!(
        run.exits(1)
            .prints("conformance: 1 passed, 1 failed\n")
            .verdicts(),
        ["PASS 010-greets", "FAIL 020-times"]
    );
}

#[test]
fn keep_leaves_only_the_failed_working_directory() {
    let project = three_cases();
    let run = finish(&mut project.casebook("run --keep"));
    let kept = run
        .stdout
        .lines()
        .find_map(|line| line.strip_prefix("    kept the working directory: "))
        .unwrap();
    assert!(std::path::Path::new(kept).join("left").exists());
    assert_eq!(project.list("tmp").len(), 1);
}

#[test]
fn a_verdict_that_varies_is_flaky_and_shows_a_failing_attempt() {
    let project = Project::new();
    project.case(
        "001-second-time",
        &[r#"echo >> "$PROJECT/n"; wc -l < "$PROJECT/n""#],
        &[("expected/stdout", "!2")],
    );
    project.case("002-steady", &["true"], &[]);
    project.write("known", "001-second-time: listed");
    project
        .run("run --repeat 3 --known-failures known")
        .exits(1)
        .prints("FAIL 001-second-time: flaky, failed 1 of 3 attempts")
        .prints("stdout:1 | 2")
        .prints("PASS 002-steady");
}

/// The folder has the same files as the repository's `cases/`, and the same ones are executable.
#[track_caller]
fn assert_same_as_checkout(project: &Project, folder: &str) {
    let compare = r#"
        set -e
        executables() { cd "$1" && find . -type f -perm -u+x | sort; }
        diff -r "$1" "$2"
        test -n "$(executables "$2")"
        test "$(executables "$1")" = "$(executables "$2")""#;
    let mut command = project.program("sh");
    command.args(["-c", compare, "-", folder]);
    command.arg(repository_file("cases"));
    finish(&mut command).exits(0);
}

#[test]
fn the_bundled_corpus_is_the_checkouts_and_is_restored_if_damaged() {
    let project = Project::new();
    let listed = project.run("--list").exits(0).stdout.clone();
    assert!(listed.lines().count() >= 120);
    let first_case = listed.lines().next().unwrap();
    let cached = fs::read_dir(project.path("home/.cache/casebook"))
        .unwrap()
        .map(|entry| entry.unwrap().path().join("cases"))
        .find(|path| path.is_dir())
        .unwrap();
    fs::remove_dir_all(cached.join(first_case).join("expected")).unwrap();
    project.run("bless 1").exits(2).notes("casebook export DIR");
    assert_same_as_checkout(&project, cached.to_str().unwrap());

    project.run("export mine").exits(0);
    assert_same_as_checkout(&project, "mine");
    let exported = project.path("mine");
    finish(project.casebook("run 1 --bin false").current_dir(&exported))
        .notes(&format!("from {}", exported.display()));
    project
        .run(&format!("run mine/{first_case} --bin false"))
        .notes("from ./mine");
    project.run("export mine").exits(2).notes("is not empty");
}

#[test]
fn completions_and_the_manual_name_the_flags() {
    let project = Project::new();
    project
        .run("completions bash")
        .exits(0)
        .prints("--known-failures");
    project
        .run("man")
        .exits(0)
        .prints("CASEBOOK BLESS")
        .prints(r"\-\-yes");
}
