//! The memory between runs, which is kept apart for each binary.

use crate::changes::{build, three_cases};
use crate::support::{Project, collect};
use crate::terminal::Terminal;

/// `./tool` has failed `001-a`, and then `./other` has failed `002-b`.
fn after_two_binaries() -> Project {
    let project = three_cases();
    build(&project, "b");
    std::fs::rename(project.path("tool"), project.path("other")).unwrap();
    build(&project, "a");
    project.run("run --bin ./tool").exits(1);
    let other = project.run("run --bin ./other");
    assert!(!other.stderr.contains("fixed"), "{}", other.stderr);
    project
}

#[test]
fn a_run_of_one_binary_leaves_the_results_of_another() {
    let project = after_two_binaries();
    for path in ["./tool", "cases/../tool"] {
        let failed = project.run(&format!("--list --failed --bin {path}"));
        assert_eq!((&*failed.stdout, &*failed.stderr), ("001-a\n", ""));
    }
    Terminal::open(&project, r#"exec "$0" --bin ./tool"#)
        .sees("no a")
        .quit()
        .exits(0);
}

#[test]
fn failed_takes_the_latest_run_for_a_new_binary_and_says_so() {
    let project = after_two_binaries();
    project.script("new", "echo got");
    let notice = "--failed takes the corpus's latest run";
    Terminal::open(&project, r#"exec "$0" --failed --bin ./new"#)
        .sees(notice)
        .sees("002-b")
        .sees("Not run yet")
        .quit()
        .exits(0);
    let run = project.run("run --failed --bin ./new");
    assert_eq!(run.notes(notice).notes("/other").verdicts(), ["PASS 002-b"]);
    project.run("run --failed --bin ./new").exits(2);
}

#[test]
fn with_no_binary_the_latest_results_show_until_one_is_chosen() {
    let project = after_two_binaries();
    Terminal::open(&project, r#"PATH=/none CONFORMANCE_BIN= exec "$0""#)
        .sees("no binary, results of other")
        .sees("✗ 002-b")
        .run_case()
        .sees("Which binary")
        .enter("./tool")
        .sees("+0 fixed  -0 broke")
        .sees("✗ 001-a")
        .sees("✓ 002-b")
        .quit()
        .exits(0);
}

#[test]
fn runs_at_once_keep_each_others_results() {
    let project = three_cases();
    build(&project, "a b c");
    let start = |number| {
        let line = format!("run {number} --bin ./tool");
        project.casebook(&line).spawn().unwrap()
    };
    for run in [1, 2, 3].map(start) {
        collect(run).exits(1);
    }
    build(&project, "");
    project.run("run --bin ./tool").notes("+3 fixed, -0 broke");
}
