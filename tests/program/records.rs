//! Records, shards, and the memory between runs.

use std::collections::BTreeSet;

use crate::support::{Project, collect, finish, repository_file};

fn four_cases() -> Project {
    let project = Project::new();
    project.case(
        "001-passes",
        &[r#"echo >> "$PROJECT/ran""#],
        &[("env.json", r#"{"PATH": "<ROOT>:"}"#)],
    );
    project.case(
        "002-fails",
        &["echo new > f"],
        &[("expected/files/f", "old\n")],
    );
    project.case(
        "003-passes",
        &["true"],
        &[("git-fixture.json", r#"{"files": {"a": ""}}"#)],
    );
    project.case(
        "004-fails",
        &["echo took 12 s"],
        &[("expected/stdout", r"took \d+ ms")],
    );
    project
}

#[test]
fn a_record_reports_as_its_run_did_without_corpus_binary_or_secrets() {
    let project = four_cases();
    let path = format!("{}:/secret-folder", std::env::var("PATH").unwrap());
    let mut command = project.casebook("run --record r");
    command.env("TOKEN", "secret-value").env("PATH", path);
    let run = finish(&mut command);
    run.exits(1).prints("2 passed, 2 failed");
    std::fs::remove_dir_all(project.path("cases")).unwrap();
    assert_eq!(
        project.run("open r --bin /none").exits(1).stdout,
        run.stdout
    );
    assert!(!project.read("r").contains("secret-"));
    assert_eq!(project.read("ran"), "\n");
}

/// Checks that the record is saved again as it was, and gives its report.
fn opened_whole(path: &str) -> String {
    let project = Project::new();
    let record = repository_file(path);
    let opened = finish(project.casebook("open --record again").arg(&record));
    opened.exits(1);
    let original = std::fs::read_to_string(record).unwrap();
    let rewritten = project.read("again");
    assert_eq!(
        rewritten.lines().collect::<BTreeSet<_>>(),
        original.lines().collect::<BTreeSet<_>>()
    );
    opened.stdout
}

#[test]
fn a_version_1_record_opens_whole() {
    insta::assert_snapshot!(opened_whole("tests/data/version-1.record"));
}

#[test]
fn a_version_2_record_opens_whole() {
    insta::assert_snapshot!(opened_whole("tests/data/version-2.record"));
}

#[test]
fn a_cut_foreign_or_newer_file_is_named_as_such() {
    let project = four_cases();
    project.run("run --record r");
    let record = project.read("r");
    for (content, message) in [
        (&record[..record.len() / 2], "is cut short"),
        (
            &record[..record.rfind("{\"end").unwrap()],
            "is cut short after 4 results",
        ),
        (
            &record.replacen("\"status\":", "\"x\":", 1),
            "is damaged on line 2",
        ),
        (
            &record.replace("\"status\":\"fail\"", "\"status\":\"pass\""),
            "expectations do not hold",
        ),
        (&record.repeat(2), "more follows the end"),
        ("{\"casebook_record\":3}\n", "install a newer Casebook"),
        ("{\"version\":1}\n", "is not a Casebook record"),
        ("", "is not a Casebook record"),
    ] {
        project.write("bad", content);
        project
            .run("open r bad")
            .exits(2)
            .notes("bad ")
            .notes(message);
    }
}

#[test]
fn shards_merge_into_the_whole_run_and_a_missing_one_is_no_pass() {
    let project = four_cases();
    let whole = project.run("run");
    whole.prints("2 passed, 2 failed");
    for shard in 1..=5 {
        project.run(&format!("run --shard {shard}/5 --record {shard}"));
    }
    assert_eq!(project.run("open 5 4 3 2 1").stdout, whole.stdout);
    project
        .run("open 1 3 5 --record part")
        .exits(1)
        .notes("missing shards 2/5, 4/5")
        .prints("2 passed, 0 failed");
    project.run("open part").exits(1);
    project
        .run("open 1 --format tap")
        .prints("Bail out! missing");

    project.script("other", r#"exec sh "$@""#);
    project.run("run 1 2 3 --shard 2/5 --record 2 --bin ./other");
    project
        .run("open 1 2 3 4 5")
        .notes("the binaries differ")
        .notes("different selections");
}

#[test]
fn failed_reruns_what_last_failed_despite_a_narrower_run() {
    let project = four_cases();
    project
        .run("run --failed")
        .exits(2)
        .notes("no selected case failed");
    project.run("run");
    project.run("run 1");
    assert_eq!(
        project.run("run --failed").verdicts(),
        ["FAIL 002-fails", "FAIL 004-fails"]
    );
    assert_eq!(
        project.run("--list --failed --shard 2/2").stdout,
        "002-fails\n004-fails\n"
    );
    project.write("cases/002-fails/expected/files/f", "new\n");
    project.run("run 2").exits(0);
    assert_eq!(project.run("--list --failed").stdout, "004-fails\n");
    assert_eq!(project.list("cases").len(), 4);
}

#[test]
fn runs_at_once_keep_each_others_results() {
    let project = Project::new();
    for number in 0..8 {
        project.case(&format!("00{number}-fails"), &["false"], &[]);
    }
    let runs: Vec<_> = (0..8)
        .map(|number| project.casebook(&format!("run {number}")).spawn().unwrap())
        .collect();
    for run in runs {
        collect(run).exits(1);
    }
    assert_eq!(project.run("--list --failed").stdout.lines().count(), 8);
}
