//! `--wrapper`.

use crate::support::Project;

/// `tool.sh` has no run bit and no `#!`.
fn project() -> Project {
    let project = Project::new();
    let tool = "test \"$1\" = --version && echo tool 1.2 && exit; echo \"$MARK\" \"$#\"\n";
    project.write("tool.sh", tool);
    let expected = [("expected/stdout", r"\Aa b 2\na b 2\n\z")];
    project.case("001-a", &["x", "y"], &expected);
    project
}

const FLAGS: &str = r#"--bin tool.sh --wrapper "env 'MARK=a b' sh""#;

#[test]
fn it_goes_in_front_of_every_step_and_the_binary_needs_no_run_bit() {
    let project = project();
    project.run("run --bin tool.sh").exits(2).notes("--wrapper");
    project
        .run(&format!("run {FLAGS}"))
        .exits(0)
        .notes("tool.sh through ");
    project.run(&format!("check --run {FLAGS}")).exits(0);
    project
        .run(&format!("compare --bin ./tool.sh {FLAGS}"))
        .exits(0);
    project.run(&format!("new b {FLAGS} -- z")).exits(0);
    assert!(
        project
            .read("cases/002-b/expected/stdout")
            .contains("a b 1")
    );
}

#[test]
fn a_report_identifies_the_binary_and_not_the_wrapper() {
    let project = project();
    let report = project.run(&format!("run --format json {FLAGS}")).json();
    let digest = project
        .shell("sha256sum tool.sh || shasum -a 256 tool.sh")
        .stdout;
    assert_eq!(report["run"]["binary"]["sha256"], digest[..64]);
    assert_eq!(report["run"]["binary"]["version"], "tool 1.2");
    assert_eq!(
        report["run"]["binary"]["path"],
        project.path("tool.sh").to_str().unwrap()
    );
}

#[test]
fn its_own_files_are_found_from_the_working_directory_of_a_case() {
    let project = project();
    project.write("ci/wrap.sh", r#"MARK='a b' exec sh "$@""#);
    project
        .run("run --bin tool.sh --wrapper 'sh ci/wrap.sh'")
        .exits(0);
}

#[test]
fn a_new_project_file_names_it_in_a_way_that_holds_for_any_clone() {
    let project = Project::new();
    project.write("p/tool.sh", "echo said");
    project.write("p/wrap.sh", r#"exec sh "$@""#);
    let new = r#"cd p; "$0" new a --bin tool.sh --wrapper 'sh wrap.sh' -- x"#;
    project.shell(new).exits(0);
    let moved = r#"mv p q; cd q; unset CONFORMANCE_BIN; "$0" run"#;
    project.shell(moved).exits(0).prints("PASS 001-a");
}

#[test]
fn a_wrapper_that_cannot_run_stops_the_run() {
    let project = project();
    project
        .run("run --wrapper no-such")
        .exits(2)
        .notes("the wrapper `no-such`");
    project
        .run(r#"run --wrapper "'sh""#)
        .exits(2)
        .notes("open quote");
}

#[test]
fn the_reference_gets_it_only_if_it_cannot_run_alone() {
    let project = project();
    project.write("old.sh", "echo \"$MARK\" 2\n");
    project.script("whole", "echo a b \"${MARK:-2}\"");
    project.write("tool.sh", "exit 1");
    for reference in ["old.sh", "whole"] {
        let run = project.run(&format!("run {FLAGS} --reference {reference}"));
        run.exits(1).notes("passes 1 of the 1 case");
    }
}

#[test]
fn in_a_shell_the_name_of_the_binary_goes_through_it() {
    let project = project();
    let script = format!(r#"echo 'tool.sh 1 2 3' | SHELL=/bin/sh "$0" shell 1 {FLAGS}"#);
    project.shell(&script).exits(0).prints("a b 3");
}

#[cfg(target_os = "linux")]
#[test]
fn a_path_that_it_would_get_wrong_is_refused() {
    let script = r#"name=$(printf 'a\377'); cp tool.sh "$name"; "$0" --wrapper sh --bin "$name""#;
    project().shell(script).exits(2).notes("which is not UTF-8");
}
