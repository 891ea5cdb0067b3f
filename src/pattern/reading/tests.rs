use proptest::prelude::*;

use super::*;
use crate::pattern::{find, quote};

#[track_caller]
fn assert_reads(examples: &[(&str, &str)]) {
    for (source, expected) in examples {
        assert_eq!(Reading::of(source).one_line(), *expected, "for {source}");
    }
}

#[test]
fn what_is_optional_is_left_out() {
    assert_reads(&[
        (
            r#"(?m)[ {,"']ref["']?:\s*["']?main["']?\s*(?:[,}]|$)"#,
            "ref: main",
        ),
        (r#""ref"\s*:\s*"main""#, r#""ref": "main""#),
        (r#"\[\s*\{\s*"a":\s*1,\s*"b""#, r#"[{"a": 1, "b""#),
        (r"(?m)^(?:list: )?agent\.card:", "agent.card:"),
        (
            r"(?m)^ +url = {{GIT_URL}}/<ROOT>$",
            "url = {{GIT_URL}}/<ROOT>",
        ),
        (r"schema\W+(?:int\W+)?2", "schema 2"),
        (r"a(?:b|)c{0}", "a"),
    ]);
}

#[test]
fn the_plainest_spelling_stands_for_the_others() {
    assert_reads(&[
        (r#"n:\s*(?:2|!!int ["']2["'])"#, "n: 2"),
        (r#"(?:["']|>-\s+)a\s+b["'\n]"#, r#""a b""#),
        (r"Caf(?:é|\\u00e9)", "Café"),
        (r"[Ee]rror(?:\r\n|\n)x\r?\ny", "error⏎x⏎y"),
    ]);
}

#[test]
fn real_alternatives_are_all_shown() {
    assert_reads(&[
        (r"(?:ok|not ok) 1", "‹ok | not ok› 1"),
        (r"(?i)name|too many", "name ‹or› too many"),
        (r"on git(?:hub|lab)", "on ‹github | gitlab›"),
        (
            r"(?:no|unrecogni[sz]ed) x",
            "‹no | unrecognised | unrecognized› x",
        ),
        (r"\[[ x]\] [+-]1", r#"[‹" " | x›] ‹+ | -›1"#),
        (r"(?m)x(?:error|$)", "x‹error | ‹the end of a line››"),
        (r"x(?:\s+a.*|\s+b.*)\ny", "x ‹a | b›‹…›⏎y"),
    ]);
}

#[test]
fn classes_have_words() {
    assert_reads(&[
        (r"\Aadded at [0-9a-f]{40}\n\z", "added at ‹40 hex digits›"),
        (r"\d+ \d\d \d{1,3}", "‹digits› ‹2 digits› ‹1 to 3 digits›"),
        (r"\w+/.+/\S+", "‹a word›/‹any text›/‹text without spaces›"),
        (r"(?i)[a-z]{2,}/\pL", "‹2 or more letters›/‹a letter›"),
        (r"[\w.-]+", "‹letters, digits or - . _›"),
        (r"[1-9]\d*", "‹one of 1-9›‹optional digits›"),
        (r"c{40} ━+ -{3}", r#"‹"c" 40 times› ‹"━" once or more› ---"#),
        (r"[^\x00-\x7f]", "‹a non-ASCII character›"),
        (r"a\s{2,}b", "a‹2 or more spaces›b"),
        (r"error: \S", "error: ‹any text›"),
    ]);
}

#[test]
fn free_text_is_a_gap() {
    assert_reads(&[
        (r".*add: .*exists.*\n", "add: ‹…›exists‹…›"),
        (r"(?m)^a.*$\n^b.*$", "a‹…›⏎b‹…›"),
        (r"(?ms)^a$.*^b$", "a⏎‹…›⏎b"),
        (r"a:(?:[^:]|x:)*\sb", "a: ‹…› b"),
        (r"(?m)\d(?:[\d-]*\d)?$", "‹a digit›‹…›"),
    ]);
}

#[test]
fn a_group_says_how_often_it_must_repeat() {
    assert_reads(&[
        (r"(?s)(?:\sid: 7.*){2}", "‹twice: id: 7›"),
        (r"(?:(?:a: 1|b: 2)\s*){2}", "‹2 of: a: 1 | b: 2›"),
        (r"(?:\d+\.){2}0", "‹digits›.‹digits›.0"),
        (r"a\n(?: .*\n)+b", "a⏎‹1 or more indented lines›⏎b"),
        (
            r"a\n(?:.*\n){3}b\n(?:.*\n)*c",
            "a⏎‹3 lines›⏎b⏎‹any lines›⏎c",
        ),
        (r"\A(?:a\n|b\n){2}\z", "‹2 lines like: ‹a | b››"),
    ]);
}

#[test]
fn a_limit_on_the_rest_of_the_text_is_shown() {
    assert_reads(&[
        (
            r"\A(?:[^:]|id:|name:)*\z",
            "‹text with : only in id: | name:›",
        ),
        (r"\Aa\n(?:#.*\n)*\z", "a⏎‹any lines like: #‹…››"),
        (r"(?m)a +$", "a‹spaces›"),
    ]);
}

#[test]
fn a_pattern_about_white_space_does_not_read_as_empty() {
    assert_reads(&[
        ("", "‹any text›"),
        (r"(?s)\A.*\z", "‹any text›"),
        (r"(?m)^$", "‹an empty line›"),
        (r"\A\n\z", "‹only a line break›"),
        (r"\n\n", "‹2 line breaks›"),
        (r"(?m)[ \t]+$", "‹spaces, then the end of a line›"),
        (r"(?:foo)?", r#"‹at most once: "foo"›"#),
    ]);
}

#[test]
fn only_a_pattern_for_an_empty_text_is_nothing() {
    for source in [r"\A\z", "^$", r"(?m)\A$\z"] {
        assert!(Reading::of(source).is_nothing(), "{source}");
    }
    for source in ["", "(?m)^$", r"\A\s*\z", r"\A", r"\Aa\z"] {
        assert!(!Reading::of(source).is_nothing(), "{source}");
    }
}

#[test]
fn literal_text_is_harmless_and_unlike_a_placeholder() {
    assert_reads(&[
        ("‹digits›⏎", "‹U+2039›digits‹U+203A›‹U+23CE›"),
        (r"\x1b\[2J|\x07", "‹ESC›[2J ‹or› ‹U+0007›"),
        (r"(‹unclosed\d", r"(‹U+2039›unclosed\d"),
    ]);
}

#[test]
fn lines_keep_their_indentation() {
    let reading = Reading::of(r"\A  a:\n    b: \d+\n\n\z");
    assert_eq!(reading.lines(), ["  a:", "    b: ‹digits›", ""]);
    assert_eq!(reading.one_line(), "a:⏎    b: ‹digits›⏎");
    let pieces = [
        Piece::Text("  a:\n    b: ".to_owned()),
        Piece::placeholder("digits"),
        Piece::Text("\n\n".to_owned()),
    ];
    assert_eq!(reading.pieces, pieces);
}

#[test]
fn only_the_start_of_a_huge_pattern_is_read() {
    let long = format!(r"\A{}\z", r"é \d+\n".repeat(500_000));
    let lines = Reading::of(&long).lines();
    assert!(lines.len() < LONGEST_SOURCE);
    assert_eq!(lines[0], "é ‹digits›");
    assert_eq!(lines.last().unwrap(), "é ‹digits› ‹and more›");

    let in_one_group = format!("({})", "é".repeat(1 << 20));
    let line = Reading::of(&in_one_group).one_line();
    assert!(line.starts_with("(éé") && line.ends_with("é ‹and more›"));
    assert!(line.len() < 2 * LONGEST_SOURCE);
}

#[test]
fn a_costly_pattern_reads_as_its_source() {
    let folded = format!("(?si){}", r"[\x00-\x{10FFFF}]\pL".repeat(100));
    assert_eq!(Reading::of(&folded).one_line(), folded);

    let deep = format!("{}a{}", "(".repeat(499), ")+".repeat(499));
    assert!(Syntax::parse(&deep).is_ok());
    assert_eq!(Reading::of(&deep).one_line(), deep);
}

/// Small valid patterns, of every construct.
fn patterns() -> impl Strategy<Value = String> {
    let atoms = [
        "a", "word", " ", ":", r"\n", r"\t", r"\x1b", "‹", "^", "$", "(?m:^)", "(?m:$)", r"\b",
        ".", r"\s", r"\S", r"\d", r"\W", "[^:]", "[ab]", "[,}]", r#"["']"#, "(?:)",
    ];
    let repeats = ["?", "*", "+", "{0}", "{2}", "{1,3}"];
    let atom = prop::sample::select(atoms.to_vec()).prop_map(str::to_owned);
    atom.prop_recursive(4, 24, 4, move |inner| {
        let several = prop::collection::vec(inner.clone(), 2..4);
        let repeat = prop::sample::select(repeats.to_vec());
        prop_oneof![
            several.clone().prop_map(|items| items.concat()),
            several.prop_map(|items| format!("(?:{})", items.join("|"))),
            (inner, repeat).prop_map(|(item, repeat)| format!("(?:{item}){repeat}")),
        ]
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded(400))]

    #[test]
    fn no_reading_is_blank_or_harmful(source in patterns()) {
        let line = Reading::of(&source).one_line();
        prop_assert!(!line.trim_matches([' ', LINE_BREAK]).is_empty());
        prop_assert!(!line.contains(char::is_control));
    }

    #[test]
    fn a_required_word_is_never_hidden(
        before in patterns(),
        beside in patterns(),
        after in patterns(),
        repeat in prop::sample::select(vec!["", "+", "{2}", "{5}"]),
    ) {
        let source = format!("{before}(?:needle{beside}){repeat}{after}");
        let line = Reading::of(&source).one_line();
        prop_assert!(line.contains("needle"), "{line}");
    }

    #[test]
    fn quoted_text_reads_as_itself(text in r"[!-~]\PC{0,20}(\n\PC{0,20}){0,2}") {
        let source = format!(r"\A{}\z", quote(&text));
        prop_assert!(find(&source, text.as_bytes()).is_some());
        prop_assert_eq!(Reading::of(&source).pieces, [Piece::Text(text)]);
    }
}
