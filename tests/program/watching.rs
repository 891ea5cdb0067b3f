//! Running cases again when the program under test changes.

use std::process::{Child, Stdio};

use crate::support::Project;
use crate::terminal::Terminal;

/// The case prints what `src/lib.sh` says, and passes if that is `right`.
fn program_of_many_files() -> Project {
    let project = Project::new();
    project.write("src/lib.sh", "echo first-$((1+1))");
    project.script("tool", r#"exec /bin/sh "$@""#);
    let step = r#". "$PROJECT/src/lib.sh""#;
    project.case("001-says", &[step], &[("expected/stdout", "right")]);
    project
}

fn watch(project: &Project, flags: &str) -> Terminal {
    let mut terminal = Terminal::open(project, &format!(r#"exec "$0" --bin ./tool {flags}"#));
    terminal.sees("first-2");
    terminal
}

/// A shell script that runs until this is dropped.
struct Background(Child);

impl Background {
    fn start(project: &Project, script: &str) -> Self {
        let mut command = project.program("sh");
        command.args(["-c", script]).stdin(Stdio::piped());
        Self(command.spawn().unwrap())
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn a_watched_folder_follows_saves_by_rename_new_folders_and_its_own_replacement() {
    let project = program_of_many_files();
    let mut terminal = watch(&project, "--watch-path src");
    project.write("new", r#"cat "$PROJECT/src/a/b/part.rb""#);
    project.shell("mv new src/lib.sh").exits(0);
    terminal.sees("No such file");
    project.write("src/a/b/part.rb", "in a new folder");
    terminal.sees("in a new folder");
    project.write("src/a/b/part.rb", "changed there");
    terminal.sees("changed there");
    project.shell("rm -r src").exits(0);
    project.write("src/lib.sh", "echo replaced");
    terminal.sees("replaced");
    project.write("src/lib.sh", "echo right");
    terminal.sees("✓ 001-says").quit().exits(0);
}

#[test]
fn a_watched_file_follows_one_save_by_rename_after_another() {
    let project = program_of_many_files();
    let mut terminal = watch(&project, "--watch-path cases --watch-path src/lib.sh");
    for word in ["second", "third"] {
        project.write("new", format!("echo {word}"));
        project.shell("mv new src/lib.sh").exits(0);
        terminal.sees(word);
    }
    terminal.quit().exits(0);
}

#[test]
fn a_path_that_is_not_there_is_an_error() {
    let project = program_of_many_files();
    project
        .run("--watch-path scr")
        .exits(2)
        .notes("cannot watch scr: No such file");
    project
        .run("--watch-path src --record r")
        .exits(2)
        .notes("cannot be used with");
}

#[test]
fn what_the_program_and_casebook_write_in_a_watched_folder_does_not_run_it_for_ever() {
    let project = program_of_many_files();
    let writes = r#"
        cd "$PROJECT/src"; mkdir -p __pycache__ .git out
        for file in __pycache__/a .git/a a.record count out/$$; do echo $$ >> $file; done
        echo same > generated.py; echo first-$((1+1))"#;
    project.write("src/lib.sh", writes);
    project.write("src/count", "");
    // This holds `TMPDIR` and the memory between runs too.
    let script = r#"XDG_STATE_HOME=$PWD/state exec "$0" --bin ./tool --watch-path ."#;
    let mut terminal = Terminal::open(&project, script);
    terminal.sees("count changes whenever").sees("✗ 001-says");
    let runs = || project.read("src/count").lines().count();
    project.write("src/lib.sh", format!("{writes}; echo right"));
    terminal.sees("✓ 001-says");
    // Nothing marks the end of a loop, so another case takes long enough for one to show.
    let before = runs();
    project.case("002-later", &["sleep 1"], &[]);
    terminal.sees("✓ 002-later").quit().exits(0);
    assert!(runs() <= before + 1, "{before} runs, and then {}", runs());
}

#[test]
fn streams_of_other_changes_do_not_starve_a_slow_case() {
    let project = program_of_many_files();
    project.case("002-other", &["true"], &[]);
    let mut terminal = watch(&project, "--watch-path src");
    let files = "cases/notes cases/002-other/expected/absent src/data src/busy.py";
    let stream = format!("while sleep 0.02; do for f in {files}; do echo x >> $f; done; done");
    let _stream = Background::start(&project, &stream);
    project.script("tool", "sleep 1; echo right");
    terminal.sees("✓ 001-says").sees("busy.py keeps changing");
    terminal.quit().exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_binary_does_not_run_until_its_writer_has_closed_it() {
    use std::io::Write;

    use crate::support::wait_until;

    let project = program_of_many_files();
    let mut terminal = watch(&project, "--watch");
    terminal.sees("✗ 001-says");
    let mut writer = Background::start(&project, "exec cat > tool");
    let mut input = writer.0.stdin.take().unwrap();
    input.write_all(b"#!/bin/sh\necho half\n").unwrap();
    terminal.sees("The binary is changing").sees("1 stale");
    wait_until("half is written", || project.read("tool").contains("half"));
    terminal.run_case().sees("Waiting to run");
    input.write_all(b"echo right\n").unwrap();
    drop(input);
    terminal.sees("✓ 001-says").quit().exits(0);
}

#[test]
fn only_a_listed_case_waits_for_the_version() {
    let project = program_of_many_files();
    project.case("002-listed", &["false"], &[]);
    let list = "release: 1.0.0\n002-listed a bug\n";
    project.write("cases/known/1.0.0.txt", list);
    let tool = r#"
        if [ "$1" != --version ]; then touch "$PROJECT/ran"; exec /bin/sh "$@"; fi
        until [ -e "$PROJECT/ran" ]; do sleep 0.05; done; echo tool 1.0.0"#;
    project.script("tool", tool);
    let mut terminal = watch(&project, "--watch");
    terminal.sees("tool 1.0.0").sees("! 002-listed");
    terminal.quit().exits(0);
}
