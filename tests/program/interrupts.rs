//! Interrupting Casebook once, and more than once.

use std::io::Read;

use crate::support::{Project, collect, signal, wait_until};
use crate::terminal::Terminal;

/// Notes each SIGTERM, and goes on.
const STUBBORN: &str = r#"
    trap 'echo > "$PROJECT/asked"' TERM
    echo $$ >> "$PROJECT/pids"
    while :; do sleep 0.01; done"#;

#[test]
fn an_interrupt_sends_sigterm_before_sigkill() {
    let project = Project::new();
    project.case("001-stubborn", &[STUBBORN], &[]);
    let run = project.casebook("run").spawn().unwrap();
    project.wait_for("pids");
    signal(run.id(), "INT");
    collect(run).exits(130).prints("UNFINISHED 001-stubborn");
    assert!(project.path("asked").exists());
    project.assert_tidy();
}

#[test]
fn an_interrupt_that_a_wrapper_repeats_counts_once() {
    let project = Project::new();
    project.case("001-stubborn", &[STUBBORN], &[]);
    let run = project.casebook("run --junit j.xml").spawn().unwrap();
    project.wait_for("pids");
    let id = run.id();
    project
        .shell(&format!("kill -INT {id}; kill -TERM {id}; kill -INT {id}"))
        .exits(0);
    collect(run).exits(130);
    assert!(project.read("j.xml").contains("001-stubborn"));
    project.assert_tidy();
}

#[test]
fn a_second_interrupt_ends_a_run_that_is_stuck() {
    let project = Project::new();
    project.case("001-stubborn", &[STUBBORN], &[]);
    // Its last note, that a case did not finish, blocks on this pipe for good.
    let (mut stalled, writer) = std::io::pipe().unwrap();
    let mut filler = project.program("cat");
    let filler = filler.arg("/dev/zero").stdout(writer.try_clone().unwrap());
    let mut filler = filler.spawn().unwrap();
    let mut run = project.casebook("run").stderr(writer).spawn().unwrap();
    wait_until("the step has started", || {
        stalled.read_exact(&mut [0; 4096]).unwrap();
        project.path("pids").exists()
    });
    project.wait_for("pids");

    wait_until("Casebook has exited", || {
        signal(run.id(), "INT");
        run.try_wait().unwrap().is_some()
    });
    filler.kill().unwrap();
    filler.wait().unwrap();
    let step = project.read("pids").trim().parse().unwrap();
    assert!(!signal(step, "0"), "the step is still running");
    assert_eq!(collect(run).exits(130).verdicts(), [""; 0]);

    project.case("002-quick", &["true"], &[]);
    project.run("run 2").exits(0);
}

#[test]
fn a_second_interrupt_ends_an_explorer_whose_terminal_has_stalled() {
    use rustix::fs::{Mode, OFlags, open};
    use rustix::termios::{Action, tcflow};

    let project = Project::new();
    project.case("001-stubborn", &[STUBBORN], &[]);
    let script = r#"
        tty > tty
        stty -g > before
        sh -c 'echo $$ > explorer; exec "$0"' "$0"
        echo $? > code
        stty -g > after"#;
    let mut terminal = Terminal::open(&project, script);
    terminal.sees("001-stubborn").keys("r");
    project.wait_for("pids");
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let tty = open(project.read("tty").trim(), flags, Mode::empty()).unwrap();
    tcflow(&tty, Action::OOff).unwrap();

    let explorer = project.read("explorer").trim().parse().unwrap();
    wait_until("Casebook has exited", || !signal(explorer, "INT"));
    project.wait_for("after");
    assert_eq!(project.read("code"), "130\n");
    assert_eq!(project.read("after"), project.read("before"));
    let step = project.read("pids").trim().parse().unwrap();
    assert!(!signal(step, "0"), "the step is still running");
}

#[test]
fn ctrl_c_in_the_explorers_editor_never_ends_the_explorer() {
    let project = Project::new();
    project.case("001-any", &["true"], &[]);
    // The pause sets the interrupts apart, as a person's would be.
    let editor = r#"trap '' INT; for n in 1 2 3; do kill -INT 0; sleep 0.2; done; echo > edited"#;
    project.script("editor", editor);
    let mut terminal = Terminal::open(&project, r#"EDITOR=./editor exec "$0""#);
    terminal.sees("001-any").keys("e");
    project.wait_for("edited");
    terminal.sees("001-any").keys("r").sees("1 passed");
    terminal.keys("q").exits(0);
}
