//! What `new` writes must fail a wrong program, and `new` must say what it leaves unchecked.

use crate::support::{Finished, Project, collect, finish};

/// Records a case for a script, which gets one argument that it can ignore.
fn record(project: &Project, script: &str, flags: &str) -> Finished {
    project.script("right", script);
    let finished = project.run(&format!("new x --bin ./right {flags} -- go"));
    finished.exits(0);
    finished
}

/// `new` then leaves the environment as it is.
fn inheriting() -> Project {
    let project = Project::new();
    project.write("casebook.toml", "");
    project
}

#[track_caller]
fn assert_fails(project: &Project, script: &str) {
    project.script("wrong", script);
    project.run("--bin ./wrong").exits(1);
}

#[test]
fn all_of_a_long_output_is_checked() {
    let project = Project::new();
    let right = "seq -f '#%g open' 15000";
    record(&project, right, "");
    for fault in ["s/^#4321 /#4312 /", "3000p", "$d", "$a\\\nPANIC"] {
        assert_fails(&project, &format!("{right} | sed '{fault}'"));
    }
    assert_fails(&project, &format!("{right}; {right}"));
}

#[test]
fn what_a_second_machine_would_change_is_loosened_and_named() {
    let project = inheriting();
    let script = r#"echo "usage: $0"; echo "by $USER in $HOME"; echo "${#PWD} long"; date +%Z"#;
    record(&project, script, "")
        .notes("is where the binary lies")
        .notes("is your home folder")
        .notes("stdout, line 3: one run gave");
    project.script("far/away/right", script);
    project.shell("mkdir -p other/tmp").exits(0);
    let mut elsewhere = project.casebook("--bin far/away/right");
    elsewhere.env("USER", "ann").env("TZ", "CET-1");
    elsewhere.env("HOME", project.path("other"));
    elsewhere.env("TMPDIR", project.path("other/tmp"));
    finish(&mut elsewhere).exits(0);
}

#[test]
fn a_variable_that_the_case_sets_is_the_same_in_every_run() {
    let project = inheriting();
    record(
        &project,
        "echo $USER; date +%Z",
        "--env USER=ann --env TZ=CET-1",
    );
    assert!(
        project
            .read("cases/001-x/expected/stdout")
            .contains(r"\Aann\nCET\n\z")
    );
}

#[test]
fn a_steady_word_stays_checked_though_it_is_the_name_of_the_user() {
    let project = Project::new();
    project.script("right", "echo scope: admin");
    finish(
        project
            .casebook("new x --bin ./right -- go")
            .env("USER", "admin"),
    )
    .exits(0)
    .notes("`admin`, which is also the name of your user");
    assert_fails(&project, "echo scope: guest");
}

#[test]
fn a_program_that_refuses_another_user_is_still_recorded() {
    let project = inheriting();
    record(
        &project,
        r#"test "$USER" != anotheruser && echo welcome"#,
        "",
    )
    .notes("may fail on another machine");
}

#[test]
fn the_commit_of_the_fixture_must_be_the_right_one() {
    let project = Project::new();
    project.write("fixture.json", r#"{"files": {"a": "1"}}"#);
    project.write("start/id", "{{GIT_COMMIT}}\n");
    record(
        &project,
        "cat id; cat id id > out",
        "--fixture fixture.json --from start",
    )
    .notes("stdout is expected to hold the id of the fixture's commit");
    assert_fails(&project, "tr 0-9 1-90 < id; cat id id > out");
    assert_fails(&project, "cat id; (cat id; tr 0-9 1-90 < id) > out");
}

#[test]
fn each_change_that_cannot_be_expected_is_named() {
    let project = Project::new();
    project.write("start/run.sh", "");
    project.shell("ln -s run.sh start/alias").exits(0);
    let script = "mkdir -p src/lib docs; echo a > docs/a; chmod +x run.sh; ln -s docs/a link; \
        ln -s nowhere dangling; git init -q; touch log.$$; head -c 2000000 /dev/zero > large; \
        printf '\\0%s' $$ > random; printf 'a\\r\\n\\377\\n'";
    record(&project, script, "--from start")
        .notes("became executable copies: alias")
        .notes("nothing checks that these are made: src/lib\n")
        .notes("so these go unchecked: run.sh\n")
        .notes("a copy of the file passes for these: link")
        .notes("nothing checks these: dangling")
        .notes("add a step that prints them: .git\n")
        .notes("not there in every run, so nothing checks them: log.")
        .notes("too large for a snapshot, so they only have to exist: large")
        .notes("differ from run to run, so they only have to exist: random")
        .notes("stdout has CRLF line ends")
        .notes("stdout is not valid UTF-8");
}

#[test]
fn piped_input_is_said_to_be_left_out() {
    let project = Project::new();
    let piped = project.shell(r#"echo pear | "$0" new piped --bin wc -- -l"#);
    piped.exits(0).notes("stdin is not recorded");
    let plain = project.run("new plain --bin wc -- -l");
    assert!(!plain.exits(0).stderr.contains("stdin"));
}

#[test]
fn a_silent_success_can_be_insisted_on() {
    let project = Project::new();
    project
        .run("new x -- -c true")
        .exits(2)
        .notes("--allow-silent");
    record(&project, "", "--allow-silent");
    assert_fails(&project, "echo noise >&2");
}

#[test]
fn a_corpus_that_new_starts_survives_a_clone_that_converts_line_ends() {
    let project = Project::new();
    project.write("start/in", "b\na\n");
    record(&project, "cksum in; sort in > out", "--from start");
    let clone = "git init -q && git add cases && \
        git -c user.name=a -c user.email=a@example.invalid commit -qm cases && \
        git clone -q -c core.autocrlf=true . clone";
    project.shell(clone).exits(0);
    project.run("--cases clone/cases --bin ./right").exits(0);
}

#[test]
fn cases_that_are_made_at_once_take_different_numbers() {
    let project = Project::new();
    // No run ends before all three have begun, so each has chosen its first number by then.
    let meet =
        r#"cd "<CORPUS_ROOT>"; touch $0; until [ -e a -a -e b -a -e c ]; do sleep 0.01; done"#;
    let children = ["a", "b", "c"].map(|name| {
        let mut command = project.casebook(&format!("new {name} --allow-silent -- -c"));
        command.args([meet, name]).spawn().unwrap()
    });
    for child in children {
        collect(child).exits(0);
    }
    let names = project.list("cases");
    let starts: Vec<&str> = names.iter().map(|name| &name[..4]).collect();
    assert_eq!(starts, [".git", "001-", "002-", "003-"]);
}
