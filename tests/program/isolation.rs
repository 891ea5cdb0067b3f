//! Nothing of one case reaches the next.

use std::collections::HashSet;

use crate::support::Project;

#[test]
fn every_run_of_a_case_gets_a_new_path_of_the_same_length() {
    let project = Project::new();
    for number in 1..=12 {
        let name = format!("{number:03}-logs-its-root");
        project.case(&name, &[r#"pwd >> "$PROJECT/roots""#], &[]);
    }
    project.run("run --jobs 1 --repeat 2").exits(0);

    let roots = project.read("roots");
    let paths: HashSet<&str> = roots.lines().collect();
    let lengths: HashSet<usize> = roots.lines().map(str::len).collect();
    assert_eq!(paths.len(), 24);
    assert_eq!(lengths.len(), 1, "{roots}");
}

/// The test itself plays a daemon that outlives the first case, and holds its folder open.
#[test]
#[cfg(target_os = "linux")]
fn a_folder_that_is_held_open_does_not_lead_into_a_later_case() {
    use std::os::fd::AsRawFd;

    use crate::support::collect;

    let project = Project::new();
    let wait_for = |sign: &str| format!(r#"until [ -e "$PROJECT/{sign}" ]; do sleep 0.01; done"#);
    let first = [r#"pwd > "$PROJECT/root""#, &wait_for("held")];
    let second = [r#"echo > "$PROJECT/started""#, &wait_for("written")];
    project.case("001-is-held-open", &first, &[]);
    project.case("002-does-nothing", &second, &[("expected/files/made", "")]);
    let run = project.casebook("run --jobs 1").spawn().unwrap();

    project.wait_for("root");
    let held = std::fs::File::open(project.read("root").trim()).unwrap();
    project.write("held", "");
    project.wait_for("started");
    let written = std::fs::write(format!("/proc/self/fd/{}/made", held.as_raw_fd()), "");
    project.write("written", "");

    assert_eq!(
        collect(run).verdicts(),
        ["PASS 001-is-held-open", "FAIL 002-does-nothing"]
    );
    assert_eq!(written.unwrap_err().kind(), std::io::ErrorKind::NotFound);
}
