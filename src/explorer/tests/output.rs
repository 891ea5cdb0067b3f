//! The Output pane: the order of the two streams, and how they are told apart.

use super::user::User;
use crate::case::Stream::{self, Stderr, Stdout};
use crate::explorer::keys::Action;
use crate::explorer::message::CaseEvent;
use crate::explorer::state::Pane;
use crate::observation::ArrivalRecorder;
use crate::testing::{result, step};

const PRINTED: [(Stream, &str); 4] = [
    (Stderr, "starting\n"),
    (Stdout, "fetching... "),
    (Stderr, "slow mirror\n"),
    (Stdout, "done\nall fetched\n"),
];
const SHOWN: [&str; 4] = [
    "┃ starting",
    "┆ fetching... done",
    "┃ slow mirror",
    "┆ all fetched",
];

#[track_caller]
fn assert_in_order(user: &mut User) {
    let screen = user.screen();
    let row_of = |text: &str| screen.lines().position(|line| line.contains(text));
    let first = row_of(SHOWN[0]).unwrap_or_else(|| panic!("{screen}"));
    assert_eq!(SHOWN.map(row_of), [0, 1, 2, 3].map(|n| Some(first + n)));
}

#[test]
fn a_running_step_shows_whole_lines_in_the_order_of_arrival() {
    let mut user = User::before_a_run();
    let run = user.resize(160, 50).press(Action::Run).run_id();
    user.receive_event(run, "001-passes", CaseEvent::Started);
    user.receive_event(run, "001-passes", CaseEvent::StepStarted);
    for (stream, text) in PRINTED {
        let printed = CaseEvent::Printed {
            step: 0,
            stream,
            bytes: text.into(),
        };
        user.receive_event(run, "001-passes", printed);
    }
    assert_in_order(&mut user);
}

#[test]
fn a_finished_step_shows_the_same_order() {
    let mut recorder = ArrivalRecorder::default();
    for (stream, text) in PRINTED {
        recorder.note(stream, text.as_bytes());
    }
    let stdout = "fetching... done\r\nall fetched\r\n";
    let mut printed = step(0, stdout, "starting\nslow mirror\n");
    printed.arrival = recorder.finish();

    let mut user = User::before_a_run();
    let entry = user.state().list.current().unwrap();
    let case = entry.loaded.as_ref().unwrap().case.as_ref().clone();
    let run = user.resize(160, 50).press(Action::Run).run_id();
    user.receive_result(run, result(case, vec![printed], &[]));
    assert_in_order(user.focus(Pane::Output));
}
