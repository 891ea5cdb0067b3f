//! `casebook show`.

use crate::support::Project;

/// With one case that has every kind of input and of expectation.
fn project() -> Project {
    let project = Project::new();
    let about = r#"{"description": "Adds a\n*library*.", "tags": ["add", "git"], "timeout": 5}"#;
    let patterns = r#"{"lock": ["(?m)^ref: \"?main\"?$", "\\d+\\n\\z"], "log": []}"#;
    let fixture = r#"{"initWorktree": true, "files": {"README": "hi"}}"#;
    let files = [
        ("case.json", about),
        (
            "command",
            r#"[["add", "{{GIT_URL}}"], ["list", "a b", ""]]"#,
        ),
        ("env.json", r#"{"PATH": "<ROOT>/bin:"}"#),
        ("git-fixture.json", fixture),
        ("manifest/empty", ""),
        ("manifest/filled", "<ROOT>\n"),
        ("manifest/kept", "one \n\n\ttwo\r\n"),
        ("manifest/old.git/HEAD", "ref: refs/heads/main\n"),
        ("manifest/old.git/objects/ab/cdef", "x\0"),
        ("manifest/old.git/refs/heads/main", "abcdef\n"),
        (
            "expected/stdout",
            "\\Aadded [0-9a-f]{40}\\nok\\n\\z\n!warning\n!^x",
        ),
        (
            "expected/stderr",
            &format!("\\A\\z\n!{}|b", "long".repeat(17)),
        ),
        ("expected/files/filled", "<ROOT>\n"),
        ("expected/files/kept", "one \n\n\ttwo\r\n"),
        ("expected/files/new", "```\n"),
        ("expected/file-patterns.json", patterns),
        ("expected/absent", "a\nb/c\n"),
    ];
    project.case("010-all", &["true"], &files);
    project
}

#[test]
fn a_case_reads_as_a_specification_in_each_form() {
    let project = project();
    for (name, flags) in [
        ("text", ""),
        ("markdown", "--format markdown --patterns"),
        ("json", "--format json"),
    ] {
        let shown = project.run(&format!("show {flags}"));
        insta::assert_snapshot!(name, shown.exits(0).stdout);
    }
}

#[test]
fn one_line_has_the_description_or_the_commands_and_nothing_runs() {
    let project = project();
    project.case("020-b", &[r#"touch "$PROJECT/ran""#], &[]);
    assert_eq!(
        project.run("show --format oneline").exits(0).stdout,
        "010-all  Adds a *library*.\n020-b    -c 'touch \"$PROJECT/ran\"'\n"
    );
    project.run("show 20").exits(0).prints("step 1: -c");
    assert!(!project.path("ran").exists());
}

#[test]
fn a_broken_case_says_why_and_hides_no_other() {
    let project = project();
    project.case("005-broken", &["true"], &[("expected/stdout", "fine\n(a")]);
    for format in ["text", "oneline", "markdown", "json"] {
        let shown = project.run(&format!("show --format {format}"));
        shown.exits(1).notes("found 1 broken case");
        shown.prints("is not a valid pattern").prints("010-all");
    }
}

#[test]
fn hostile_text_stays_text() {
    let project = Project::new();
    let hostile = "::error::\u{1b}[2J\u{9b}\n::error::##[error] <img src=x> `a`";
    let quoted = serde_json::to_string(hostile).unwrap();
    let about = format!(r#"{{"description": {quoted}, "tags": [{quoted}]}}"#);
    let files = [
        ("case.json", about.as_str()),
        ("env.json", &format!("{{{quoted}: {quoted}}}")),
        (&format!("manifest/{hostile}"), hostile),
        (&format!("expected/files/{hostile}"), hostile),
        ("expected/stdout", &hostile.replace('[', r"\[")),
        ("expected/absent", hostile),
        (
            "expected/file-patterns.json",
            &format!("{{{quoted}: [\"a\"]}}"),
        ),
    ];
    project.case("010-\u{1b}[2J", &[hostile], &files);
    for format in ["text", "oneline", "markdown", "json"] {
        let shown = project.run(&format!("show --patterns --format {format}"));
        shown.exits(0).prints("error");
        for line in shown.stdout.split('\n') {
            assert!(!line.contains(char::is_control), "{line:?}");
            assert!(!line.trim_start().starts_with("::"), "{line}");
            assert!(!line.contains("##["), "{line}");
        }
    }
    let markdown = project.run("show --format markdown");
    markdown.prints(r"\<img src=x\> \`a\`").prints("`a` ``");
    let json = project.run("show --format json").json();
    assert_eq!(json["cases"][0]["description"], hostile);
}

#[test]
fn large_and_binary_files_are_cut_and_named_except_in_json() {
    let project = Project::new();
    project.case("010-large", &["true"], &[]);
    let long = "x".repeat(100_000);
    project.write("cases/010-large/manifest/binary", b"\0\xff");
    project.write("cases/010-large/manifest/long", &long);
    project.write("cases/010-large/manifest/many", "x\n".repeat(100_000));
    for number in 0..300 {
        project.write(&format!("cases/010-large/manifest/z/{number}"), "");
    }
    let shown = project.run("show");
    shown.exits(0).prints("binary (binary, 2 bytes)");
    shown.prints("long (lines are cut at 1000 bytes; no line break at the end)");
    shown.prints("many (the first 200 of 100000 lines)");
    shown.prints("and 103 more files");
    assert!(shown.stdout.len() < 10_000);
    project.run("show --format json").prints(&long);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let project = project();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = project.casebook("show").stdout(writer).output().unwrap();
    assert_eq!(
        (output.status.code(), &output.stderr[..]),
        (Some(0), &[][..])
    );
}
