//! The commands that write files, and files that come from another system.

use super::support::{Project, finish};

trials![
    a_case_is_written_checked_and_blessed,
    a_record_is_replaced_and_opened,
    the_exported_corpus_is_the_bundled_one,
];

fn a_case_is_written_checked_and_blessed() {
    let project = Project::new();
    project.write("input/sub/name", "old\n");
    let run = |line: &str| finish(&mut project.casebook(line));
    let script = "cat sub/name; pwd; write made/file text";
    let new = run(&format!("new greets --from input -- -c '{script}'"));
    assert!(!new.exits(0).stderr.contains("stdin"), "{}", new.stderr);
    let case = "cases/001-greets";
    let made = project.read(&format!("{case}/expected/files/made/file"));
    assert_eq!(made, "text");
    let patterns = project.read(&format!("{case}/expected/stdout"));
    assert!(patterns.contains("<ROOT>"), "{patterns}");
    run("check").exits(0).prints("0 mistakes");
    run("run").exits(0);

    project.write(&format!("{case}/manifest/sub/name"), "new\n");
    run("run").exits(1);
    run("bless 001-greets --yes").exits(0);
    run("run").exits(0);
}

fn a_record_is_replaced_and_opened() {
    let project = Project::new();
    project.case("001-one", &["exit 1"], &[]);
    project.run(r"run --record 'out\run.record'").exits(1);
    let files = [("expected/files/a/b", "x")];
    project.case("001-one", &["write a/b x"], &files);
    let second = project.run(r"run --record 'out\run.record'");
    second.exits(0).notes("fixed");
    let opened = project.run(r"open 'out\run.record'");
    assert_eq!(opened.exits(0).verdicts(), ["PASS 001-one"]);
}

fn the_exported_corpus_is_the_bundled_one() {
    let project = Project::new();
    let bundled = project.run("show --format json 001-019");
    project.run("export cases").exits(0);
    let exported = project.run("show --format json 001-019");
    assert_eq!(exported.exits(0).json()["cases"], bundled.json()["cases"]);
    assert!(exported.stdout.contains("001-lifecycle"));
}
