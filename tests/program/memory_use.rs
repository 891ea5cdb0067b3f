//! Memory does not grow with the output of all the cases together.

use std::io::{BufRead, BufReader};

use crate::support::Project;

const CASES: usize = 60;
/// Each case prints one megabyte, so holding them all would pass this.
const MOST_KILOBYTES: usize = 55_000;

fn large_outputs() -> Project {
    let project = Project::new();
    let prints = "echo $EXTRA; head -c 1000000 /dev/zero";
    for number in 1..=CASES {
        project.case(&format!("{number:03}-prints"), &[prints], &[]);
    }
    project
}

/// `status` is the text of `/proc/PID/status`.
#[track_caller]
fn assert_peak_is_bounded(status: &str) {
    let line = status
        .lines()
        .find(|line| line.starts_with("VmHWM:"))
        .unwrap();
    let kilobytes: usize = line.split_whitespace().nth(1).unwrap().parse().unwrap();
    assert!(kilobytes < MOST_KILOBYTES, "{line}");
}

#[test]
fn compare_holds_only_the_cases_that_are_running() {
    let project = large_outputs();
    project.case(
        "999-looks",
        &[r#"cat /proc/$PPID/status > "$PROJECT/status""#],
        &[],
    );
    project.script("other", r#"EXTRA=more exec /bin/sh "$@""#);
    let compared = project.run("compare --jobs 1 --bin /bin/sh --bin ./other");
    compared.exits(1).prints("60 of 61 cases differ");
    assert_peak_is_bounded(&project.read("status"));
}

#[test]
fn open_holds_one_result_at_a_time() {
    let project = large_outputs();
    project.run("run --record r").exits(0);
    let mut open = project.casebook("open r --format json").spawn().unwrap();
    // The report starts once the record has been read, and then waits for room in the pipe.
    let mut report = BufReader::new(open.stdout.take().unwrap());
    report.read_line(&mut String::new()).unwrap();
    let status = std::fs::read_to_string(format!("/proc/{}/status", open.id())).unwrap();
    open.kill().unwrap();
    open.wait().unwrap();
    assert_peak_is_bounded(&status);
}
