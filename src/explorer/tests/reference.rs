//! The reference's results beside the user's.

use std::sync::Arc;

use super::examples;
use super::user::User;
use crate::binary::{Binary, BinaryError, BinaryRequest};
use crate::compare::Pair;
use crate::explorer::keys::{Action, Motion};
use crate::explorer::message::{ChangedCase, Effect, Message};
use crate::explorer::state::{LoadedCase, Pane, ReferenceResult, ReferenceRun, ResultDetails};
use crate::observation::StepResult;
use crate::run::CaseResult;
use crate::testing::{named_case, result, step};

fn reference_binary() -> Binary {
    Binary {
        path: "/bin/good".into(),
        version: Some("good 1.0".into()),
        ..Binary::default()
    }
}

/// Another result of the same case.
fn instead_of(yours: CaseResult, steps: Vec<StepResult>, written: &[(&str, &str)]) -> CaseResult {
    result(Arc::unwrap_or_clone(yours.case), steps, written)
}

/// Of `002`.
fn runs_to_the_end() -> CaseResult {
    let steps = vec![
        step(0, "", "initialized\n"),
        step(0, "adapter: git\n", ""),
        step(0, "pulled\n", ""),
    ];
    let written = [("a2amodule.yml", "schema: 2\n"), ("deps/lib", "fetched\n")];
    instead_of(examples::ends_early(), steps, &written)
}

/// Of `004`.
fn writes_the_right_file() -> CaseResult {
    let written = [("f", "same\nname: old\nend\n")];
    let steps = vec![step(0, "", "")];
    instead_of(examples::writes_a_wrong_file(), steps, &written)
}

impl User {
    fn with_reference(mut self) -> Self {
        self.state().reference.binary = Some(reference_binary());
        self.resize(160, 40);
        self
    }

    fn toggle_reference(&mut self) -> &mut Self {
        self.press(Action::NextBinary)
    }

    /// The answer to what the explorer asks of the reference once the screen is drawn.
    #[track_caller]
    fn reference_answer(&mut self, result: CaseResult, extra_bytes: usize) -> Message {
        self.sees("is running this case");
        let request = self.state().reference.awaited.clone().unwrap();
        assert_eq!(request.case_ref.name, result.case.name);
        let yours = request.yours.as_ref();
        let pair = yours.map(|yours| Pair::new([&result, &yours.result], &[]));
        let case_sha256 = result.case.files.digest();
        let mut details = ResultDetails::new(result);
        details.size += extra_bytes;
        let run = ReferenceRun {
            binary: reference_binary(),
            case_sha256,
            details: Arc::new(details),
        };
        Message::ReferenceRan {
            id: request.id,
            result: Box::new(Ok(ReferenceResult { run, pair })),
        }
    }

    #[track_caller]
    fn receive_reference(&mut self, result: CaseResult) -> &mut Self {
        let answer = self.reference_answer(result, 0);
        self.receive(answer)
    }

    fn reference_runs(&mut self) -> usize {
        self.screen();
        let effects = self.effects.iter();
        effects.filter(|one| **one == Effect::RunReference).count()
    }
}

#[test]
fn the_first_screen_shows_the_step_at_which_the_runs_part() {
    let mut user = User::after_a_run().with_reference();
    user.select_case("002");
    assert_eq!(user.reference_runs(), 0);
    user.toggle_reference().receive_reference(runs_to_the_end());
    user.sees("The reference, good 1.0, passes this case. Press b to hide it.");
    for (width, height) in [(160, 40), (80, 24), (60, 20)] {
        user.resize(width, height)
            .focus(Pane::Cases)
            .next_mismatch();
        user.sees("Reference: exited 0").sees("Yours: exited 2");
        user.sees("list: no arguments");
    }
    assert_eq!(user.reference_runs(), 1);
    user.toggle_reference().does_not_see("Reference");
    user.toggle_reference().sees("Reference: exited 0");
}

#[test]
fn the_lower_panes_follow_the_selection_to_what_only_the_reference_did() {
    let mut user = User::after_a_run().with_reference();
    user.select_case("002").toggle_reference();
    user.receive_reference(runs_to_the_end());
    user.focus(Pane::Output).go(Motion::Bottom);
    user.sees("Yours: never ran").sees("pulled");
    user.go(Motion::Top).sees("stderr, the same in both");
    user.focus(Pane::Files).find("lib");
    user.sees("Yours: missing").sees("fetched").sees("≠");
    user.press(Action::Left).press(Action::Left).sees("▸ deps/");
    user.press(Action::PreviousStep).does_not_see("deps/");
    user.focus(Pane::Expectations)
        .sees("Reference · step 1 of 3");
}

#[test]
fn a_file_is_compared_after_the_shown_step() {
    let mut user = User::after_a_run().with_reference();
    let right = instead_of(
        examples::passes(),
        vec![step(0, "one", "")],
        &[("old", "3\n")],
    );
    user.toggle_reference().receive_reference(right);
    user.focus(Pane::Files)
        .find("old")
        .sees("1 - 3")
        .sees("1 + 2");
    user.press(Action::PreviousStep);
    user.sees("old at the start, the same in both");
}

#[test]
fn a_pattern_opens_on_the_difference_that_it_is_about() {
    let text = |first: &str, last: &str| format!("{}{last}\n", format!("{first}\n").repeat(60));
    let case = || named_case("001-long", &[("expected/stdout", "(?m)^right$")]);
    let yours = result(case(), vec![step(0, text("a", "wrong"), "")], &[]);
    let mut user = User::with_state(examples::state(vec![Arc::new(case())])).with_reference();
    user.run_all_to_the_end(vec![yours]).toggle_reference();
    user.receive_reference(result(case(), vec![step(0, text("b", "right"), "")], &[]));
    user.sees("61 - right").sees("61 + wrong");
}

#[test]
fn a_reference_that_fails_changes_no_count_and_is_never_blessed() {
    let mut user = User::after_a_run().with_reference();
    let counts = user.state().list.counts();
    let steps = vec![step(0, "took 12 hours\n", "")];
    user.select_case("003").toggle_reference();
    user.receive_reference(instead_of(examples::misses_a_pattern(), steps, &[]));
    user.sees("good 1.0, fails this case: expected/stdout:1");
    assert_eq!(user.state().list.counts(), counts);
    user.bless().sees("and not from the reference's").confirm();
    assert_eq!(user.requested_write().trim(), r"took \d+ s");
}

#[test]
fn only_the_case_on_the_screen_is_run_and_a_run_in_progress_goes_on() {
    let mut user = User::after_a_run().with_reference();
    user.select_case("002")
        .press(Action::RunAll)
        .effects
        .clear();
    let late = user
        .toggle_reference()
        .reference_answer(runs_to_the_end(), 0);
    user.select_case("004").sees("is running").receive(late);
    user.receive_reference(writes_the_right_file());
    user.sees("passes this case").sees("name: old");
    user.select_case("003").sees("is running");
    user.toggle_reference().does_not_see("is running");
    let asked = [
        Effect::RunReference,
        Effect::RunReference,
        Effect::RunReference,
        Effect::CancelReference,
    ];
    assert_eq!(user.effects, asked);
    assert!(user.state().is_running());
}

#[test]
fn the_key_that_cancels_a_run_stops_the_reference_when_nothing_else_runs() {
    let mut user = User::after_a_run().with_reference();
    user.toggle_reference().sees("is running");
    user.press(Action::CancelRun).does_not_see("is running");
    assert_eq!(user.effects.last(), Some(&Effect::CancelReference));
}

#[test]
fn a_changed_case_is_run_again() {
    let mut user = User::before_a_run().with_reference();
    user.select_case("004").toggle_reference();
    user.receive_reference(writes_the_right_file());
    user.sees("Yours has not run");
    let edited = Arc::new(named_case("004-file", &[("manifest/new", "")]));
    let changed = vec![ChangedCase {
        case_ref: examples::case_ref(&edited),
        loaded: LoadedCase::new(edited),
    }];
    let removed = Vec::new();
    user.receive(Message::CasesChanged { changed, removed });
    assert_eq!(user.reference_runs(), 2);
}

#[test]
fn a_file_that_a_remembered_result_did_not_keep_is_not_called_missing() {
    let mut yours = examples::ends_early();
    yours.observation.snapshots = None;
    let mut user = User::before_a_run().with_reference();
    user.run_all_to_the_end(vec![yours]).select_case("002");
    user.toggle_reference().receive_reference(runs_to_the_end());
    user.focus(Pane::Files).find("lib").sees("fetched");
    user.sees("kept only the files that the case checks");
    user.does_not_see("missing").does_not_see("≠");
}

#[test]
fn old_results_of_the_reference_are_let_go() {
    let mut user = User::after_a_run().with_reference();
    user.select_case("002").toggle_reference();
    let large = user.reference_answer(runs_to_the_end(), 65 << 20);
    user.receive(large).sees("passes this case");
    user.select_case("004")
        .receive_reference(writes_the_right_file());
    user.select_case("002").receive_reference(runs_to_the_end());
    user.select_case("004").sees("passes this case");
}

#[test]
fn without_a_reference_the_users_own_cases_get_no_offer() {
    let mut user = User::after_a_run();
    user.toggle_reference().sees("--reference BIN");
    user.does_not_see("git-a2a");
    assert_eq!(user.effects, []);
}

#[test]
fn the_bundled_cases_get_an_offer_that_fetches_nothing_unasked() {
    let mut user = User::after_a_run();
    user.state().origin.folder = None;
    user.toggle_reference();
    user.sees("Use git-a2a 2.0.0 as the reference?");
    assert_eq!(user.effects, []);
    user.confirm().sees("Getting git-a2a 2.0.0");
    let release = BinaryRequest::Release("2.0.0".into());
    assert_eq!(user.effects, [Effect::ResolveReference(release)]);
    let error = BinaryError::NotExecutable("x".into());
    user.receive(Message::ReferenceResolved(Err(error)));
    user.sees("the reference x is not executable").confirm();
    user.receive(Message::ReferenceResolved(Ok(reference_binary())));
    user.sees("The reference, good 1.0, is running this case.");
}
