//! What the lower panes show before a run, and after each step.

use super::examples;
use super::user::User;
use crate::explorer::keys::{Action, Motion};
use crate::explorer::state::Pane;
use crate::testing::{case, result, step};

fn with_two_steps(expected: (&str, &str)) -> User {
    let command = ("command", r#"[["first"], ["second"]]"#);
    let files = [command, ("manifest/f", "at the start\n"), expected];
    let steps = vec![step(0, "one\n", ""), step(0, "two\n", "")];
    let mut user = User::after_running(result(case(&files), steps, &[("f", "at last\n")]));
    user.resize(160, 30);
    user
}

#[test]
fn before_a_run_the_input_files_are_shown() {
    let mut user = User::before_a_run();
    user.select_case("002").sees("notes/a.txt").sees("1 hello");
    user.sees("README  in the Git fixture");
    user.press(Action::Open).sees("1 hello");
    user.go(Motion::Bottom).sees("tags    offline");
    user.select_case("005").sees("no files of its own");
}

#[test]
fn large_and_countless_input_files_are_only_named() {
    let large = "line\n".repeat(20_000);
    let names: Vec<String> = (0..50).map(|n| format!("manifest/z{n}")).collect();
    let mut files = vec![("manifest/large", large.as_str())];
    files.extend(names.iter().map(|name| (name.as_str(), "")));
    let mut user = User::with_state(examples::state(vec![case(&files).into()]));
    user.sees("It is a file of ").does_not_see("1 line");
    user.focus(Pane::LowerRight).go(Motion::Bottom);
    user.sees("11 more files");
}

#[test]
fn an_expectation_about_a_file_shows_the_file_at_the_shown_step() {
    let mut user = with_two_steps(("expected/files/f", "wanted\n"));
    user.next_mismatch().sees("at last");
    user.press(Action::PreviousStep).sees("After step 1 · f");
    user.sees("at the start").does_not_see("at last");
    user.sees("Expectations are judged at the end, after step 2.");
    user.press(Action::NextStep).sees("at last");
}

#[test]
fn a_pattern_shows_the_output_so_far_until_the_mismatch_is_asked_for_again() {
    let mut user = with_two_steps(("expected/stdout", "three"));
    user.next_mismatch().press(Action::PreviousStep);
    user.sees("from step 1").does_not_see("from step 2");
    user.press(Action::PreviousStep)
        .sees("Before step 1 · stdout");
    user.next_mismatch().does_not_see("Not judged yet");
    user.sees("Files · after step 2");
}

#[test]
fn with_nothing_selected_the_shown_step_itself_is_shown() {
    for pane in [Pane::Cases, Pane::Output] {
        let mut user = with_two_steps(("expected/stdout", "two"));
        user.focus(pane).press(Action::PreviousStep);
        user.sees("$ tool first");
        user.press(Action::PreviousStep).sees("1 at the start");
    }
}
