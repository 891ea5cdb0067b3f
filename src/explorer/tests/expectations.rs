//! The Expectations pane: its folds, the cause of a failure, and the words for each expectation.

use super::examples;
use super::user::User;
use crate::case::Location;
use crate::explorer::keys::{Action, Motion};
use crate::explorer::message::Effect;
use crate::explorer::state::Pane;
use crate::explorer::theme;
use crate::observation::Halt;
use crate::run::CaseResult;
use crate::testing::{case, result, step};

fn with_one_failure() -> User {
    let files = [("expected/stdout", "alpha\nbeta\ngamma")];
    let steps = vec![step(0, "alpha beta", "")];
    User::after_running(result(case(&files), steps, &[]))
}

#[test]
fn what_holds_is_folded_only_beside_a_failure() {
    with_one_failure().sees("❯✗ gamma").sees("▸ 3 hold");
    with_one_failure().does_not_see("✓ alpha");
    User::after_a_run().sees("✓ one").does_not_see("▸ 2 hold");
}

#[test]
fn a_fold_opens_and_closes_with_the_keys_of_a_folder() {
    let mut user = with_one_failure();
    user.next_mismatch().go(Motion::Down).sees("❯▸ 3 hold");
    user.sees("As expected · 3 expectations");
    user.press(Action::Open).sees("❯▾ 3 hold");
    user.press(Action::Open).sees("❯▸ 3 hold");
    user.press(Action::Right).press(Action::Right);
    user.sees("❯  ✓ exit code 0");
    user.press(Action::Left).sees("❯▾ 3 hold");
    user.press(Action::Left).sees("❯▸ 3 hold");
    user.click_on("3 hold").sees("❯▾ 3 hold");
    user.back().sees("❯✗ gamma");
}

#[test]
fn a_search_finds_what_is_folded_and_the_next_case_is_folded_again() {
    let mut user = User::after_a_run();
    user.next_mismatch().find("problem");
    user.sees("❯  ✓ never: problem");
    user.select_case("003").sees("▸ 1 holds");
}

#[test]
fn a_step_that_ends_the_case_is_the_one_failure() {
    let mut user = User::after_a_run();
    user.next_mismatch().sees("❯✗ step 2 exited 2");
    user.sees("1 failed").sees("▸ 2 fail because of it");
    user.go(Motion::Down).press(Action::Open).go(Motion::Up);
    user.sees("✗ adapter: git").next_mismatch();
    assert_eq!(user.current_case(), Some("003-timing"));
}

#[test]
fn a_failure_from_before_the_cause_is_counted_and_visited() {
    let files = [
        ("command", r#"[["a"], ["b"]]"#),
        ("expected/stdout", "!oops"),
    ];
    let steps = vec![step(0, "oops\n", ""), step(1, "", "")];
    let mut user = User::after_running(result(case(&files), steps, &[]));
    user.next_mismatch().sees("❯✗ step 2 exited 1");
    user.sees("2 failed").sees("▸ 1 fails because of it");
    user.next_mismatch().sees("❯✗ never: oops");
}

#[test]
fn the_cause_shows_its_command_and_the_end_of_its_stderr_at_every_size() {
    let frames = "  File \"tool.py\", line 1\n".repeat(200);
    let stderr = format!("Traceback:\n{frames}KeyError: 'agent'\n");
    let steps = vec![step(1, "noise\n", stderr)];
    let mut user = User::after_running(result(case(&[]), steps, &[]));
    for (width, height) in [(120, 35), (80, 24), (200, 55), (60, 20)] {
        user.resize(width, height).next_mismatch();
        user.sees("$ tool go").sees("Step 1 exited 1.");
        user.sees("202 KeyError: 'agent'");
    }
}

#[test]
fn the_cause_is_blessed_and_edited_as_the_exit_code_that_it_fails() {
    let mut user = User::after_running(result(case(&[]), vec![step(3, "", "")], &[]));
    user.next_mismatch().press(Action::Edit);
    let Some(Effect::Edit { at, .. }) = user.effects.pop() else {
        panic!("no editor was asked for");
    };
    assert_eq!(at, Location::line_of("expected/exit-code", 1));
    assert_eq!(user.bless().confirm().requested_write(), "3\n");
}

#[test]
fn what_fails_after_a_timeout_is_folded_under_it() {
    let files = [("expected/stdout", "done")];
    let ended = result(case(&files), vec![step(0, "", "waiting\n")], &[]);
    let mut observation = ended.observation;
    observation.steps[0].exit = None;
    observation.halt = Some(Halt::TimedOut { millis: 2000 });
    let outcomes = crate::verdict::judge(&ended.case, &observation);
    let mut user = User::after_running(CaseResult::new(ended.case, observation, outcomes));
    user.next_mismatch().sees("❯✗ timed out after 2s");
    user.sees("fail because of it").sees("1 waiting");
}

#[test]
fn an_absent_path_and_a_missing_one_say_which_they_are() {
    let files = [("expected/absent", "lock"), ("expected/files/d/made", "x")];
    let mut user = User::after_running(result(case(&files), vec![step(0, "", "")], &[]));
    user.sees("✗ ∅").focus(Pane::Expectations).find("lock");
    user.sees("✓ absent: lock");
}

fn before_running_patterns() -> User {
    let files = [
        ("expected/stdout", r"\A\z"),
        ("expected/stderr", "\\Aadded at [0-9a-f]{40} now\n!problem:"),
        ("expected/file-patterns.json", r#"{"f": ["\\A\\z"]}"#),
    ];
    let mut user = User::with_state(examples::state(vec![case(&files).into()]));
    user.resize(160, 30);
    user
}

#[test]
fn patterns_read_as_text_before_a_run_and_the_raw_view_has_their_source() {
    let mut user = before_running_patterns();
    user.sees("▫ no output").sees("▫ an empty file");
    user.sees("▫ added at ‹40 hex digits› now");
    user.sees("▫ never: problem:").does_not_see("[0-9a-f]");
    user.press(Action::Raw).sees(r"▫ \A\z");
    user.sees(r"▫ \Aadded at [0-9a-f]{40} now");
}

#[test]
fn a_placeholder_does_not_look_like_text() {
    let mut user = before_running_patterns();
    for placeholder in ["‹40", "hex", "› now"] {
        let cell = user.cell_at(placeholder);
        assert_eq!(cell.modifier, theme::PLACEHOLDER.add_modifier);
    }
    assert!(user.cell_at(" now").modifier.is_empty());
}

#[test]
fn a_reading_is_searched_but_its_source_is_copied() {
    let mut user = before_running_patterns();
    user.focus(Pane::Expectations).find("hex digits");
    user.press(Action::Copy);
    let source = r"\Aadded at [0-9a-f]{40} now";
    assert_eq!(user.effects.pop(), Some(Effect::Copy(source.into())));
}

#[test]
fn a_pattern_of_two_lines_that_does_not_fit_on_one_breaks_between_them() {
    let pattern = r"\Ainitialized the manifest\nadded the library\n\z";
    let example = case(&[("expected/stdout", pattern)]);
    let mut user = User::with_state(examples::state(vec![example.into()]));
    let first = user.position_of("initialized the manifest⏎");
    let second = user.position_of("added the library");
    assert_eq!((second.x, second.y), (first.x, first.y + 1));
}
