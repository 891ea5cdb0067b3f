//! A run never looks complete when it is not.

use crate::support::{Project, collect, signal};

#[test]
fn a_pass_before_the_last_step_says_which_steps_never_ran() {
    let project = Project::new();
    let exits_3 = [("expected/exit-code", "3")];
    project.case("001-early", &["exit 3", "true", "exit 3"], &exits_3);
    project.case("002-whole", &["true", "exit 3"], &exits_3);
    let note = "step 1 exited 3, so steps 2 to 3 never ran";
    assert_eq!(
        project.run("run").exits(0).stdout,
        format!(
            "PASS 001-early\n    note: {note}\nPASS 002-whole\nconformance: 2 passed, 0 failed\n"
        )
    );
    project.run("run --format tap").exits(0).prints(note);
    project.run("run --format markdown").exits(0).prints(note);
}

#[test]
fn two_outputs_to_one_file_are_refused_before_anything_runs() {
    let project = Project::new();
    project.case("001-a", &[r#"echo >> "$PROJECT/ran""#], &[]);
    project.script("tool", r#"exec /bin/sh "$@""#);
    project.run("run --record r").exits(0);
    project.write("list", "# mine\n");
    std::os::unix::fs::symlink("list", project.path("link")).unwrap();
    for line in [
        "run --junit out --record ./out",
        "run --junit new/../out --write-known-failures out",
        "run --record link --write-known-failures list",
        "run --known-failures list --junit list",
        "run --bin ./tool --record tool",
        "open r --junit r",
    ] {
        project.run(line).exits(2).notes("are the same file");
    }
    assert_eq!(project.read("ran"), "\n");
    assert_eq!(project.read("list"), "# mine\n");
    project.run("open r --record r").exits(0);
}

/// Its negation holds, but showing that would take hours.
fn slow_to_judge() -> Project {
    let project = Project::new();
    let pattern = format!("!a{}c", "[ab]{1000}".repeat(30));
    let prints = r#"seq 3000000 | tr 0-4 a | tr '5-9\n' b; echo > "$PROJECT/printed""#;
    project.case("001-slow", &[prints], &[("expected/stdout", &pattern)]);
    project
}

#[test]
fn judging_has_a_time_limit_and_running_out_is_no_pass() {
    let project = slow_to_judge();
    project.write("list", "001-slow: no excuse");
    project
        .run("run --timeout 5 --known-failures list")
        .exits(1)
        .prints("FAIL 001-slow: expected/stdout:1 could not be judged")
        .prints("took longer than 5");
}

#[test]
fn judging_can_be_interrupted() {
    let project = slow_to_judge();
    let run = project.casebook("run --timeout 100000").spawn().unwrap();
    project.wait_for("printed");
    signal(run.id(), "INT");
    collect(run).exits(130).prints("UNFINISHED 001-slow");
    project.assert_tidy();
}
