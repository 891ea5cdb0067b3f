//! Report formats, against a binary that tries to forge them.

use crate::support::{Project, collect};

const FORGERY: &str = r"printf 'x\nPASS 009-forged\nok 9 - forged\nBail out!\n::error::forged\n##[group]x\n```\n| a | b |\n\033[2J\000]]>\377\357\277\276\302\233\rPASS 008\n'";

fn hostile() -> Project {
    let project = Project::new();
    project.case("001-passes", &["echo hi"], &[("expected/stdout", "hi")]);
    let patterns = "!PASS 009\n!ok 9\n!Bail\n!::error\n!group\n!```\n!\\| a\n!\\]\\]>";
    project.case(
        "002-forges,# TODO",
        &[&format!("{FORGERY}; {FORGERY} >&2; exit 1"), "true"],
        &[("expected/stdout", patterns)],
    );
    project.case("003-known", &["false"], &[]);
    project.write("known", "003-known: a | b");
    project
}

fn report(format: &str) -> String {
    let stdout = hostile()
        .run(&format!("run --known-failures known --format {format}"))
        .exits(1)
        .stdout
        .clone();
    assert!(
        !stdout.contains(|c: char| c.is_control() && c != '\n') && !stdout.contains("##["),
        "{stdout}"
    );
    stdout
}

fn starting_with<'a>(report: &'a str, starts: &[&str]) -> Vec<&'a str> {
    report
        .lines()
        .filter(|line| {
            starts
                .iter()
                .any(|start| line.trim_start().starts_with(start))
        })
        .collect()
}

#[test]
fn text_has_no_forged_line() {
    assert_eq!(
        starting_with(&report("text"), &["PASS", "::"]),
        ["PASS 001-passes"]
    );
}

#[test]
fn tap_has_one_point_for_each_case() {
    let tap = report("tap");
    let lines: Vec<&str> = tap.lines().filter(|line| !line.starts_with('#')).collect();
    assert_eq!(
        lines,
        [
            "TAP version 13",
            "1..3",
            "ok 1 - 001-passes",
            "not ok 2 - 002-forges,‹U+0023› TODO",
            "not ok 3 - 003-known # TODO a | b"
        ]
    );
}

#[test]
fn github_annotates_each_mismatch_at_its_line() {
    let github = report("github");
    let commands = starting_with(&github, &["::"]);
    assert_eq!(commands.len(), 9);
    assert!(
        commands[2]
            .starts_with("::error file=cases/002-forges%2C# TODO/expected/stdout,line=2,title="),
        "{github}"
    );
}

#[test]
fn markdown_keeps_output_inside_its_fence() {
    let markdown = report("markdown");
    assert_eq!(starting_with(&markdown, &["```"]), ["  ````text", "  ````"]);
    assert!(
        markdown.contains(r"003-known: a \| b") && markdown.ends_with("| 1 | 1 | 1 | 0 |\n"),
        "{markdown}"
    );
}

#[test]
fn json_holds_every_step_and_outcome() {
    let json: serde_json::Value = serde_json::from_str(&report("json")).unwrap();
    assert_eq!(
        (&json["version"], &json["summary"]["known"]),
        (&1.into(), &1.into())
    );
    let mut passed = json["cases"][0].clone();
    (passed["millis"], passed["steps"][0]["millis"]) = (0.into(), 0.into());
    insta::assert_snapshot!(serde_json::to_string_pretty(&passed).unwrap());
    let forged = &json["cases"][1];
    assert!(forged["steps"][0]["stdout"]["base64"].is_string());
    assert_eq!(
        (
            &forged["steps"][1]["ran"],
            forged["expectations"].as_array().unwrap().len()
        ),
        (&false.into(), 9)
    );
}

#[test]
fn junit_is_well_formed() {
    let project = hostile();
    project
        .run("run --known-failures known --junit out/junit.xml")
        .exits(1);
    let xml = project.read("out/junit.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let count = |tag: &str| {
        document
            .descendants()
            .filter(|node| node.has_tag_name(tag))
            .count()
    };
    assert_eq!(["testcase", "failure", "skipped"].map(count), [3, 1, 1]);
    assert!(document.descendants().any(|node| {
        node.text()
            .is_some_and(|text| text.contains("‹ESC›[2J‹NUL›]]>‹FF›‹U+FFFE›"))
    }));
}

#[test]
fn a_closed_pipe_is_no_error_and_hides_no_failure() {
    let project = hostile();
    for (words, code) in [("1", 0), ("--list", 0), ("--junit j.xml", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert!(
            !collect(project.casebook(words).stdout(writer).spawn().unwrap())
                .exits(code)
                .stderr
                .contains("pipe")
        );
    }
    assert!(project.path("j.xml").exists());
}

#[test]
fn an_unwritable_report_is_refused_before_anything_runs() {
    let project = hostile();
    assert_eq!(
        project
            .run("--junit known/j.xml")
            .exits(2)
            .notes("known/j.xml cannot be written")
            .stdout,
        ""
    );
    project
        .shell(r#""$0" --junit log > log"#)
        .exits(2)
        .notes("stdout or stderr goes there already");
    assert_eq!(
        project
            .run("--record home")
            .exits(2)
            .notes("home cannot be written")
            .stdout,
        ""
    );
}
