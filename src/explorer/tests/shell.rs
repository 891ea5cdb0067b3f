//! Where a shell opens.

use super::user::User;
use crate::explorer::keys::Action;
use crate::explorer::message::Effect;
use crate::shell::Stop;
use crate::testing::{named_case, result, step};

fn stop(user: &mut User) -> Stop {
    match user.press(Action::Shell).effects.pop() {
        Some(Effect::Shell { stop, .. }) => stop,
        other => panic!("no shell was asked for: {other:?}"),
    }
}

#[test]
fn a_shell_opens_before_the_step_that_ended_the_case_unless_one_is_chosen() {
    let mut user = User::after_a_run();
    assert_eq!(stop(user.select_case("002")), Stop::Before(1));
    assert_eq!(stop(user.press(Action::NextStep)), Stop::After(2));
    assert_eq!(stop(user.press(Action::PreviousStep)), Stop::After(1));
}

#[test]
fn a_shell_opens_before_the_step_that_printed_the_selected_mismatch() {
    let files = [
        ("command", r#"[["a"], ["b"], ["c"]]"#),
        ("expected/stdout", "!oops\n!ouch\nfine"),
    ];
    let steps = ["oops\n", "ouch\n", "fine\n"].map(|stdout| step(0, stdout, ""));
    let mut user = User::after_running(result(named_case("001-a", &files), steps.into(), &[]));
    assert_eq!(stop(&mut user), Stop::Before(0));
    assert_eq!(stop(user.next_mismatch().next_mismatch()), Stop::Before(1));
}

#[test]
fn without_a_failure_a_shell_opens_at_the_shown_step() {
    let mut user = User::after_a_run();
    let steps_run = user.select_case("001").state().steps_run();
    assert_eq!(stop(&mut user), Stop::After(steps_run));
    assert_eq!(stop(&mut User::before_a_run()), Stop::After(0));
}
