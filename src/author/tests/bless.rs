use super::{samples, text_of};
use crate::author::propose::carry_out;
use crate::author::{Refusal, Request, propose_for_steady_program};
use crate::case::{Case, Stream};
use crate::disk::Node;
use crate::format;
use crate::run::CaseResult;
use crate::testing::{case, result, step};

struct Blessed {
    case: Case,
    refusals: Vec<Refusal>,
    notes: Vec<String>,
}

fn bless_all(runs: Vec<CaseResult>) -> Blessed {
    let before = runs[0].case.clone();
    let proposal = carry_out(&samples(runs), &Request::BlessAll).unwrap();
    let mut files = before.files.clone();
    for edit in proposal.edits {
        files.insert(edit.file, Node::file(edit.after.unwrap().to_vec()));
    }
    Blessed {
        case: format::get(before.format).parse(before.name.clone(), files),
        refusals: proposal
            .refused
            .into_iter()
            .map(|one| one.refusal)
            .collect(),
        notes: proposal.caveats.iter().map(ToString::to_string).collect(),
    }
}

fn bless_stdout(patterns: &str, outputs: &[&str]) -> Blessed {
    let case = case(&[("expected/stdout", patterns)]);
    let run = |stdout: &&str| result(case.clone(), vec![step(0, stdout, "warn")], &[]);
    bless_all(outputs.iter().map(run).collect())
}

/// `expected/stdout` after blessing, which must then pass.
#[track_caller]
fn blessed(patterns: &str, stdout: &str) -> String {
    let Blessed { case, refusals, .. } = bless_stdout(patterns, &[stdout]);
    assert_eq!(refusals, [], "{patterns}");
    let text = text_of(&case, "expected/stdout");
    assert_eq!(
        result(case, vec![step(0, stdout, "")], &[]).first_failure(),
        None
    );
    text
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
        (
            r"first\nsecond\nthird",
            "x\nfirst\nother\nthird\n",
            r"first\nother\nthird",
        ),
        (r"\A\z", "warning\n", r"\Awarning\n\z"),
        (r"\Awarning\n\z", "", r"\A\z"),
        ("(?m)^42$", "43\n", "(?m)^43$"),
        ("note: x", "# note: y \n", r"\# note: y\x{20}"),
        ("größe 1", "größer 1\n", "größer 1"),
    ] {
        assert_eq!(blessed(before, stdout), after);
    }
}

#[test]
fn a_blessed_pattern_does_not_pass_the_old_output_by_checking_less() {
    for (before, stdout, after) in [
        ("count: 12", "count: 1\n", "(?m)^count: 1$"),
        (
            r"(?m)^exit status: [1-9]\d*$",
            "exit status: 0\n",
            "(?m)^exit status: 0$",
        ),
        (
            r"(?m)^name is [A-Z]\w*$",
            "name is bob\n",
            "(?m)^name is bob$",
        ),
        (
            r"(?m)^Copying \S+ to \S+$",
            "Copying to b\n",
            "(?m)^Copying to b$",
        ),
        (
            r#""age": 3\b"#,
            r#"{"name": "bob", "age": 4, "id": 77}"#,
            r#""age": 4\b"#,
        ),
        ("wrote .* files", "wrote 3 links\n", "wrote .* links"),
        (r"\Ahello\z", "noise\nhello\n", r"\Anoise\nhello\n\z"),
    ] {
        assert_eq!(blessed(before, stdout), after);
    }
}

#[test]
fn only_the_failed_patterns_change_and_each_takes_its_own_line() {
    let before = "\u{feff}# keep\r\n  item a  \r\n\r\n\titem b \r\nitem c\r\n!panic";
    let after = before
        .replace("item b", "item x")
        .replace("item c", "item y");
    assert_eq!(blessed(before, "item a\nitem x\nitem y\n"), after);
}

#[test]
fn many_patterns_each_find_their_line_in_any_order() {
    let patterns = |state: &str| -> String {
        (0..300)
            .map(|n| format!("(?m)^item {n} is {state}$\n"))
            .collect()
    };
    let reversed: String = (0..300)
        .rev()
        .map(|n| format!("item {n} is new\n"))
        .collect();
    assert_eq!(blessed(&patterns("old"), &reversed), patterns("new"));
}

#[test]
fn a_line_pattern_follows_a_line_that_the_whole_text_shows_to_have_changed_in_place() {
    let before = "(?m)^apple$\n(?m)^pear$\n\\Aapple\\npear\\n\\z\n";
    assert_eq!(
        blessed(before, "banana\npear\n"),
        before.replace("apple", "banana")
    );
}

#[test]
fn a_pattern_whose_line_is_gone_is_neither_removed_nor_moved() {
    for (patterns, stdout, refusal) in [
        ("wrote 3 files", "Usage: tool\n", Refusal::NoLine),
        ("wrote 3 files", "took 3 s\n", Refusal::NoLine),
        ("wrote 3 files", "", Refusal::NoLine),
        (
            "error: unknown ref nope",
            "error: cannot write config\n",
            Refusal::NoLine,
        ),
        ("user bob\nuser carol", "user bob 7\n--\n", Refusal::NoLine),
        (
            "\\AUsage(?s:.*)\\z\nwrote 3 files",
            "Usage\n",
            Refusal::NoLine,
        ),
        (
            r"first\nsecond\nthird",
            "first\nthird\nother\n",
            Refusal::NoLine,
        ),
        ("(?m)^42$", "7\n8\n", Refusal::NoLine),
        ("added foo", "added bar\nadded baz\n", Refusal::SeveralLines),
        ("(?s)first.*second", "first\n", Refusal::TooIntricate),
        (r"\AUsage: old", "warning\nUsage: new\n", Refusal::NoLine),
        (
            r"\AUsage: tool old",
            "warning\nUsage: tool new\n",
            Refusal::NoFit,
        ),
        (
            r"(?m)^a:\n(?: .*\n)* ref: main$",
            "a:\n name: main\n",
            Refusal::TooIntricate,
        ),
        (
            r"(?m)^build ok\ntests ok$",
            "build ok\nwarning: x\ntests ok\n",
            Refusal::TooIntricate,
        ),
        ("warn", "ward\n", Refusal::OnOtherStream(Stream::Stderr)),
    ] {
        let Blessed { case, refusals, .. } = bless_stdout(patterns, &[stdout]);
        assert_eq!(refusals, [refusal], "{patterns}");
        assert_eq!(text_of(&case, "expected/stdout"), patterns);
    }
}

#[test]
fn a_pattern_whose_line_is_gone_does_not_take_the_line_of_another() {
    let before = "user bob 5\nuser carol 7\n";
    let Blessed { case, refusals, .. } = bless_stdout(before, &["user carol 8\n"]);
    assert_eq!(refusals, [Refusal::NoLine]);
    assert_eq!(text_of(&case, "expected/stdout"), before.replace('7', "8"));

    let before = "(?m)^pear$\n(?m)^plum$\n\\Apear\\nplum\\n\\z\n";
    let Blessed { case, refusals, .. } = bless_stdout(before, &["plum\n"]);
    assert_eq!(refusals, [Refusal::NoLine]);
    assert_eq!(
        text_of(&case, "expected/stdout"),
        before.replace("pear\\n", "")
    );
}

#[test]
fn what_varies_becomes_a_named_wildcard_unless_it_is_the_result_itself() {
    let blessed = bless_stdout("job done", &["job 17 done\n", "job 18 done\n"]);
    assert_eq!(text_of(&blessed.case, "expected/stdout"), r"job \d+ done");
    assert!(blessed.notes[0].contains("one run gave `17` and the next `18`"));

    let flaky = bless_stdout("status: ok", &["status: failed\n", "status: ok\n"]);
    assert_eq!(flaky.refusals, [Refusal::HoldsSometimes]);
}

#[test]
fn a_file_pattern_is_blessed_in_place_with_its_tokens() {
    let before = "{ \"f\" :[\"ok\",   \"^out dir=<ROOT>/a\\\\d\" ] }";
    let run = result(
        case(&[("expected/file-patterns.json", before)]),
        vec![step(0, "", "")],
        &[("f", "out path=/t/work/a1\nok\n")],
    );
    let after = text_of(&bless_all(vec![run]).case, "expected/file-patterns.json");
    assert_eq!(after, before.replace("dir", "path"));
}

#[test]
fn an_intricate_pattern_has_only_its_wrong_words_changed() {
    let block = r"(?m)^lib:\n(?: .*\n)* +ref: main$";
    let output = "app:\n  ref: dev\nlib:\n  name: main\n  ref: v1.2\n";
    assert_eq!(blessed(block, output), block.replace("main", r"v1\.2"));
    let any_layout = r#"(?m)[ {,]ref["']?:\s*["']?main["']?\s*(?:[,}]|$)"#;
    assert_eq!(
        blessed(any_layout, "a:\n  ref: trunk\n"),
        any_layout.replace("main", "trunk")
    );
}

#[test]
fn blessing_one_pattern_takes_along_the_others_about_its_line() {
    let before = "(?m)^size: 10 kB$\nsize: 10\n(?m)^kind: old$\n";
    let run = result(
        case(&[("expected/stdout", before)]),
        vec![step(0, "size: 25 kB\nkind: new\n", "")],
        &[],
    );
    let place = run.outcomes[1].expectation.place.clone();
    let proposal = propose_for_steady_program(&run, &Request::Bless(place)).unwrap();
    let after = proposal.edits[0].after.clone().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&after),
        "(?m)^size: 25 kB$\nsize: 25 kB\n(?m)^kind: old$\n"
    );
}

#[test]
fn what_must_never_happen_is_not_blessed() {
    let before = case(&[
        ("expected/stdout", "user bob 6\n!bob 7"),
        ("expected/files/here", ""),
        ("expected/files/missing", ""),
        ("expected/absent", "here"),
    ]);
    let run = result(
        before.clone(),
        vec![step(0, "user bob 7", "")],
        &[("here", "/t/work")],
    );
    let blessed = bless_all(vec![run]);
    let refusals = [
        Refusal::Absence,
        Refusal::FileVaries,
        Refusal::NoFile,
        Refusal::Forbidden,
        Refusal::Negation,
    ];
    assert_eq!(blessed.refusals, refusals);
    assert_eq!(blessed.case.files, before.files);
}

#[test]
fn nothing_is_taken_from_a_run_whose_last_step_never_ran() {
    let before = case(&[
        ("command", r#"[["init"], ["add"]]"#),
        ("expected/exit-code", "1"),
        ("expected/stdout", "error: cannot add"),
    ]);
    let run = result(before, vec![step(1, "error: cannot init\n", "")], &[]);
    let line = Request::ExpectLine {
        stream: Stream::Stdout,
        line: 1,
    };
    for request in [Request::BlessAll, line] {
        assert_eq!(
            propose_for_steady_program(&run, &request).err(),
            Some(Refusal::StepsNeverRan)
        );
    }
}

#[test]
fn a_pattern_for_shuffled_lines_is_not_widened_to_let_any_new_line_pass() {
    let patterns = "(?m)^ant$\n(?m)^bee$\n\\A(?:.*\\n){2}\\z\n";
    let blessed = bless_stdout(patterns, &["ant\nbee\ncat\n", "cat\nant\nbee\n"]);
    assert_eq!(blessed.refusals, [Refusal::LinesMove]);
    assert_eq!(text_of(&blessed.case, "expected/stdout"), patterns);
}

#[test]
fn blessing_an_output_that_is_gone_warns_of_a_binary_that_does_nothing() {
    let blessed = bless_stdout(r"\Adone\n\z", &[""]);
    assert_eq!(text_of(&blessed.case, "expected/stdout"), r"\A\z");
    assert!(blessed.notes[0].contains("a binary that does nothing"));
}
