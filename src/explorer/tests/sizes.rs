//! How the panes share the screen, and when they may move.

use crossterm::event::{MouseButton, MouseEventKind};
use ratatui::layout::{Margin, Rect};

use super::user::User;
use crate::case::Stream;
use crate::explorer::keys::{Action, Motion};
use crate::explorer::layout::ScreenLayout;
use crate::explorer::message::CaseEvent;
use crate::explorer::state::Pane;
use crate::testing::{case, result, step};

fn frame(user: &mut User, pane: Pane) -> Rect {
    user.explorer.refresh();
    let layout = ScreenLayout::new(&user.explorer.state, &user.explorer.panes);
    layout.frames[pane].unwrap()
}

fn upper_frames(user: &mut User) -> [Rect; 3] {
    Pane::UPPER.map(|pane| frame(user, pane))
}

/// Its output and its expectations are too wide and too many for their panes.
fn crowded(last_pattern: &str) -> User {
    let lines: String = (0..60)
        .map(|number| format!("line {number} {}\n", "word ".repeat(20).trim()))
        .collect();
    let patterns = format!("{lines}{last_pattern}");
    let files = [("expected/stdout", patterns.as_str())];
    let mut user = User::after_running(result(case(&files), vec![step(0, &lines, "")], &[]));
    user.resize(120, 35);
    user
}

#[test]
fn a_nearly_empty_pane_leaves_its_room_to_the_others_and_the_focus_gets_most() {
    let mut user = crowded("word");
    let [files, output, expectations] = upper_frames(&mut user);
    assert!(files.width < output.width && output.width < expectations.width);
    let [_, output, expectations] = upper_frames(user.focus(Pane::Output));
    assert!(output.width > expectations.width);
}

#[test]
fn the_lower_panes_leave_no_blank_lines_under_clipped_upper_ones() {
    let files = [("expected/files/f", "wanted\n")];
    let steps = vec![step(0, "noise\n".repeat(99), "")];
    let mut user = User::after_running(result(case(&files), steps, &[("f", "actual\n")]));
    let height = frame(user.next_mismatch(), Pane::LowerLeft).height;
    let lower = user.explorer.panes.document(Pane::LowerLeft).unwrap();
    assert_eq!(usize::from(height), lower.row_count() + 2);
}

#[test]
fn the_lower_panes_take_what_the_upper_ones_do_not_need() {
    let mut user = User::after_a_run();
    user.resize(200, 55).select_case("004").next_mismatch();
    let rows = user
        .sees("about this case")
        .explorer
        .panes
        .expectations
        .row_count();
    let height = frame(&mut user, Pane::Expectations).height;
    assert_eq!(usize::from(height), rows + 2);
}

#[test]
fn a_failing_pattern_is_not_cut_off_in_the_list() {
    let mut user = crowded(&format!("{}finally", "wanted ".repeat(20)));
    let pane = frame(user.resize(200, 55).next_mismatch(), Pane::Expectations);
    assert!(pane.contains(user.position_of("finally")));
}

#[test]
fn moving_within_a_case_moves_no_pane() {
    let mut user = crowded("word");
    for pane in Pane::UPPER {
        let before = upper_frames(user.focus(pane));
        for motion in [Motion::Top, Motion::Down, Motion::PageDown, Motion::Bottom] {
            assert_eq!(upper_frames(user.go(motion)), before, "{pane:?}");
        }
        assert_eq!(upper_frames(user.press(Action::PreviousStep)), before);
        assert_eq!(upper_frames(user.press(Action::NextStep)), before);
    }
}

#[test]
fn the_lower_panes_grow_for_a_larger_failure_and_then_stay() {
    let long = "wanted\n".repeat(12);
    let files = [
        ("expected/files/a", "wanted\n"),
        ("expected/files/b", &long),
    ];
    let steps = vec![step(0, "noise\n".repeat(99), "")];
    let written = [("a", "actual\n"), ("b", "actual\n")];
    let mut user = User::after_running(result(case(&files), steps, &written));
    let small = frame(user.next_mismatch(), Pane::LowerLeft);
    let large = frame(user.next_mismatch(), Pane::LowerLeft);
    assert!(large.height > small.height);
    assert_eq!(frame(user.go(Motion::Up), Pane::LowerLeft), large);
}

#[test]
fn a_notice_moves_no_upper_pane() {
    let mut user = crowded("word");
    let before = upper_frames(&mut user);
    user.press(Action::Copy).sees("Copied: ");
    assert_eq!(upper_frames(&mut user), before);
}

#[test]
fn output_that_streams_in_moves_no_pane() {
    let mut user = User::before_a_run();
    let before = upper_frames(&mut user);
    let run = user.press(Action::Run).run_id();
    let printed = CaseEvent::Printed {
        step: 0,
        stream: Stream::Stdout,
        bytes: ("wide ".repeat(40) + "\n").repeat(99).into(),
    };
    for event in [CaseEvent::Started, CaseEvent::StepStarted, printed] {
        user.receive_event(run, "001-passes", event);
        assert_eq!(upper_frames(&mut user), before);
    }
}

#[test]
fn the_list_stays_put_while_it_is_moved_through_or_filtered() {
    for width in [80, 120, 200] {
        let mut user = User::after_a_run();
        let before = frame(user.resize(width, 30), Pane::Cases);
        for _ in 0..5 {
            assert_eq!(frame(user.go(Motion::Down), Pane::Cases), before);
        }
        assert_eq!(frame(user.find("file"), Pane::Cases), before);
    }
}

#[test]
fn a_second_click_at_the_same_place_opens_what_the_first_selected() {
    let mut user = crowded("word");
    let before = upper_frames(&mut user);
    let click = MouseEventKind::Down(MouseButton::Left);
    let position = before[1].inner(Margin::new(4, 6)).as_position();
    let after = upper_frames(user.use_mouse(click, position));
    assert_eq!(after.map(|one| one.width), before.map(|one| one.width));
    assert_eq!(user.state().focus, Pane::Output);
    assert!(user.use_mouse(click, position).state().is_zoomed);
}
