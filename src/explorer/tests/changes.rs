//! Fixed and broken cases, as runs come and go.

use super::examples;
use super::user::User;
use crate::explorer::keys::Action;
use crate::explorer::message::Message;
use crate::run::{CaseResult, Status};
use crate::testing::{named_case, result, step};

fn exiting(name: &str, code: i64) -> CaseResult {
    result(named_case(name, &[]), vec![step(code, "", "")], &[])
}

fn both(codes: [i64; 2]) -> Vec<CaseResult> {
    vec![exiting("001-a", codes[0]), exiting("002-b", codes[1])]
}

/// `001-a` broke, and `002-b` was fixed.
fn after_a_change() -> User {
    let cases = both([0, 0]).into_iter().map(|one| one.case).collect();
    let mut user = User::with_state(examples::state(cases));
    user.run_all_to_the_end(both([0, 1])).does_not_see("fixed");
    user.run_all_to_the_end(both([1, 0]))
        .sees("+1 fixed  -1 broke");
    user
}

fn finish(user: &mut User, results: Vec<CaseResult>) -> &mut User {
    let run = user.run_id();
    for result in results {
        user.receive_result(run, result);
    }
    user.receive(Message::RunEnded(run))
}

#[test]
fn rerunning_a_broken_case_does_not_hide_that_it_broke() {
    let mut user = after_a_change();
    for action in [Action::Run, Action::RunFailed] {
        finish(user.press(action), vec![exiting("001-a", 1)]).sees("+1 fixed  -1 broke");
    }
    user.sees("It broke.");
    finish(user.press(Action::Run), vec![exiting("001-a", 0)]).sees("+2 fixed  -0 broke");
}

#[test]
fn a_run_of_all_the_cases_counts_anew() {
    let mut user = after_a_change();
    user.run_all_to_the_end(both([1, 1]))
        .sees("+0 fixed  -1 broke");
    user.press(Action::Watch).receive(Message::BinaryChanged);
    finish(&mut user, both([1, 1])).sees("+0 fixed  -0 broke");
}

#[test]
fn the_changes_of_a_run_that_a_new_build_cut_short_carry_over() {
    let mut user = after_a_change();
    user.press(Action::Watch).receive(Message::BinaryChanged);
    let run = user.run_id();
    user.receive_result(run, exiting("002-b", 1));
    user.receive(Message::BinaryChanged);
    finish(&mut user, both([0, 1])).sees("+1 fixed  -1 broke");
}

#[test]
fn a_known_failure_that_passes_is_no_failure() {
    let mut user = User::after_running(CaseResult {
        status: Status::Xpass,
        known: Some("not yet".into()),
        ..examples::passes()
    });
    user.sees("1 now pass").does_not_see("failed");
    user.sees("Press B to update the list");
    user.press(Action::OnlyFailures).does_not_see("001-passes");
}
