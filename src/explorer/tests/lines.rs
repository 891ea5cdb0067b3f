//! Transcripts and scripts, which are really run to get their results.

use std::sync::Arc;

use super::examples;
use super::user::User;
use crate::binary::Binary;
use crate::case::{Case, FormatId};
use crate::explorer::keys::{Action, Motion};
use crate::explorer::message::Effect;
use crate::explorer::state::Pane;
use crate::format;
use crate::run::CaseResult;
use crate::shell::Stop;
use crate::testing::{observe, tree};
use crate::verdict::judge;

const TRANSCRIPT: &str = "\
Makes a file.

  $ echo 1 > first
  $ for word in one two three; do
  >   echo $word >&2
  > done
  o.* (re)
  too
  three

Makes another.

  $ echo 2 > second; false
  $ seq 9
  1
  2
  3
  4
  5
  6
  7
  8
  9
";

const SCRIPT: &str = "\
# Greets.
exec sleep 600 &
[windows] exec cmd
exec cat name
cp stdout copy
stdout '^wor'
cmp stdout golden
exec echo later
-- name --
hello
world
-- golden --
hello
moon
";

fn case(name: &str, text: &str) -> Case {
    let format = match name.rsplit('.').next() {
        Some("t") => FormatId::Cram { indent: 2 },
        _ => FormatId::Testscript,
    };
    format::get(format).parse(name.into(), tree(&[(name, text)]))
}

fn before_running(files: &[(&str, &str)]) -> User {
    let cases = files.iter().map(|(name, text)| Arc::new(case(name, text)));
    let mut user = User::with_state(examples::state(cases.collect()));
    user.state().set_binaries(vec![Binary::default()]);
    user.resize(140, 40);
    user
}

fn after_running(files: &[(&str, &str)]) -> User {
    let run = |(name, text): &(&str, &str)| {
        let case = case(name, text);
        let observation = observe(&case);
        let outcomes = judge(&case, &observation);
        CaseResult::new(Arc::new(case), observation, outcomes)
    };
    let mut user = before_running(files);
    user.run_all_to_the_end(files.iter().map(run).collect());
    user
}

#[track_caller]
fn effect(user: &mut User, action: Action) -> Effect {
    user.press(action).effects.pop().unwrap()
}

#[track_caller]
fn edited_line(user: &mut User) -> Option<usize> {
    match effect(user, Action::Edit) {
        Effect::Edit { at, .. } => at.line,
        other => panic!("no editor was asked for: {other:?}"),
    }
}

#[track_caller]
fn stop(user: &mut User) -> Stop {
    match effect(user, Action::Shell) {
        Effect::Shell { stop, .. } => stop,
        other => panic!("no shell was asked for: {other:?}"),
    }
}

#[test]
fn a_transcript_reads_as_its_file_and_opens_on_its_first_failure() {
    let mut user = after_running(&[("a.t", TRANSCRIPT)]);
    user.sees("Makes a file. · Makes another.")
        .sees("✓ $ echo 1 > first")
        .sees("❯✗ $ for word in one two three; do")
        .sees("⋯ 6 more lines")
        .sees("7   o.* (re)")
        .sees("8 - too")
        .sees("2 + two")
        .does_not_see("stdout")
        .does_not_see("┆");
}

#[test]
fn the_files_follow_the_selected_command_and_the_selection_follows_the_steps() {
    let mut user = after_running(&[("a.t", TRANSCRIPT)]);
    user.next_mismatch().sees("step 2").does_not_see("│ second");
    user.go(Motion::Down).sees("│ second");
    user.sees("It wants exit code 0, but exited 1.");
    user.press(Action::PreviousStep).press(Action::PreviousStep);
    user.sees("❯✓ $ echo 1 > first").does_not_see("│ second");
    assert_eq!(stop(&mut user), Stop::After(1));
    assert_eq!(stop(user.go(Motion::Down)), Stop::Before(1));
}

#[test]
fn a_command_shows_its_expected_lines_before_it_has_run() {
    let mut user = before_running(&[("a.t", TRANSCRIPT)]);
    user.focus(Pane::Expectations).go(Motion::Down);
    user.sees("Expected · a.t:4")
        .sees("8 too")
        .sees("Nothing yet");
    assert_eq!(stop(&mut user), Stop::Before(1));
}

#[test]
fn a_script_says_what_became_of_each_line() {
    let mut user = after_running(&[("a.txtar", SCRIPT)]);
    user.sees("· exec sleep 600 &")
        .sees("in the background")
        .sees("↷ [windows] exec cmd")
        .sees("  ✓ stdout '^wor'")
        .sees("❯  ✗ cmp stdout golden")
        .sees("never reached:")
        .sees("▫ exec echo later")
        .sees("14 - moon")
        .sees("stdout of exec cat name")
        .does_not_see("succeeds")
        .does_not_see(".tmp");
    // The command that printed it is not the latest.
    assert_eq!(stop(&mut user), Stop::Before(2));
}

#[test]
fn the_editor_opens_at_the_line_that_is_selected_or_differs() {
    let mut user = after_running(&[("a.t", TRANSCRIPT)]);
    assert_eq!(edited_line(&mut user), Some(8));
    assert_eq!(edited_line(user.next_mismatch().next_mismatch()), Some(13));
    assert_eq!(
        edited_line(user.focus(Pane::Output).go(Motion::Top)),
        Some(3)
    );

    let mut user = after_running(&[("a.txtar", SCRIPT)]);
    assert_eq!(edited_line(&mut user), Some(14));
    user.focus(Pane::Files).go(Motion::Bottom);
    assert_eq!(edited_line(&mut user), Some(9));
    assert_eq!(edited_line(user.go(Motion::Up)), Some(14));
    user.go(Motion::Up).press(Action::Edit);
    user.sees("The run made this file")
        .does_not_see("to expect it");
}

#[test]
fn a_command_is_copied_as_it_is_written_and_no_binary_is_named() {
    let mut user = after_running(&[("a.t", TRANSCRIPT)]);
    let rerun = "casebook run a.t --cases '/my cases'";
    assert_eq!(effect(&mut user, Action::Copy), Effect::Copy(rerun.into()));
    let command = "for word in one two three; do\n  echo $word >&2\ndone";
    let copied = effect(user.next_mismatch(), Action::Copy);
    assert_eq!(copied, Effect::Copy(command.into()));
    user.does_not_see("no binary");
}

#[test]
fn the_keys_that_write_patterns_say_why_they_cannot() {
    let mut user = after_running(&[("a.txtar", SCRIPT)]);
    user.next_mismatch().go(Motion::Up);
    assert!(!user.footer().contains("pattern"));
    for action in [Action::EditPattern, Action::Expect] {
        user.press(action).sees("written by hand");
    }
    assert_eq!(user.effects, []);
}

#[test]
fn commands_and_expected_lines_can_be_found() {
    for (filter, found) in [
        ("seq", "a.t"),
        ("\"cat name\"", "b.txtar"),
        ("expect:too", "a.t"),
        ("expect:moon", "b.txtar"),
        ("expect:^wor", "b.txtar"),
    ] {
        let mut user = before_running(&[("a.t", TRANSCRIPT), ("b.txtar", SCRIPT)]);
        assert_eq!(user.find(filter).state().list.row_count(), 1, "{filter}");
        assert_eq!(user.current_case(), Some(found));
    }
    let mut user = before_running(&[("a.t", TRANSCRIPT)]);
    user.focus(Pane::Expectations).find("8").sees("❯▫ $ seq 9");
}

#[test]
fn a_halt_stands_at_its_command() {
    let mut user = after_running(&[("a.t", "  $ true\n  $ exit 3\n  $ true\n")]);
    user.sees("✗ $ exit 3").sees("❯  the shell exited 3");
    assert_eq!(edited_line(&mut user), Some(2));
    assert_eq!(stop(&mut user), Stop::Before(1));
}

#[test]
fn a_skipped_case_is_neither_a_pass_nor_a_failure() {
    let skips = ("a.t", "  $ true\n  $ echo no tool; exit 80\n");
    let mut user = after_running(&[skips]);
    user.sees("1 skipped, none passed").sees("↷ a.t");
    user.sees("Skipped: no tool").does_not_see("✗");
    user.next_mismatch().sees("No mismatch");

    let mut user = after_running(&[skips, ("b.t", "  $ true\n")]);
    user.sees("1 passed  1 skipped").does_not_see("none passed");
    assert_eq!(user.find("skipped").state().list.row_count(), 1);
    user.back().press(Action::NextOrder).sees("▸ 1 skipped");
}

#[test]
fn every_row_of_every_pane_can_be_selected_at_any_size() {
    let files = [
        ("a.t", TRANSCRIPT),
        ("b.txtar", SCRIPT),
        ("c.t", "  stray\n  $ true\n"),
        ("d.txtar", "! stdout a\nexists a b\nfrob\n-- a --\n"),
        ("e.txtar", "! stdout a\nexists a b\n-- a --\n"),
        ("f.txtar", "exec echo a\nskip\nstdout a\n"),
    ];
    for mut user in [before_running(&files), after_running(&files)] {
        for ((name, _), size) in files
            .iter()
            .zip([(140, 40), (80, 24), (40, 10)].iter().cycle())
        {
            user.resize(size.0, size.1).select_case(name);
            for pane in Pane::UPPER {
                user.focus(pane).go(Motion::Top);
                for _ in 0..12 {
                    user.sees(name).go(Motion::Down);
                }
            }
        }
    }
}
