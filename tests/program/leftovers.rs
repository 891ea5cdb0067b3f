//! What a killed Casebook leaves behind, and what a later run does about it.

use std::os::unix::process::CommandExt;
use std::process::Child;

use crate::support::{Project, collect, finish, signal, wait_until};

const HANGS: &str = r#"echo $$ >> "$PROJECT/pids"; exec sleep 600"#;
/// Makes a file that is larger than [`killed_while_writing`] lets Casebook write.
const WRITES_MUCH: &str = "ulimit -S -f unlimited; seq 1500 > f";

fn start_hanging(project: &Project, line: &str) -> Child {
    let run = project.casebook(line).process_group(0).spawn().unwrap();
    project.wait_for("pids");
    run
}

fn kill(run: Child) {
    signal(run.id(), "KILL");
    assert_eq!(collect(run).code, None);
}

/// The system kills Casebook with SIGXFSZ as soon as it writes a file of more than a few blocks.
#[track_caller]
fn killed_while_writing(project: &Project, line: &str) {
    let run = project.shell(&format!(r#"ulimit -c 0; ulimit -S -f 2; exec "$0" {line}"#));
    assert_eq!(run.code, None, "{run:?}");
}

/// A process that nothing has reaped yet counts as ended.
fn wait_until_steps_end(project: &Project) {
    for pid in project.read("pids").split_whitespace() {
        wait_until(&format!("process {pid} has ended"), || {
            let state = std::fs::read_to_string(format!("/proc/{pid}/stat"));
            state.is_ok_and(|state| state.contains(") Z ")) || !signal(pid.parse().unwrap(), "0")
        });
    }
}

fn has_draft(project: &Project, folder: &str) -> bool {
    let is_draft = |name: &String| name.starts_with(".casebook-") && !name.ends_with(".ledger");
    project.list(folder).iter().any(is_draft)
}

#[test]
fn the_steps_die_with_casebook_even_if_its_whole_job_is_killed() {
    let project = Project::new();
    let background = r#"trap '' TERM HUP; sleep 600 >/dev/null 2>&1 & echo $! > child"#;
    let hangs = r#"echo $(cat child) $$ > "$PROJECT/pids"; exec sleep 600"#;
    project.case("001-hangs", &[background, hangs], &[]);
    let run = start_hanging(&project, "run");
    project
        .shell(&format!("kill -s KILL -- -{}", run.id()))
        .exits(0);
    assert_eq!(collect(run).code, None);
    wait_until_steps_end(&project);
}

#[test]
#[cfg(target_os = "linux")]
fn a_daemon_dies_with_casebook_and_a_visitor_to_its_folder_does_not() {
    let project = Project::new();
    let daemon = format!(r#"pwd > "$PROJECT/root"; setsid sh -c '{HANGS}' & wait"#);
    project.case("001-hangs", &[&daemon], &[]);
    let run = start_hanging(&project, "run");
    let root = project.read("root");
    let mut visitor = project.program("setsid");
    visitor.arg("cat").stdin(std::process::Stdio::piped());
    let visitor = visitor.current_dir(root.trim()).env("PWD", root.trim());
    let visitor = visitor.spawn().unwrap();
    kill(run);
    wait_until_steps_end(&project);
    collect(visitor).exits(0);
}

#[test]
fn a_later_run_removes_the_folders_and_drafts_of_a_killed_one() {
    let project = Project::new();
    project.case("001-hangs", &[HANGS], &[]);
    project.case("002-quick", &["true"], &[]);
    kill(start_hanging(
        &project,
        "run 1 --record out/r --junit out/j",
    ));
    wait_until_steps_end(&project);
    assert!(has_draft(&project, "out"));
    assert!(project.list("tmp").iter().any(|name| name.starts_with('c')));

    finish(&mut project.casebook("run 2")).exits(0);
    let left = project.shell("find . -name '*casebook-*'");
    assert_eq!(left.exits(0).stdout, "");
}

#[test]
fn kept_folders_and_the_users_own_files_are_never_removed() {
    let project = Project::new();
    project.case("001-is-kept", &["echo > f; false"], &[]);
    project.case("002-hangs", &[HANGS], &[]);
    project.case("003-quick", &["true"], &[]);
    // The first is named as the released version names a folder that it keeps.
    let lookalikes = [
        "tmp/casebook-Ab12Cd/work/f",
        "tmp/.casebook-Ab12Cd",
        "cases/.casebook-Ab12Cd/f",
        "out/.casebook-Ab12Cd",
    ];
    for path in lookalikes {
        project.write(path, "mine");
    }
    kill(start_hanging(&project, "run -j 1 --keep --record out/r"));
    project
        .shell("find tmp out cases -exec touch -t 200101010000 {} +")
        .exits(0);

    finish(&mut project.casebook("run 3 --record out/r")).exits(0);
    for path in lookalikes {
        assert_eq!(project.read(path), "mine");
    }
    assert_eq!(project.list("tmp").len(), 3);
    let files = project.shell("ls tmp/casebook-*/work/f");
    assert_eq!(files.stdout.lines().count(), 2);
}

#[test]
fn a_run_that_is_still_going_keeps_its_folders_and_drafts_however_old() {
    let project = Project::new();
    let waits = r#"echo $$ > "$PROJECT/pids"; until [ -e "$PROJECT/go" ]; do sleep 0.01; done"#;
    let file = [("manifest/f", "1"), ("expected/files/f", "1")];
    project.case("001-waits", &[waits], &file);
    project.case("002-quick", &["true"], &[]);
    let first = start_hanging(&project, "run 1 --record out/r");
    project
        .shell("find tmp out -exec touch -t 200101010000 {} +")
        .exits(0);
    let second = finish(&mut project.casebook("run 2 --record out/r"));
    project.write("go", "");
    second.exits(0);
    collect(first).exits(0);
    project.run("open out/r").prints("PASS 001-waits");
    assert_eq!(project.list("out"), ["r"]);
}

#[test]
fn a_killed_bless_leaves_the_case_as_it_was() {
    let project = Project::new();
    project.case("001-any", &[WRITES_MUCH], &[("expected/files/f", "old")]);
    let before = project.fingerprint("cases/001-any");
    killed_while_writing(&project, "bless 1 --yes");
    assert!(has_draft(&project, "cases"));
    assert_eq!(project.fingerprint("cases/001-any"), before);

    project.run("run").exits(1);
    assert_eq!(project.list("cases"), ["001-any"]);
}

#[test]
fn a_killed_new_leaves_no_case() {
    let project = Project::new();
    project.case("001-any", &["true"], &[]);
    killed_while_writing(&project, &format!("new big -- -c '{WRITES_MUCH}'"));
    assert!(has_draft(&project, "cases"));
    assert_eq!(project.shell("ls cases").stdout, "001-any\n");

    let run = project.run("run");
    assert_eq!(run.exits(0).verdicts(), ["PASS 001-any"]);
    assert_eq!(project.list("cases"), ["001-any"]);
}

#[test]
fn a_half_unpacked_corpus_is_removed_from_the_cache() {
    let project = Project::new();
    killed_while_writing(&project, "--list");
    assert!(has_draft(&project, "home/.cache/casebook"));

    finish(&mut project.casebook("--list")).exits(0);
    let left = project.shell("find home -name '.casebook-*'");
    assert_eq!(left.exits(0).stdout, "");
}
