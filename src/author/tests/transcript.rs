//! Blessing transcripts, from runs that are made up.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::samples;
use crate::author::propose::carry_out;
use crate::author::{Proposal, Refusal, Request};
use crate::case::{Case, FormatId};
use crate::format;
use crate::run::{CaseResult, Status};
use crate::testing::{result, seeded, step, tree};

/// The exit code and the output of each command.
type Run<'a> = &'a [(i64, &'a str)];

fn transcript(content: &str) -> Case {
    format::get(FormatId::Cram { indent: 2 }).parse("a.t".into(), tree(&[("a.t", content)]))
}

fn run(content: &str, run: Run<'_>) -> CaseResult {
    let steps = run.iter().map(|(code, output)| step(*code, output, ""));
    result(transcript(content), steps.collect(), &[])
}

fn proposal(content: &str, runs: &[Run<'_>], request: &Request) -> Result<Proposal, Refusal> {
    carry_out(&samples(runs.iter().map(|one| run(content, one))), request)
}

fn text_after(proposal: &Proposal) -> String {
    String::from_utf8(proposal.edits[0].after.as_ref().unwrap().to_vec()).unwrap()
}

/// The new transcript, or the first refusal.
fn blessed(content: &str, runs: &[Run<'_>]) -> Result<String, String> {
    let proposal = proposal(content, runs, &Request::BlessAll).map_err(|no| no.to_string())?;
    if let Some(refused) = proposal.refused.first() {
        return Err(refused.refusal.to_string());
    }
    let after = text_after(&proposal);
    assert!(
        runs.iter()
            .all(|one| run(&after, one).status == Status::Pass)
    );
    Ok(after)
}

/// The same for the lines of one command that exits 0, given what it printed in each run.
fn blessed_lines(lines: &[&str], outputs: &[&str]) -> Result<Vec<String>, String> {
    let content = format!(
        "  $ x\n{}",
        String::from_iter(lines.iter().map(|line| format!("  {line}\n")))
    );
    let runs: Vec<_> = outputs.iter().map(|output| [(0, *output)]).collect();
    let after = blessed(&content, &Vec::from_iter(runs.iter().map(|run| &run[..])))?;
    Ok(after
        .lines()
        .skip(1)
        .map(|line| line[2..].to_owned())
        .collect())
}

#[test]
fn only_the_lines_that_failed_change() {
    let content = "A\n  $ x\n  > y\n  \\d+ (re)\n  old\n  b* (glob)\n  gone\n\nB \n  $ z";
    assert_eq!(
        blessed(content, &[&[(0, "12\nnew\nbee\n"), (3, "\n$ a")]]).unwrap(),
        "A\n  $ x\n  > y\n  \\d+ (re)\n  new\n  b* (glob)\n\n\
         B \n  $ z\n  \n  \\x24 a (no-eol) (esc)\n  [3]"
    );
}

#[test]
fn a_new_line_is_written_as_the_file_writes_others() {
    for (old, printed, new) in [
        ("a", "é\n", "é"),
        (r"\xc3\xa0 (esc)", "é\\\n", r"\xc3\xa9\\ (esc)"),
        (r"\xff (esc)", "é\n", "é"),
        ("a", "a\tb\n", r"a\tb (esc)"),
        ("a\tc", "a\tb\n", "a\tb"),
    ] {
        assert_eq!(blessed_lines(&[old], &[printed]).unwrap(), [new]);
    }
    assert_eq!(
        blessed("  $ x\r\n", &[&[(0, "a\r\n")]]).unwrap(),
        "  $ x\r\n  a\r\n"
    );
}

#[test]
fn what_varies_becomes_a_pattern_for_both_runners() {
    for (outputs, new) in [
        (
            ["pid 12 (a.b)\n", "pid 345 (a.b)\n"],
            r"pid \d+ \(a\.b\) (re)",
        ),
        (["> 1", "> 2"], r"\> \d+ \(no-eol\) (re)"),
        (["a\t1\n", "a\t2\n"], r"a\\t\d+ \(esc\) (re)"),
        (["é 1\n", "é 2\n"], r"(é|\\xc3\\xa9) \d+( \(esc\))? (re)"),
        (["in /t/work\n"; 2], "in .+/work (re)"),
    ] {
        let found = blessed_lines(&[], &outputs).unwrap();
        assert_eq!(found, [new]);
    }
    let runs: [Run<'_>; 2] = [&[(0, "a\n1\n")], &[(0, "a\n2\n")]];
    let caveats = proposal("  $ x\n", &runs, &Request::BlessAll)
        .unwrap()
        .caveats;
    let said = caveats[0].to_string();
    assert!(
        said.starts_with("the output of a.t:1, line 2: one run gave `1`"),
        "{said}"
    );
}

#[test]
fn a_failed_pattern_keeps_what_holds_unless_that_checks_less() {
    for (old, printed, new) in [
        (r"took \d+ ms (re)", "took 12 s", r"took \d+ s (re)"),
        ("took * ms (glob)", "took 12 s*", r"took * s\* (glob)"),
        (
            "wrote * small files (glob)",
            "wrote 3 big files",
            "wrote 3 big files",
        ),
        (r"count [1-9]\d* (re)", "count 0", "count 0"),
        (r"took \d+ ms (re)", "error 12", "error 12"),
        (r"took \d+ (re) ", "took 12", r"took \d+ (re)"),
        (r"^took \d+ (re)", "took 12", r"took \d+ (re)"),
        (r"(?=a)took \d+ (re)", "took 12", "took 12"),
    ] {
        assert_eq!(
            blessed_lines(&[old], &[&format!("{printed}\n")]).unwrap(),
            [new]
        );
    }
}

#[test]
fn output_that_is_no_one_result_is_refused() {
    for (lines, outputs, said) in [
        (&[][..], ["a\nb\n", "a\n"], "come and go"),
        (&[], ["a\nb\n", "b\na\n"], "change places"),
        (&["a"], ["b\n", "a\n"], "held in another run"),
        (&[], ["one two\n", "?\n"], "any line"),
    ] {
        let refusal = blessed_lines(lines, &outputs).unwrap_err();
        assert!(refusal.contains(said), "{outputs:?}: {refusal}");
    }
}

#[test]
fn a_crash_or_a_missing_program_stops_the_whole_case_unless_it_is_expected() {
    for (code, said) in [(139, "a crash"), (134, "a crash"), (127, "cannot find")] {
        let run = [(code, "new\n"), (0, "b\n")];
        assert!(
            blessed("  $ x\n  $ y\n", &[&run])
                .unwrap_err()
                .contains(said)
        );
        assert_eq!(
            blessed(&format!("  $ x\n  [{code}]\n  $ y\n"), &[&run]).unwrap(),
            format!("  $ x\n  new\n  [{code}]\n  $ y\n  b\n")
        );
    }
    assert_eq!(
        blessed("  $ x\n", &[&[(129, "")]]).unwrap(),
        "  $ x\n  [129]\n"
    );
}

#[test]
fn one_command_or_one_cause_is_blessed_alone() {
    let content = "  $ x\n  one\n  $ y\n  $ z\n";
    let steps = [(0, "two\n"), (0, ""), (2, "no such flag\n")];
    let failed = run(content, &steps);
    let place = |index: usize| Request::Bless(failed.case.expectations[index].place.clone());
    let after = |request| proposal(content, &[&steps], &request).map(|one| text_after(&one));
    assert_eq!(
        after(place(2)).unwrap(),
        format!("{content}  no such flag\n  [2]\n")
    );
    assert_eq!(after(place(1)), Err(Refusal::Holds));
    let causes = crate::verdict::group_by_cause([(0, &*failed.symptoms())].into_iter());
    let by_cause = after(Request::BlessCause(causes[0].id));
    assert_eq!(by_cause.unwrap(), content.replace("one", "two"));
}

/// Text that means something to a transcript.
const AWKWARD: &[&str] = &[
    "$ ",
    "> ",
    " (re)",
    " (glob)",
    " (esc)",
    " (no-eol)",
    "[1]",
    " ",
    "\t",
    "\r",
    "\\",
    "\\x41",
    ".*",
    "é",
    "\u{a0}",
    "\u{1b}[1m",
    "a",
    "word",
    "7",
    "\n",
    "\n",
    "\n",
    "\r\n",
];

fn commands() -> impl Strategy<Value = Vec<(i64, String)>> {
    let output = prop::collection::vec(select(AWKWARD), 0..12).prop_map(|parts| parts.concat());
    prop::collection::vec((0..3_i64, output), 1..4)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_spoiled_line_is_restored_byte_for_byte(
        commands in commands(),
        at: Index,
        spoiling in 0..4,
        end in select(&["", "\n", "\nThe end."][..]),
    ) {
        let mut steps = vec![(0, "first\n")];
        steps.extend(commands.iter().map(|(code, output)| (*code, output.as_str())));
        let empty = vec!["Prose \n  $ x\n  > y"; steps.len()].join("\n") + end;
        let whole = blessed(&empty, &[&steps]).unwrap();

        let mut lines: Vec<String> = whole.split('\n').map(str::to_owned).collect();
        let is_output = |line: &str| line.starts_with("  ") && !["  $ x", "  > y"].contains(&line);
        let outputs: Vec<usize> = (0..lines.len()).filter(|at| is_output(&lines[*at])).collect();
        let at = *at.get(&outputs);
        match spoiling {
            0 => lines[at].insert(2, 'Q'),
            1 => lines[at] = "  spoiled".to_owned(),
            2 => drop(lines.remove(at)),
            _ => lines.insert(at, "  added".to_owned()),
        }
        let spoiled = lines.join("\n");
        prop_assert_eq!(run(&spoiled, &steps).status, Status::Fail);
        prop_assert_eq!(blessed(&spoiled, &[&steps]).unwrap(), whole);
    }

    #[test]
    fn a_varying_number_gets_a_pattern_that_the_next_one_matches(
        parts in prop::collection::vec(select(AWKWARD), 0..8),
        at: Index,
    ) {
        let (before, after) = parts.split_at(at.index(parts.len() + 1));
        let output = |value: &str| format!("{} is {value} {}", before.concat(), after.concat());
        let (one, other) = (output("12"), output("345"));
        let content = blessed("  $ x\n", &[&[(0, &one)], &[(0, &other)]]).unwrap();
        prop_assert_eq!(run(&content, &[(0, &output("6789"))]).status, Status::Pass);
        prop_assert_eq!(run(&content, &[(0, &output("no"))]).status, Status::Fail);
    }
}
