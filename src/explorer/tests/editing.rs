//! Changing a case.

use crossterm::event::{KeyCode, KeyModifiers};

use super::user::User;
use crate::explorer::keys::{Action, Motion};
use crate::explorer::message::Effect;
use crate::explorer::state::{Pane, ResultSource};
use crate::testing::{named_case, result, step};

fn at_a_failed_pattern() -> User {
    let mut user = User::after_a_run();
    user.select_case("003").next_mismatch();
    user
}

#[test]
fn a_blessing_is_previewed_before_it_is_written() {
    let mut user = at_a_failed_pattern();
    user.bless().sees(r"+ took \d+ s").dismiss();
    assert_eq!(user.effects, []);
    assert_eq!(user.bless().confirm().requested_write(), r"took \d+ s");
}

#[test]
fn a_preview_says_what_the_edit_leaves_unchecked() {
    let case = named_case("003-timing", &[("expected/stdout", r"\Adone\n\z")]);
    let mut user = User::before_a_run();
    user.run_all_to_the_end(vec![result(case, vec![step(0, "", "")], &[])]);
    user.select_case("003").next_mismatch().bless();
    user.sees("Note: stdout is now expected to be empty");
}

#[test]
fn a_pattern_shows_its_match_as_it_is_typed_and_a_bad_one_is_not_lost() {
    let mut user = at_a_failed_pattern();
    user.press(Action::EditPattern).erase(2).type_text("(");
    user.sees("a `(` is never").confirm().sees("pattern: ");
    user.type_text("s|ms)");
    user.sees("It matches what step 1 printed").confirm();
    user.sees("Save this pattern?").confirm();
    assert_eq!(user.requested_write(), r"took \d+ (s|ms)");
}

#[test]
fn an_unchecked_line_can_be_expected() {
    let mut user = User::after_a_run();
    user.focus(Pane::Output).go(Motion::Bottom);
    user.expect_selection().confirm();
    let pattern = r"(?m)^\x{1B}\[31mtwo\x{1B}\[0m\x{1B}\[2J 日本$";
    assert_eq!(user.requested_write(), format!("one\n{pattern}\n"));
}

#[test]
fn while_the_second_run_is_awaited_no_key_but_cancel_does_anything() {
    let mut user = at_a_failed_pattern();
    user.press(Action::Bless).effects.clear();
    assert_eq!(user.footer(), "Esc cancel");

    let before = user.screen();
    let printable: String = (' '..='~').collect();
    user.type_text(&printable);
    user.press_key(KeyCode::Enter, KeyModifiers::NONE);
    assert_eq!(user.effects, []);
    assert_eq!(user.screen(), before);
    assert_eq!(user.dismiss().effects, [Effect::CancelProposal]);
}

#[test]
fn a_key_that_was_typed_before_the_preview_was_drawn_writes_nothing() {
    let mut user = at_a_failed_pattern();
    user.bless().press(Action::Confirm);
    assert_eq!(user.effects, []);
    user.sees("Bless the actual result?").press(Action::Confirm);
    assert_eq!(user.requested_write(), r"took \d+ s");
}

#[test]
fn bundled_cases_are_read_only() {
    let mut user = at_a_failed_pattern();
    user.resize(200, 30).state().origin.folder = None;
    user.bless().sees("casebook export DIR");
    user.press(Action::Edit).sees("casebook export DIR");
    assert_eq!(user.effects, []);
}

#[test]
fn recorded_cases_are_read_only() {
    let mut user = at_a_failed_pattern();
    let list = &mut user.state().list;
    let index = list.index_of("003-timing").unwrap();
    list.change(index, |entry| {
        entry.verdicts[0].source = ResultSource::Record
    });
    user.bless().sees("A record is read-only");
    assert_eq!(user.effects, []);
}
