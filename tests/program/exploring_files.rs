//! Transcripts and scripts in the explorer, and a shell inside them.

use crate::support::{Finished, Project};
use crate::terminal::Terminal;

const TRANSCRIPT: &str = r#"Defines things.

  $ mkdir sub; cd sub; umask 027
  $ plain='$(touch made) '\''
  > x'; export SHOWN=yes; unset TZ
  $ alias hi='echo hi'
  $ greet() {
  >   hi "$1"
  > }
  $ echo 'other() { echo other; }' > lib; . ./lib
  $ trap 'touch "$TESTDIR/trapped"' EXIT
  $ sleep 600 >/dev/null 2>&1 & echo $! > pid
  $ other
  other
  $ for name in you; do
  >   greet "$name!"
  > done
  hi me!
"#;

const SCRIPT: &str = "\
exec sh -c 'echo $$ > pid; exec sleep 600' &
env 'NAME=$(touch made) x'
mkdir sub
cd sub
stdin ../input
! exec sh -c 'cat; echo \"$0\"; exit 1' $NAME
stdout absent
exec echo later
-- input --
from the archive
";

fn project_with(name: &str, text: &str) -> Project {
    let project = Project::new();
    project.write(&format!("tests/{name}"), text);
    project
}

/// The shell gets these commands through a pipe, and no binary is named.
fn in_shell(project: &Project, shell: &str, arguments: &str, commands: &str) -> Finished {
    project.write("commands", commands);
    let line = format!(r#"unset CONFORMANCE_BIN; SHELL={shell} "$0" shell {arguments} < commands"#);
    let finished = project.shell(&line);
    project.assert_tidy();
    finished
}

fn on_terminal(project: &Project, shell: &str, arguments: &str) -> Terminal {
    project.write("home/.bashrc", "PS1='ready> '; SHOWN=lost; cd /");
    let settings = format!("unset CONFORMANCE_BIN; SHELL={shell} PS1='ready> '");
    Terminal::open(project, &format!(r#"{settings} exec "$0" {arguments}"#))
}

#[test]
fn a_shell_has_what_the_commands_of_a_transcript_left() {
    let project = project_with("a.t", TRANSCRIPT);
    let commands = r#"echo "${PWD##*/} $plain"; greet you; umask; ls
        sh -c 'echo "$SHOWN ${plain-unexported} ${TZ-unset}"'; kill -0 $(cat pid) && echo alive"#;
    for shell in ["sh", "bash"] {
        let finished = in_shell(&project, shell, "tests/a.t", commands);
        finished.exits(0).notes("Next is step 9 of 9 (line 15)");
        let seen = "sub $(touch made) '\nx\nhi you\n0027\nlib\npid\nyes unexported unset\nalive\n";
        assert_eq!(finished.stdout, seen);
        assert_eq!(project.list("tests"), ["a.t"]);
    }
}

#[test]
fn what_a_transcript_redefines_does_not_keep_its_shell_from_answering() {
    let text = r#"  $ set -eux; IFS=:; alias printf=false; read() { :; }; pwd() { :; }
  $ mkdir "it's"; cd "it's"; export PATH=/nowhere; readonly plain=1
  $ true
"#;
    let project = project_with("a.t", text);
    for shell in ["sh", "bash"] {
        let arguments = format!("tests/a.t --shell {shell}");
        let finished = in_shell(&project, "sh", &arguments, "echo $PATH $plain ${PWD##*/}");
        assert_eq!(finished.stdout, "/nowhere 1 it's\n");
    }
}

#[test]
fn a_function_from_another_file_is_there_or_is_said_to_be_missing() {
    let project = project_with("a.t", TRANSCRIPT);

    let with_bash = in_shell(&project, "bash", "tests/a.t --shell bash", "other");
    assert_eq!(with_bash.stdout, "other\n");
    let with_sh = in_shell(&project, "bash", "tests/a.t", "other");
    assert_ne!(
        with_sh.stdout == "other\n",
        with_sh.stderr.contains("You lack other")
    );
}

#[test]
fn a_shell_opens_before_the_first_command_and_before_one_that_ends_the_case() {
    let project = project_with("a.t", "  $ touch one\n  $ echo why; exit 80\n  $ true\n");
    assert_eq!(
        in_shell(&project, "sh", "tests/a.t --step 1", "ls").stdout,
        ""
    );
    let finished = in_shell(&project, "sh", "tests/a.t", "ls");
    finished
        .notes("Step 2 skipped (why)")
        .notes("Next is step 2");
    assert_eq!(finished.stdout, "one\n");
}

#[test]
fn bash_has_all_the_lines_of_the_next_command_one_key_away() {
    let project = project_with("a.t", TRANSCRIPT);
    let mut terminal = on_terminal(&project, "bash", "shell tests/a.t");
    terminal.sees("ready>").enter("\x1b[A").sees("hi you!");
    terminal
        .enter("echo $SHOWN in ${PWD##*/}")
        .sees("yes in sub");
    terminal.enter("exit").exits(0);
    project.assert_tidy();
}

#[test]
fn the_command_of_a_script_is_offered_with_its_variables_and_its_input() {
    let project = project_with("a.txtar", SCRIPT);
    let mut terminal = on_terminal(&project, "bash", "shell tests/a.txtar");
    terminal
        .sees("Step 6 failed at a.txtar:7")
        .sees("Next is step 6 of 7");
    terminal.sees("ready>").enter("\x1b[A");
    terminal.sees("from the archive\n$(touch made) x\n");
    terminal.enter(r#"kill -0 $(cat ../pid) && echo "$HOME ${PWD##*/} [$(ls)]""#);
    terminal.sees("/no-home sub []").enter("exit").exits(0);
    project.assert_tidy();
}

#[test]
fn after_the_last_command_the_transcripts_shell_is_still_alive() {
    let text = "  $ trap 'rm kept' EXIT\n  $ touch kept; pid=$$; alias hi='echo hi'\n";
    let project = project_with("a.t", text);
    let mut terminal = on_terminal(&project, "sh", "tests");
    terminal.sees("Not run yet").run_all().sees("1 passed");
    terminal
        .open_shell()
        .sees("Every step has run")
        .sees("ready>");
    terminal.enter("kill -0 $pid && hi $(ls)").sees("hi kept");
    terminal.enter("exit").sees("1 passed").quit().exits(0);
    project.assert_tidy();
}

#[test]
fn a_transcript_is_blessed_undone_and_edited_at_its_line() {
    let text = "Says so.\n\n  $ echo one; echo two\n  o.e (re)\n  too\n";
    let project = project_with("deep/a.t", text);
    project.write("tests/deep/b.t", "  $ exit 80\n");
    project.script("vi", r#"echo "$@" > "$PROJECT/arguments""#);
    let script = r#"unset CONFORMANCE_BIN; EDITOR=./vi exec "$0" tests"#;
    let mut terminal = Terminal::open(&project, script);
    terminal
        .sees("Not run yet")
        .run_all()
        .sees("1 failed  1 skipped");
    terminal
        .next_mismatch()
        .bless()
        .sees("Bless the actual result?");
    terminal.confirm().sees("Wrote deep/a.t.").sees("1 passed");
    assert_eq!(project.read("tests/deep/a.t"), text.replace("too", "two"));
    terminal.undo().sees("1 failed").open_editor();
    project.wait_for("arguments");
    terminal.sees("1 failed").quit().exits(0);
    assert_eq!(project.read("tests/deep/a.t"), text);
    let file = project.path("tests/deep/a.t");
    assert_eq!(
        project.read("arguments"),
        format!("+5 {}\n", file.display())
    );
    project.assert_tidy();
}
