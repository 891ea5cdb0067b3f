//! Running testscript archives: how failures are told, and what a script cannot reach.

use crate::transcripts::project_with;

#[test]
fn every_kind_of_line_can_fail_says_how_and_survives_a_record() {
    let failures = [
        ("exec false", "1 must succeed, but exited 1"),
        ("! exec true", "1 must fail, but succeeded"),
        (
            "exec nope",
            "1 must succeed, but exited 127: nope: not found on PATH",
        ),
        (
            "exec sleep 600 &",
            "1 must succeed, but was killed by SIGINT",
        ),
        ("exec false &\nwait\nskip", "1 must succeed, but exited 1"),
        (
            "cd nope",
            "1 must succeed, but exited 1: nope: No such file",
        ),
        (
            "wait nope",
            "1 must succeed, but exited 1: nope: nothing in the background",
        ),
        (
            "! exec sleep 600 &a&\n! exec true &a&",
            "2: a program named `a` is in",
        ),
        (
            "exec echo ab\nmkdir d\nstdout ac",
            "3 matches nothing in stdout: line 1 is `ab`",
        ),
        (
            "exec echo a\n! stdout a",
            "2 matches in stdout, and must not",
        ),
        (
            "env N=2\ngrep -count=$N a a",
            "2 matches 1 time in a, and not 2",
        ),
        ("env P=(\n! grep $P a", "2 could not be judged"),
        ("! grep x nope", "1 wants nope, which is missing"),
        (
            "exec echo b\ncmp stdout a",
            "2 finds that stdout differs from a: line 1 is `b`",
        ),
        ("! cmp a a", "1 wants a to differ from a, but it does not"),
        ("! cmp a .", "1 wants . to be a file, but it is a folder"),
        ("exists a b", "1 wants b, which is missing"),
        ("! exists a", "1 wants a absent, but it is a file"),
        (
            "exists -readonly a",
            "1 wants a read-only, but it is writable",
        ),
        ("[windows] exec false\nexec false", "2 must succeed"),
    ];
    let project = project_with(&[]);
    for ((script, _), number) in failures.iter().zip(10..) {
        project.write(
            &format!("t/{number}.txtar"),
            format!("{script}\n-- a --\na\n"),
        );
    }
    let run = project.run("run --record r");
    for ((_, message), number) in failures.iter().zip(10..) {
        run.prints(&format!("FAIL {number}.txtar: {number}.txtar:{message}"));
    }
    assert_eq!(
        project.run("open r --format text --record again").stdout,
        run.stdout
    );
    assert_eq!(project.read("again").len(), project.read("r").len());
}

#[test]
fn nothing_runs_after_a_failed_check_and_the_failure_can_be_known() {
    let project = project_with(&[("a.txtar", "exists nope\nexec touch $OUT\n")]);
    project.write("known", "a.txtar: later\n");
    let settings = format!(
        "cases = 't'\n[env]\nset = {{ OUT = {:?} }}\n",
        project.path("out")
    );
    project.write("casebook.toml", settings);
    project
        .run("run --known-failures known")
        .exits(0)
        .prints("XFAIL a.txtar");
    assert!(!project.path("out").exists());
    project.write("t/a.txtar", "exec touch $OUT\n");
    project.run("run").exits(0);
    assert!(project.path("out").exists());
}

#[test]
fn built_in_commands_change_nothing_outside_the_case() {
    let project = project_with(&[]);
    project.write("mine/file", ">kept\n");
    let mine = project.path("mine").display().to_string();
    let lines = [
        "rm MINE",
        "rm link/file",
        "cd link\nrm file",
        "rm ../../../mine",
        "cp a MINE/new",
        "cp a link",
        "symlink dangling -> MINE/new\ncp a dangling",
        "mv link/file b",
        "mv a link/new",
        "mkdir link/new/deeper",
        "chmod 000 link",
        "symlink link/new -> a",
        "unquote link/file",
        "unix2dos link/file",
    ];
    for (line, number) in lines.iter().zip(1..) {
        let script = format!("symlink link -> MINE\n{line}\n-- a --\n").replace("MINE", &mine);
        project.write(&format!("t/{number}.txtar"), script);
    }
    project.write("t/link.txtar", format!("symlink link -> {mine}\nrm link\n"));
    let before = project.fingerprint("mine");
    let report = project.run("run --format json").json();
    let reasons = report["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case["reason"].to_string());
    assert_eq!(
        reasons
            .filter(|reason| reason.contains("lies outside"))
            .count(),
        lines.len()
    );
    assert_eq!(report["summary"]["passed"], 1);
    assert_eq!(project.fingerprint("mine"), before);
    assert_eq!(project.list("mine"), ["file"]);
}

#[test]
fn a_script_sees_none_of_the_callers_variables_unless_they_are_inherited() {
    let project = project_with(&[(
        "a.txtar",
        "exec env\n! stdout ^PROJECT=\nstdout ^HOME=/no-home$\n",
    )]);
    project.run("run").exits(0);
    project.run("run --clean-env").exits(0);
    project
        .run("run --inherit-env")
        .prints("a.txtar:2 matches in stdout, and must not");
}

#[test]
fn large_input_and_background_output_do_not_block_each_other() {
    let script = "exec seq 200000\ncp stdout big\nstdin big\nexec cat &\nstdin big\nexec true\n\
                  wait\ncmp stdout big\n";
    project_with(&[("a.txtar", script)]).run("run").exits(0);
}

#[test]
fn a_variable_that_doubles_without_end_halts_the_script() {
    let script = format!("env A=x\n{}", "env A=$A$A\n".repeat(60));
    project_with(&[("a.txtar", &script)])
        .run("run")
        .prints("FAIL a.txtar: a.txtar:27: the values of its variables passed the limit");
}

#[test]
fn a_pipe_blocks_no_built_in_command() {
    let project = project_with(&[
        ("read.txtar", "exec mkfifo p\ngrep x p\n"),
        ("write.txtar", "exec mkfifo p\ncp stdout p\n"),
    ]);
    assert_eq!(
        project.run("run").verdicts(),
        ["FAIL read.txtar", "FAIL write.txtar"]
    );
}

#[test]
fn the_time_limit_ends_a_wait_and_the_programs_in_the_background() {
    let project = project_with(&[]);
    let pids = project.path("pids").display().to_string();
    let script = format!("! exec sh -c 'echo $$ > {pids}; exec sleep 600' &\nwait\n");
    project.write("t/a.txtar", script);
    project
        .run("run --timeout 1")
        .prints("FAIL a.txtar: a.txtar:2: timed out after 1s");
    assert_eq!(project.read("pids").lines().count(), 1);
}

#[test]
fn a_failure_that_comes_only_from_a_missing_program_is_noted() {
    project_with(&[("a.txtar", "! exec nope\n! stderr .\n")])
        .run("run")
        .exits(0)
        .prints("note: a.txtar:1 fails only because its program could not be run");
}
