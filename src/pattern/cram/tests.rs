use bstr::ByteSlice;
use proptest::prelude::*;

use super::*;

fn matches(expected: &str, output: impl AsRef<[u8]>) -> bool {
    let lines: Vec<PrintedLine> = printed_lines(output.as_ref(), 0, "/t/tmp").collect();
    assert_eq!(lines.len(), 1);
    LinePattern::new(expected.as_bytes(), 2)
        .matches(&lines[0])
        .unwrap()
}

fn written(output: &[u8], exit_code: i64) -> Vec<String> {
    let lines = printed_lines(output, exit_code, "");
    lines
        .map(|line| line.written().to_str_lossy().into_owned())
        .collect()
}

#[test]
fn each_annotation_accepts_and_rejects() {
    for (expected, accepted, rejected) in [
        ("a", "a\n", "a"),
        ("a", "a\n", "a (esc)\n"),
        ("a (no-eol)", "a", "a\n"),
        ("a.c (re)", "abc\n", "abcd\n"),
        ("a.c (re)", "a.c (re)\n", "xabc\n"),
        ("( (re)", "( (re)\n", "(\n"),
        (r"(?!b)(.)\1 (re)", "aa\n", "bb\n"),
        ("a*[? (glob)", "abc[d\n", "abc[\n"),
        (r"\*\?\\\a (glob)", "*?\\\\a\n", "x?\\\\a\n"),
        (r"a\tb\101\q (esc)", "a\tbA\\q\n", "a bA\\q\n"),
        (r"a\r (no-eol) (esc)", "a\r", "a\r\n"),
        (r"a\r (esc)", "a\r\n", "a\n"),
        ("$TMPDIR/x", "/t/tmp/x\n", "/tmp/x\n"),
    ] {
        assert!(matches(expected, accepted), "{expected} {accepted:?}");
        assert!(!matches(expected, rejected), "{expected} {rejected:?}");
    }
}

#[test]
fn a_pattern_sees_a_line_as_either_runner_writes_it() {
    for expected in [
        "café",
        r"caf\xc3\xa9 (esc)",
        "*é (glob)",
        r"caf\\x* (esc) (glob)",
    ] {
        assert!(matches(expected, "café\n"), "{expected}");
    }
    assert!(matches(r"\u200b (esc)", "\u{200b}\n"));
    assert!(!matches("a.b (re)", "a\tb\n"));
    assert!(matches(r"a\\tb \(esc\) (re)", "a\tb\n"));
}

#[test]
fn output_is_written_so_that_it_reads_back_as_output() {
    let lines = written(b"$ a\\\n> b\nc (re)\ncaf\xc3\xa9\n\xff\rd", 3);
    let wanted = [
        r"\x24 a\\ (esc)",
        r"\x3e b (esc)",
        "c (re) (esc)",
        "café",
        r"\xff\r (no-eol) (esc)",
        "d (no-eol)",
        "[3]",
    ];
    assert_eq!(lines, wanted);
}

proptest! {
    #![proptest_config(crate::testing::seeded(512))]

    #[test]
    fn a_written_line_matches_its_own_line_and_no_longer_one(
        pieces in prop::collection::vec(
            prop::sample::select(vec![
                &b"a"[..], b"\\", b"\t", b"\r", b"\n", b"\0", b"\xff", b"\xc3\xa9", b"\xc2\xa0",
                b"$ ", b"> ", b" (re)", b" (glob)", b" (esc)", b"*", b".",
            ]),
            0..8,
        ),
    ) {
        let output = pieces.concat();
        for line in printed_lines(&output, 0, "") {
            let written = line.written();
            let pattern = LinePattern::new(&written, 2);
            prop_assert!(pattern.matches(&line).unwrap(), "{:?}", written.as_bstr());
            prop_assert!(!written.starts_with(b"$ ") && !written.starts_with(b"> "));
            let longer = [b"x", &line.text[..], b"\n"].concat();
            let other = printed_lines(&longer, 0, "").next().unwrap();
            prop_assert!(!pattern.matches(&other).unwrap());
        }
    }
}
