//! What the screen looks like.

use insta::assert_snapshot;
use ratatui::buffer::Cell;
use ratatui::style::{Color, Modifier};

use super::examples;
use super::user::User;
use crate::explorer::keys::{Action, Motion};
use crate::explorer::state::Pane;
use crate::testing::{named_case, result, step};

#[test]
fn before_a_run() {
    assert_snapshot!(User::before_a_run().select_case("002").screen());
}

#[test]
fn cause() {
    assert_snapshot!(User::after_a_run().next_mismatch().screen());
}

#[test]
fn nearest_line() {
    let mut user = User::after_a_run();
    user.select_case("003").next_mismatch();
    assert_snapshot!(user.screen());
}

#[test]
fn diff_side_by_side() {
    let mut user = User::after_a_run();
    user.select_case("004").next_mismatch();
    assert_snapshot!(user.screen());
}

#[test]
fn diff_unified() {
    let mut user = User::after_a_run();
    user.resize(80, 24).select_case("004").next_mismatch();
    assert_snapshot!(user.screen());
}

#[test]
fn medium_list() {
    let mut user = User::after_a_run();
    user.resize(80, 24).select_case("006");
    assert_snapshot!(user.screen());
}

#[test]
fn narrow_mismatch() {
    let mut user = User::after_a_run();
    user.resize(60, 20).select_case("003").next_mismatch();
    assert_snapshot!(user.screen());
}

#[test]
fn changed_file() {
    let mut user = User::after_a_run();
    user.focus(Pane::Files).go(Motion::Bottom);
    assert_snapshot!(user.screen());
}

#[test]
fn help() {
    let mut user = User::before_a_run();
    user.resize(130, 36).press(Action::Help);
    assert_snapshot!(user.screen());
}

#[test]
fn colour_codes_are_colours_or_raw_and_other_controls_are_text() {
    let mut user = User::after_a_run();
    user.resize(160, 30);
    user.sees("? ┆ two‹ESC›[2J").sees("  ┆ one");
    assert_eq!(user.cell_at("two‹ESC›").fg, Color::Indexed(1));
    user.press(Action::Raw).sees("‹ESC›[31mtwo");
}

#[test]
fn without_colour_no_cell_has_any() {
    let mut user = User::after_a_run();
    user.state().has_colour = false;
    let is_plain = |cell: &Cell| cell.fg == Color::Reset && cell.bg == Color::Reset;
    assert!(user.buffer().content.iter().all(is_plain));
}

#[test]
fn a_highlight_stands_out_in_the_selected_row_as_in_any_other() {
    let files = [("expected/stdout", "took 12 s")];
    let case = named_case("001-timing", &files);
    let failed = result(case, vec![step(0, "took 12 µs\n", "")], &[]);
    let mut user = User::with_state(examples::state(vec![failed.case.clone()]));
    user.run_all_to_the_end(vec![failed]).next_mismatch();
    let is_reversed = |cell: Cell| cell.modifier.contains(Modifier::REVERSED);
    assert!(!is_reversed(user.cell_at("took 12 µs")));
    assert!(is_reversed(user.cell_at("µs")));

    user.focus(Pane::Output);
    assert!(is_reversed(user.cell_at("took 12 µs")));
    assert!(!is_reversed(user.cell_at("µs")));
}

#[test]
fn faint_text_is_dim_and_never_also_bold_or_reversed() {
    let mut user = User::after_a_run();
    user.resize(160, 45);
    for pane in [Pane::Cases, Pane::Files, Pane::Output, Pane::Expectations] {
        let buffer = user.focus(pane).buffer();
        let is_dim = |cell: &&Cell| cell.modifier.contains(Modifier::DIM);
        let dim: Vec<&Cell> = buffer.content.iter().filter(is_dim).collect();
        assert!(dim.iter().any(|cell| cell.symbol() == "─"));
        for cell in dim {
            assert!(
                !cell
                    .modifier
                    .intersects(Modifier::BOLD | Modifier::REVERSED),
                "{cell:?}"
            );
            assert_eq!(cell.fg, Color::Reset, "{cell:?}");
        }
    }
}

#[test]
fn output_in_a_colour_that_may_be_the_background_stays_legible() {
    let printed = "\x1b[90mgrey \x1b[97mwhite \x1b[44mbadge\n";
    let passed = result(named_case("001-any", &[]), vec![step(0, printed, "")], &[]);
    let mut user = User::after_running(passed);
    user.resize(160, 45);
    let grey = user.cell_at("grey");
    assert_eq!(grey.fg, Color::Reset);
    assert!(grey.modifier.contains(Modifier::DIM));
    assert_eq!(user.cell_at("white").fg, Color::Reset);
    assert_eq!(user.cell_at("badge").fg, Color::Indexed(15));
}
