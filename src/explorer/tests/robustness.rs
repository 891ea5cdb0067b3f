//! Sizes and input that nobody planned for.

use crossterm::event::{KeyCode, KeyModifiers, MouseButton, MouseEventKind};
use proptest::prelude::*;
use proptest::sample::select;
use ratatui::layout::{Position, Size};

use super::groups::by_cause;
use super::user::User;
use crate::explorer::keys::Action;
use crate::explorer::state::Pane;

#[test]
fn every_small_size_draws() {
    let scenes: [fn(&mut User) -> &mut User; 6] = [
        |user| user,
        |user| user.select_case("004").next_mismatch(),
        |user| user.press(Action::Help),
        |user| user.select_case("003").bless(),
        |user| user.select_case("003").press(Action::EditPattern),
        |user| user.press(Action::Find).type_text("x"),
    ];
    for set_up in scenes {
        let mut user = User::after_a_run();
        set_up(&mut user);
        for width in [1, 2, 3, 5, 9, 79, 80, 120] {
            for height in [1, 2, 3, 4, 9, 16] {
                let drawn = user.resize(width, height).buffer();
                assert_eq!(drawn.area.as_size(), Size { width, height });
            }
        }
    }
}

#[derive(Clone, Debug)]
enum Input {
    Key(KeyCode),
    Mouse(MouseEventKind, Position),
    Resize(u16, u16),
}

fn any_input() -> impl Strategy<Value = Input> {
    let characters = "jkhlgGnNrRfxFzWv.bsea+puy?/w []".chars();
    let mut keys: Vec<KeyCode> = characters.map(KeyCode::Char).collect();
    keys.extend([KeyCode::Enter, KeyCode::Tab, KeyCode::Esc]);
    let click = MouseEventKind::Down(MouseButton::Left);
    let buttons = select(vec![click, MouseEventKind::ScrollDown]);
    let mouse = (buttons, 0u16..160, 0u16..50);
    prop_oneof![
        6 => select(keys).prop_map(Input::Key),
        2 => mouse.prop_map(|(kind, x, y)| Input::Mouse(kind, Position { x, y })),
        1 => (1u16..160, 1u16..50).prop_map(|(width, height)| Input::Resize(width, height)),
    ]
}

fn check_screen(user: &mut User) {
    for cell in user.buffer().content {
        assert!(!cell.symbol().contains(char::is_control));
    }
    let explorer = &user.explorer;
    for pane in [Pane::Files, Pane::Output, Pane::Expectations] {
        let row = explorer.panes.selected_row(&explorer.state, pane);
        assert_eq!(row.is_some(), explorer.state.selection[pane].is_some());
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn random_input_draws_no_control_character_and_loses_no_selection(
        has_groups: bool,
        turns in prop::collection::vec(prop::collection::vec(any_input(), 1..6), 1..20),
    ) {
        let mut user = if has_groups { by_cause() } else { User::after_a_run() };
        for inputs in turns {
            for input in inputs {
                match input {
                    Input::Key(code) => user.press_key(code, KeyModifiers::NONE),
                    Input::Mouse(kind, position) => user.use_mouse(kind, position),
                    Input::Resize(width, height) => user.resize(width, height),
                };
                user.receive_proposal();
            }
            check_screen(&mut user);
        }
    }
}
