//! Watching the cases that are single files, and their helpers, with no binary.

use crate::finding_files::{ARCHIVE, FAILING, TRANSCRIPT};
use crate::support::Project;

const WITH_HELPER: &str = "  $ . \"$TESTDIR/setup.sh\"\n  right\n";

#[test]
fn a_file_that_is_edited_added_or_removed_is_followed() {
    let project = Project::with_files(&[("tests/a.t", FAILING)]);
    let mut terminal = project.explore_bare("tests --watch");
    terminal.sees("✗ a.t");
    project.write("tests/a.t", TRANSCRIPT);
    terminal.sees("✓ a.t");
    project.write("tests/sub/b.txtar", ARCHIVE);
    terminal.sees("2 passed");
    project.shell("rm tests/a.t").exits(0);
    terminal.sees("1 passed").quit().exits(0);
}

#[test]
fn a_helper_reruns_the_transcripts_however_they_were_named() {
    for named in ["tests", "tests/a.t"] {
        let files = [("tests/a.t", WITH_HELPER), ("tests/setup.sh", "echo wrong")];
        let project = Project::with_files(&files);
        let mut terminal = project.explore_bare(&format!("{named} --watch"));
        terminal.sees("✗ a.t");
        project.write("tests/setup.sh", "echo right");
        terminal.sees("✓ a.t").quit().exits(0);
    }
}

#[test]
fn a_linked_file_is_followed() {
    let project = Project::with_files(&[("store/a.t", FAILING)]);
    project
        .shell("mkdir tests; ln -s ../store/a.t tests")
        .exits(0);
    let mut terminal = project.explore_bare("tests --watch");
    terminal.sees("✗ a.t");
    project.write("store/a.t", TRANSCRIPT);
    terminal.sees("✓ a.t").quit().exits(0);
}

#[test]
fn what_a_transcript_writes_beside_itself_does_not_rerun_it_for_ever() {
    let project = Project::with_files(&[("tests/a.t", "  $ echo more >> \"$TESTDIR/out\"\n")]);
    let mut terminal = project.explore_bare("tests --watch");
    terminal.sees("changes whenever cases run").sees("✓ a.t");
    terminal.quit().exits(0);
}
