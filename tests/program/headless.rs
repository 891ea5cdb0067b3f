//! Selecting, running and listing cases without a screen.

use std::fs;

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
        assert_eq!(
            project
                .run(&format!("--list --bin /none {words}"))
                .exits(0)
                .stdout,
            listed
        );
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
    project.shell("echo text > no-program; chmod +x no-program");
    project.write("cases/030-last/git-fixture.json", r#"{"files": {"a": ""}}"#);
    for (words, (name, value), said) in [
        ("010-greets 020-timse", ("A", ""), "did you mean 020-times?"),
        ("--tag slow", ("A", ""), "no selected case has the tags"),
        ("--cases home", ("A", ""), "holds no case"),
        (
            "--cases nowhere",
            ("A", ""),
            "cannot read the cases in nowhere",
        ),
        ("--bin ./none", ("A", ""), "cannot find the binary"),
        ("--bin plain", ("A", ""), "chmod +x"),
        ("--bin ./no-program", ("A", ""), "starts with #!"),
        ("--bin ./home", ("A", ""), "is not a file"),
        ("--bin /bin/sh run", ("A", ""), "goes before the options"),
        ("--watch", ("A", ""), "needs a terminal"),
        ("", ("PATH", "/none"), "install git"),
        ("", ("TMPDIR", "/none"), "set TMPDIR"),
    ] {
        let run = finish(project.casebook(words).env(name, value));
        assert_eq!(
            (
                run.exits(2).notes(said).stderr.lines().count(),
                run.stdout.as_str()
            ),
            (1, "")
        );
    }
    finish(
        project
            .casebook("")
            .env_remove("CONFORMANCE_BIN")
            .env("PATH", "/none"),
    )
    .exits(2)
    .notes("--bin git-a2a@2.0.0");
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
    assert_eq!(fs::read_dir(project.path("tmp")).unwrap().count(), 1);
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

#[test]
fn the_bundled_corpus_is_the_checkouts_and_is_mended_if_damaged() {
    let project = Project::new();
    let same_as_checkout = |folder: &str| {
        let compare = r#"diff -r "$1" "$2" && test "$(cd "$1" && find . -type f -perm -u+x | sort)" = "$(cd "$2" && find . -type f -perm -u+x | sort)""#;
        finish(
            project
                .program("sh")
                .args(["-c", compare, "-", folder])
                .arg(repository_file("cases")),
        )
        .exits(0);
    };
    let listed = project.run("--list").exits(0).stdout.clone();
    assert!(listed.lines().count() >= 120);
    let cached = fs::read_dir(project.path("home/.cache/casebook"))
        .unwrap()
        .map(|entry| entry.unwrap().path().join("cases"))
        .find(|path| path.is_dir())
        .unwrap();
    fs::remove_dir_all(cached.join(listed.lines().next().unwrap()).join("expected")).unwrap();
    project.run("bless 1").exits(2).notes("casebook export DIR");
    same_as_checkout(cached.to_str().unwrap());

    project.run("export mine").exits(0);
    same_as_checkout("mine");
    finish(
        project
            .casebook("run 1 --bin false")
            .current_dir(project.path("mine")),
    )
    .notes(&format!("from {}", project.path("mine").display()));
    project
        .run(&format!(
            "run mine/{} --bin false",
            listed.lines().next().unwrap()
        ))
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
