//! `compare` and `--reference` with cases that call the binary by its name.

use crate::finding_files::TRANSCRIPT;
use crate::support::Project;

const COMPARE: &str = "compare --bin old/tool --bin new/other tests";

fn two_builds(cases: &[(&str, &str)]) -> Project {
    let project = Project::with_files(cases);
    project.script("old/tool", "echo ${1:-old}");
    project.script("new/other", "echo ${1:-new}");
    project
}

#[test]
fn both_go_by_the_first_name_and_no_path_of_the_run_differs() {
    let transcript = "  $ tool same; command -v tool; pwd; cd $TMPDIR; env > $CRAMTMP/a.t/env\n";
    let script = "exec tool same\nexec sh -c 'command -v tool; pwd; env > env'\n";
    let project = two_builds(&[("tests/a.t", transcript), ("tests/b.txtar", script)]);
    let same = project.run_bare(COMPARE);
    same.exits(0).prints("0 of 2 cases differ");
    assert!(!same.stderr.contains("no case runs"), "{}", same.stderr);
    project.write("tests/c.t", "  $ tool\n  old\n");
    let other = project.run_bare(COMPARE);
    other
        .exits(1)
        .prints("pass  fail  ≠ c.t")
        .prints("B 1 | new");
}

#[test]
fn cases_that_never_run_the_binary_get_a_warning() {
    let project = two_builds(&[("tests/a.t", "  $ \"$TESTDIR/../old/tool\"\n  old\n")]);
    let compare = project.run_bare(COMPARE);
    compare.notes("no case runs `tool` from PATH, so the binaries were not compared");
}

#[test]
fn a_skip_differs_only_from_a_verdict() {
    let project = two_builds(&[("tests/both.t", "  $ exit 80\n")]);
    let none = project.run_bare(COMPARE);
    none.exits(1).prints("INCOMPLETE: every case was skipped");
    project.write("tests/plain.t", TRANSCRIPT);
    let some = project.run_bare(COMPARE);
    some.exits(0).prints("0 of 2 cases differ, 1 skipped");
    project.write("tests/one.t", "  $ [ $(tool) = old ] || exit 80\n");
    for flag in ["", "--verdicts-only"] {
        let one = project.run_bare(&format!("{COMPARE} {flag}"));
        one.exits(1)
            .prints("pass  skip  ≠ one.t")
            .prints("B | skips: ");
    }
}

#[test]
fn what_one_side_goes_on_to_do_is_one_difference() {
    let script = "exec tool\nstdout old\nexec echo later\nexec echo last\nstdout never\n";
    let project = two_builds(&[("tests/a.txtar", script)]);
    let compare = project.run_bare(COMPARE);
    compare.exits(1).prints("A | fails at a.txtar:5");
    compare.prints("B | fails at a.txtar:2");
    assert_eq!(compare.stdout.matches("never ran").count(), 1);
    assert!(!compare.stdout.contains("later"), "{}", compare.stdout);
}

#[test]
fn a_reference_goes_by_the_name_of_the_binary_under_test() {
    let project = two_builds(&[
        ("tests/a.t", "  $ tool\n  new\n"),
        ("tests/b.t", "  $ [ $(tool) = old ] || exit 80\n  $ false\n"),
    ]);
    let flags = "--bin old/tool --reference new/other tests";
    let run = project.run_bare(&format!("run {flags}"));
    run.exits(1).notes("passes 1 of the 2 cases that failed");
    run.notes("the reference skips b.t: ");

    project.script("new/other", "echo from-the-$((1+1))nd");
    let mut terminal = project.explore_bare(flags);
    terminal.sees("a.t").run_case().sees("1/1");
    terminal.next_binary().sees("from-the-2nd").quit().exits(0);
}
