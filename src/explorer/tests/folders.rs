//! The list of a corpus whose cases lie in folders.

use super::examples;
use super::user::User;
use crate::explorer::keys::{Action, Motion};
use crate::run::CaseResult;
use crate::testing::{named_case, result, step};

fn results(names: &[&str]) -> Vec<CaseResult> {
    let run = |name: &&str| {
        let code = i64::from(name.ends_with("bad"));
        result(named_case(name, &[]), vec![step(code, "", "")], &[])
    };
    names.iter().map(run).collect()
}

fn browsing(names: &[&str]) -> User {
    let cases = results(names).into_iter().map(|one| one.case);
    User::with_state(examples::state(cases.collect()))
}

const NAMES: [&str; 5] = [
    "add/first",
    "add/refs/tag",
    "add/second",
    "help",
    "pull/bad",
];

#[test]
fn folders_are_open_groups_below_the_cases_at_the_top() {
    let mut user = browsing(&NAMES);
    user.run_all_to_the_end(results(&NAMES));
    let texts = [
        "help",
        "add/ 2/2",
        "first",
        "second",
        "add/refs/ 1/1",
        "pull/ 0/1",
    ];
    user.resize(200, 40);
    let rows = texts.map(|text| {
        let screen = user.screen();
        let list = |line: &str| line.chars().take(30).collect::<String>();
        screen
            .lines()
            .skip(2)
            .position(|line| list(line).contains(text))
            .expect(text)
    });
    assert!(rows.is_sorted(), "{}", user.screen());
}

#[test]
fn a_folder_can_be_run_and_folded_and_the_next_failure_opens_it() {
    let names = ["add/first", "add/second", "pull/bad"];
    let mut user = browsing(&names);
    assert!(user.state().list.selected_group().is_none());
    user.press(Action::Left).press(Action::Run);
    assert_eq!(user.requested_run(), ["add", "add"]);
    user.run_all_to_the_end(results(&names)).go(Motion::Bottom);
    user.press(Action::Left).press(Action::Left).go(Motion::Top);
    assert_eq!(user.state().list.row_count(), 4);
    assert_eq!(user.next_mismatch().current_case(), Some("pull/bad"));
    assert_eq!(user.state().list.row_count(), 5);
}

#[test]
fn a_filter_lists_whole_names() {
    let mut user = browsing(&NAMES);
    user.find("add").sees("add/refs/tag").sees("add/second");
    assert_eq!(user.state().list.row_count(), 3);
}
