//! Moving through a case, and taking the selection out of the explorer.

use super::examples;
use super::user::User;
use crate::case::Location;
use crate::explorer::keys::{Action, Motion};
use crate::explorer::message::Effect;
use crate::explorer::state::{Item, Pane};
use crate::testing::{named_case, result, step};

fn selected_expectation(user: &mut User) -> String {
    user.explorer.refresh();
    match user.state().selected_item() {
        Some(Item::Expectation(place)) => place.at.to_string(),
        Some(Item::FailedStep) => "cause".to_owned(),
        other => panic!("{other:?} is selected"),
    }
}

#[test]
fn mismatches_are_visited_in_order_through_the_cases_and_back() {
    let mut user = User::after_a_run();
    let mut visit = |action| {
        let at = selected_expectation(user.press(action));
        format!("{} {at}", &user.current_case().unwrap()[..3])
    };
    assert_eq!(visit(Action::NextMismatch), "002 cause");
    assert_eq!(visit(Action::NextMismatch), "003 expected/stdout:1");
    assert_eq!(visit(Action::NextMismatch), "004 expected/files/f");
    assert_eq!(visit(Action::PreviousMismatch), "003 expected/stdout:1");
    assert_eq!(visit(Action::PreviousMismatch), "002 cause");
}

#[test]
fn the_expectations_pane_has_the_items_of_the_state_in_their_order() {
    let mut user = User::after_a_run();
    for case in examples::cases() {
        user.select_case(&case.name).explorer.refresh();
        for is_folded in [true, false] {
            user.state().options.fold_expectations(is_folded);
            user.explorer.refresh();
            let pane = &user.explorer.panes.expectations;
            let rows = (0..pane.row_count()).filter_map(|row| pane.row(row)?.item);
            let current = user.explorer.state.current_case().unwrap();
            assert_eq!(rows.collect::<Vec<_>>(), current.expectation_items());
        }
    }
}

#[test]
fn the_selection_stays_on_its_expectation_when_others_appear_above_it() {
    let failing =
        |files: &[(&str, &str)]| result(named_case("001-grows", files), vec![step(0, "", "")], &[]);
    let first = failing(&[("expected/stderr", "b")]);
    let mut user = User::with_state(examples::state(vec![first.case.clone()]));
    user.run_all_to_the_end(vec![first]).next_mismatch();
    assert_eq!(selected_expectation(&mut user), "expected/stderr:1");

    let second = failing(&[("expected/stdout", "a\na"), ("expected/stderr", "b")]);
    user.run_all_to_the_end(vec![second]);
    assert_eq!(selected_expectation(&mut user), "expected/stderr:1");
}

#[test]
fn steps_internals_and_folds_change_the_tree() {
    let mut user = User::after_a_run();
    user.sees("new").does_not_see(".git/");
    user.press(Action::GitInternals).sees("▸ .git/");
    user.press(Action::GitInternals).press(Action::PreviousStep);
    user.sees("Files · initial").does_not_see("new");
    user.press(Action::NextStep).focus(Pane::Files);
    user.go(Motion::Top).press(Action::Left);
    user.sees("▸ d/").does_not_see("new");
}

#[test]
fn a_lower_pane_is_scrolled_and_searched() {
    let mut user = User::after_a_run();
    user.select_case("003").next_mismatch().press(Action::Open);
    user.press(Action::Raw)
        .sees("401 took")
        .press(Action::NextPane);
    user.go(Motion::Top).does_not_see("401 took");
    user.scroll_down_over("1 took").does_not_see(" 3 took");
    user.press(Action::Find).type_text("12 S");
    user.sees("Nothing found").erase(1).type_text("s").confirm();
    user.sees("401 took 12 s");
    user.go(Motion::Bottom).sees("801 took");
}

#[test]
fn a_search_goes_past_a_heading_in_both_directions() {
    let mut user = User::after_a_run();
    user.select_case("002").focus(Pane::Expectations).find("de");
    user.sees("❯  ✗ exit code");
    user.back().find("stdout").sees("❯  ✗ adapter: git");
    user.next_mismatch().sees("❯  ✓ never: problem");
    user.press(Action::PreviousMismatch);
    user.sees("❯  ✗ adapter: git");
}

#[test]
fn a_long_line_is_scrolled_to_its_mark_whether_it_wraps_or_not() {
    let case = named_case("001-long", &[("expected/stdout", "took 12 ms")]);
    let line = format!("{}took 12 µs\n", "x".repeat(1500));
    let failed = result(case, vec![step(0, line, "")], &[]);
    let mut user = User::with_state(examples::state(vec![failed.case.clone()]));
    user.run_all_to_the_end(vec![failed]).next_mismatch();
    user.sees("µs").press(Action::Wrap);
    user.press(Action::Open).sees("µs");
}

#[test]
fn a_click_selects_and_a_second_click_opens() {
    let mut user = User::after_a_run();
    user.click_on("005-known");
    user.sees("Known failure: the ref is optional");
    assert_eq!(user.state().focus, Pane::Cases);
    user.click_on("002-list").click_on("initialized");
    assert_eq!(user.state().focus, Pane::Output);
    user.sees("nothing checks this line");
    user.click_on("initialized");
    assert!(user.state().is_zoomed);
}

#[test]
fn the_selection_goes_to_the_clipboard_and_the_editor() {
    let mut user = User::after_a_run();
    user.select_case("002").press(Action::Copy);
    let command = "casebook run 002-list-by-name --cases '/my cases' --bin /bin/tool";
    assert_eq!(user.effects.pop(), Some(Effect::Copy(command.into())));

    user.select_case("003").next_mismatch().press(Action::Edit);
    let Some(Effect::Edit { at, .. }) = user.effects.pop() else {
        panic!("no editor was asked for");
    };
    assert_eq!(at, Location::line_of("expected/stdout", 1));
}

#[test]
fn keys_on_a_case_do_the_same_before_it_has_been_loaded() {
    use Action::{Copy, Edit, Run, RunAll, Shell, Watch};
    for action in [Copy, Edit, Shell, Run, RunAll, Watch] {
        let mut loaded = User::before_a_run();
        let mut unloaded = User::before_a_run();
        let list = &mut unloaded.state().list;
        list.change_where(|_| true, |entry| entry.loaded = None);
        assert_eq!(loaded.press(action).effects.len(), 1, "{action:?}");
        assert_eq!(unloaded.press(action).effects, loaded.effects, "{action:?}");
    }
}
