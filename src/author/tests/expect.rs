use std::time::SystemTime;

use chrono::{DateTime, Utc};

use super::{samples, text_of};
use crate::author::NewCase;
use crate::author::expect::ExpectationWriter;
use crate::author::template::LONGEST_PATTERN;
use crate::case::Stream;
use crate::disk::TreePath;
use crate::pattern;
use crate::testing::{case, result, step};

/// The case for a program that printed these texts, one in each run.
fn new_case(outputs: &[&str]) -> NewCase {
    let run = |stdout: &&str| result(case(&[]), vec![step(0, stdout, "")], &[]);
    NewCase::from_samples(&samples(outputs.iter().map(run))).unwrap()
}

/// The last pattern for stdout, without its anchors.
fn pattern_for(outputs: &[&str]) -> String {
    let patterns = text_of(&new_case(outputs).case, "expected/stdout");
    let whole = patterns.lines().last().unwrap();
    whole
        .trim_start_matches(r"\A")
        .trim_end_matches(r"\z")
        .to_owned()
}

fn notes(new_case: &NewCase) -> String {
    new_case
        .caveats
        .iter()
        .map(|caveat| format!("{caveat}\n"))
        .collect()
}

fn passes(new_case: &NewCase, stdout: &str) -> bool {
    result(new_case.case.clone(), vec![step(0, stdout, "")], &[])
        .status
        .held()
}

#[test]
fn steady_text_is_expected_to_the_letter_whatever_it_looks_like() {
    for text in [
        "due 2001-02-03 at 04:05:06, took 12 ms",
        "Sat Feb  3 04:05:06 UTC 2001",
        "scope: root, in /root and /usr/bin",
        "commit 0123456789abcdef0123456789abcdef01234567",
        "123e4567-e89b-12d3-a456-426614174000",
    ] {
        assert_eq!(pattern_for(&[text, text]), pattern::quote(text));
    }
}

#[test]
fn only_the_place_that_varied_is_loosened_and_no_more_than_it_must_be() {
    for (one, other, pattern) in [
        ("pid 7, port 7", "pid 8, port 7", r"pid \d+, port 7"),
        ("took 0.25s", "took 1.5s", r"took [\d.]+s"),
        ("job17", "job4", r"job\d+"),
        ("at 1234567", "at 12ab567", "at [0-9a-f]+"),
        ("tmp.Xq3z/f", "tmp.9bKk/f", r"tmp\.\w+/f"),
        ("key=ab+c end", "key=d/e/f end", r"key=\S+ end"),
        ("a    | b", "a | b", r"a +\| b"),
        ("  9 left", "10 left", r" *\d+ left"),
        ("by Ann Lee today", "by Bob today", "by .+ today"),
        ("on 1970-01-01", "on 1969-12-31", r"on \d{4}-\d\d-\d\d"),
        ("a\nz\n", "a\nb\nc\nz\n", r"a\n(?:.*\n)*z\n"),
        ("to Ann\nb\nc\n", "to Bob\nc\nb\n", r"to \w+\n(?:.*\n){2}"),
        ("a\nb\nc\nz\n", "a\nc\nb\nz\n", r"a\n(?:.*\n){2}z\n"),
    ] {
        assert_eq!(pattern_for(&[one, other]), pattern);
        let notes = notes(&new_case(&[one, other]));
        assert!(notes.contains("stdout, line"), "{notes}");
    }
}

#[test]
fn lines_that_change_places_must_all_be_there() {
    let new_case = new_case(&["ant\nbee\ncat\n", "cat\nant\nbee\n"]);
    assert!(passes(&new_case, "bee\ncat\nant\n"));
    for wrong in ["ant\nbee\n", "ant\nbee\ndog\n", "ant\nbee\ncat\ncat\n"] {
        assert!(!passes(&new_case, wrong), "{wrong}");
    }
}

#[test]
fn shuffled_lines_that_repeat_or_are_blank_are_said_to_let_others_pass() {
    for outputs in [["a\na\nb\n", "b\na\na\n"], ["a\n\nb\n", "b\na\n\n"]] {
        assert!(notes(&new_case(&outputs)).contains("may be missing, repeated or different"));
    }
}

#[test]
fn the_present_is_loosened_though_every_run_agrees_on_it() {
    let later = DateTime::from_timestamp(2_000_000_000, 0).unwrap();
    let earlier = DateTime::from_timestamp(1_000_000_000, 0).unwrap();
    for format in [
        "%Y-%m-%d",
        "%Y-%m-%d %H:%M",
        "%Y/%m/%d",
        "%Y%m%d",
        "%m/%d/%y",
        "%d.%m.%Y",
        "%H:%M",
        "%-d %B %Y",
        "%A, %B %-d, %Y",
        "%a %b %e",
        "%b %e %H:%M",
        "%a, %d %b %Y %T +0000",
        "%a %b %e %T UTC %Y",
    ] {
        let now: DateTime<Utc> = SystemTime::now().into();
        let present = new_case(&[&now.format(format).to_string()]);
        assert!(
            passes(&present, &later.format(format).to_string()),
            "{format}"
        );
        assert!(notes(&present).contains("is the present time"));
        if format.contains("%Y") {
            let past = new_case(&[&earlier.format(format).to_string()]);
            assert!(
                !passes(&past, &later.format(format).to_string()),
                "{format}"
            );
        }
    }
}

#[test]
#[cfg(unix)]
fn the_folder_of_the_binary_is_not_expected_but_its_name_is() {
    let usage = "usage: /build/debug/tool, with /build/debug/data";
    assert_eq!(pattern_for(&[usage]), "usage: .+/tool, with .+/data");
}

#[test]
fn a_repeated_value_is_said_to_be_unchecked() {
    let repeated = new_case(&["made 17\nremoved 17\n", "made 18\nremoved 18\n"]);
    assert!(notes(&repeated).contains("lines 1-2"));
    assert!(notes(&repeated).contains("not checked to be the same"));
}

#[test]
fn what_is_too_long_for_one_pattern_is_named() {
    let line = "x".repeat(1023) + "\n";
    let notes = notes(&new_case(&[&line.repeat(LONGEST_PATTERN / 1024 + 1)]));
    assert!(
        notes.starts_with("stdout is not checked from line 1793 on"),
        "{notes}"
    );
}

#[test]
fn a_tree_too_large_for_a_snapshot_is_named() {
    let mut run = result(case(&[]), vec![step(0, "done", "")], &[]);
    run.observation.snapshots.as_mut().unwrap().partial = true;
    let new_case = NewCase::from_samples(&samples([run])).unwrap();
    assert!(notes(&new_case).contains("too many files for a snapshot"));
}

#[test]
fn unchecked_lines_and_files_become_expectations_that_hold() {
    let written = [("plain", "x\n"), ("placed", "at /t/work <ROOT>\n")];
    let steps = || vec![step(0, "first\n# second\n", "")];
    let before = case(&[("expected/file-patterns.json", "{\"plain\": []}\n")]);
    let samples = samples([result(before, steps(), &written)]);
    let mut writer = ExpectationWriter::new(&samples);
    writer.expect_line(Stream::Stdout, 2).unwrap();
    for path in ["plain", "placed", "#gone"] {
        writer.expect_path(&TreePath::new(path)).unwrap();
    }
    let after = writer.finish().unwrap().editor.edited();
    assert_eq!(text_of(&after, "expected/stdout"), "(?m)^# second$\n");
    let patterns = text_of(&after, "expected/file-patterns.json");
    assert!(
        patterns.contains(r#""\\Aat <ROOT> <ROOT\\>\\n\\z""#),
        "{patterns}"
    );
    assert_eq!(text_of(&after, "expected/files/plain"), "x\n");
    let again = result(after, steps(), &written);
    assert_eq!((again.first_failure(), again.outcomes.len()), (None, 6));
}

#[test]
fn a_failing_last_step_is_said_to_be_like_a_failing_first_one() {
    let two_steps = case(&[("command", r#"[["init"], ["go"]]"#)]);
    let notes_for = |code| {
        let steps = vec![step(0, "", ""), step(code, "", "no\n")];
        let samples = samples([result(two_steps.clone(), steps, &[])]);
        notes(&NewCase::from_samples(&samples).unwrap())
    };
    assert!(notes_for(3).contains("exits with 3 in an earlier step"));
    assert_eq!(notes_for(0), "");
}
