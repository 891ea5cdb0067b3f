//! Cases that skip themselves.

use crate::finding_files::{FAILING, TRANSCRIPT};
use crate::support::Project;

const SKIPPING: &str = "  $ exit 80\n";
const NOTHING_CHECKED: &str = "every case was skipped, so nothing was checked";

#[test]
fn a_skip_is_counted_apart_and_is_no_success_alone() {
    let project = Project::with_files(&[("a.t", TRANSCRIPT), ("b.txtar", "skip 'no luck'\n")]);
    let run = project.run_bare("run");
    run.exits(0).prints("SKIP b.txtar: no luck\n");
    run.prints("1 passed, 0 failed, 1 skipped");
    for line in ["run b.txtar --record r", "open r"] {
        project.run_bare(line).exits(1).notes(NOTHING_CHECKED);
    }
}

#[test]
fn a_shard_that_skips_everything_does_not_fail_the_merged_run() {
    let project = Project::with_files(&[("a.t", TRANSCRIPT), ("b.t", SKIPPING)]);
    project.run_bare("run --shard 1/2 --record 1").exits(0);
    project.run_bare("run --shard 2/2 --record 2").exits(1);
    let merged = project.run_bare("open 1 2");
    merged.exits(0).prints("1 passed, 0 failed, 1 skipped");
    project.run_bare("open 1").exits(1).notes("missing shard");
}

#[test]
fn a_skip_in_some_attempts_hides_no_failure_and_is_no_pass() {
    let transcript = r#"  $ code=$(head -n 1 "$TESTDIR/codes")
  $ tail -n +2 "$TESTDIR/codes" > rest && cp rest "$TESTDIR/codes"
  $ [ $code != 80 ] || exit 80
  $ echo $code
  0
"#;
    let project = Project::with_files(&[("a.t", transcript)]);
    for (codes, line) in [
        ("80 0 0", "(in 1 of 3 attempts; the others passed)"),
        ("0 80 80", "(in 2 of 3 attempts; the others passed)"),
        ("80 80 1", "FAIL a.t: a.t:"),
        ("1 80 80", "FAIL a.t: a.t:"),
        ("0 80 1", "FAIL a.t: flaky, failed 1 of 2 attempts"),
    ] {
        project.write("codes", codes.replace(' ', "\n"));
        project.run_bare("run --repeat 3").exits(1).prints(line);
    }
}

#[test]
fn a_skip_leaves_a_list_of_known_failures_as_it_is() {
    let files = [("a.t", TRANSCRIPT), ("b.t", SKIPPING), ("c.t", SKIPPING)];
    let project = Project::with_files(&files);
    project.write("known", "b.t: why\n");
    let run = project.run_bare("run --known-failures known --write-known-failures known");
    assert_eq!(
        run.exits(0).verdicts(),
        ["PASS a.t", "SKIP b.t", "SKIP c.t"]
    );
    assert_eq!(project.read("known"), "b.t: why\n");
    assert!(!run.stderr.contains("left out"), "{}", run.stderr);
}

#[test]
fn a_skip_is_remembered_but_fixes_and_breaks_nothing() {
    let project = Project::with_files(&[("a.t", TRANSCRIPT), ("b.t", FAILING), ("c.t", FAILING)]);
    project.run_bare("run").exits(1);
    project.write("a.t", SKIPPING);
    project.write("b.t", SKIPPING);
    project.run_bare("run").notes("+0 fixed, -0 broke");
    assert_eq!(project.run_bare("--list --failed").stdout, "c.t\n");
}

#[test]
fn the_explorer_shows_a_skip_as_a_result() {
    let project = Project::with_files(&[("a.txtar", "skip 'no luck'\n")]);
    let mut terminal = project.explore_bare("");
    terminal
        .sees("a.txtar")
        .run_all()
        .sees("Skipped: no luck")
        .sees("1/1");
    terminal.quit().exits(0);
}
