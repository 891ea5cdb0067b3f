use super::*;
use Answer::*;
use PythonPatternError::{TooLarge, Unsupported};

/// What Python says of a pattern and a line.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Answer {
    Match,
    Miss,
    Invalid,
}

/// The answers are those of Python 3.11.
const ROWS: &[(&str, &str, Answer)] = &[
    (r"a|b", r"ax", Match),
    (r"a|b", r"bx", Miss),
    (r"a.c", r"abc", Match),
    (r"..", r"é", Match),
    (r".", r"é", Miss),
    (r"\w+", r"é", Miss),
    (r"(?i:é)", r"É", Miss),
    (r"(?i)[^a]", r"A", Miss),
    (r"x(?i)a", r"xa", Invalid),
    (r"(?i)a|B", r"b", Match),
    (r"\<a\>", r"<a>", Match),
    (r"\/\-", r"/-", Match),
    (r"\101\0", r"A", Miss),
    (r"\101", r"A", Match),
    (r"\400", r"a", Invalid),
    (r"\x4", r"a", Invalid),
    (r"\pL", r"a", Invalid),
    (r"\h", r"a", Invalid),
    (r"a\z", r"a", Invalid),
    (r"a\K", r"a", Invalid),
    (r"\u0041", r"A", Invalid),
    (r"\8", r"8", Invalid),
    (r"a\", r"a\Z", Match),
    (r"a{,2}", r"aa", Match),
    (r"a{,2}", r"aaa", Miss),
    (r"a{}", r"a{}", Match),
    (r"a{x}", r"a{x}", Match),
    (r"{1}", r"a", Invalid),
    (r"a{2,1}", r"a", Invalid),
    (r"a**", r"a", Invalid),
    (r"^*", r"a", Invalid),
    (r"[[a]", r"[", Match),
    (r"[a&&b]", r"&", Match),
    (r"[+--]", r",", Match),
    (r"[a~~b]", r"~", Match),
    (r"[]a]", r"]", Match),
    (r"[^]a]", r"]", Miss),
    (r"[[:digit:]]", r"1", Miss),
    (r"[[:digit:]]", r"d]", Match),
    (r"[\d-z]", r"-", Invalid),
    (r"[b-a]", r"a", Invalid),
    (r"[\w-]", r"-", Match),
    (r"[a", r"a", Invalid),
    (r"(a", r"a", Invalid),
    (r"a)", r"a", Invalid),
    (r"(?P<n>a|b)(?P=n)", r"bb", Match),
    (r"(?P<n>a|b)(?P=n)", r"ab", Miss),
    (r"(?<n>a)", r"a", Invalid),
    (r"(a)?\1b", r"b", Miss),
    (r"(a\1)", r"aa", Invalid),
    (r"(a)(?i:\1)", r"aA", Match),
    (r"a(?<=a|b)c", r"ac", Match),
    (r"a(?<=a|bb)c", r"ac", Invalid),
    (r"(?!a).", r"a", Miss),
    (r"(?=a)*b", r"b", Match),
    (r"(a)?(?(1)b|c)", r"ab", Match),
    (r"(a)?(?(1)b|c)", r"b", Miss),
    (r"(a)(?(1)b|c|d)", r"ab", Invalid),
    (r"(a)?(?(1))b", r"b", Match),
    (r"(?>a*)a", r"aa", Miss),
    (r"a*+a", r"aa", Miss),
    (r"(?:a|ab){2}+", r"aba", Miss),
    (r"a(?#x)+", r"aa", Match),
    (r"(?x)a#b", r"ax", Match),
    (r"(?i-i:a)", r"a", Invalid),
    (r"(?u)a", r"a", Invalid),
    (r"a\b..", r"aé", Match),
    (r"\B", r"", Miss),
    (r"a$", r"a", Match),
];

fn matches(source: &str, line: &str) -> Result<bool, OutOfTime> {
    PythonPattern::new(source.as_bytes())
        .unwrap()
        .matches(line.as_bytes())
}

#[test]
fn rows_get_the_answer_that_python_gives() {
    for &(source, line, expected) in ROWS {
        let answer = match PythonPattern::new(source.as_bytes()) {
            Ok(pattern) if pattern.matches(line.as_bytes()).unwrap() => Match,
            Ok(_) => Miss,
            Err(_) => Invalid,
        };
        assert_eq!(answer, expected, "{source} on {line}");
    }
}

#[test]
fn simple_patterns_match_a_line_of_a_megabyte() {
    let line = "word ".repeat(200_000) + "end";
    for source in [".*", r".*\bend$", r"(\w+ )+end"] {
        assert_eq!(matches(source, &line), Ok(true), "{source}");
    }
    assert_eq!(matches(".*w.*o.*x", &line), Ok(false));
}

#[test]
fn a_match_that_would_take_too_long_is_given_up() {
    assert_eq!(matches(r"(a|aa)+\1(?=b)", &"a".repeat(100)), Err(OutOfTime));
    let long = "a".repeat(1_000_000) + "x";
    assert_eq!(matches("(?:(?=.*x).)*", &long), Err(OutOfTime));
}

#[test]
fn nesting_and_size_are_bounded() {
    let nested = |depth| "(a|".repeat(depth) + &")+".repeat(depth);
    assert_eq!(matches(&nested(20), "a"), Ok(true));
    for source in [
        nested(10_000),
        "(a{60000}){60000}".into(),
        "a".repeat(200_000),
    ] {
        let error = PythonPattern::new(source.as_bytes()).err();
        assert_eq!(error, Some(TooLarge));
    }
}

#[test]
#[ignore = "needs rows from Python: run .ci/fuzz-python-patterns"]
fn fuzzed_rows_get_the_answer_that_python_gives() {
    let rows = std::fs::read_to_string(std::env::var("PYTHON_ROWS").unwrap()).unwrap();
    let latin1 = |text: &str| text.chars().map(|c| c as u8).collect::<Vec<_>>();
    let mut refusals = std::collections::BTreeMap::<String, usize>::new();
    let mut wrong = Vec::new();
    for row in rows.lines() {
        let (source, answers): (String, Option<Vec<(String, bool)>>) =
            serde_json::from_str(row).unwrap();
        match (PythonPattern::new(&latin1(&source)), answers) {
            (Err(_), None) => {}
            (Ok(_), None) => wrong.push(format!("{source:?} is invalid")),
            (Err(error @ (Unsupported(_) | TooLarge)), Some(_)) => {
                *refusals.entry(error.to_string()).or_default() += 1;
            }
            (Err(error), Some(_)) => wrong.push(format!("{source:?} is valid, but {error}")),
            (Ok(pattern), Some(answers)) => wrong.extend(
                answers
                    .iter()
                    .find(|(line, is_match)| pattern.matches(&latin1(line)) != Ok(*is_match))
                    .map(|(line, is_match)| format!("{source:?} on {line:?} is {is_match}")),
            ),
        }
    }
    println!("refused: {refusals:#?}");
    wrong.sort_by_key(String::len);
    let count = wrong.len();
    wrong.truncate(40);
    assert!(count == 0, "{count} differ:\n{}", wrong.join("\n"));
}
