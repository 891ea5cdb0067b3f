//! The limit on the output that the explorer holds.

use std::sync::Arc;

use super::examples;
use super::user::User;
use crate::compare::{Aspect, Difference};
use crate::explorer::keys::Action;
use crate::explorer::message::{CaseEvent, Effect, FinishedCase, Message, RestoredCase};
use crate::explorer::state::{Details, LoadedCase, MOST_DETAIL_BYTES, ResultSource, Verdict};
use crate::run::CaseResult;
use crate::verdict::Diff;

/// A verdict whose details count for this share of the limit.
fn verdict(result: CaseResult, source: ResultSource, percent: usize) -> Verdict {
    let mut verdict = Verdict::with_details(result, source, None);
    if let Details::Held(details) = &mut verdict.details {
        Arc::get_mut(details).unwrap().size = MOST_DETAIL_BYTES / 100 * percent;
    }
    verdict
}

fn finished(result: CaseResult, percent: usize) -> FinishedCase {
    FinishedCase {
        loaded: LoadedCase::new(Arc::clone(&result.case)),
        verdicts: vec![verdict(result, ResultSource::Run, percent)],
        differences: Vec::new(),
    }
}

fn finish(user: &mut User, finished: FinishedCase) {
    let run = user.run_id();
    let name = finished.loaded.case.name.clone();
    user.receive_event(run, &name, CaseEvent::Finished(Box::new(finished)));
}

fn restore(user: &mut User, result: CaseResult, percent: usize) {
    user.receive(Message::Restored(vec![RestoredCase {
        name: result.case.name.clone(),
        loaded: None,
        verdict: verdict(result, ResultSource::Record, percent),
    }]));
}

fn cases_with_details(user: &mut User) -> Vec<&str> {
    let entries = user.state().list.entries().iter();
    let held = entries.filter(|entry| entry.held_bytes() > 0);
    held.map(|entry| &entry.name[..3]).collect()
}

#[test]
fn passes_go_first_then_known_failures_then_the_largest_but_never_the_selected_case() {
    let mut user = User::before_a_run();
    user.select_case("002").press(Action::RunAll);
    finish(&mut user, finished(examples::ends_early(), 50));
    finish(&mut user, finished(examples::passes(), 20));
    finish(&mut user, finished(examples::known_failure(), 25));
    assert_eq!(cases_with_details(&mut user), ["001", "002", "005"]);
    finish(&mut user, finished(examples::misses_a_pattern(), 10));
    assert_eq!(cases_with_details(&mut user), ["002", "003", "005"]);
    finish(&mut user, finished(examples::writes_a_wrong_file(), 45));
    assert_eq!(cases_with_details(&mut user), ["002", "003"]);
    user.sees("1 passed  3 failed  1 known");
}

#[test]
fn a_case_whose_details_were_dropped_says_why_and_gets_them_back_by_a_run() {
    let mut user = User::before_a_run();
    user.resize(200, 30).press(Action::RunAll);
    finish(&mut user, finished(examples::misses_a_pattern(), 200));
    let why = "dropped, because the explorer holds at most 256 MiB of them. Press r to run it";
    user.select_case("003").sees("✗ 003-timing").sees(why);
    user.press(Action::Open).sees("were dropped");
    user.bless().sees("There is no current result");

    user.press(Action::Run);
    finish(&mut user, finished(examples::misses_a_pattern(), 200));
    user.sees("Line 401 differs").does_not_see("dropped");
}

#[test]
fn a_comparison_drops_its_diffs_and_keeps_what_differs() {
    let mut user = User::before_a_run();
    user.state().set_binaries(vec![examples::binary(); 2]);
    user.press(Action::RunAll);
    let mut compared = finished(examples::misses_a_pattern(), 60);
    let other = verdict(examples::misses_a_pattern(), ResultSource::Run, 60);
    compared.verdicts.push(other);
    compared.differences.push(Difference {
        other: 1,
        aspect: Aspect::Verdict,
        facts: None,
        diff: Diff::new(&"a".into(), &"b".into(), std::time::Duration::from_secs(9)),
    });
    finish(&mut user, compared);
    assert_eq!(user.state().list.counts().detail_bytes, 0);
    user.next_mismatch().sees("1 differ").sees("≠ 1");
    user.sees("dropped");
}

#[test]
fn a_stored_result_is_loaded_again_when_it_is_shown() {
    let mut user = User::before_a_run();
    restore(&mut user, examples::ends_early(), 60);
    restore(&mut user, examples::misses_a_pattern(), 60);
    assert_eq!(cases_with_details(&mut user), ["002"]);

    user.select_case("003").sees("Loading the details").screen();
    assert_eq!(user.effects, [Effect::LoadDetails("003-timing".into())]);
    restore(&mut user, examples::misses_a_pattern(), 60);
    user.sees("Line 401 differs");
    assert_eq!(cases_with_details(&mut user), ["003"]);
}

#[test]
fn a_filter_that_is_typed_while_results_are_read_finds_them_in_the_end() {
    let mut user = User::before_a_run();
    user.find("known").sees("No case matches");
    restore(&mut user, examples::known_failure(), 1);
    user.receive(Message::AllRestored).sees("! 005-known");
}

#[test]
fn a_stored_result_never_replaces_that_of_a_run_even_if_its_details_are_gone() {
    let mut user = User::before_a_run();
    user.press(Action::RunAll);
    finish(&mut user, finished(examples::misses_a_pattern(), 200));
    let mut older = examples::misses_a_pattern();
    older.status = crate::run::Status::Pass;
    restore(&mut user, older, 1);
    user.sees("✗ 003-timing");
}
