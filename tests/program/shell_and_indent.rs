//! Choosing the shell and the indentation of transcripts.

use crate::finding_files::{ARCHIVE, FAILING, TRANSCRIPT};
use crate::support::Project;

/// It is a case only with four spaces, and passes only under `bash -u`.
fn particular() -> Project {
    let transcript = "    $ [[ $- == *u* ]] && echo yes\n    yes\n";
    Project::with_files(&[("tests/a.t", transcript)])
}

#[test]
fn the_flags_reach_every_command() {
    let project = particular();
    for command in ["show", "tags", "--list", "check"] {
        project.run_bare(&format!("{command} tests")).exits(2);
        let line = format!("{command} tests --indent 4");
        project.run_bare(&line).exits(0);
    }
    project.run_bare("run tests --indent 4").exits(1);
    for command in ["run", "bless", "check --run", "shell"] {
        let line = format!("{command} tests/a.t --indent 4 --shell 'bash -u'");
        project.run_bare(&line).exits(0);
    }
    let compare = "compare --bin sh --bin sh tests --indent 4 --shell 'bash -u'";
    project.run_bare(compare).exits(0).prints("pass  pass");
}

#[test]
fn each_file_can_set_both_and_the_flags_win() {
    let runner = "shell = bash\nshell-opts = -u\nindent: 4\nverbose = True\n";
    for (file, content) in [
        ("casebook.toml", "[cram]\nshell = 'bash -u'\nindent = 4"),
        (
            "casebook.toml",
            "cram = { shell = ['bash', '-u'], indent = 4 }",
        ),
        (".cramrc", &format!("# Ours.\n[cram]\n{runner}")),
        (
            ".cramrc",
            &format!("\u{feff}[cram]\n{runner}").replace('\n', "\r\n"),
        ),
        (".pryskrc", &format!("[prysk]\n{runner}")),
    ] {
        let project = particular();
        project.write(file, content);
        let run = project.run_bare("run tests");
        run.exits(0).notes(&format!("using ./{file}"));
        project.run_bare("run tests --shell sh").exits(1);
        project.run_bare("run tests --indent 2").exits(2);
    }
}

#[test]
fn the_project_file_wins_over_the_runners_key_by_key() {
    let project = particular();
    project.write("other.ini", "[cram]\nshell = sh\nindent = 4\n");
    project.write("casebook.toml", "[cram]\nshell = ['./my shell', '-u']");
    project.script("my shell", r#"exec bash "$@""#);
    let run = project.shell(r#"cd tests && CRAMRC=../other.ini "$0" run"#);
    run.exits(0).prints("PASS tests/a.t");
}

#[test]
fn a_bad_value_names_its_place_and_its_fix() {
    for (file, content, flags, error) in [
        (
            "none",
            "",
            "--shell nosh",
            "--shell: cannot find or run the shell `nosh`",
        ),
        ("none", "", "--shell ''", "write a program and any options"),
        ("none", "", "--indent 0", "0 is not in 1..=255"),
        (
            "casebook.toml",
            "[cram]\nshell = 'nosh'",
            "",
            "./casebook.toml:2: cannot find",
        ),
        (
            ".cramrc",
            "[cram]\nshell = nosh",
            "",
            "./.cramrc: cannot find",
        ),
        (
            ".cramrc",
            "[cram]\nindent = two",
            "",
            "./.cramrc: `indent` is `two`; write",
        ),
        (
            ".cramrc",
            "[cram]\nshell-opts = '-e",
            "",
            "has an open quote",
        ),
        (".cramrc", "indent = 4", "", "put [cram] on a line above it"),
        (".cramrc", "[cram\nindent = 4", "", "not a valid INI file"),
    ] {
        let project = Project::with_files(&[("a.t", TRANSCRIPT), (file, content)]);
        let run = project.run_bare(&format!("run a.t {flags}"));
        run.exits(2).notes(error);
    }
}

#[test]
fn a_missing_shell_stops_only_transcripts() {
    let project = Project::with_files(&[("a.txtar", ARCHIVE), (".cramrc", "[cram]\nshell = no")]);
    project.run_bare("run").exits(0);
}

#[test]
fn a_result_under_another_shell_is_from_another_environment() {
    let project = particular();
    project.run_bare("run tests --indent 4").exits(1);
    let run = project.run_bare("run tests --indent 4 --shell 'bash -u'");
    run.notes("+1 fixed, -0 broke; 1 of them had run in another environment");
}

#[test]
fn the_suggested_command_finds_the_same_cases_and_shell() {
    let project = Project::with_files(&[("tests/a.t", FAILING)]);
    let mut terminal = project.explore_bare("run tests --shell 'bash -u' --indent 2");
    terminal.sees("casebook --failed tests '--shell=bash -u' --indent=2");
}
