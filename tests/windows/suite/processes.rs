//! Starting and ending steps.

use super::stand_in::{assert_ended, has_started};
use super::support::{Project, wait_until};

trials![
    a_timeout_ends_the_whole_tree_and_keeps_the_output,
    background_processes_live_until_the_case_ends,
    steps_end_when_casebook_is_killed,
    endless_output_fails_the_case,
    exit_codes_keep_all_their_bits,
    output_loses_its_carriage_returns_and_files_do_not,
    stdin_is_empty,
    variables_are_named_in_any_letter_case,
];

/// Leaves a child, a detached child, and two grandchildren whose parent has exited.
const SPREAD: &str = "start child; detach daemon; nest 'start orphan'; nest 'detach stray'";
const DESCENDANTS: [&str; 4] = ["child", "daemon", "orphan", "stray"];

fn a_timeout_ends_the_whole_tree_and_keeps_the_output() {
    let project = Project::new();
    let step = format!("echo 'got this far'; {SPREAD}; hang step");
    project.case("001-hangs", &[&step], &[]);
    let run = project.run("run --timeout 10");
    run.exits(1).prints("timed out").prints("got this far");
    assert_ended(&project, &["step"]);
    assert_ended(&project, &DESCENDANTS);
}

fn background_processes_live_until_the_case_ends() {
    let project = Project::new();
    let check = DESCENDANTS.map(|name| format!("is-alive {name}")).join(";");
    project.case("001-spreads", &[SPREAD, &check], &[]);
    project.run("run").exits(0);
    assert_ended(&project, &DESCENDANTS);
}

fn steps_end_when_casebook_is_killed() {
    let project = Project::new();
    project.case("001-hangs", &[&format!("{SPREAD}; hang step")], &[]);
    project.case("002-passes", &["exit 0"], &[]);
    let mut casebook = project.casebook("run 001-hangs").spawn().unwrap();
    wait_until("the step", || has_started(&project.root, "step"));
    casebook.kill().unwrap();
    casebook.wait().unwrap();
    assert_ended(&project, &["step"]);
    assert_ended(&project, &DESCENDANTS);

    // The next run removes the folder that was left.
    assert!(!project.list("tmp").is_empty());
    project.run("run 002-passes").exits(0);
}

fn endless_output_fails_the_case() {
    let project = Project::new();
    project.case("001-floods", &["flood"], &[]);
    project.run("run").exits(1).prints("64 MiB");
}

fn exit_codes_keep_all_their_bits() {
    let project = Project::new();
    // 259 is also what Windows reports for a process that is still running.
    for code in ["3", "256", "259", "4294967295"] {
        let name = format!("001-exits-{code}");
        let files = [("expected/exit-code", code)];
        project.case(&name, &[&format!("exit {code}")], &files);
    }
    project.run("run").exits(0).prints("4 passed");

    project.case("002-crashes", &["exit 3221225477"], &[]);
    let run = project.run("run 002-crashes");
    run.exits(1).prints("3221225477 (access violation)");
}

fn output_loses_its_carriage_returns_and_files_do_not() {
    let project = Project::new();
    let patterns = [
        ("expected/stdout", "\\Aone\\ntwo\\n\\z\r\n"),
        ("expected/stderr", "(?m)^three$\r\n"),
        ("expected/exit-code", "0\r\n"),
    ];
    project.case("001-output", &["echo one; echo two; warn three"], &patterns);
    let files = [("expected/files/f", "a\n")];
    project.case("002-file", &["write f 'a\r\n'"], &files);
    let run = project.run("run");
    assert_eq!(run.verdicts(), ["PASS 001-output", "FAIL 002-file"]);
}

fn stdin_is_empty() {
    let project = Project::new();
    project.case("001-reads", &["cat"], &[("expected/stdout", r"\A\z")]);
    project.run("run").exits(0);
}

fn variables_are_named_in_any_letter_case() {
    let project = Project::new();
    let files = [
        ("env.json", r#"{"path": "<ROOT>\\bin;", "Temp": "own"}"#),
        ("expected/stdout", "PATH=<ROOT>\\\\bin;.\nTEMP=own\\n"),
    ];
    project.case("001-sets", &["env PATH; env TEMP"], &files);
    project.run("run").exits(0);
}
