//! The terms of the filter, and what the screen says about them.

use super::examples;
use super::user::User;
use crate::explorer::keys::{Action, Motion};
use crate::explorer::state::Entry;
use crate::run::{CaseResult, Status};

/// The last digit of each listed case's number.
fn listed(user: &mut User) -> String {
    user.screen();
    let cases = user.state().list.listed();
    cases.map(|entry| &entry.name[2..3]).collect()
}

#[track_caller]
fn assert_finds(user: &mut User, rows: &[(&str, &str)]) {
    for (filter, found) in rows {
        assert_eq!(listed(user.find(filter)), *found, "{filter}");
        assert_eq!(user.state().list.filter().error(), None, "{filter}");
        user.back();
    }
}

#[test]
fn words_ranges_globs_and_tags_combine() {
    let rows = [
        ("OFFLINE", "2"),
        ("!offline", "13456"),
        ("!", "123456"),
        ("2-004", "234"),
        ("1-1 5-6", "156"),
        ("!2-4", "156"),
        ("1-4 !file", "123"),
        ("*n", "56"),
        ("00[13]*", "13"),
        ("!*-*-* 1-3", "13"),
        ("tag:offline", "2"),
        ("!tag:offline 1-3", "13"),
        ("\"one dependency\"", "2"),
        ("\"dependency one\"", ""),
    ];
    assert_finds(&mut User::before_a_run(), &rows);
}

#[test]
fn only_plain_words_that_no_case_has_are_fuzzy() {
    let rows = [
        ("tmng", "3"),
        ("tmng failed", "3"),
        ("tmng passed", ""),
        ("\"tmng\"", ""),
        ("!tmng", "123456"),
        // `005-known` has these letters, but `002` has them as they are typed.
        ("on 5-5", ""),
    ];
    assert_finds(&mut User::after_a_run(), &rows);
}

#[test]
fn a_status_works_with_or_without_its_field() {
    let rows = [
        ("failed", "2346"),
        ("is:failed", "2346"),
        ("status:passed", "1"),
        ("known", "5"),
        ("passed,known", "15"),
        ("!failed !known", "1"),
        ("not-run", "6"),
        ("\"passes\"", "1"),
        ("flaky", ""),
    ];
    assert_finds(&mut User::after_a_run(), &rows);
}

#[test]
fn changes_and_listed_cases_that_pass_have_their_own_words() {
    let mut user = User::after_a_run();
    let with = |status, result| CaseResult { status, ..result };
    user.run_all_to_the_end(vec![
        with(Status::Flaky, examples::passes()),
        with(Status::Pass, examples::ends_early()),
        with(Status::Unfinished, examples::misses_a_pattern()),
        with(Status::Xpass, examples::known_failure()),
    ]);
    let rows = [
        ("broke", "1"),
        ("flaky", "1"),
        ("fixed", "25"),
        ("now-pass", "5"),
        ("passed", "2"),
        ("failed 5-5", ""),
    ];
    assert_finds(&mut user, &rows);
}

#[test]
fn output_and_expectations_are_searched_apart() {
    let rows = [
        ("out:TOOK", "3"),
        ("out:\"no arguments\"", "2"),
        ("out:\"no argu", "2"),
        ("out:日本", "1"),
        ("out:t..k", ""),
        ("out:adapter", ""),
        ("!out:took 1-3", "12"),
        ("expect:\"adapter: git\"", "2"),
        ("expect:\"never: problem\"", "2"),
        ("expect:digits", "3"),
        (r"expect:\d+", "3"),
        ("expect:\"name: old\"", "4"),
        ("expect:initialized", ""),
    ];
    assert_finds(&mut User::after_a_run(), &rows);
}

#[test]
fn a_bad_term_says_what_is_wrong_and_finds_nothing() {
    for (filter, message) in [
        ("is:faild", "`faild` is not a status; did you mean failed?"),
        ("is:xyz", "use failed, passed, known"),
        ("tag:off", "the tag `off`; did you mean offline?"),
        ("tag:offline,!x", "`!a,b` for neither"),
        ("5-2", "is backwards; write `2-5`"),
        ("10-20", "the last is 006"),
        ("00[1", "is not a valid glob"),
        ("file*", "must match the whole name"),
        ("name:x", "`name:` is not a field"),
    ] {
        let mut user = User::after_a_run();
        assert_eq!(listed(user.find(filter).sees(message)), "", "{filter}");
    }
}

#[test]
fn the_syntax_is_shown_while_typing_and_in_the_help() {
    let mut user = User::after_a_run();
    user.resize(80, 24).press(Action::Find);
    user.sees("!word  020-099").sees("expect:text");
    user.type_text("tag:").sees("offline (1)");
    assert_eq!(listed(&mut user), "123456");
    user.erase(4).type_text("is:").sees("now-pass");
    user.dismiss().resize(160, 70).press(Action::Help);
    user.sees("Either of these tags").sees("stale");
}

#[test]
fn the_list_follows_results_but_keeps_the_selected_case_until_it_is_left() {
    let mut user = User::before_a_run();
    user.find("not-run").press(Action::RunAll);
    let run = user.run_id();
    user.receive_result(run, examples::passes());
    user.receive_result(run, examples::known_failure());
    assert_eq!(listed(&mut user), "12346");
    assert_eq!(listed(user.go(Motion::Down)), "2346");
}

#[test]
fn a_search_sees_new_output_and_owns_up_to_output_that_is_gone() {
    let mut user = User::before_a_run();
    user.press(Action::RunAll).find("out:took");
    let run = user.run_id();
    user.receive_result(run, examples::misses_a_pattern());
    assert_eq!(listed(&mut user), "3");
    user.state().list.change(2, Entry::drop_details);
    user.sees("The output of 1 case is not in memory");
}

#[test]
fn the_filter_says_when_cases_are_still_unread() {
    let mut user = User::before_a_run();
    user.state().list.change(1, |entry| entry.loaded = None);
    user.find("offline").sees("only the names of 1 case so far");
}
