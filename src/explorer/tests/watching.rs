//! What runs after a change, and what is shown until it has.

use super::examples;
use super::user::User;
use crate::explorer::keys::Action;
use crate::explorer::message::{ChangedCase, Effect, Message};
use crate::explorer::state::LoadedCase;
use crate::testing::named_case;

/// Each case took less time than the one before it, and the last has not run.
fn watching() -> User {
    let mut user = User::after_a_run();
    let list = &mut user.state().list;
    for index in 0..list.entries().len() - 1 {
        let millis = Some(100 - index as u64);
        list.change(index, |entry| entry.verdicts[0].millis = millis);
    }
    user.press(Action::Watch);
    user
}

#[test]
fn a_new_binary_runs_nothing_unless_it_is_watched() {
    let mut user = User::after_a_run();
    user.receive(Message::BinaryChanging);
    user.receive(Message::BinaryChanged);
    assert_eq!(user.effects, []);
}

#[test]
fn the_selected_case_runs_first_then_those_shown_then_the_rest_each_quickest_first() {
    let mut user = watching();
    user.press(Action::OnlyFailures).select_case("003");
    user.receive(Message::BinaryChanged);
    let order = ["003", "004", "002", "006", "005", "001"];
    assert_eq!(user.requested_run(), order);

    let mut user = watching();
    user.find("offline").receive(Message::BinaryChanged);
    let order = ["002", "005", "004", "003", "001", "006"];
    assert_eq!(user.requested_run(), order);
}

#[test]
fn a_changed_case_goes_before_the_rest_of_a_run_but_not_before_the_selected_case() {
    let mut user = watching();
    user.select_case("002").receive(Message::BinaryChanged);
    let entry = &user.state().list.entries()[2];
    let edited = ChangedCase {
        case_ref: entry.case_ref.clone().unwrap(),
        loaded: LoadedCase::new(named_case(&entry.name, &[]).into()),
    };
    user.receive(Message::CasesChanged {
        changed: vec![edited],
        removed: Vec::new(),
    });
    let order = ["002", "003", "005", "004", "001", "006"];
    assert_eq!(user.requested_run(), order);
}

#[test]
fn a_result_is_stale_from_the_first_sign_of_a_change_until_its_case_has_run_again() {
    let mut user = watching();
    let old_run = user.press(Action::RunAll).run_id();
    user.receive(Message::BinaryChanging);
    assert_eq!(user.effects.last(), Some(&Effect::Cancel));
    user.receive_result(old_run, examples::passes());
    assert_eq!(user.state().list.counts().stale, 5);

    let run = user.receive(Message::BinaryChanged).run_id();
    user.receive_result(run, examples::passes());
    user.press(Action::CancelRun).sees("4 stale");
}

#[test]
fn a_watcher_that_cannot_start_turns_watching_off_and_says_so() {
    let mut user = watching();
    user.receive(Message::WatchFailed("no thread is left".into()));
    user.sees("watching is off, because no thread is left");
    assert!(!user.state().is_watching);
}
