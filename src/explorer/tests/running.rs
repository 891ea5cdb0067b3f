//! Choosing cases to run, and following the run.

use super::examples;
use super::user::User;
use crate::binary::BinaryRequest;
use crate::case::Stream;
use crate::explorer::keys::Action;
use crate::explorer::message::{CaseEvent, ChangedCase, Effect, Message};
use crate::explorer::state::{LoadedCase, Warning};
use crate::testing::{named_case, result, step};

const FAILURES: [&str; 4] = ["002", "003", "004", "006"];

#[test]
fn the_selected_case_runs_unless_some_are_marked() {
    let mut user = User::after_a_run();
    user.select_case("002").press(Action::Run);
    assert_eq!(user.requested_run(), ["002"]);

    user.press(Action::Mark);
    user.select_case("004").press(Action::Mark);
    user.sees("2 marked").press(Action::Run);
    assert_eq!(user.requested_run(), ["002", "004"]);
    user.back().does_not_see("marked");
}

#[test]
fn the_failures_run_again_without_the_known_ones() {
    let mut user = User::after_a_run();
    assert_eq!(user.press(Action::RunFailed).requested_run(), FAILURES);
}

#[test]
fn running_all_runs_what_the_filters_let_through() {
    for (filter, found) in [("offline", "002"), ("tmng", "003"), ("known", "005")] {
        let mut user = User::after_a_run();
        user.find(filter).press(Action::RunAll);
        assert_eq!(user.requested_run(), [found], "{filter}");
    }
    let mut user = User::after_a_run();
    user.press(Action::OnlyFailures).press(Action::RunAll);
    assert_eq!(user.requested_run(), FAILURES);
}

#[test]
fn a_replaced_or_cancelled_run_cannot_write_its_results() {
    let mut user = User::before_a_run();
    let replaced = user.press(Action::RunAll).run_id();
    let cancelled = user.press(Action::RunAll).run_id();
    user.receive_result(replaced, examples::passes());
    user.press(Action::CancelRun);
    user.receive_result(cancelled, examples::passes());
    user.does_not_see("1 passed");
    assert_eq!(user.effects.last(), Some(&Effect::Cancel));
}

#[test]
fn the_end_of_the_output_shows_while_a_step_runs() {
    let mut user = User::before_a_run();
    let run = user.press(Action::Run).run_id();
    let printed = CaseEvent::Printed {
        step: 0,
        stream: Stream::Stderr,
        bytes: ("working\n".repeat(100) + "so far").into(),
    };
    for event in [CaseEvent::Started, CaseEvent::StepStarted, printed] {
        user.receive_event(run, "001-passes", event);
    }
    user.sees("┃ so far");
}

#[test]
fn a_failure_that_is_fixed_stays_listed_until_the_selection_leaves_it() {
    let mut user = User::after_a_run();
    user.press(Action::OnlyFailures).select_case("003");
    let mut fixed = examples::misses_a_pattern();
    fixed.status = crate::run::Status::Pass;
    let run = user.press(Action::Run).run_id();
    user.receive_result(run, fixed).sees("✓ 003-timing");
    user.sees("2 passed  2 failed");
    user.select_case("004").does_not_see("003-timing");
}

#[test]
fn a_case_that_passes_before_its_last_step_says_so_at_every_size() {
    let files = [
        ("command", r#"[["a"], ["b"], ["c"]]"#),
        ("expected/exit-code", "1"),
    ];
    let passed = result(named_case("001-a", &files), vec![step(1, "", "")], &[]);
    let mut user = User::with_state(examples::state(vec![passed.case.clone()]));
    user.run_all_to_the_end(vec![passed]).sees("1 passed");
    user.sees("Steps 2 to 3 never ran: step 1 exited 1, and the case passed there.");
    user.resize(80, 24).sees("Steps 2 to 3 never ran");
    user.resize(60, 20).sees(" early│");

    let mut user = User::after_a_run();
    user.select_case("002").does_not_see("passed there");
}

#[test]
fn a_warning_outlasts_other_keys_until_it_is_dismissed_or_its_run_is_replaced() {
    let mut user = User::after_a_run();
    user.receive(Message::Warning(Warning::AboutCorpus("skipped".into())));
    user.receive(Message::Warning(Warning::AboutRun("changed".into())));
    user.select_case("003").sees("Caution: changed.");
    user.press(Action::Run).does_not_see("Caution: changed.");
    user.sees("Caution: skipped.")
        .back()
        .does_not_see("Caution");
}

#[test]
fn an_old_notice_goes_when_a_run_starts_by_itself() {
    let mut user = User::after_a_run();
    user.press(Action::Watch).sees("Watching: ");
    user.receive(Message::BinaryChanged);
    user.does_not_see("Watching: ");

    let mut user = User::before_a_run();
    user.explorer.start(true);
    user.sees("Watching: ").sees("Waiting to run.");
}

#[test]
fn the_notice_of_an_edit_outlasts_the_run_that_the_watcher_starts_for_it() {
    let mut user = User::after_a_run();
    user.select_case("003").next_mismatch().bless().confirm();
    let Some(Effect::Write(change)) = user.effects.pop() else {
        panic!("nothing is written");
    };
    let edited = ChangedCase {
        case_ref: change[0].case_ref.clone(),
        loaded: LoadedCase::new(named_case("003-timing", &[]).into()),
    };
    let first_run = user.receive(Message::Written(change)).run_id();
    user.receive(Message::CasesChanged {
        changed: vec![edited],
        removed: Vec::new(),
    });
    assert_ne!(user.run_id(), first_run);
    user.sees("Wrote 003-timing/expected/stdout.");
}

#[test]
fn without_a_binary_the_first_run_asks_for_one() {
    let mut user = User::before_a_run();
    user.state().set_binaries(Vec::new());
    user.sees("no binary").press(Action::Run);
    user.sees("the official release, git-a2a@2.0.0").confirm();
    let release = BinaryRequest::Release("2.0.0".into());
    assert_eq!(user.effects, [Effect::Resolve(release)]);
    assert_eq!(user.footer(), "Esc cancel");

    user.receive(Message::Resolved(Ok(examples::binary())));
    assert_eq!(user.requested_run(), ["001"]);
}
