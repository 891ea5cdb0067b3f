use proptest::prelude::*;

use super::*;
use crate::disk::{Node, TreePath};
use crate::testing::{case, tree};

fn with_bytes(file: &str, bytes: &[u8]) -> Case {
    let mut files = tree(&[("command", r#"[["a"]]"#), ("expected/exit-code", "0")]);
    files.insert(TreePath::new(file), Node::file(bytes));
    Protocol2.parse("001-a".into(), files)
}

fn errors(file: &str, content: impl AsRef<[u8]>) -> String {
    with_bytes(file, content.as_ref())
        .errors
        .iter()
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join("\n")
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn expectations_know_their_lines() {
    let case = case(&[
        ("expected/stdout", "# why\n\n  a \n!b\n"),
        (
            "expected/file-patterns.json",
            "{\n\"f\": [\n\"x\"],\n\"./g\": null}",
        ),
    ]);
    let listed: Vec<_> = case
        .expectations
        .iter()
        .map(|one| format!("{} {}", one.at(), one.rule))
        .collect();
    assert_eq!(
        listed,
        [
            "expected/exit-code:1 exit code 0",
            "expected/stdout:3 stdout matches a",
            "expected/stdout:4 stdout does not match b",
            "expected/file-patterns.json:3 f matches x",
            "expected/file-patterns.json:4 g exists",
        ]
    );
}

#[test]
fn expectations_on_one_line_have_places_of_their_own() {
    let case = case(&[(
        "expected/file-patterns.json",
        r#"{"f": ["x", "x"], "g": []}"#,
    )]);
    let ordinals: Vec<_> = case
        .expectations
        .iter()
        .map(|one| one.place.ordinal)
        .collect();
    assert_eq!(ordinals, [0, 0, 1, 2]);
}

#[test]
fn every_way_of_saving_a_file_reads_the_same_and_is_written_back_unchanged() {
    let text = "# ß\r\n日本\r\n\r\n!é\r\n";
    let marked = format!("\u{feff}{text}");
    let latin1_comment = b"# \xdf\n\xe6\x97\xa5\xe6\x9c\xac\n\n!\xc3\xa9".to_vec();
    let clean = with_bytes("expected/stdout", "#\n日本\n\n!é\n".as_bytes()).expectations;
    for saved in [
        text.into(),
        marked.clone().into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        latin1_comment,
    ] {
        assert_eq!(with_bytes("expected/stdout", &saved).expectations, clean);
        assert_eq!(TextFile::decode(&saved).unwrap().encode(), saved);
    }
}

#[test]
fn a_file_that_would_be_misread_names_its_cause() {
    assert!(
        errors("expected/stdout", utf16("!panic\n", u16::to_le_bytes))
            .contains("UTF-16 without a byte order mark")
    );
    assert!(errors("expected/stdout", "# note\rwanted\r").contains("bare CR"));
    assert_eq!(
        errors("expected/absent", b"ok\ncaf\xe9\n"),
        "expected/absent:2 is not UTF-8; save it as UTF-8"
    );
}

#[test]
fn errors_name_file_line_cause_and_fix() {
    for (file, content, said) in [
        ("command", "[\n[\"a\"],\n]", "command:3 is not JSON"),
        (
            "command",
            "[[\"a\"],\n[]]",
            "command:2 holds the wrong kind of value; write one or more lists",
        ),
        ("command", r#"[["a\u0000"]]"#, "command:1 holds a NUL"),
        (
            "expected/stderr",
            "ok\na(?=b)",
            "expected/stderr:2 is not a valid pattern: `(?=`",
        ),
        ("expected/absent", "a\\b", "use `/` between folders"),
        ("expected/exitcode", "0", "rename it to exit-code"),
        (
            "expected/stdout/x",
            "",
            "expected/stdout is a folder; make it a readable file",
        ),
        (
            "git-fixture.json",
            r#"{"files": {"a": "", "a/b": ""}}"#,
            "both a file and a folder",
        ),
        (
            "case.json",
            r#"{"timeout": -1}"#,
            "positive number of seconds",
        ),
        (
            "expected/absent",
            &"a/".repeat(50_000),
            "longer than 4096 bytes or 100 names",
        ),
        ("fixture.sh", "", "version 1"),
    ] {
        assert!(
            errors(file, content).contains(said),
            "{file}: {}",
            errors(file, content)
        );
    }
}

#[test]
fn json_is_read_as_go_reads_it() {
    let case = case(&[
        ("env.json", r#"{"A": "1", "B": null, "A": "2"}"#),
        (
            "git-fixture.json",
            r#"{"FILES": {"f": null}, "InitWorktree": true, "x": 1}"#,
        ),
    ]);
    assert_eq!(case.errors, []);
    let variables: Vec<_> = case
        .env
        .iter()
        .map(|variable| format!("{}={}", variable.name, variable.value))
        .collect();
    assert_eq!(variables, ["B=", "A=2"]);
    assert!(case.fixture.unwrap().init_worktree);
    assert_eq!(parse::parse(case.name, case.files).findings.len(), 4);
}

/// Any bytes, or scraps of the syntax that control files are written in.
fn any_content() -> impl Strategy<Value = Vec<u8>> {
    let scraps =
        r#"([\[\]{}:,\n\r!#é\x00]|"(files|a|\.\./|\(|timeout|tags)"|null|1e999|\u{feff}){0,12}"#;
    prop_oneof![any::<Vec<u8>>(), scraps.prop_map(String::into_bytes)]
}

proptest! {
    #![proptest_config(crate::testing::seeded(1000))]

    #[test]
    fn any_content_gives_a_runnable_case_or_a_printable_error(
        file in prop::sample::select([&file::TOP_LEVEL[..], &file::EXPECTATIONS].concat()),
        content in any_content(),
    ) {
        let case = with_bytes(file, &content);
        let is_runnable = !case.steps.is_empty() && !case.expectations.is_empty();
        prop_assert!(case.is_broken() || is_runnable);
        for error in &case.errors {
            prop_assert!(!error.to_string().contains(char::is_control));
        }
    }
}
