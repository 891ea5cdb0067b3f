//! Files that an earlier release wrote. They must keep opening, so never regenerate them.

use std::fs;

use serde_json::Value;

use crate::support::{Project, finish, repository_file};
use crate::terminal::Terminal;

fn released() -> Project {
    let project = Project::new();
    let source = repository_file("tests/data/released/.");
    finish(project.program("cp").arg("-R").arg(source).arg(".")).exits(0);
    project
}

fn read_json(project: &Project, path: &str) -> Value {
    serde_json::from_str(&project.read(path)).unwrap()
}

/// A later release may add fields, but must keep every old one with its value.
#[track_caller]
fn assert_keeps(old: &Value, new: &Value, path: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, value) in old {
                let path = format!("{path}.{key}");
                let kept = new.get(key).unwrap_or_else(|| panic!("{path} is gone"));
                assert_keeps(value, kept, &path);
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            assert_eq!(old.len(), new.len(), "the length of {path}");
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                assert_keeps(old, new, &format!("{path}[{index}]"));
            }
        }
        _ => assert_eq!(old, new, "{path}"),
    }
}

#[test]
fn a_record_is_saved_again_without_loss() {
    let project = released();
    project.run("open run.record --record again").exits(1);
    let sorted_lines = |path: &str| {
        let mut lines: Vec<String> = project.read(path).lines().map(str::to_owned).collect();
        lines.sort();
        lines
    };
    assert_eq!(sorted_lines("again"), sorted_lines("run.record"));
}

#[test]
fn the_json_report_keeps_its_fields() {
    let project = released();
    let report = project.run("open run.record --format json").json();
    assert_keeps(&read_json(&project, "report.json"), &report, "report");
}

#[test]
fn the_json_of_compare_keeps_its_fields() {
    let project = released();
    project.script("old", r#"exec /bin/sh "$@""#);
    project.script("new", r#"V=0 exec /bin/sh "$@""#);
    let compared = project.run("compare --bin ./old --bin ./new --format json");
    let in_old_place = compared
        .stdout
        .replace(project.root.to_str().unwrap(), "/tmp/corpus");
    let compared = serde_json::from_str(&in_old_place).unwrap();
    assert_keeps(&read_json(&project, "compare.json"), &compared, "compare");
}

#[test]
fn cases_and_known_failures_give_the_same_verdicts() {
    let project = released();
    let report = project
        .run("run --known-failures known.txt --format json")
        .json();
    let old = read_json(&project, "report.json");
    let old_cases = old["cases"].as_array().unwrap();
    assert_eq!(old_cases.len(), 6);
    for (index, old_case) in old_cases.iter().enumerate() {
        for field in ["name", "description", "tags", "status", "known", "halt"] {
            assert_eq!(report["cases"][index][field], old_case[field], "{field}");
        }
    }
}

/// With the released memory where that release kept it.
fn with_released_memory() -> Project {
    let project = released();
    let digest = project.shell(r#"printf %s "$PWD/cases" | { sha256sum || shasum -a 256; }"#);
    let folder = format!(
        "home/.local/state/casebook/results/{}",
        &digest.stdout[..16]
    );
    fs::create_dir_all(project.path(&folder)).unwrap();
    finish(project.program("cp").args(["-R", "memory/.", &folder])).exits(0);
    project
}

#[test]
fn the_memory_gives_its_statuses_and_details_to_the_binary_that_made_it() {
    let project = with_released_memory();
    let failed = project.run("--list --failed");
    assert_eq!(failed.stdout, "002-differs\n003-hangs\n004-broken\n");
    assert_eq!(failed.stderr, "");
    project.run("run 1").exits(0).notes("+0 fixed, -0 broke");
    Terminal::open(&project, r#"exec "$0" 2"#)
        .sees("1 failed")
        .sees("took 12 s");
}

#[test]
fn another_binary_takes_only_its_selection_from_the_memory() {
    let project = with_released_memory();
    let stored = project.fingerprint("home/.local/state/casebook/results");
    project.script("other", r#"exec /bin/sh "$@""#);
    project
        .run("--list --failed --bin ./other")
        .prints("002-differs\n003-hangs\n004-broken\n")
        .notes("--failed takes the corpus's latest run");
    Terminal::open(&project, r#"exec "$0" 2 --bin ./other"#)
        .sees("Not run yet")
        .quit()
        .exits(0);
    assert_eq!(
        project.fingerprint("home/.local/state/casebook/results"),
        stored
    );
}

#[test]
fn a_reason_that_the_release_wrote_is_renewed() {
    let project = released();
    let old = project.read("known.txt");
    project
        .run("run 5 --write-known-failures known.txt")
        .notes("0 cases added, 0 removed, 1 reason renewed");
    let new = project.read("known.txt");
    assert_eq!(new.lines().next(), old.lines().next());
    assert!(!new.contains("expected/exit-code:1 wants"), "{new}");
    project.run("run 5 --known-failures known.txt").exits(0);
}
