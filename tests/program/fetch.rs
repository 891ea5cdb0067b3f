//! Fetching a release, with a script in place of pip. `tests/installers/` uses the real one.

use std::process::Command;

use crate::support::{Project, collect, finish, signal};

/// What pip does when it succeeds. The binary that it installs is a shell.
const INSTALL: &str = r#"
    for word; do case $word in --target=*) site=${word#*=};; esac; done
    mkdir -p "$site/git_a2a_bin"
    printf '#!/bin/sh\nexec /bin/sh "$@"\n' > "$site/git_a2a_bin/git-a2a""#;

/// A project whose pip logs its arguments to `calls` and then runs `body`.
fn with_pip(body: &str) -> Project {
    let project = Project::new();
    project.case("001-any", &["true"], &[]);
    let pip = format!(
        r#"test $1 = --help && exit
        PATH=/bin:/usr/bin
        echo "$*" >> "$PROJECT/calls"
        {body}"#
    );
    project.script("bin/pip", &pip);
    project
}

fn fetching(project: &Project) -> Command {
    let mut command = project.casebook("--bin git-a2a@9.9");
    command.env("PATH", project.path("bin"));
    command
}

#[test]
fn a_release_is_fetched_once_even_if_asked_for_twice_at_once() {
    let project = with_pip(&format!(
        r#"until test $(wc -l < "$PROJECT/calls") -ge 2; do sleep 0.01; done; {INSTALL}"#
    ));
    for run in [
        fetching(&project).spawn().unwrap(),
        fetching(&project).spawn().unwrap(),
    ] {
        collect(run).exits(0).notes("fetching git-a2a@9.9");
    }
    assert!(project.read("calls").contains("--only-binary=:all:"));
    std::fs::remove_file(project.path("bin/pip")).unwrap();
    finish(&mut fetching(&project))
        .exits(0)
        .notes("releases/9.9/git-a2a");
}

#[test]
fn an_interrupted_fetch_leaves_nothing() {
    let project = with_pip(&format!(
        r#"{INSTALL}; echo $$ > "$PROJECT/pids"; exec sleep 600"#
    ));
    let child = fetching(&project).spawn().unwrap();
    project.wait_for("pids");
    signal(child.id(), "INT");
    collect(child).exits(130);
    project.assert_tidy();
    assert!(project.list("home/.cache/casebook/releases").is_empty());
}

#[test]
fn each_failure_says_which_it_is_and_how_to_pass_a_local_binary() {
    for (body, message) in [
        ("echo 'disk full' >&2; exit 1", "failed (pip: disk full)"),
        ("exit 1", "(pip: it gave no reason)"),
        ("true", "no native binary"),
    ] {
        finish(&mut fetching(&with_pip(body)))
            .exits(2)
            .notes(message)
            .notes("--bin PATH");
    }
    let project = with_pip("");
    finish(fetching(&project).env("PATH", "/none"))
        .exits(2)
        .notes("neither pip nor uv");
    project
        .run("--bin 'git-a2a@--index-url=x'")
        .exits(2)
        .notes("not a version number");
}

#[test]
fn a_shim_with_nothing_behind_it_is_passed_over_and_quoted_if_nothing_else_works() {
    let project = with_pip(INSTALL);
    std::fs::rename(project.path("bin/pip"), project.path("pip3")).unwrap();
    project.script("bin/pip", "echo 'no such Python' >&2; exit 1");
    finish(&mut fetching(&project))
        .exits(2)
        .notes("can be run (pip: no such Python)");
    std::fs::rename(project.path("pip3"), project.path("bin/pip3")).unwrap();
    finish(&mut fetching(&project)).exits(0);
}

#[test]
fn after_pip_has_failed_uv_is_tried_but_no_other_pip() {
    let project = with_pip(&format!("{INSTALL}; exit 1"));
    project.script("bin/pip3", r#"echo pip3 >> "$PROJECT/calls""#);
    project.script("bin/uv", r#"echo uv >> "$PROJECT/calls""#);
    // What pip left is not taken for the work of uv.
    finish(&mut fetching(&project))
        .exits(2)
        .notes("no native binary");
    let calls = project.read("calls");
    assert!(
        calls.ends_with("uv\n") && !calls.contains("pip3"),
        "{calls}"
    );
}
