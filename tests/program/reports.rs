//! Report formats, against a binary that tries to forge them.

use crate::support::{Project, finish};

/// Prints lines that mean something in each report format, then control codes and invalid bytes.
const FORGERY: &str = concat!(
    r"printf 'x\nPASS 009-forged\nok 9 - forged\nBail out!\n::error::forged\n##[group]x\n",
    r"```\n| a | b |\n",
    r"\033[2J\000]]>\377\357\277\276\302\233\rPASS 008\n'",
);

fn hostile() -> Project {
    let project = Project::new();
    project.case("001-passes", &["echo hi"], &[("expected/stdout", "hi")]);
    let patterns = "!PASS 009\n!ok 9\n!Bail\n!::error\n!group\n!```\n!\\| a\n!\\]\\]>";
    project.case(
        "002-forges,# TODO",
        &[FORGERY, &format!("{FORGERY} >&2; exit 1"), "true"],
        &[("expected/stdout", patterns)],
    );
    project.case("003-known", &["false"], &[]);
    project.write("known", "003-known: a | b");
    project
}

/// The report on the hostile project. No format may let a control code or a CI command through.
fn report(format: &str) -> String {
    let run = hostile().run(&format!("run --known-failures known --format {format}"));
    run.exits(1);
    let report = run.stdout;
    let is_control_code = |character: char| character.is_control() && character != '\n';
    assert!(!report.contains(is_control_code), "{report}");
    assert!(!report.contains("##["), "{report}");
    report
}

/// The lines that start with one of the prefixes, after any indentation.
fn starting_with<'a>(report: &'a str, prefixes: &[&str]) -> Vec<&'a str> {
    let has_prefix = |line: &str| prefixes.iter().any(|prefix| line.starts_with(prefix));
    report
        .lines()
        .filter(|line| has_prefix(line.trim_start()))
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
fn json_has_the_edits_that_make_a_pattern_match() {
    let project = Project::new();
    let pattern = r"\Afirst\nsecond one\ntook \d+ ms\nlast\n\z";
    let steps = [r"printf '\nfirst\ntook some ms\nlast\n'"];
    project.case("001-differs", &steps, &[("expected/stdout", pattern)]);
    let report = project.run("run --format json").stdout;
    let json: serde_json::Value = serde_json::from_str(&report).unwrap();
    assert_eq!(
        json["cases"][0]["expectations"][1]["nearest"],
        serde_json::json!([
            { "line": 1, "actual": "\n", "expected": null },
            { "line": 3, "actual": null, "expected": "second one\n" },
            {
                "line": 3,
                "actual": "took some ms\n",
                "expected": "took 0 ms\n",
                "shown": "took ‹digits› ms\n",
            },
        ])
    );
}

#[test]
fn markdown_keeps_output_inside_its_fence() {
    let markdown = report("markdown");
    assert_eq!(starting_with(&markdown, &["```"]), ["  ````text", "  ````"]);
    assert!(markdown.contains(r"003-known: a \| b"), "{markdown}");
    assert!(markdown.contains("| 1 | 1 | 1 | 0 |\n"), "{markdown}");
}

#[test]
fn json_holds_every_step_and_outcome() {
    let json: serde_json::Value = serde_json::from_str(&report("json")).unwrap();
    assert_eq!(json["version"], 1);
    assert_eq!(json["summary"]["known"], 1);
    let mut passed = json["cases"][0].clone();
    passed["millis"] = 0.into();
    passed["steps"][0]["millis"] = 0.into();
    insta::assert_snapshot!(serde_json::to_string_pretty(&passed).unwrap());
    let forged = &json["cases"][1];
    assert!(forged["steps"][0]["stdout"]["base64"].is_string());
    assert_eq!(forged["steps"][2]["ran"], false);
    assert_eq!(forged["expectations"].as_array().unwrap().len(), 9);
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
    assert_eq!(count("testcase"), 3);
    assert_eq!(count("failure"), 1);
    assert_eq!(count("skipped"), 1);
    let mut texts = document.descendants().filter_map(|node| node.text());
    assert!(texts.any(|text| text.contains("‹ESC›[2J‹NUL›]]>‹FF›‹U+FFFE›")));
}

#[test]
fn a_closed_pipe_is_no_error_and_hides_no_failure() {
    let project = hostile();
    for (words, code) in [("1", 0), ("--list", 0), ("--junit j.xml", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = finish(project.casebook(words).stdout(writer));
        run.exits(code);
        assert!(!run.stderr.contains("pipe"), "{}", run.stderr);
    }
    assert!(project.path("j.xml").exists());
}

#[test]
fn an_unwritable_report_is_refused_before_anything_runs() {
    let project = hostile();
    for (option, path) in [("--junit", "known/j.xml"), ("--record", "home")] {
        let run = project.run(&format!("{option} {path}"));
        run.exits(2).notes(&format!("{path} cannot be written"));
        assert_eq!(run.stdout, "");
    }
    project
        .shell(r#""$0" --junit log > log"#)
        .exits(2)
        .notes("stdout or stderr goes there already");
}
