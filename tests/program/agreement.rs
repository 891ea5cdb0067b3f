//! Casebook gives small cram and testscript files the verdicts that the real runners give.
//!
//! Each file in `tests/data/agreement` holds the cases of one topic. A case starts with the line
//! `=== VERDICT NAME [RUNNER=VERDICT...] [# REASON]`. The verdict is `pass`, `fail`, `skip`, or
//! `none` for a file that is no case. A runner is listed only if it answers differently, and
//! `.ci/agreement` checks the runners' answers. In the text of a case, `«0d ff»` stands for those
//! bytes, and `«»` removes the line feed after it.

use std::collections::HashMap;
use std::fs;

use crate::support::{Project, finish, repository_file};

fn decode(text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (index, part) in text.replace("«»\n", "").split(['«', '»']).enumerate() {
        if index % 2 == 0 {
            bytes.extend(part.bytes());
        } else {
            bytes.extend(
                part.split(' ')
                    .map(|hex| u8::from_str_radix(hex, 16).unwrap()),
            );
        }
    }
    bytes
}

fn assert_agrees(topic: &str, extension: &str) {
    let path = repository_file(&format!("tests/data/agreement/{topic}.cases"));
    let text = format!("\n{}", fs::read_to_string(path).unwrap());
    let project = Project::new();
    let mut expected = HashMap::new();
    for case in text.strip_suffix('\n').unwrap().split("\n=== ").skip(1) {
        let (header, body) = case.split_once('\n').unwrap();
        let words: Vec<_> = header.split(' ').collect();
        let file = format!("{}.{extension}", words[1]);
        project.write(&format!("suite/{file}"), decode(&format!("{body}\n")));
        assert_eq!(
            expected.insert(file, words[0].to_uppercase()),
            None,
            "{header}"
        );
    }

    let run = finish(project.casebook("run suite/").env_remove("CONFORMANCE_BIN"));
    project.assert_tidy();
    let verdicts = run
        .verdicts()
        .into_iter()
        .filter_map(|line| line.split_once(' '));
    let actual: HashMap<_, _> = verdicts.map(|(verdict, file)| (file, verdict)).collect();
    let mut differences = Vec::new();
    for (file, expected) in &expected {
        let actual = actual.get(file.as_str()).unwrap_or(&"NONE");
        if actual != expected {
            differences.push(format!("{file}: {actual}, not {expected}"));
        }
    }
    differences.sort();
    assert!(
        differences.is_empty(),
        "{differences:#?}\n{}{}",
        run.stdout,
        run.stderr
    );
}

#[test]
fn on_the_layout_of_a_transcript() {
    assert_agrees("cram/layout", "t");
}

#[test]
fn on_matching_a_transcripts_lines() {
    assert_agrees("cram/matching", "t");
}

#[test]
fn on_exits_in_a_transcript() {
    assert_agrees("cram/exits", "t");
}

#[test]
fn on_a_transcripts_shell() {
    assert_agrees("cram/shell", "t");
}

#[test]
fn on_the_syntax_of_a_script() {
    assert_agrees("testscript/syntax", "txtar");
}

#[test]
fn on_a_scripts_programs() {
    assert_agrees("testscript/programs", "txtar");
}

#[test]
fn on_a_scripts_files() {
    assert_agrees("testscript/files", "txtar");
}
