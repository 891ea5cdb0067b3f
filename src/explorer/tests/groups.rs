//! The list of cases by cause and by tag.

use super::examples;
use super::user::User;
use crate::explorer::keys::{Action, Motion};
use crate::explorer::message::{Effect, Message};
use crate::explorer::state::Pane;
use crate::run::CaseResult;
use crate::testing::{named_case, result, step};

/// It should say `saved`, and `001` and `004` should also write a file.
fn saving(number: usize, said: &str) -> CaseResult {
    let mut files = vec![
        ("case.json", r#"{"tags": ["save", "all"]}"#),
        ("expected/stdout", "(?m)^the file was saved$"),
    ];
    if [1, 4].contains(&number) {
        files.extend([("manifest/f", "old\n"), ("expected/files/f", "new\n")]);
    }
    let written = if number == 1 { "new\n" } else { "old\n" };
    let case = named_case(&format!("00{number}-save"), &files);
    let stdout = format!("the file was {said}\n");
    result(case, vec![step(0, stdout, "")], &[("f", written)])
}

fn loading(number: usize, code: i64) -> CaseResult {
    let files = [
        ("case.json", r#"{"tags": ["load", "all"]}"#),
        ("command", r#"[["load"]]"#),
    ];
    let case = named_case(&format!("00{number}-load"), &files);
    result(case, vec![step(code, "", "not implemented\n")], &[])
}

/// `001`, `003` and `004` have one cause, `002` and `005` another, and `006` passes.
pub fn by_cause() -> User {
    let results = vec![
        saving(1, "stored"),
        loading(2, 1),
        saving(3, "stored"),
        saving(4, "stored"),
        loading(5, 1),
        saving(6, "saved"),
    ];
    let cases = results.iter().map(|one| one.case.clone()).collect();
    let mut user = User::with_state(examples::state(cases));
    user.run_all_to_the_end(results).press(Action::NextOrder);
    user
}

fn rerun(user: &mut User, results: Vec<CaseResult>) {
    let run = user.press(Action::Run).run_id();
    for result in results {
        user.receive_result(run, result);
    }
    user.receive(Message::RunEnded(run));
}

#[test]
fn grouped_list() {
    let mut user = by_cause();
    user.resize(120, 18).press(Action::Right);
    insta::assert_snapshot!(user.screen());
}

#[test]
fn a_cause_shows_its_simplest_case_and_opens_on_it() {
    let mut user = by_cause();
    user.sees("003-save · the simplest of 3 cases");
    user.does_not_see("001-save").press(Action::Open);
    user.sees("❯  ✗ 003-save").sees("001-save");
    user.press(Action::Left).press(Action::Open);
    user.does_not_see("001-save").go(Motion::Down);
    user.sees("❯▸ 2 load exits 1: not implemented");
}

#[test]
fn a_click_selects_a_group_and_a_second_click_opens_it() {
    let mut user = by_cause();
    user.click_on("load exits").does_not_see("005-load");
    user.click_on("load exits").click_on("005-load");
    assert_eq!(user.current_case(), Some("005-load"));
}

#[test]
fn tags_show_how_many_of_their_cases_pass_whatever_is_filtered() {
    let mut user = by_cause();
    user.press(Action::NextOrder).press(Action::OnlyFailures);
    user.sees("all 1/6").sees("load 0/2").sees("save 1/4");
    user.go(Motion::Bottom).press(Action::Run);
    assert_eq!(user.requested_run(), ["001", "003", "004"]);
}

#[test]
fn the_order_by_name_comes_back_on_the_case_that_was_chosen() {
    let mut user = by_cause();
    user.click_on("load exits")
        .press(Action::Open)
        .go(Motion::Down);
    user.press(Action::NextOrder).press(Action::NextOrder);
    user.sees("❯✗ 005-load");
}

#[test]
fn running_marking_and_copying_take_the_whole_group_even_when_it_is_folded() {
    let mut user = by_cause();
    assert_eq!(
        user.press(Action::Run).requested_run(),
        ["003", "001", "004"]
    );
    user.press(Action::Mark).sees("3 marked").sees("◆");
    user.press(Action::Mark).does_not_see("marked");
    user.press(Action::Copy);
    user.sees("casebook run 003-save 001-save 004-save --cases");
}

#[test]
fn running_all_runs_each_case_once_though_it_has_several_tags() {
    let mut user = by_cause();
    user.press(Action::NextOrder).press(Action::RunAll);
    let all = ["001", "002", "003", "004", "005", "006"];
    assert_eq!(user.requested_run(), all);
}

#[test]
fn a_cause_is_blessed_with_one_preview_and_one_undo_and_other_failures_stay() {
    let mut user = by_cause();
    user.bless().sees("Bless the actual result in 3 cases?");
    user.sees("Note in 004-save: other expectations fail")
        .confirm();
    let Some(Effect::Write(changes)) = user.effects.pop() else {
        panic!("nothing is written");
    };
    let edits = changes.iter().flat_map(|change| &change.edits);
    let files: Vec<String> = edits.map(|edit| edit.file.to_string()).collect();
    assert_eq!(files, ["expected/stdout"; 3]);

    user.receive(Message::Written(changes.clone()));
    user.sees("Wrote 3 files in 3 cases").press(Action::Undo);
    assert_eq!(user.effects.last(), Some(&Effect::Undo(changes)));
}

#[test]
fn the_preview_of_a_cause_warns_of_an_expectation_that_differs_in_other_lines_too() {
    let case = named_case(
        "001-two",
        &[("expected/files/f", "name: a\nsame\nref: b\n")],
    );
    let written = [("f", "name: x\nsame\nref: y\n")];
    let mut user = User::after_running(result(case, vec![step(0, "", "")], &written));
    user.press(Action::NextOrder).bless();
    user.sees("differs in several lines");
    by_cause().bless().does_not_see("differs in several lines");
}

#[test]
fn a_group_of_passes_or_of_known_failures_is_not_blessed() {
    let mut user = User::after_a_run();
    user.press(Action::NextOrder).click_on("known: ");
    user.bless().sees("listed as a known failure");
    user.go(Motion::Bottom)
        .bless()
        .sees("no failure that can be");
    assert_eq!(user.effects, []);
}

#[test]
fn leaving_the_list_from_a_header_selects_the_case_that_is_shown() {
    let mut user = by_cause();
    user.focus(Pane::Expectations).press(Action::Run);
    assert_eq!(user.requested_run(), ["003"]);
}

#[test]
fn a_case_that_is_fixed_stays_under_its_cause_while_it_is_selected() {
    let mut user = by_cause();
    rerun(user.press(Action::Open), vec![saving(3, "saved")]);
    user.sees("❯  ✓ 003-save").sees("▾ 2 go").sees("2 passed");
    user.go(Motion::Down).sees("❯  ✗ 001-save");
    user.does_not_see("003-save");
}

#[test]
fn the_selection_follows_a_case_to_its_new_cause() {
    let mut user = by_cause();
    user.click_on("load exits").press(Action::Open);
    rerun(&mut user, vec![loading(2, 3)]);
    user.sees("1 load exits 3").sees("❯  ✗ 002-load");
}

#[test]
fn when_a_whole_cause_is_fixed_the_largest_one_is_selected() {
    let mut user = by_cause();
    user.click_on("load exits");
    rerun(&mut user, vec![loading(2, 0), loading(5, 0)]);
    user.sees("❯▸ 3 go").sees(" ▸ 3 passed");
}

#[test]
fn during_a_run_the_selection_stays_on_the_largest_cause_until_the_user_moves() {
    let mut user = User::before_a_run();
    user.press(Action::NextOrder).sees("5 not run");
    user.run_all_to_the_end(examples::results());
    assert_eq!(user.sees("1 passed").state().list.selected_row(), 0);
    assert_eq!(user.current_case(), Some("002-list-by-name"));
}

#[test]
fn the_filter_changes_the_sizes_and_hides_an_empty_group() {
    let mut user = by_cause();
    user.find("005")
        .sees("1 load exits")
        .does_not_see("▸ 1 passed");
    user.back().sees("2 load exits").sees("▸ 1 passed");
}

#[test]
fn groups_keep_every_case_that_the_filter_finds_in_whatever_order_it_ranks_them() {
    let mut user = by_cause();
    // Only the names of the `load` cases have this letter, so those rank before the others.
    user.find("l")
        .sees("3 go")
        .sees("2 load")
        .sees("▸ 1 passed");
}

#[test]
fn the_selection_stays_on_its_case_when_an_earlier_one_is_removed() {
    let mut user = by_cause();
    user.press(Action::Open).receive(Message::CasesChanged {
        changed: Vec::new(),
        removed: vec!["001-save".into()],
    });
    user.sees("❯  ✗ 003-save").does_not_see("001-save");
}

#[test]
fn the_changes_are_listed_with_the_broken_cases_first() {
    let mut user = by_cause();
    user.press(Action::NextOrder).press(Action::NextOrder);
    user.run_all_to_the_end(vec![saving(3, "saved"), saving(6, "lost")]);
    user.press(Action::OnlyChanges).does_not_see("001-save");
    user.sees("❯✗ 006-save")
        .go(Motion::Down)
        .sees("❯✓ 003-save");
    user.press(Action::OnlyChanges).sees("001-save");
}
