//! A clean environment: a private home, and nothing of the caller's that could change a verdict.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::{Finished, Project, finish};
use crate::terminal::Terminal;

const SECRET: &str = "s3cr3t-value";

/// Runs Casebook with variables that change what programs do.
fn run_in_odd_environment(project: &Project, line: &str) -> Finished {
    let mut command = project.casebook(line);
    command.envs([("COLUMNS", "20"), ("TZ", "EAST-14"), ("LC_ALL", "C")]);
    command.envs([("TOOL_TOKEN", SECRET), ("GIT_DIR", "/no/repository")]);
    command.env("XDG_CONFIG_HOME", project.path("home/config"));
    let finished = finish(&mut command);
    project.assert_tidy();
    finished
}

fn mode(project: &Project, path: &str) -> u32 {
    let metadata = fs::metadata(project.path(path)).unwrap();
    metadata.permissions().mode() & 0o777
}

#[test]
fn a_case_gets_a_home_of_its_own_and_fixed_variables() {
    let project = Project::new();
    project.write("home/.toolrc", "mine");
    let steps = [
        r#"test ! -e ~/.toolrc && echo case > ~/.toolrc && touch "$XDG_CONFIG_HOME/a""#,
        r#"test -e ~/.config/a && test -d "$XDG_RUNTIME_DIR""#,
        r#"test -z "$COLUMNS$TOOL_TOKEN$PROJECT$GIT_DIR" && test "$(date +%Z)" = UTC"#,
        r#"test "$(locale charmap)" = UTF-8"#,
        "git config --global user.name Own && grep Own ~/.gitconfig",
    ];
    project.case("001-first", &steps, &[]);
    project.case("002-second", &steps, &[]);
    run_in_odd_environment(&project, "run --clean-env -j 1")
        .exits(0)
        .notes("in a clean environment");
    assert_eq!(project.read("home/.toolrc"), "mine");
    run_in_odd_environment(&project, "run").exits(1);
}

#[test]
fn the_xdg_folders_follow_a_home_that_the_case_sets() {
    let project = Project::new();
    let step = r#"test "$HOME" = "$PWD" && test -z "$XDG_CONFIG_HOME" && test $TZ = EST5"#;
    let env = ("env.json", r#"{"HOME": "<ROOT>", "TZ": "EST5"}"#);
    project.case("001-own-home", &[step], &[env]);
    run_in_odd_environment(&project, "run --clean-env").exits(0);
}

#[test]
fn the_umask_is_022_for_the_case_and_the_users_own_for_their_files() {
    for (umask, own_mode) in [("077", 0o600), ("002", 0o664)] {
        let project = Project::new();
        let listing = r"\A0022\n-rw-r--r--\n-r--------\n-rw-r--r--\n\z";
        let files = [
            ("manifest/given", ""),
            ("manifest/locked", ""),
            ("expected/stdout", listing),
        ];
        let step = "umask; touch made; ls -l given locked made | cut -c1-10";
        project.case("001-modes", &[step], &files);
        let script = format!(
            r#"chmod {own_mode:o} cases/*/manifest/given; chmod 400 cases/*/manifest/locked
            umask {umask}; "$0" run --clean-env --junit report.xml --record run.record &&
            echo umask | "$0" shell 1 --clean-env"#
        );
        project.shell(&script).exits(0).prints("0022");
        assert_eq!(mode(&project, "report.xml"), own_mode);
        assert_eq!(mode(&project, "run.record"), own_mode);
    }
}

#[test]
fn a_relative_path_for_coverage_is_made_absolute_in_every_mode() {
    for flag in ["", "--clean-env", "--inherit-env"] {
        let project = Project::new();
        let step = r#"touch "$LLVM_PROFILE_FILE" "$GOCOVERDIR/go" "$COVERAGE_FILE""#;
        project.case("001-covers", &[step], &[]);
        let script = format!(
            r#"mkdir out; LLVM_PROFILE_FILE=out/%p.profraw GOCOVERDIR=out \
            COVERAGE_FILE=./out/python "$0" run {flag}"#
        );
        project.shell(&script).exits(0);
        assert_eq!(project.list("out"), ["%p.profraw", "go", "python"]);
    }
}

#[test]
fn the_path_of_the_home_varies_without_showing_as_a_difference() {
    let project = Project::new();
    project.case("001-a", &["echo no ~/.toolrc >&2; exit 1"], &[]);
    project.case("002-b", &["echo no ~/.toolrc >&2; exit 1"], &[]);
    let report = project.run("run --clean-env --format json").json();
    assert_eq!(report["causes"].as_array().unwrap().len(), 1);

    project.script("other", r#"exec sh "$@""#);
    let compare = "compare --clean-env --bin /bin/sh --bin ./other";
    project.run(compare).exits(0);
}

#[test]
fn new_and_bless_generalize_the_home_and_never_write_to_the_real_one() {
    let project = Project::new();
    project.case("001-blessed", &["echo in ~/x"], &[]);
    project.write("cases/001-blessed/expected/stdout", r"\Aat .+/x\n\z");
    project.run("bless 1 --yes --clean-env").exits(0);
    let blessed = project.read("cases/001-blessed/expected/stdout");
    assert_eq!(blessed.trim(), r"\Ain .+/x\n\z");

    let step = "touch ~/.toolrc; echo wrote ~/.toolrc $(date +%Z) $USER.";
    project
        .run(&format!("new init --clean-env -- -c '{step}'"))
        .exits(0)
        .notes("the case's private home")
        .notes("nothing checks these: ~/.toolrc");
    let written = project.read("cases/002-init/expected/stdout");
    assert_eq!(written.trim(), r"\Awrote .+/\.toolrc UTC \.\n\z");
    assert!(!project.path("home/.toolrc").exists());
}

#[test]
fn the_explorer_shows_the_home_and_the_environment_of_a_record() {
    let project = Project::new();
    let step = r#"echo colour=blue > "$XDG_CONFIG_HOME/toolrc""#;
    let files = [("env.json", r#"{"OWN": "yes"}"#)];
    project.case("001-init", &[step], &files);
    project.run("run --clean-env --record run.record").exits(0);
    let mut terminal = Terminal::open(&project, r#"exec "$0" open run.record"#);
    terminal.sees("Home").sees("OWN=yes").sees("It is clean");
    terminal.sees("PATH  (inherited; values are not kept)");
    terminal.keys("\tG").sees("~/.config/toolrc");
    // A run from here is clean as well, or it would have no such folder to write to.
    terminal.keys("r").sees("1/1").sees("1 passed");
    terminal.keys("q").exits(0);
}

#[test]
fn a_result_is_not_taken_for_one_from_another_environment() {
    let project = Project::new();
    project.case("001-needs-project", &[r#"test -n "$PROJECT""#], &[]);
    project.run("run --record usual.record").exits(0);
    project
        .run("run --clean-env --record clean.record")
        .notes("-1 broke; 1 of them had run in another environment");
    project
        .run("open clean.record")
        .notes("recorded in a clean environment");
    let mut terminal = Terminal::open(&project, r#"exec "$0""#);
    terminal.sees("Stale: the environment has changed");
    terminal.keys("r");
    terminal.sees("Fixed, but its earlier result is from a clean environment");
    terminal.keys("q").exits(0);

    project.case("002-other", &["true"], &[]);
    project.run("run 2 --record other.record").exits(0);
    project
        .run("open clean.record other.record")
        .notes("did not all run in the same kind of environment");
}

#[test]
fn a_shell_reads_the_users_startup_file_and_then_is_clean() {
    let project = Project::new();
    project.case("001-shell", &["true"], &[]);
    project.write("home/.bashrc", "export FROM_RC=1; umask 077; PS1='mine> '");
    let script = r#"SHELL=bash COLUMNS=99 exec "$0" shell 1 --clean-env"#;
    let mut terminal = Terminal::open(&project, script);
    terminal.sees("mine> ");
    terminal.keys("sh -c 'touch ~/x; echo \"[$FROM_RC$PROJECT] $TZ $(umask)\"'\r");
    terminal.sees("[] UTC 0022").keys("exit\r").exits(0);
    assert!(!project.path("home/x").exists());
}
