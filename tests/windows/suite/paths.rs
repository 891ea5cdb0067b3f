//! Drives, backslashes, and the names that Windows treats specially.

use std::fs;

use super::support::{Project, finish};

trials![
    the_root_is_a_plain_path_with_a_drive,
    a_corpus_is_named_with_either_slash,
    long_and_unicode_names_are_written_read_and_removed,
    read_only_files_and_folders_are_removed,
    reserved_names_are_ordinary_files,
    a_final_dot_is_part_of_a_name,
    a_name_that_windows_forbids_is_absent,
    a_colon_names_no_drive_or_stream,
    git_clones_the_fixture_from_an_awkward_folder,
];

fn the_root_is_a_plain_path_with_a_drive() {
    let project = Project::new();
    let files = [
        ("manifest/root", "<ROOT>"),
        ("expected/stdout", r"\A<ROOT>\n\z"),
        (
            "expected/file-patterns.json",
            r#"{"root": ["^<ROOT>$", "^[A-Z]:[^/]+$"]}"#,
        ),
    ];
    project.case("001-root", &["pwd"], &files);
    project.run("run").exits(0);
}

fn a_corpus_is_named_with_either_slash() {
    let project = Project::new();
    project.case("001-one", &["exit 0"], &[]);
    project.case("002-two", &["exit 0"], &[]);
    let absolute = format!("--cases '{}' 002-two", project.path("cases").display());
    for selection in [r"'.\cases\002-two\'", "cases/002-two", &absolute] {
        let run = project.run(&format!("run {selection}"));
        assert_eq!(run.exits(0).verdicts(), ["PASS 002-two"]);
    }
}

fn long_and_unicode_names_are_written_read_and_removed() {
    let project = Project::new();
    let deep = ["a long name with é and 漢字"; 25].join("/");
    let files = [
        (&*format!("manifest/{deep}/in"), "given"),
        (&*format!("expected/files/{deep}/out"), "made"),
        ("expected/stdout", "given"),
    ];
    let step = format!("cat '{deep}/in'; write '{deep}/out' made");
    project.case("001-é", &[&step], &files);
    project.run("run").exits(0).prints("PASS 001-é");
}

fn read_only_files_and_folders_are_removed() {
    let project = Project::new();
    let step = "write a/b/file x; protect a/b/file; protect a/b; protect a; protect ..";
    project.case("001-protects", &[step], &[]);
    project.run("run").exits(0);
}

fn reserved_names_are_ordinary_files() {
    let project = Project::new();
    let absent = [("expected/absent", "nul\ncon\naux.txt\n")];
    project.case("001-absent", &["exit 0"], &absent);
    project.case("002-present", &["write nul x"], &absent);
    let written = [("expected/file-patterns.json", r#"{"nul": ["^x$"]}"#)];
    project.case("003-written", &["write nul x"], &written);
    let exists = [("expected/file-patterns.json", r#"{"nul": []}"#)];
    project.case("004-missing", &["exit 0"], &exists);
    let verdicts = [
        "PASS 001-absent",
        "FAIL 002-present",
        "PASS 003-written",
        "FAIL 004-missing",
    ];
    assert_eq!(project.run("run").verdicts(), verdicts);
}

fn a_final_dot_is_part_of_a_name() {
    let project = Project::new();
    let exists = [("expected/file-patterns.json", r#"{"out.": []}"#)];
    project.case("001-with", &["write out. x"], &exists);
    project.case("002-without", &["write out x"], &exists);
    let run = project.run("run");
    assert_eq!(run.verdicts(), ["PASS 001-with", "FAIL 002-without"]);
}

fn a_name_that_windows_forbids_is_absent() {
    let project = Project::new();
    project.case("001-absent", &["exit 0"], &[("expected/absent", "a|b\n")]);
    project.run("run").exits(0);
}

fn a_colon_names_no_drive_or_stream() {
    let project = Project::new();
    project.case("001-drive", &["exit 0"], &[("expected/absent", "C:/x\n")]);
    project.run("run").exits(1).prints("holds a colon");
}

fn git_clones_the_fixture_from_an_awkward_folder() {
    let project = Project::new();
    let files = [
        ("git-fixture.json", r#"{"files": {"é.txt": "one\n"}}"#),
        ("expected/files/copy/é.txt", "one\n"),
    ];
    project.case("001-clones", &["git clone {{GIT_URL}} copy"], &files);
    let temp = project.path("Zoë's files #1");
    fs::create_dir(&temp).unwrap();
    finish(project.casebook("run").env("TMP", &temp)).exits(0);
    assert_eq!(fs::read_dir(temp).unwrap().count(), 0);
}
