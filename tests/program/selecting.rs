//! Ranges, lists of tags, `tags` and `run --list`.

use crate::support::Project;

fn project() -> Project {
    let project = Project::new();
    for (name, script, tags) in [
        ("010-a", "true", r#"["init", "fast"]"#),
        ("020-b", "false", r#"["add", "fast", "fast"]"#),
        ("030-c", "false", r#"["pull"]"#),
        ("040-d", "false", "[]"),
    ] {
        let about = format!(r#"{{"tags": {tags}}}"#);
        project.case(name, &[script], &[("case.json", &about)]);
    }
    project
}

#[track_caller]
fn listed(project: &Project, words: &str) -> String {
    let run = project.run(&format!("run --list {words}"));
    let names: Vec<&str> = run.exits(0).stdout.lines().collect();
    names.join(" ")
}

#[test]
fn a_range_works_wherever_a_case_is_taken() {
    let project = project();
    assert_eq!(listed(&project, "15-030"), "020-b 030-c");
    assert_eq!(listed(&project, "40 0-10 10-10"), "010-a 040-d");
    let run = project.run("run 010-020");
    assert_eq!(run.verdicts(), ["PASS 010-a", "FAIL 020-b"]);
    for command in ["check", "tags", "bless", "compare --bin sh --bin sh"] {
        let run = project.run(&format!("{command} 030-020 021-029"));
        run.exits(2).notes("is backwards; write `020-030`");
        run.notes("in the range `021-029`; the nearest are 020 and 030");
    }
}

#[test]
fn a_name_that_looks_like_a_range_is_a_name() {
    let project = project();
    project.case("010-030", &["true"], &[]);
    project.case("500-404", &["true"], &[]);
    assert_eq!(listed(&project, "010-030 500-404/"), "010-030 500-404");
    assert_eq!(listed(&project, "10-30"), "010-030 010-a 020-b 030-c");
}

#[test]
fn a_list_of_tags_means_either_and_a_repeated_flag_means_all() {
    let project = project();
    for (words, names) in [
        ("--tag init,pull", "010-a 030-c"),
        ("--tag init,pull --tag fast", "010-a"),
        ("--tag add --tag fast", "020-b"),
        ("--tag '!init,pull'", "020-b 040-d"),
    ] {
        assert_eq!(listed(&project, words), names, "{words}");
    }
    let typo = project.run("run --list --tag init,pul");
    typo.exits(0).notes("the tag `pul`; did you mean pull?");
    let mixed = project.run("run --list --tag 'init,!pull'");
    mixed.exits(2).notes("`!a,b` for neither");
}

#[test]
fn a_tag_with_a_comma_in_it_is_one_tag() {
    let project = project();
    project.write("cases/040-d/case.json", r#"{"tags": ["init,pull"]}"#);
    assert_eq!(listed(&project, "--tag init,pull"), "040-d");
    assert_eq!(listed(&project, "--tag '!init,pull'"), "010-a 020-b 030-c");
}

#[test]
fn tags_are_counted_once_for_each_selected_case() {
    let project = project();
    let all = project.run("tags");
    assert_eq!(all.exits(0).stdout, "1  add\n2  fast\n1  init\n1  pull\n");
    all.notes("without any tag: 1 of 4 cases");
    assert_eq!(project.run("tags --tag add").stdout, "1  add\n1  fast\n");

    project.write("cases/030-c/case.json", "{");
    project.write("cases/040-d/case.json", r#"{"tags": ["\u001b[2J"]}"#);
    let broken = project.run("tags 30-40");
    assert_eq!(broken.exits(1).stdout, "1  ‹ESC›[2J\n");
    broken.notes("the tags of 030-c cannot be read");
}

#[test]
fn the_list_is_what_a_run_would_take_and_nothing_runs() {
    let project = project();
    project.run("run").exits(1);
    for words in ["--failed", "--shard 2/2", "--failed --shard 1/2 010-030"] {
        let run = project.run(&format!("run {words}"));
        let verdicts = run.verdicts();
        let names: Vec<&str> = verdicts.iter().map(|line| &line[5..]).collect();
        assert_eq!(listed(&project, words), names.join(" "), "{words}");
    }
    project.case("050-e", &[r#"touch "$PROJECT/ran""#], &[]);
    assert_eq!(listed(&project, "50 --record r"), "050-e");
    assert_eq!(listed(&project, "50 --bin /none"), "050-e");
    assert!(!project.path("ran").exists() && !project.path("r").exists());
}
