//! What CI services need of the output.

use std::os::unix::fs::symlink;

use crate::support::{Project, finish};

const COMMANDS: &str = "##[a] ##vso[b] ##teamcity[c]";

#[test]
fn no_output_has_a_command_from_a_name_a_case_or_the_binary() {
    let project = Project::new();
    let description = format!(r#"{{"description": "::error::{COMMANDS}"}}"#);
    let files = [("expected/stdout", "other"), ("case.json", &description)];
    project.case(
        &format!("001-{COMMANDS}"),
        &[&format!("echo '{COMMANDS}'")],
        &files,
    );
    project.case(
        &format!("002-{COMMANDS}"),
        &["true"],
        &[("expected/stdout", "(")],
    );
    for line in [
        "--list",
        "run --junit junit.xml",
        "run --format tap",
        "run --format json",
        "run --format github",
        "run --format markdown",
        "show",
        "show --format oneline",
        "show --format json",
        "show --format markdown",
        "check",
        "compare --bin /bin/sh --bin echo",
        "bless 1",
        &format!("run --bin './{COMMANDS}'"),
    ] {
        let run = project.run(line);
        let output = run.stdout + &run.stderr;
        assert!(output.contains("teamcity"), "{line}: {output}");
        for start in ["##[", "##vso[", "##teamcity["] {
            assert!(!output.contains(start), "{line}: {output}");
        }
        let is_command = |line: &str| line.trim_start().starts_with("::");
        assert_eq!(
            output.lines().any(is_command),
            line.ends_with("github"),
            "{line}: {output}"
        );
    }
    let xml = project.read("junit.xml");
    assert!(!xml.contains("##teamcity["), "{xml}");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let name = format!("001-{COMMANDS}");
    assert!(
        document
            .descendants()
            .any(|node| node.attribute("name") == Some(&name))
    );
}

/// Each element that we write, its parent, and attributes that Jenkins' `junit-10.xsd` allows it.
const SCHEMA: [(&str, &str, &str); 9] = [
    ("testsuites", "", "name tests failures errors time"),
    (
        "testsuite",
        "testsuites",
        "name tests skipped errors failures time",
    ),
    ("properties", "testsuite", ""),
    ("property", "properties", "name value"),
    ("testcase", "testsuite", "name classname time"),
    ("failure", "testcase", "message type"),
    ("error", "testcase", "message type"),
    ("skipped", "testcase", "message type"),
    ("system-out", "testcase", ""),
];

#[test]
fn junit_has_only_what_the_schema_of_jenkins_allows() {
    let project = Project::new();
    project.case(
        "001-ends-early",
        &["false", "true"],
        &[("expected/exit-code", "1")],
    );
    project.case("002-fails", &["false"], &[]);
    project.case("003-known", &["false"], &[]);
    project.case(
        "004-hangs",
        &["sleep 600"],
        &[("case.json", r#"{"timeout": 0.1}"#)],
    );
    project.write("known", "003-known");
    project
        .run("run --known-failures known --junit junit.xml")
        .exits(1);
    let xml = project.read("junit.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let find = |tag| document.descendants().find(|node| node.has_tag_name(tag));
    for node in document.descendants().filter(roxmltree::Node::is_element) {
        let parent = node.parent().unwrap().tag_name().name();
        let rule = SCHEMA
            .iter()
            .find(|rule| node.has_tag_name(rule.0) && rule.1 == parent);
        let allowed: Vec<&str> = rule.expect(&xml).2.split(' ').collect();
        assert!(
            node.attributes().all(|one| allowed.contains(&one.name())),
            "{xml}"
        );
    }
    assert!(SCHEMA.iter().all(|rule| find(rule.0).is_some()), "{xml}");
    let suite = find("testsuite").unwrap();
    let counts = ["tests", "skipped", "errors", "failures"].map(|name| suite.attribute(name));
    assert_eq!(counts, ["4", "1", "1", "1"].map(Some));
}

#[test]
fn an_annotation_names_its_file_from_the_workspace_or_not_at_all() {
    let project = Project::new();
    project.case("001-fails", &["false"], &[]);
    project
        .shell("mkdir -p repo/sub/src && cp -R cases repo/sub")
        .exits(0);
    symlink("repo", project.path("link")).unwrap();
    symlink("sub/cases", project.path("repo/inner")).unwrap();
    symlink("../cases", project.path("repo/outer")).unwrap();
    let inside = "\n::error file=sub/cases/001-fails/expected/exit-code,line=1,title=001-fails::";
    let outside = "\n::error title=001-fails::";
    for (workspace, folder, line, annotation) in [
        ("repo", "repo/sub", "run --record sub.record", inside),
        ("repo", "repo/sub", "open sub.record", inside),
        ("repo", "repo/sub/src", "run", inside),
        ("link", "repo/sub", "run", inside),
        ("repo", "link", "run --cases inner", inside),
        ("repo", "repo", "run --cases outer", outside),
        ("repo", "repo", "run --cases ../cases", outside),
    ] {
        let mut command = project.casebook(&format!("{line} --format github"));
        command.env("GITHUB_WORKSPACE", project.path(workspace));
        finish(command.current_dir(project.path(folder)))
            .exits(1)
            .prints(annotation);
    }
}

#[test]
fn an_annotation_on_a_bundled_case_has_no_file_even_if_the_cache_is_in_the_workspace() {
    let project = Project::new();
    for line in ["run 6 --record run.record", "open run.record"] {
        let mut command = project.casebook(&format!("{line} --format github"));
        let run = finish(command.env("GITHUB_WORKSPACE", &project.root));
        run.exits(1).prints("\n::error title=006-");
        assert!(!run.stdout.contains("::error file="), "{}", run.stdout);
    }
}
