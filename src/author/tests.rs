use std::path::Path;

use super::expect::ExpectationWriter;
use super::*;
use crate::case::Stream;
use crate::disk::{Node, TreePath};
use crate::run::CaseResult;
use crate::testing::{case, result, step};

/// For a program that does the same in every run.
fn writer(result: &CaseResult) -> ExpectationWriter<'_> {
    ExpectationWriter::new(result, result, Path::new("/usr/bin/tool"))
}

fn text_of(writer: &ExpectationWriter<'_>, file: &str) -> String {
    let case = writer.editor.edited();
    let content = case.files.at(file).and_then(Node::content).unwrap();
    String::from_utf8(content.to_vec()).unwrap()
}

/// `expected/stdout` after blessing, which must then pass.
fn blessed(patterns: &str, stdout: &str) -> String {
    let run = result(
        case(&[("expected/stdout", patterns)]),
        vec![step(0, stdout, "")],
        &[],
    );
    let mut writer = writer(&run);
    run.mismatches()
        .for_each(|outcome| writer.bless(outcome).unwrap());
    assert_eq!(
        result(writer.editor.edited(), vec![step(0, stdout, "")], &[]).cause(),
        None
    );
    text_of(&writer, "expected/stdout")
}

#[test]
fn a_blessed_pattern_keeps_the_regex_parts_that_hold() {
    for (before, stdout, after) in [
        (r"took \d+ ms", "start\ntook 12 s\n", r"took \d+ s"),
        (
            r"(?m)^added (lib|app) at [0-9a-f]{7} on main$",
            "created lib at 0123abc on trunk\n",
            r"(?m)^created (lib|app) at [0-9a-f]{7} on trunk$",
        ),
        (
            r"^version 1\.0$",
            "name\nversion 2.0 (beta)\n",
            r"(?m)^version 2\.0 \(beta\)$",
        ),
        (
            r"\Aa \d+\nb\nc\n\z",
            "a 5\nx\nc\nd\n",
            r"\Aa \d+\nx\nc\nd\n\z",
        ),
        (r"usage: old\n", "usage: new\nmore\n", r"usage: new\n"),
        (r"\A\z", "warning\n", r"\Awarning\n\z"),
        ("hello", "goodbye\n", "goodbye"),
        ("note: x", "# note: y \n", r"\# note: y\x{20}"),
        ("größe 1", "größer 1\n", "größer 1"),
    ] {
        assert_eq!(blessed(before, stdout), after);
    }
}

#[test]
fn only_the_failed_patterns_change_and_each_takes_its_own_line() {
    let before = "\u{feff}# keep\r\n  item a  \r\n\r\n\titem b \r\nitem c\r\n!panic";
    assert_eq!(
        blessed(before, "item a\nitem x\nitem y\n"),
        before
            .replace("item b", "item x")
            .replace("item c", "item y")
    );
}

#[test]
fn a_file_pattern_is_blessed_in_place_with_its_tokens() {
    let before = "{ \"f\" :[\"ok\",   \"^dir=<ROOT>/a\\\\d\" ] }";
    let run = result(
        case(&[("expected/file-patterns.json", before)]),
        vec![step(0, "", "")],
        &[("f", "path=/t/work/a1\nok\n")],
    );
    let mut writer = writer(&run);
    writer.bless(&run.outcomes[2]).unwrap();
    assert_eq!(
        text_of(&writer, "expected/file-patterns.json"),
        before.replace("dir", "path")
    );
}

#[test]
fn what_must_never_happen_is_not_blessed() {
    let files = [
        ("expected/stdout", "!panic"),
        ("expected/stderr", "gone"),
        ("expected/files/here", ""),
        ("expected/files/missing", ""),
        ("expected/absent", "here"),
    ];
    let run = result(
        case(&files),
        vec![step(0, "panic", "")],
        &[("here", "/t/work")],
    );
    let mut writer = writer(&run);
    let refusals: Vec<_> = run
        .mismatches()
        .map(|outcome| writer.bless(outcome).unwrap_err())
        .collect();
    assert_eq!(
        refusals,
        [
            Refusal::Negation,
            Refusal::NoLine,
            Refusal::FileVaries,
            Refusal::NoFile,
            Refusal::Absence
        ]
    );
    assert_eq!(writer.editor.file_edits(), []);
}

#[test]
fn unchecked_lines_and_files_become_expectations_that_hold() {
    let written = [("plain", "x\n"), ("placed", "at /t/work <ROOT>\n")];
    let steps = || {
        vec![step(
            0,
            "/usr/bin/tool: done (1.5 ms) at 2026-01-02T03:04:05Z\n",
            "",
        )]
    };
    let run = result(
        case(&[("expected/file-patterns.json", "{\"plain\": []}\n")]),
        steps(),
        &written,
    );
    let mut writer = writer(&run);
    writer.expect_line(Stream::Stdout, 1).unwrap();
    written.iter().for_each(|(path, text)| {
        writer
            .expect_path(&TreePath::new(*path), Some(&Node::file(*text)))
            .unwrap()
    });
    writer.expect_path(&TreePath::new("#gone"), None).unwrap();
    assert!(text_of(&writer, "expected/stdout").starts_with(r"(?m)^.*tool: done \(\d+"));
    assert!(
        text_of(&writer, "expected/file-patterns.json")
            .contains(r#""\\Aat <ROOT> <ROOT\\>\\n\\z""#)
    );
    assert_eq!(text_of(&writer, "expected/files/plain"), "x\n");
    let again = result(writer.editor.edited(), steps(), &written);
    assert_eq!((again.cause(), again.outcomes.len()), (None, 6));
}

#[test]
fn lint_finds_each_kind_and_tells_mistakes_from_notes() {
    let findings = |files: &[(&str, &str)]| lint(&case(&[&[("manifest/f", "")], files].concat()));
    assert_eq!(
        findings(&[
            ("expected/stdout", "(?m)^ok$\n!panic\n^$\n^one\\n$"),
            ("manifest/x.xml", "<root>{{ name }}</root>")
        ]),
        []
    );
    for (files, is_mistake, said) in [
        (&[("expected/stdout", ".*")][..], true, "cannot fail"),
        (
            &[("expected/stdout", "!{{GIT_COMMIT}}")],
            true,
            "cannot fail",
        ),
        (&[("expected/stderr", "!a$b")], true, "can never match"),
        (&[("expected/stdout", "a\n!a")], true, "cannot both hold"),
        (
            &[("expected/absent", "d"), ("expected/files/d/f", "")],
            true,
            "cannot both hold",
        ),
        (
            &[
                ("expected/files/f", "1"),
                ("expected/file-patterns.json", r#"{"f": ["2"]}"#),
            ],
            true,
            "cannot both hold",
        ),
        (&[("expected/absent", "*.tmp")], true, "no wildcards"),
        (&[("expected/stdout.txt", "a")], true, "not an expectation"),
        (&[("expected/stdout", "^ok$")], false, "whole text"),
        (&[("case.json", r#"{"tag": []}"#)], false, "unknown key"),
        (
            &[("command", r#"[["{{GIT_ULR}}"]]"#)],
            false,
            "unknown token",
        ),
        (&[("command", r#"[["{{GIT_URL}}"]]"#)], false, "no fixture"),
        (&[("stdout", "a")], false, "is ignored"),
        (
            &[("expected/stdout", "\u{feff}a")],
            false,
            "byte order mark",
        ),
        (&[("manifest/.git/config", "")], false, "named .git"),
        (&[("manifest/F", "")], false, "letter case"),
    ] {
        let found = findings(files);
        assert!(
            matches!(&found[..], [only] if only.kind.is_mistake() == is_mistake && only.kind.message().contains(said)),
            "{files:?}: {found:?}"
        );
    }
}

#[test]
fn a_line_that_is_gone_is_dropped_only_under_a_pattern_for_the_whole_text() {
    assert_eq!(
        blessed(
            "(?m)^pear$\n(?m)^plum 1$\n\\Apear\\nplum 1\\n\\z\n",
            "plum 1\n"
        ),
        "(?m)^plum 1$\n\\Aplum 1\\n\\z\n"
    );
    assert_eq!(blessed(r"\Awarning\n\z", ""), r"\A\z");
    for (patterns, refusal) in [
        ("user bob \\d\nuser carol \\d", Refusal::NoLine),
        ("success", Refusal::NoLine),
        ("user bob 6\n!bob 7", Refusal::Forbidden),
        ("warn", Refusal::OnOtherStream(Stream::Stderr)),
    ] {
        let run = result(
            case(&[("expected/stdout", patterns)]),
            vec![step(0, "user bob 7\n--\n==\n", "warn")],
            &[],
        );
        assert_eq!(
            writer(&run).bless(run.mismatches().next().unwrap()),
            Err(refusal)
        );
    }
}

#[test]
fn a_date_becomes_a_pattern_for_other_days_and_a_name_does_not() {
    let run = result(case(&[]), vec![step(0, "", "")], &[]);
    let writer = writer(&run);
    let fits = |seen: &str, later: &str| {
        crate::pattern::find(
            &writer
                .generalizer
                .for_stream()
                .line_pattern(seen.as_bytes()),
            later.as_bytes(),
        )
        .is_some()
    };
    for (seen, later) in [
        (
            "Fri, 25 Dec 2026 09:00:01 +0000",
            "Sat, 02 Jan 2027 23:10:00 -1200",
        ),
        (
            "Fri Dec 25 09:00:01 UTC 2026",
            "Sat Jan  2 23:10:00 CET 2027",
        ),
        (
            "Fri Dec 25 09:00:01 UTC 2026",
            "Thu Dec 24 21:00:01 -12 2026",
        ),
        ("25 December 2026", "2 May 2027"),
        ("Friday, December 25, 2026", "Sunday, May 2, 2027"),
        ("Fri Dec 25", "Sat Jan  2"),
        ("Dec 25 09:00", "Jan  2 23:10"),
        ("12/25/26", "01/02/27"),
        ("2026/12/25", "2027/01/02"),
        ("25.12.2026", "02.01.2027"),
    ] {
        assert!(fits(seen, later), "{seen}");
    }
    for (seen, other) in [
        ("Ada Lee 42", "Bob Ray 17"),
        ("3 Markets 2026", "4 Markets 2026"),
    ] {
        assert!(fits(seen, seen) && !fits(seen, other), "{seen}");
    }
}
