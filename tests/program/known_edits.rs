//! Bringing a list of known failures up to date: its reasons, from a record, and in the explorer.

use crate::changes::{build, three_cases};
use crate::terminal::Terminal;

#[test]
fn a_reason_is_the_cause_and_is_renewed_unless_a_person_wrote_it() {
    let project = three_cases();
    let write = "run --bin ./tool --write-known-failures list";
    project.script("tool", "echo not implemented >&2; exit 1");
    project.run(write).notes("3 cases added");
    let written = project.read("list");
    let lines: Vec<&str> = written.lines().collect();
    assert!(lines[1].contains("not implemented"), "{written}");
    let edited = lines[2].replace("not implemented", "waits for Ann");
    let indented = lines[1].replace("001-a: ", "  1:  ");
    let by_hand = format!("003-c\r\n\r\n# soon\r\n{edited}\r\n{indented} \r\n");
    project.write("list", &by_hand);
    project.run(write).notes("0 reasons renewed");
    assert_eq!(project.read("list"), by_hand);

    project.script("tool", "echo out of memory >&2; exit 1");
    project
        .run(write)
        .notes("0 cases added, 0 removed, 1 reason renewed");
    let renewed = project.read("list");
    let kept = format!("003-c\r\n\r\n# soon\r\n{edited}\r\n  1:  ");
    let reason = renewed.strip_prefix(&kept).unwrap();
    assert!(
        reason.contains("out of memory") && reason.ends_with(") \r\n"),
        "{reason}"
    );
    let run = project.run("run 1 --bin ./tool --known-failures list");
    run.exits(0).prints("out of memory");
    assert!(!run.stdout.contains("(auto"), "{}", run.stdout);
}

#[test]
fn a_record_gives_the_list_that_its_run_would_have() {
    let project = three_cases();
    build(&project, "a b");
    for list in ["from-run", "from-record"] {
        project.write(list, "003-c: fixed by now\n009-elsewhere: mine\n");
    }
    project.run("run --bin ./tool --record r --write-known-failures from-run");
    project
        .run("open r --write-known-failures from-record")
        .exits(1)
        .notes("2 cases added, 1 removed");
    assert_eq!(project.read("from-record"), project.read("from-run"));
    project.run("open r --known-failures from-record").exits(0);
    project
        .run("open r --write-known-failures r")
        .exits(2)
        .notes("the same file");
}

#[test]
fn the_explorer_starts_a_list_uses_it_and_undoes_it() {
    let project = three_cases();
    build(&project, "a b");
    project.run("run --bin ./tool --record r").exits(1);
    for arguments in ["--bin ./tool", "open r --bin ./tool"] {
        let mut terminal = Terminal::open(&project, &format!(r#"exec "$0" {arguments}"#));
        terminal
            .sees("2 failed")
            .keys("B")
            .sees("known.txt (new): 2 cases added");
        assert!(!project.path("known.txt").exists());
        terminal
            .confirm()
            .sees("Pass --known-failures known.txt")
            .sees("2 known");
        terminal.run_all().sees("3/3").sees("2 known");
        project.run("open r --known-failures known.txt").exits(0);
        terminal
            .undo()
            .sees("Undid the edit to known.txt")
            .sees("2 failed");
        assert!(!project.path("known.txt").exists());
        terminal.quit().exits(0);
    }
}

#[test]
fn the_explorer_leaves_stale_results_out_and_a_changed_list_alone() {
    let project = three_cases();
    build(&project, "");
    project.run("run --bin ./tool").exits(0);
    let list = "# mine\n001-a: x\n002-b: y\n";
    project.write("list", list);
    project.write("cases/002-b/expected/stdout", "other");
    let mut terminal = Terminal::open(&project, r#"exec "$0" --bin ./tool --known-failures list"#);
    terminal.sees("2 now pass").sees("1 stale").keys("B");
    terminal.sees("- 001-a: x").sees("This leaves out 1 case");
    project.write("list", format!("{list}# more\n"));
    terminal.confirm().sees("has changed on disk");
    terminal
        .keys("B")
        .sees("1 removed")
        .confirm()
        .sees("1 now pass");
    assert_eq!(project.read("list"), "# mine\n002-b: y\n# more\n");
    terminal.quit().exits(0);
}
