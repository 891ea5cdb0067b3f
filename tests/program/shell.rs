//! A shell inside a case.

use crate::support::{Finished, Project};
use crate::terminal::Terminal;

fn three_steps(second: &str) -> Project {
    let project = Project::new();
    project.case("001-steps", &["touch one", second, "touch three"], &[]);
    project
}

/// Gives the shell these commands through a pipe.
fn run_in_shell(project: &Project, arguments: &str, commands: &str) -> Finished {
    project.write("commands", commands);
    let finished = project.shell(&format!(r#""$0" shell {arguments} < commands"#));
    project.assert_tidy();
    finished
}

#[test]
fn it_opens_before_the_last_step_or_before_the_one_that_is_named() {
    let project = three_steps("touch two");
    let last = run_in_shell(&project, "1", "ls -A");
    last.exits(0).notes("Next is step 3 of 3");
    assert_eq!(last.stdout, "one\ntwo\n");
    assert_eq!(
        run_in_shell(&project, "1 --step 2", "ls -A").stdout,
        "one\n"
    );
    assert_eq!(run_in_shell(&project, "1 --step 1", "ls -A").stdout, "");
}

#[test]
fn it_opens_before_an_earlier_step_that_ends_the_case_and_says_so() {
    for (second, arguments, said) in [
        ("touch two; exit 3", "1", "Step 2 exited 3, which ends"),
        ("touch two; exit 3", "1 --step 3", "Step 2 exited 3"),
        ("touch two; sleep 600", "1 --timeout 2", "Step 2 was halted"),
    ] {
        let finished = run_in_shell(&three_steps(second), arguments, "ls -A");
        finished.exits(0).notes(said).notes("Next is step 2 of 3");
        assert_eq!(finished.stdout, "one\n");
    }
}

#[test]
fn what_cannot_have_a_shell_is_an_error() {
    let project = three_steps("true");
    project.case("002-broken", &["true"], &[("command", "[")]);
    for (arguments, error) in [
        (
            "1 --step 4",
            "has no step 4; give --step a number from 1 to 3",
        ),
        ("1 --step 0", "has no step 0"),
        ("'*'", "selects 2 cases"),
        ("2", "the case is broken: command"),
    ] {
        project
            .run(&format!("shell {arguments}"))
            .exits(2)
            .notes(error);
    }
    let missing = project.shell(r#"SHELL=/no/shell "$0" shell 1"#);
    missing.exits(2).notes("/no/shell cannot be run");
}

#[test]
fn a_script_finds_the_files_beside_it_and_its_neighbours_shadow_nothing() {
    let project = three_steps("true");
    project.script(
        "build/tool",
        r#"cat "$(dirname "$0")/data" >&2; exec sh "$@""#,
    );
    project.write("build/data", "beside it\n");
    let commands = "tool -c 'ls -A'; command -v tool";
    let alone = run_in_shell(&project, "1 --bin build/tool", commands);
    alone
        .notes("beside it")
        .prints("one\n")
        .prints("/build/tool\n");

    project.script("build/ls", "echo shadowed");
    let with_neighbour = run_in_shell(&project, "1 --bin build/tool", commands);
    with_neighbour.notes("beside it").prints("one\n");
}

#[test]
fn a_debugger_finds_the_native_program_itself_under_its_name() {
    let project = three_steps("true");
    project.shell("mkdir build; cp /bin/sh build/tool").exits(0);
    let commands = r#"test "$(command -v tool)" -ef "$PROJECT/build/tool" && echo same"#;
    run_in_shell(&project, "1 --bin build/tool", commands).prints("same");
    project.script("build/ls", "echo shadowed");
    run_in_shell(&project, "1 --bin build/tool", commands).prints("same");
}

#[test]
fn a_case_that_hides_every_tool_still_has_the_debuggers() {
    let project = Project::new();
    let env = r#"{"PATH": "<ROOT>/bin"}"#;
    project.case("001-bare", &["true"], &[("env.json", env)]);
    project.script("tools/gdb", "echo debugging");
    let script = r#"echo 'gdb; command -v ls || echo no ls' | PATH=$PWD/tools:$PATH "$0" shell 1"#;
    let finished = project.shell(script);
    finished
        .notes("Added to it: gdb")
        .prints("debugging\nno ls\n");
}

#[test]
fn bash_has_the_command_one_key_away_and_the_cases_text_stays_text() {
    let project = Project::new();
    let step = "printf %s \"$GREETING\" '$(touch made) !! \\ \x1b[2J\n' > \"$PROJECT/printed\"";
    let env = r#"{"GREETING": "`touch made`", "HOME": "<ROOT>"}"#;
    project.case("001-odd", &[step], &[("env.json", env)]);
    project.write("home/.bashrc", "PS1='ready> '; GREETING=lost; cd /");
    project.write("home/.bash_history", "mine\n");
    let mut terminal = Terminal::open(&project, r#"SHELL=bash exec "$0" shell 1"#);
    terminal.sees("the Up key").sees("ready>").enter("\x1b[A");
    terminal.enter(r#"echo "files: $(ls -A | wc -l | tr -d ' ') in ${PWD##*/}""#);
    terminal.sees("files: 0 in work");
    let printed = "`touch made`$(touch made) !! \\ \x1b[2J\n";
    assert_eq!(project.read("printed"), printed);
    terminal.enter("exit").exits(0);
    assert_eq!(project.read("home/.bash_history"), "mine\n");
    project.assert_tidy();
}

#[test]
fn every_way_out_of_the_shell_restores_the_terminal() {
    for (line, code) in [
        ("kill -INT $PPID; stty raw -echo; exit", 0),
        ("stty raw -echo; kill -KILL $$", 0),
        ("stty -echo; kill -TERM $PPID", 130),
    ] {
        let project = three_steps("true");
        let script = r#"SHELL=/bin/sh PS1='ready> ' exec "$0" shell 1"#;
        let mut terminal = Terminal::open(&project, script);
        terminal.sees("ready>").enter(line).exits(code);
        project.assert_tidy();
    }
}

#[test]
fn ctrl_c_during_the_replay_opens_no_shell() {
    let project = three_steps("sleep 600");
    let mut terminal = Terminal::open(&project, r#"exec "$0" shell 1"#);
    terminal.sees("Replaying step 2").interrupt().exits(130);
    project.assert_tidy();
}
