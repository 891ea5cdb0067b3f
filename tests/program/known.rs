//! Known failures.

use crate::support::{Project, collect};

#[test]
fn a_list_excuses_wrong_answers_only() {
    let project = Project::new();
    project.case("001-fails", &["false"], &[]);
    project.case("002-passes", &["true"], &[]);
    project.case("003-broken", &["true"], &[("expected/stdout", "(")]);
    project.case(
        "004-hangs",
        &["sleep 600"],
        &[("case.json", r#"{"timeout": 0.2}"#)],
    );
    project.write(
        "list",
        "001-fails: not yet\n002-passes: was slow\n003-broken: x\n004-hangs: x\n009-gone: x\n",
    );
    let run = project.run("--known-failures list");
    assert_eq!(
        run.exits(1).verdicts(),
        [
            "XFAIL 001-fails",
            "XPASS 002-passes",
            "FAIL 003-broken",
            "FAIL 004-hangs"
        ]
    );
    run.notes("list:5 lists 009-gone, which no longer exists")
        .prints("conformance: 0 passed, 3 failed, 1 known\n");
    assert_eq!(
        project.run("1 --known-failures list").exits(0).stdout,
        "XFAIL 001-fails: not yet\nconformance: 0 passed, 0 failed, 1 known\n"
    );
    project.run("2 --known-failures list").exits(1);
    project
        .run("--known-failures none")
        .exits(2)
        .notes("cannot use the known failures in none");
}

#[test]
fn the_corpus_list_goes_only_to_its_release() {
    let project = Project::new();
    project.case("001-fails", &["false"], &[]);
    project.write(
        "cases/known/old.txt",
        "release: 1.0 abc\n001-fails: old bug\n",
    );
    let with_version = |answer: &str| {
        format!(r#"test "$1" = --version && {{ touch leftover; {answer}; exit; }}; exec sh "$@""#)
    };
    project.script("release", &with_version("echo 'tool 1.0 (abc, linux)'"));
    project.script("rewrite", &with_version("echo 'tool 1.0 (def, linux)'"));
    project.script("mute", &with_version("sleep 600"));
    project
        .run("--bin ./release")
        .exits(0)
        .notes("known failures in known/old.txt");
    project.run("--bin ./release --no-known-failures").exits(1);
    project.run("--bin ./rewrite").exits(1);
    project
        .run("--bin ./mute")
        .exits(1)
        .notes("no list in known/ is used")
        .notes("timed out after 3");
    assert!(!project.path("leftover").exists());
}

#[test]
fn a_written_list_is_a_baseline_that_keeps_what_people_wrote() {
    let project = Project::new();
    for name in ["001-old", "002-new", "004-not-run"] {
        project.case(name, &["false"], &[]);
    }
    project.case("003-fixed", &["true"], &[]);
    project.write(
        "list",
        "# ours\r\n001-old: my reason\r\n003-fixed: x\r\n004-not-run: y",
    );
    project
        .run("run 1 2 3 --write-known-failures list")
        .exits(1);
    let list = project.read("list");
    let kept = "# ours\r\n001-old: my reason\r\n004-not-run: y\r\n002-new: ";
    assert!(list.starts_with(kept) && list.ends_with(")\r\n"), "{list}");
    project.run("--known-failures list").exits(0);
}

#[test]
fn what_others_write_to_the_list_during_a_run_is_kept() {
    let project = Project::new();
    let writes = r#"printf '# my note\n002-other: theirs\nhalf a li' >> "$PROJECT/list"; false"#;
    project.case("001-fails", &[writes], &[]);
    project.write("list", "# ours\n");
    project.run("run --write-known-failures list").exits(1);
    let list = project.read("list");
    let expected = "# ours\n# my note\n002-other: theirs\nhalf a li\n001-fails: ";
    assert!(list.starts_with(expected), "{list}");
}

#[test]
fn shards_that_run_at_once_write_one_list() {
    let project = Project::new();
    for number in 1..=8 {
        project.case(&format!("00{number}-fails"), &["false"], &[]);
    }
    let start = |shard| {
        let line = format!("run --shard {shard}/8 --write-known-failures list");
        project.casebook(&line).spawn().unwrap()
    };
    for run in (1..=8).map(start).collect::<Vec<_>>() {
        collect(run).exits(1);
    }
    project
        .run("run --known-failures list")
        .exits(0)
        .prints("8 known");
}

#[test]
fn a_list_reads_back_every_name_that_was_written_to_it() {
    let project = Project::new();
    for name in [
        "001-a: b",
        "002-ends ",
        "003-tab\there",
        "004-line\nend",
        "005-é:",
    ] {
        project.case(name, &["false"], &[]);
    }
    project.case("001-a", &["true"], &[]);
    project.run("run --write-known-failures list").exits(1);
    let run = project.run("run --known-failures list");
    run.exits(0).prints("1 passed, 0 failed, 5 known");
    assert!(!run.stderr.contains("no longer exists"), "{}", run.stderr);
}

#[test]
fn a_list_takes_a_number_and_suggests_a_name() {
    let project = Project::new();
    project.case("001-fails", &["false"], &[]);
    project.case("002-renamed", &["true"], &[]);
    project.case("003-fixed", &["true"], &[]);
    project.write("list", "1: by number\n002-old-name: x\n003: y\n");
    project
        .run("run --known-failures list --write-known-failures list")
        .prints("XFAIL 001-fails: by number")
        .prints("XPASS 003-fixed")
        .notes("list:2 lists 002-old-name, which no longer exists; did you mean 002-renamed?");
    assert_eq!(project.read("list"), "1: by number\n002-old-name: x\n");
}

#[test]
fn a_number_stays_listed_until_every_case_with_it_has_passed() {
    let project = Project::new();
    project.case("001-passes", &["true"], &[]);
    project.case("001-fails", &["false"], &[]);
    project.write("list", "001: my note\n");
    project
        .run("run 001-passes --write-known-failures list")
        .exits(0);
    assert_eq!(project.read("list"), "001: my note\n");
}
