//! Cases in folders, and cases without numbers.

use std::os::unix::fs::symlink;

use crate::support::Project;

fn project(names: &[&str]) -> Project {
    let project = Project::new();
    for name in names {
        project.case(name, &["true"], &[]);
    }
    project
}

#[track_caller]
fn listed(project: &Project, words: &str) -> String {
    let run = project.run(&format!("run --list {words}"));
    run.exits(0).stdout.trim().replace('\n', " ")
}

#[test]
fn a_numbered_case_at_the_top_keeps_the_corpus_flat_unless_there_is_a_project_file() {
    let project = project(&["add/refs/tag", "add/010-plain", "help"]);
    assert_eq!(listed(&project, ""), "add/010-plain add/refs/tag help");
    project.case("001-a", &["true"], &[]);
    assert_eq!(listed(&project, ""), "001-a");
    project.write("casebook.toml", "");
    assert_eq!(
        listed(&project, ""),
        "001-a add/010-plain add/refs/tag help"
    );
}

#[test]
fn a_numbered_folder_of_cases_is_a_group() {
    let project = project(&["010-add/001-a", "020-pull/001-a"]);
    assert_eq!(listed(&project, ""), "010-add/001-a 020-pull/001-a");
}

#[test]
fn cases_are_chosen_by_name_folder_path_number_and_glob() {
    let project = project(&["add/010-a", "add/refs/tag", "adder/b", "new/c"]);
    for (words, names) in [
        ("add/refs/tag", "add/refs/tag"),
        ("add", "add/010-a add/refs/tag"),
        ("add/refs/", "add/refs/tag"),
        ("cases/add/refs", "add/refs/tag"),
        (
            "./cases/add/refs/tag/ cases/adder/b",
            "add/refs/tag adder/b",
        ),
        ("cases/ --tag '!x'", "add/010-a add/refs/tag adder/b new/c"),
        ("10", "add/010-a"),
        ("'*/tag'", "add/refs/tag"),
        ("new", "new/c"),
        ("--cases cases/add/refs", "tag"),
        // Protocol 2 takes the folder of a numbered case for the corpus.
        ("cases/add/010-a", "010-a"),
    ] {
        assert_eq!(listed(&project, words), names, "{words}");
    }
    project
        .run("run addr")
        .exits(2)
        .notes("did you mean adder?");
    project.write("casebook.toml", "");
    assert_eq!(listed(&project, "cases/add/010-a"), "add/010-a");
}

#[test]
fn a_case_that_has_lost_its_files_fails_and_does_not_vanish() {
    let project = project(&["g/a", "g/b"]);
    project
        .shell("rm cases/g/a/command; mkdir cases/g/003-c")
        .exits(0);
    project.write("cases/g/d/case.json", "{}");
    project.write("cases/data/001-sample/text", "");
    let run = project.run("run");
    let verdicts = ["FAIL g/003-c", "FAIL g/a", "PASS g/b", "FAIL g/d"];
    assert_eq!(run.exits(1).verdicts(), verdicts);
}

#[test]
fn nothing_inside_a_case_is_a_case() {
    let project = project(&["a", "a/manifest/x", "a/inner", ".hidden/b", "target/c"]);
    project.write("cases/target/CACHEDIR.TAG", "");
    let run = project.run("run");
    assert_eq!(run.exits(0).verdicts(), ["PASS a"]);
    run.notes("1 case: a/inner; a case cannot lie inside another");
    project.run("check").prints("lies inside another");
}

#[test]
fn links_are_followed_but_never_in_a_loop() {
    let project = project(&["g/a", "../outside/b"]);
    for (target, link) in [("..", "g/up"), (".", "self"), ("../outside", "more")] {
        symlink(target, project.path("cases").join(link)).unwrap();
    }
    symlink("../cases", project.path("outside/back")).unwrap();
    assert_eq!(listed(&project, ""), "g/a more/b");
}

#[test]
fn such_names_work_in_lists_records_and_bless() {
    let project = project(&["add/a b", "add/c", "release", "#d"]);
    for name in ["add/a b", "release", "#d"] {
        project.write(&format!("cases/{name}/expected/stdout"), "x");
    }
    project
        .run("run --record r --write-known-failures k")
        .exits(1);
    project
        .run("run --known-failures k")
        .exits(0)
        .prints("1 passed, 0 failed, 3 known");
    project.run("open r").exits(1).prints("FAIL add/a b: ");
    project.write("cases/add/c/command", r#"[["-c", "echo one 2 three"]]"#);
    project.write("cases/add/c/expected/stdout", "one 1 three\n");
    project
        .run("bless add/c --yes")
        .exits(0)
        .prints("cases/add/c/expected/stdout");
}

#[test]
fn a_new_case_is_named_like_its_neighbours_and_hides_none() {
    let project = project(&["add/010-a", "help"]);
    let new = |name: &str| project.run(&format!("new {name} -- -c 'echo a'"));
    for name in ["add/b", "pull/c", "version"] {
        new(name).exits(0);
    }
    new("001-x")
        .exits(2)
        .notes("would keep the other cases from running");
    new("help/x")
        .exits(2)
        .notes("no case can lie inside another");
    for name in ["../x", "a//b", ".x"] {
        new(name).exits(2);
    }
    assert_eq!(
        listed(&project, ""),
        "add/010-a add/011-b help pull/c version"
    );
}
