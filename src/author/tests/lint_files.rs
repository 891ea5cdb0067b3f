//! What `check` finds in transcripts and scripts.

use crate::author::lint;
use crate::case::FormatId;
use crate::format::{self, FindingKind};
use crate::testing::tree;

const CRAM: FormatId = FormatId::Cram { indent: 2 };

/// The line of each finding, whether it is a mistake, and its message. Errors are left out.
fn findings(format: FormatId, content: &str) -> Vec<(usize, bool, String)> {
    let case = format::get(format).parse("case".into(), tree(&[("case", content)]));
    let mut found = lint(&case);
    found.retain(|one| !matches!(one.kind, FindingKind::Broken(_)));
    let summary = |one: format::Finding| {
        (
            one.at.line.unwrap(),
            one.kind.is_mistake(),
            one.kind.message(),
        )
    };
    found.into_iter().map(summary).collect()
}

fn assert_each_is_found(format: FormatId, rows: &[(&str, usize, bool, &str)]) {
    for &(content, line, is_mistake, said) in rows {
        let found = findings(format, content);
        let [only] = &found[..] else {
            panic!("{content:?}: {found:?}");
        };
        assert_eq!((only.0, only.1), (line, is_mistake), "{content:?}");
        assert!(only.2.contains(said), "{content:?}: {found:?}");
    }
}

#[test]
fn each_flaw_of_a_transcript_is_found_at_its_line() {
    let rows = [
        ("  $ x\n  a( (re)\n", 2, true, "not a valid pattern"),
        ("  $ x\n  \\x1 (esc)\n", 2, true, "cut short"),
        ("  $ x\n  ^a (re)\n", 2, true, "can never match"),
        ("  $ x\n  | a | \\d (re)\n", 2, false, "splits the whole"),
        ("  $ x\n  a* (glob) \n", 2, false, "is plain text"),
        ("  $ x\n  [0]\n", 2, false, "exit code 0"),
        ("a\r\n  $ x\r\n  $ y\r\n", 2, false, "ends in a CR"),
        ("\u{feff}a\n  $ x\n", 1, false, "byte order mark"),
        ("\u{feff}  $ x\n  $ y\n", 1, true, "never runs"),
        ("  $ x\n\t$ y\n", 2, true, "wrong indentation"),
        ("  $ x\n $ y\n", 2, true, "wrong indentation"),
        ("  $ x\n\n    $ y\n", 3, true, "wrong indentation"),
        ("  $ x\n$ y\n", 2, false, "is prose"),
        ("  $ x\n  $echo a\n", 2, false, "no space"),
        ("\n  $ true\n  $ # soon\n", 2, true, "cannot fail"),
    ];
    assert_each_is_found(CRAM, &rows);
}

#[test]
fn a_sound_transcript_has_no_finding() {
    let output = [
        r"(a|b) [|] []|] [^]|] \| [^a] (re)",
        "^a* (glob)",
        "a( | b",
        "[0]",
        "$TMPDIR/x",
        "$5",
        "  $ usage",
    ];
    let content = format!(
        "It costs $ 5.\n  $ true\n  $ x\n  {}\n",
        output.join("\n  ")
    );
    assert_eq!(findings(CRAM, &content), []);
}

#[test]
fn each_flaw_of_a_script_is_found_at_its_line() {
    let rows = [
        (
            "exec x\n-- a --\n-- ./a --\n",
            2,
            false,
            "line 3 has the same",
        ),
        ("exec x b\n-- a --\n--b --\n", 3, false, "has no file b"),
        ("exec x b\n-- a --\n-- b -- \n", 3, false, "has no file b"),
        ("exec x\r\n-- a --\r\n", 1, false, "CRLF"),
        ("grep '|& a' f\n", 1, false, "nothing on one side"),
        ("cmp a a\n", 1, true, "itself, so it cannot fail"),
        ("exec x\nstdout ''\n", 2, true, "cannot fail"),
        ("exec x\n! stderr '.*'\n", 2, true, "cannot hold"),
        (
            "! grep 'a$b' f\n",
            1,
            true,
            "never match, so the line cannot fail",
        ),
        ("! stdout a\nexec x\n", 1, true, "no program has run"),
        ("cmp stderr a\n", 1, true, "no program has run"),
        ("stop\n# why\nexec x\n", 3, false, "line 1 always ends"),
        ("skip\nexec x\nexec y\n", 2, false, "line 1 always ends"),
        (
            "exec x &a&\nexec y &b&\nwait b\n",
            1,
            false,
            "nothing waits",
        ),
    ];
    assert_each_is_found(FormatId::Testscript, &rows);
}

#[test]
fn a_sound_script_has_no_finding() {
    let content = "[windows] skip\nexec x a &\nwait\n! exec server &\nstdout .\nstdout '^$'\n\
                   stdout -count=2 '.*'\nstdout $A\ncmp stdout stdout\ncmpenv a a\nstop\n\
                   -- a --\n--- a ---\n-- title--\n----\n";
    assert_eq!(findings(FormatId::Testscript, content), []);
}
