//! What a run fixed and broke.

use serde_json::json;

use crate::support::Project;
use crate::terminal::Terminal;

/// Builds `./tool`, which gets every case right but those whose words are in `wrong`.
pub fn build(project: &Project, wrong: &str) {
    let body = format!(r#"case " {wrong} " in *" $2 "*) echo "no $2" ;; *) echo "got $2" ;; esac"#);
    project.script("tool", &body);
}

/// `001-a`, `002-b` and `003-c`, for `./tool`.
pub fn three_cases() -> Project {
    let project = Project::new();
    for (name, word) in [("001-a", "a"), ("002-b", "b"), ("003-c", "c")] {
        project.case(name, &[word], &[("expected/stdout", "got")]);
    }
    project
}

#[test]
fn a_run_is_compared_with_each_cases_last_result() {
    let project = three_cases();
    build(&project, "a b");
    let first = project.run("run --bin ./tool --format json");
    assert_eq!(first.json()["changes"], json!(null));
    assert!(!first.stderr.contains("fixed"), "{}", first.stderr);

    build(&project, "c");
    let partial = project.run("run 1 --bin ./tool");
    partial.exits(0).notes("casebook: +1 fixed, -0 broke\n");
    assert!(!partial.stdout.contains("fixed"));

    let whole = project.run("run --bin ./tool --format json");
    whole
        .exits(1)
        .notes("+1 fixed, -1 broke")
        .notes("broke: 003-c");
    let changes = json!({"fixed": ["002-b"], "broke": ["003-c"]});
    assert_eq!(whole.json()["changes"], changes);
    project.run("run --bin ./tool").notes("+0 fixed, -0 broke");
}

#[test]
fn a_case_that_was_skipped_keeps_its_last_result() {
    let project = three_cases();
    build(&project, "");
    project.run("run --bin ./tool").exits(0);
    build(&project, "a b c");
    let cut_short = project.run("run --bin ./tool --fail-fast --jobs 1");
    cut_short.notes("+0 fixed, -1 broke");
    project.run("run --bin ./tool").notes("+0 fixed, -2 broke");
}

#[test]
fn a_list_of_known_failures_neither_makes_nor_hides_a_change() {
    let project = three_cases();
    build(&project, "a b");
    project.run("run --bin ./tool").exits(1);
    project.write("list", "001-a: x\n002-b: x\n003-c: x\n");
    build(&project, "a c");
    let run = project.run("run --bin ./tool --known-failures list --format json");
    let changes = json!({"fixed": ["002-b"], "broke": ["003-c"]});
    assert_eq!(run.json()["changes"], changes);
}

#[test]
fn edited_and_new_cases_are_pointed_out_and_removed_ones_do_not_count() {
    let project = three_cases();
    build(&project, "a");
    project.run("run --bin ./tool").exits(1);
    project.write("cases/001-a/expected/stdout", "no");
    std::fs::rename(project.path("cases/003-c"), project.path("cases/004-d")).unwrap();
    project
        .run("run --bin ./tool")
        .notes("+1 fixed, -0 broke; 1 of them had been edited; 1 case had no earlier result");
}

#[test]
fn since_counts_from_a_record_in_run_and_in_open() {
    let project = three_cases();
    build(&project, "a");
    project.run("run --bin ./tool --record old").exits(1);
    build(&project, "b");
    project.run("run --bin ./tool --record new").exits(1);
    for line in ["run --bin ./tool --since old", "open new --since old"] {
        project
            .run(line)
            .exits(1)
            .notes("+1 fixed, -1 broke since old");
    }
    assert_eq!(
        project.run("open new --format json").json()["changes"],
        json!(null)
    );
    project
        .run("open new --since none")
        .exits(2)
        .notes("--since none");
    project
        .run("open new --since old --junit old")
        .exits(2)
        .notes("the same file");

    Terminal::open(&project, r#"exec "$0" open new --since old"#)
        .sees("+1 fixed  -1 broke")
        .keys("j")
        .sees("It broke. Before, stdout had: got b")
        .quit()
        .exits(0);
}

#[test]
fn since_may_name_the_record_that_the_run_replaces() {
    let project = three_cases();
    let line = "run --bin ./tool --since last --record last";
    build(&project, "");
    project.run(line).exits(0).notes("last does not exist yet");
    build(&project, "a");
    project.run(line).notes("+0 fixed, -1 broke since last");
    project.run(line).notes("+0 fixed, -0 broke since last");
}

#[test]
fn the_explorer_opens_on_the_changes_of_the_last_run() {
    let project = three_cases();
    build(&project, "b");
    project.run("run --bin ./tool").exits(1);
    build(&project, "a");
    project.run("run --bin ./tool").exits(1);
    Terminal::open(&project, r#"exec "$0" --bin ./tool"#)
        .sees("+1 fixed  -1 broke")
        .sees("It broke. Before, stdout had: got a")
        .keys("C")
        .sees("- got a")
        .sees("+ no a")
        .run_all()
        .sees("+0 fixed  -0 broke")
        .quit()
        .exits(0);
}
