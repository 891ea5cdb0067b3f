//! The explorer as a person uses it.

use crate::support::{Project, signal};
use crate::terminal::Terminal;

const HANGS: &str = r#"echo started-$((1+1)); sleep 600 & echo $! >> "$PROJECT/pids"; wait"#;

fn failing() -> Project {
    let project = Project::new();
    project.case(
        "001-times",
        &["pwd > where", "echo took 12 s"],
        &[("expected/stdout", "# why\ntook \\d+ ms\n")],
    );
    project
}

#[test]
fn a_failure_is_blessed_undone_and_fixed_in_the_editor() {
    let project = failing();
    project.script(
        "my tools/vi",
        r#"stty -echo; echo "$@" > "$PROJECT/arguments"; echo took > "$3""#,
    );
    let mut terminal = Terminal::open(&project, r#"EDITOR="'$PWD/my tools/vi' --wait" exec "$0""#);
    terminal
        .sees("Not run yet")
        .run_all()
        .sees("1 failed")
        .next_mismatch()
        .sees("Line 1 differs");
    terminal
        .bless()
        .sees("Bless the actual result?")
        .confirm()
        .sees("1 passed");
    assert_eq!(
        project.read("cases/001-times/expected/stdout"),
        "# why\ntook \\d+ s\n"
    );
    terminal
        .undo()
        .sees("1 failed")
        .open_editor()
        .sees("1 passed")
        .quit()
        .exits(0);
    assert!(project.read("arguments").starts_with("--wait +2 /"));
    project.assert_tidy();
}

#[test]
fn a_cause_is_blessed_and_undone_in_all_its_cases_and_another_failure_stays() {
    let project = Project::new();
    let expected = [("expected/stdout", "the file was saved")];
    for name in ["001-a", "002-b", "003-c"] {
        project.case(name, &["echo the file was stored; echo new > f"], &expected);
    }
    project.write("cases/003-c/expected/files/f", "old\n");
    let original = project.fingerprint("cases");
    let mut terminal = Terminal::open(&project, r#"exec "$0""#);
    terminal.sees("Not run yet").run_all().sees("3 failed");
    terminal.keys("o").sees("the simplest of 3 cases").bless();
    terminal.sees("in 3 cases?").confirm().sees("2 passed");
    assert!(
        project
            .read("cases/003-c/expected/stdout")
            .contains("stored")
    );
    assert_eq!(project.read("cases/003-c/expected/files/f"), "old\n");
    terminal.undo().sees("3 failed").quit().exits(0);
    assert_eq!(project.fingerprint("cases"), original);
}

#[test]
fn the_explorer_blesses_as_the_command_does() {
    let project = Project::new();
    let expected = [("expected/files/id", "old"), ("expected/stdout", "run as")];
    project.case("001-varies", &["echo $$ > id; echo runs as $$"], &expected);
    let refusal = "the file differs from run to run";
    project
        .run("bless 1")
        .exits(1)
        .prints(refusal)
        .prints(r"runs as \d+");

    // The result that `run` leaves in the memory has no snapshots of the files.
    project.run("run").exits(1);
    let mut terminal = Terminal::open(&project, r#"exec "$0""#);
    terminal
        .sees("2 failed")
        .next_mismatch()
        .bless()
        .sees(r"runs as \d+")
        .dismiss_preview();
    terminal
        .next_mismatch()
        .bless()
        .sees(refusal)
        .quit()
        .exits(0);
    assert_eq!(project.read("cases/001-varies/expected/files/id"), "old");
}

#[test]
fn a_shell_opens_on_a_replay_and_ctrl_c_in_it_is_its_own() {
    let project = failing();
    project.script("tool", r#"exec /bin/sh "$@""#);
    let mut terminal = Terminal::open(
        &project,
        r#"SHELL=/bin/sh PS1='ready> ' exec "$0" --bin ./tool"#,
    );
    terminal
        .sees("Not run yet")
        .run_case()
        .sees("1 failed")
        .previous_step()
        .open_shell()
        .sees("tool -c 'echo took 12 s'")
        .sees("ready>");
    terminal
        .enter("test $(cat where) = $PWD && tool -c 'echo yes-$((1+1))'")
        .sees("yes-2");
    terminal
        .enter("stty -echo; kill -INT $PPID; exit")
        .sees("After step 1");
    project.assert_tidy();
    terminal.quit().exits(0);
}

#[test]
fn every_way_out_restores_the_terminal_and_ends_the_run() {
    let leave_during_a_run = |leave: &dyn Fn(&mut Terminal), code| {
        let project = Project::new();
        project.case("001-hangs", &[HANGS], &[]);
        let mut terminal = Terminal::open(&project, r#"exec "$0""#);
        terminal.sees("Not run yet").run_case().sees("started-2");
        project.wait_for("pids");
        leave(&mut terminal);
        terminal.exits(code);
        project.assert_tidy();
    };
    leave_during_a_run(&|terminal| _ = terminal.quit(), 0);
    leave_during_a_run(&|terminal| _ = terminal.interrupt(), 0);
    for name in ["TERM", "HUP", "INT"] {
        leave_during_a_run(&|terminal| assert!(signal(terminal.pid(), name)), 130);
    }
}

#[test]
fn a_termination_during_a_shell_ends_both() {
    let project = failing();
    let mut terminal = Terminal::open(&project, r#"SHELL=/bin/sh PS1='ready> ' exec "$0""#);
    terminal
        .sees("Not run yet")
        .open_shell()
        .sees("ready>")
        .enter("stty -echo; kill -TERM $PPID")
        .exits(130);
    project.assert_tidy();
}

#[test]
fn cancelling_ends_the_run_and_the_explorer_goes_on() {
    let project = Project::new();
    project.case("001-hangs", &[HANGS], &[]);
    let mut terminal = Terminal::open(&project, r#"exec "$0""#);
    terminal.sees("Not run yet").run_case();
    project.wait_for("pids");
    terminal.cancel_run().sees("Cancelled");
    crate::support::wait_until("no sandbox", || {
        std::fs::read_dir(project.path("tmp")).unwrap().count() == 0
    });
    project.assert_tidy();
    terminal.quit().exits(0);
}

#[test]
fn ctrl_z_hands_the_terminal_back_until_fg() {
    let project = failing();
    let mut terminal = Terminal::open(&project, r#"set -m; "$0"; echo "suspended $?"; read _; fg"#);
    terminal
        .sees("Not run yet")
        .suspend()
        .sees("suspended 14")
        .is_restored();
    terminal.confirm().sees("Not run yet").quit().exits(0);
}

#[test]
fn a_child_cannot_reach_the_terminal() {
    let project = Project::new();
    project.case(
        "001-tty",
        &[r"printf '\033[?1049l\033]0;x\007'; sh -i; ! (echo > /dev/tty)"],
        &[],
    );
    Terminal::open(&project, r#"exec "$0""#)
        .sees("Not run yet")
        .run_case()
        .sees("1 passed")
        .sees("‹ESC›[?1049l")
        .quit()
        .exits(0);
}

#[test]
fn watching_follows_saves_by_rename_rebuilds_and_new_cases() {
    let project = failing();
    project.script("build/tool", r#"exec /bin/sh "$@""#);
    let mut terminal = Terminal::open(&project, r#"exec "$0" --watch --bin build/tool"#);
    terminal.sees("1 failed");
    project
        .shell("echo took > new && mv new cases/001-times/expected/stdout")
        .exits(0);
    terminal.sees("1 passed");
    project.shell("rm -r build").exits(0);
    project.script("build/tool", "exit 1");
    terminal.sees("step 1 exited 1");
    project.case("002-added", &["true"], &[("expected/exit-code", "1")]);
    terminal.sees("✓ 002-added").quit().exits(0);
}

#[test]
fn watching_survives_the_whole_corpus_being_replaced() {
    let project = failing();
    project
        .shell("cp -r cases failing; cp -r cases passing")
        .exits(0);
    project.write("passing/001-times/expected/stdout", "took");
    let mut terminal = Terminal::open(&project, r#"exec "$0" --watch"#);
    for removal in ["rm -r cases", "mv cases old"] {
        terminal.sees("✗ 001-times");
        project
            .shell(&format!("{removal} && cp -r passing cases"))
            .exits(0);
        terminal.sees("✓ 001-times");
        project
            .shell("cp failing/001-times/expected/stdout cases/001-times/expected")
            .exits(0);
    }
    terminal.sees("✗ 001-times");
    project.shell("rm -r cases").exits(0);
    terminal.sees("No cases are left");
    project.shell("cp -r passing cases").exits(0);
    terminal.sees("✓ 001-times").quit().exits(0);
}

#[test]
fn the_copied_command_keeps_the_flags_that_decide_a_verdict() {
    let project = failing();
    let mut terminal = Terminal::open(
        &project,
        r#"exec "$0" --timeout 0.5 --inherit-env --repeat 2 --no-known-failures"#,
    );
    terminal.sees("001-times").copy();
    for flag in [
        "--timeout=0.5",
        "--inherit-env",
        "--repeat=2",
        "--no-known-failures",
    ] {
        terminal.sees(flag);
    }
    terminal.quit().exits(0);
}

#[test]
fn remembered_results_open_and_go_stale() {
    let project = failing();
    project.run("run").exits(1);
    Terminal::open(&project, r#"exec "$0""#)
        .sees("1 failed")
        .sees("Line 1 differs")
        .quit()
        .exits(0);
    project.script("tool", r#"exec /bin/sh "$@""#);
    project.run("run --bin ./tool").exits(1);
    project.script("tool", r#"exec sh "$@""#);
    Terminal::open(&project, r#"exec "$0" --bin ./tool"#)
        .sees("the binary has changed")
        .quit()
        .exits(0);
    project.write("cases/001-times/expected/absent", "x");
    Terminal::open(&project, r#"exec "$0""#)
        .sees("the case has changed")
        .quit()
        .exits(0);
}

#[test]
fn a_record_is_explored_and_rerun_where_its_cases_are() {
    let project = failing();
    project.run("run --record r").exits(1);
    project.write("cases/001-times/expected/stdout", "took");
    let mut terminal = Terminal::open(&project, r#"exec "$0" open r"#);
    terminal
        .sees("Line 1 differs")
        .previous_step()
        .sees("After step 1")
        .bless()
        .sees("read-only")
        .run_case()
        .sees("1 passed")
        .quit()
        .exits(0);
}

#[test]
fn a_comparison_shows_one_binary_beside_the_other() {
    let project = failing();
    project.script("new", r#"/bin/sh "$@" | sed s/12/13/"#);
    let mut terminal = Terminal::open(&project, r#"exec "$0" compare --bin sh --bin ./new"#);
    terminal
        .sees("1 differ")
        .sees("- took 12 s")
        .sees("+ took 13 s")
        .next_binary()
        .sees("Output B")
        .quit()
        .exits(0);
}

#[test]
fn without_a_binary_a_path_can_be_typed() {
    let project = failing();
    let mut terminal = Terminal::open(&project, r#"PATH=/none CONFORMANCE_BIN= exec "$0""#);
    terminal
        .sees("no binary")
        .run_case()
        .sees("Which binary")
        .enter("/bin/s")
        .sees("cannot find the binary")
        .enter("h")
        .sees("1 failed")
        .quit()
        .exits(0);
}

#[test]
fn skipped_folders_and_a_run_that_cannot_be_remembered_are_warned_of() {
    let project = failing();
    project.case("002_misnamed", &["true"], &[]);
    project.write("not-a-folder", "");
    let script = r#"XDG_STATE_HOME=$PWD/not-a-folder exec "$0""#;
    let mut terminal = Terminal::open(&project, script);
    terminal.sees("002_misnamed").run_all();
    terminal.sees("cannot remember this run").quit().exits(0);
}

#[test]
fn a_binary_that_changes_during_a_run_is_warned_of_and_its_old_results_are_stale() {
    let project = Project::new();
    project.script("tool", r#"exec /bin/sh "$@""#);
    project.case("001-before", &["true"], &[]);
    project.case("002-rebuilds", &[r#"echo >> "$PROJECT/tool""#], &[]);
    project.case("003-after", &["true"], &[]);
    let mut terminal = Terminal::open(&project, r#"exec "$0" --bin ./tool --jobs 1"#);
    terminal.sees("Not run yet").run_all();
    terminal.sees("the binary changed during the run");
    terminal.sees("Stale: the binary").quit().exits(0);
}

#[test]
fn bless_asks_on_a_terminal() {
    let project = failing();
    Terminal::open(&project, r#"exec "$0" bless 1"#)
        .sees("Write this?")
        .enter("n")
        .exits(1);
    Terminal::open(&project, r#"exec "$0" bless 1"#)
        .sees("Write this?")
        .enter("y")
        .sees("PASS 001-times")
        .exits(0);
}

#[test]
fn a_file_that_git_ignores_is_noted_after_a_run_and_after_an_edit() {
    let project = Project::new();
    project.case(
        "001-ignored",
        &["true"],
        &[("manifest/.gitignore", "hidden"), ("manifest/hidden", "")],
    );
    project.shell("git init -q").exits(0);
    project.script("editor", r#"echo '[["-c", "echo edited"]]' > "$1""#);
    let mut terminal = Terminal::open(&project, r#"EDITOR=./editor exec "$0""#);
    terminal
        .sees("Git ignores this file")
        .open_editor()
        .sees("echo edited")
        .sees("Git ignores this file");
    terminal
        .run_case()
        .sees("1 passed")
        .sees("Git ignores this file")
        .quit()
        .exits(0);
}
