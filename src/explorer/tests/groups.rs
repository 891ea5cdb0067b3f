//! A list of cases that has groups.

use super::examples;
use super::user::User;
use crate::explorer::keys::{Action, Motion};
use crate::explorer::message::{Effect, Message};
use crate::explorer::state::{Group, Pane};

/// `004` is in both groups, and `001`, `005` and `006` are in none.
pub fn with_groups() -> User {
    let group = |title: &str, names: [&str; 2]| {
        Group::new(title.to_owned(), names.map(String::from).into())
    };
    let mut user = User::after_a_run();
    user.state().list.set_groups(vec![
        group("wrong output", ["003-timing", "004-file"]),
        group("wrong files", ["002-list-by-name", "004-file"]),
    ]);
    user
}

fn on_the_first_group() -> User {
    let mut user = with_groups();
    user.go(Motion::Top);
    user
}

#[test]
fn grouped_list() {
    let mut user = with_groups();
    assert_eq!(user.current_case(), Some("001-passes"));
    user.resize(80, 16).go(Motion::Top).press(Action::Open);
    insta::assert_snapshot!(user.screen());
}

#[test]
fn a_group_folds_and_unfolds_by_keys() {
    let mut user = on_the_first_group();
    user.press(Action::Left).does_not_see("003-timing");
    user.go(Motion::Down).sees("❯▾   2 wrong files");
    user.go(Motion::Up).press(Action::Right).sees("003-timing");
    assert_eq!(user.press(Action::Right).current_case(), Some("003-timing"));
    user.press(Action::Left).sees("❯▾   2 wrong output");
}

#[test]
fn a_click_selects_a_group_and_a_second_click_folds_it() {
    let mut user = with_groups();
    user.click_on("wrong output").sees("This group has 2 cases");
    user.sees("003-timing").click_on("2 wrong output");
    user.does_not_see("003-timing").click_on("002-list");
    assert_eq!(user.current_case(), Some("002-list-by-name"));
}

#[test]
fn running_marking_and_copying_take_the_whole_group_even_when_it_is_folded() {
    let mut user = on_the_first_group();
    user.press(Action::Open).press(Action::Run);
    assert_eq!(user.requested_run(), ["003", "004"]);
    user.press(Action::Mark).sees("2 marked");
    user.press(Action::Mark).does_not_see("marked");
    user.press(Action::Copy);
    user.sees("casebook run 003-timing 004-file --cases");
}

#[test]
fn running_all_runs_each_case_once_whether_or_not_it_is_folded_away() {
    let mut user = on_the_first_group();
    user.press(Action::Open).press(Action::RunAll);
    let all = ["001", "002", "003", "004", "005", "006"];
    assert_eq!(user.requested_run(), all);
}

#[test]
fn keys_for_one_case_say_so_on_a_group_and_the_focus_stays_in_the_list() {
    use Action::{Bless, Edit, EditPattern, Expect, NextStep, Shell};
    let mut user = on_the_first_group();
    for action in [Bless, Expect, EditPattern, Edit, Shell, NextStep] {
        user.press(action).sees("Select a case in the group");
    }
    user.press(Action::NextPane).sees("This group has 2 cases");
    assert_eq!(user.state().focus, Pane::Cases);
    assert_eq!(user.effects, Vec::<Effect>::new());
}

#[test]
fn the_next_mismatch_unfolds_the_group_that_it_is_in() {
    let mut user = on_the_first_group();
    user.press(Action::Open).next_mismatch();
    user.sees("❯  ✗ 003-timing").sees("Line 401 differs");
}

#[test]
fn the_filter_changes_the_counts_and_hides_an_empty_group() {
    let mut user = with_groups();
    user.find("timing").sees("1 wrong output");
    user.does_not_see("wrong files");
    user.back().sees("2 wrong output").sees("2 wrong files");
}

#[test]
fn the_selection_stays_in_its_group_when_an_earlier_case_is_removed() {
    let mut user = with_groups();
    user.select_case("002").go(Motion::Down);
    user.receive(Message::CasesChanged {
        changed: Vec::new(),
        removed: vec![examples::passes().case.name.clone()],
    });
    assert_eq!(user.current_case(), Some("004-file"));
    user.press(Action::Left).sees("❯▾   2 wrong files");
    user.does_not_see("passed");
}
