//! Files that an earlier release wrote. They must keep opening, so never regenerate them.

use std::fs;

use serde_json::Value;

use crate::support::{Project, finish, repository_file};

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

#[test]
fn the_memory_gives_its_statuses_and_details() {
    let project = released();
    // The folder is named after the corpus's path, so a run has to make it.
    project.run("run 1").exits(0);
    let mut folders = fs::read_dir(project.path("home/.local/state/casebook/results")).unwrap();
    let folder = folders.next().unwrap().unwrap().path();
    finish(project.program("cp").args(["-R", "memory/."]).arg(folder)).exits(0);

    let failed = project.run("--list --failed").stdout;
    assert_eq!(failed, "002-differs\n003-hangs\n004-broken\n");
    crate::terminal::Terminal::open(&project, r#"exec "$0" 2"#)
        .sees("1 failed")
        .sees("took 12 s");
}
