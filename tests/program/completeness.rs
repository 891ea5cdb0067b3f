//! A run never looks complete when it is not.

use crate::support::{Project, collect, signal};

#[test]
fn a_pass_before_the_last_step_says_which_steps_never_ran() {
    let project = Project::new();
    let exits_3 = [("expected/exit-code", "3")];
    project.case("001-early", &["exit 3", "true", "exit 3"], &exits_3);
    project.case("002-whole", &["true", "exit 3"], &exits_3);
    let note = "step 1 exited 3, so steps 2 to 3 never ran";
    assert_eq!(
        project.run("run").exits(0).stdout,
        format!(
            "PASS 001-early\n    note: {note}\nPASS 002-whole\nconformance: 2 passed, 0 failed\n"
        )
    );
    project.run("run --format tap").exits(0).prints(note);
    project
        .run("run --format markdown --junit xml")
        .exits(0)
        .prints(note);
    assert!(project.read("xml").contains(note));
}

#[test]
fn two_outputs_to_one_file_are_refused_before_anything_runs() {
    let project = Project::new();
    project.case("001-a", &[r#"echo >> "$PROJECT/ran""#], &[]);
    project.script("tool", r#"exec /bin/sh "$@""#);
    project.run("run --record r").exits(0);
    project.write("list", "# mine\n");
    std::os::unix::fs::symlink("list", project.path("link")).unwrap();
    for line in [
        "run --junit out --record ./out",
        "run --junit new/../out --write-known-failures out",
        "run --record link --write-known-failures list",
        "run --known-failures list --junit list",
        "run --bin ./tool --record tool",
        "open r --junit r",
    ] {
        project.run(line).exits(2).notes("are the same file");
    }
    assert_eq!(project.read("ran"), "\n");
    assert_eq!(project.read("list"), "# mine\n");
    project.run("open r --record r").exits(0);
}

/// Its negation holds, but showing that would take hours.
fn slow_to_judge() -> Project {
    let project = Project::new();
    let pattern = format!("!a{}c", "[ab]{1000}".repeat(30));
    let prints = r#"seq 3000000 | tr 0-4 a | tr '5-9\n' b; echo > "$PROJECT/printed""#;
    project.case("001-slow", &[prints], &[("expected/stdout", &pattern)]);
    project
}

#[test]
fn judging_has_a_time_limit_and_running_out_is_no_pass() {
    let project = slow_to_judge();
    project.write("list", "001-slow: no excuse");
    project
        .run("run --timeout 5 --known-failures list")
        .exits(1)
        .prints("FAIL 001-slow: expected/stdout:1 could not be judged")
        .prints("took longer than 5");
}

#[test]
fn judging_can_be_interrupted() {
    let project = slow_to_judge();
    let run = project.casebook("run --timeout 100000").spawn().unwrap();
    project.wait_for("printed");
    signal(run.id(), "INT");
    collect(run).exits(130).prints("UNFINISHED 001-slow");
    project.assert_tidy();
}

fn three_passing() -> Project {
    let project = Project::new();
    for name in ["001-a", "002-b", "003-c"] {
        project.case(name, &["true"], &[("case.json", r#"{"tags": ["quick"]}"#)]);
    }
    project
}

fn record_shards(project: &Project, flags: &str) {
    for shard in 1..=3 {
        project.run(&format!("run {flags} --shard {shard}/3 --record {shard}"));
    }
}

#[test]
fn an_empty_selection_is_no_success_in_a_shard_or_a_merge() {
    let project = three_passing();
    for shard in ["1/2", "2/2"] {
        let run = project.run(&format!("run --failed --shard {shard}"));
        run.exits(2).notes("no selected case failed");
    }
    // Here cases are selected, and they all fall to other shards.
    let run = project.run("run --shard 4/4 --record empty");
    run.exits(0).notes("shard 4/4 has no case to run");
    project.run("open empty").exits(1).prints("INCOMPLETE");

    let record = project.read("empty");
    let header = record
        .lines()
        .next()
        .unwrap()
        .replace(r#"{"index":4,"total":4}"#, "null");
    project.write("none", header + "\n{\"end\":{\"results\":0}}\n");
    project.run("open none").exits(1).prints("no case was run");
}

#[test]
fn a_merge_can_be_made_in_stages() {
    let project = three_passing();
    record_shards(&project, "");
    project.run("open 1 3 --record 13").exits(1);
    project.run("open 13").exits(1).notes("missing shard 2/3,");
    project.run("open 2 13 --record all").exits(0);
    project.run("open all").exits(0).prints("3 passed");
}

#[test]
fn the_shards_of_a_rerun_add_up() {
    let project = three_passing();
    project.write("cases/002-b/expected/exit-code", "1");
    project.run("run").exits(1);
    project.write("cases/002-b/expected/exit-code", "0");
    // The one failure goes last, since after it has passed there is none to select.
    for shard in [1, 3, 2] {
        let line = format!("run --failed --shard {shard}/3 --record {shard}");
        project.run(&line).exits(0);
    }
    project.run("open 1 2 3").exits(0).prints("1 passed");
    project.run("open 1 3").exits(1);

    project.run("run --shard 2/3 --record whole").exits(0);
    project.run("open 1 whole 3").exits(1).prints("INCOMPLETE");
}

#[test]
fn a_merge_whose_names_do_not_add_up_is_incomplete() {
    let project = three_passing();
    record_shards(&project, "");
    let record = project.read("2");
    let lines: Vec<&str> = record.lines().collect();
    let end = lines[2].replace(r#""results":1"#, r#""results":0"#);
    project.write("2", format!("{}\n{end}\n", lines[0]));
    project.run("open 1 2 3").exits(1).prints("do not add up");
}

#[test]
fn a_merge_remembers_which_binary_gave_each_result() {
    let project = three_passing();
    project.script("other", r#"exec /bin/sh "$@""#);
    record_shards(&project, "");
    project.run("run --bin ./other --shard 2/3 --record 2");
    project.run("open 1 2 3 --record all").exits(0);

    let opened = project.run("open all --format json");
    let cases = &opened.notes("the binaries differ").json()["cases"];
    assert!(cases[0]["binary"].is_null());
    assert_eq!(
        cases[1]["binary"]["path"],
        project.path("other").to_str().unwrap()
    );
}

#[test]
fn a_binary_that_changes_during_a_run_fails_it() {
    let project = three_passing();
    let replace = |build: &str| format!(r#"cd "$PROJECT"; cp {build} new; mv new tool"#);
    project.script("first", r#"exec /bin/sh "$@""#);
    project.script("second", r#"exec sh "$@""#);
    project.shell("cp first tool").exits(0);
    project.case("002-b", &[&replace("first")], &[]);
    project.run("run --bin ./tool --jobs 1").exits(0);

    project.case("002-b", &[&replace("second")], &[]);
    let changed = "the binary changed during the run";
    let run = project.run("run --bin ./tool --jobs 1 --record r");
    run.exits(1).notes(changed).prints("3 passed");
    let opened = project.run("open r --format json");
    let report = opened.exits(1).notes(changed).json();
    let digest = |case: usize| &report["cases"][case]["binary"]["sha256"];
    assert!(report["cases"][0]["binary"].is_null() && digest(1).is_null());
    assert!(digest(2).is_string() && *digest(2) != report["run"]["binary"]["sha256"]);
}

#[test]
fn a_binary_that_is_swapped_and_restored_within_a_case_is_noticed() {
    let project = Project::new();
    project.script("first", r#"exec /bin/sh "$@""#);
    project.script("second", r#"exec sh "$@""#);
    project.shell("cp first tool").exits(0);
    let steps =
        ["second", "first"].map(|build| format!(r#"cd "$PROJECT"; cp {build} new; mv new tool"#));
    project.case("001-swaps", &[&steps[0], &steps[1]], &[]);
    project.write("list", "001-swaps: my note\n");

    let run = project.run("run --bin ./tool --write-known-failures list");
    run.exits(1).prints("INCOMPLETE: the binary changed");
    assert_eq!(project.read("list"), "001-swaps: my note\n");
    let compared = project.run("compare --bin ./tool --bin /bin/sh");
    compared.exits(1).prints("INCOMPLETE: the binary changed");

    project.write("cases/001-swaps/expected/exit-code", "1");
    let blessed = project.run("bless 1 --yes --bin ./tool");
    blessed
        .exits(1)
        .prints("is not blessed: the binary changed");
}

#[test]
fn a_recorded_failure_is_not_known_unless_it_was_listed() {
    let project = three_passing();
    project.write("cases/001-a/expected/exit-code", "1");
    project.run("run --record r").exits(1);
    project.write(
        "r",
        project
            .read("r")
            .replace(r#""status":"fail""#, r#""status":"xfail""#),
    );
    project.run("open r").exits(2).notes("is damaged");
}

#[test]
fn skipped_folders_are_named_and_keep_the_bundled_cases_from_running() {
    let project = Project::new();
    for name in ["001-a", "002_b", "filter/003-c"] {
        project.case(name, &["true"], &[]);
    }
    project.write("cases/notes/expected/readme", "");
    let run = project.run("run");
    run.exits(0).notes("2 cases").notes("002_b, filter/003-c;");
    let check = project.run("check");
    check.prints("cases/002_b: ").prints("cases/filter/003-c: ");

    project
        .shell("rm -r cases/001-a cases/002_b cases/notes")
        .exits(0);
    assert_eq!(project.run("--list").exits(0).stdout, "filter/003-c\n");
    let inside = project.shell(r#"mv cases suite; cd suite; mkdir other; "$0" --list"#);
    assert_eq!(inside.exits(0).stdout, "filter/003-c\n");
    let beside_export = project.shell(r#"mkdir new; cd new; "$0" export copy; "$0" --list"#);
    beside_export.exits(0).prints("020-short-help");
}

#[test]
fn failed_does_not_select_from_before_a_run_that_was_not_remembered() {
    let project = three_passing();
    project.write("cases/001-a/expected/exit-code", "1");
    project.run("run").exits(1);
    project.write("cases/001-a/expected/exit-code", "0");
    project.write("cases/002-b/expected/exit-code", "1");
    let in_memory = |script: &str| {
        project
            .shell(&format!(
                "cd home/.local/state/casebook/results/* && {script}"
            ))
            .exits(0);
    };
    in_memory("rm lock && mkdir lock");
    project
        .run("run")
        .exits(1)
        .notes("cannot remember this run");
    in_memory("rmdir lock");

    let refusal = "cannot tell which cases failed last";
    project.run("run --failed").exits(2).notes(refusal);
    project.run("run 3").exits(0);
    project.run("run --failed").exits(2).notes(refusal);
    project.run("run").exits(1);
    assert_eq!(project.run("--list --failed").stdout, "002-b\n");
}

#[test]
fn open_obeys_the_flags_for_known_failures() {
    let project = three_passing();
    project.write("cases/001-a/expected/exit-code", "1");
    project.write("list", "001-a: later");
    project.write("other", "002-b: wrong");
    project.run("run --record plain").exits(1);
    project
        .run("run --record listed --known-failures list")
        .exits(0);

    project.run("open listed").exits(0);
    project.run("open plain --known-failures list").exits(0);
    project.run("open listed --no-known-failures").exits(1);
    project.run("open listed --known-failures none").exits(2);
    assert_eq!(
        project.run("open listed --known-failures other").verdicts(),
        ["FAIL 001-a", "XPASS 002-b", "PASS 003-c"]
    );
}

#[test]
fn every_selector_that_matches_nothing_is_named() {
    let project = three_passing();
    project.case("004-untagged", &["true"], &[]);
    let run = project.run("run 1 7 'x*' 002-c");
    run.exits(2).notes("`7`").notes("`x*`").notes("`002-c`");
    project
        .run(&format!("run '{}'", "?*".repeat(60_000)))
        .exits(2)
        .notes("is not a valid glob: it is too long");
    let run = project.run("run --tag '!quik'");
    run.exits(0).notes("the tag `quik`; did you mean quick?");
    let run = project.run("run 1 4 --tag quick");
    run.exits(0).notes("leaves out every case that `4` selects");
}
