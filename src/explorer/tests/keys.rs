//! The table of keys.

use crossterm::event::{KeyCode, KeyModifiers};

use super::user::User;
use crate::explorer::keys::{Action, Key, Mode, SECTIONS, Shortcut};
use crate::explorer::message::Effect;
use crate::format::FindingKind;

fn markdown<'a>(title: &str, shortcuts: impl IntoIterator<Item = &'a Shortcut>) -> String {
    let mut table = format!("\n## {title}\n\n| Key | Does |\n|---|---|\n");
    for shortcut in shortcuts {
        let keys = shortcut.labels().join("`, `");
        table.push_str(&format!("| `{keys}` | {} |\n", shortcut.help));
    }
    table
}

#[test]
fn the_key_reference_is_the_key_table() {
    let mut tables = String::new();
    for section in SECTIONS {
        tables += &markdown(section.title, section.shortcuts);
    }
    tables += &markdown("In the preview of an edit", Mode::Preview.shortcuts());
    let reference = include_str!("../../../docs/keys.md").replace('\r', "");
    assert!(
        reference.ends_with(&tables),
        "docs/keys.md should end with:\n{tables}"
    );
}

/// `casebook check` prints this advice too, so it is worded outside the explorer.
#[test]
fn the_fix_for_an_unchecked_file_names_the_key_in_the_table() {
    let fix = FindingKind::UncheckedChanges(Vec::new()).fix();
    let key = Mode::Panes.key_name(Action::Expect);
    assert!(fix.ends_with(&format!("press {key}")), "{fix}");
}

#[test]
fn a_letter_is_text_wherever_text_is_typed() {
    for mode in [Mode::Filter, Mode::Search, Mode::Pattern, Mode::BinaryPath] {
        for character in ' '..='~' {
            let key = Key {
                code: KeyCode::Char(character),
                with_control: false,
            };
            assert_eq!(mode.action_of(key), None, "{character} in {mode:?}");
        }
    }
}

#[test]
fn alt_gr_does_not_quit_while_typing_but_ctrl_c_does() {
    let alt_gr = KeyModifiers::CONTROL | KeyModifiers::ALT;
    let mut user = User::before_a_run();
    user.press(Action::Find);
    user.press_key(KeyCode::Char('q'), alt_gr);
    assert_eq!(user.effects, []);
    user.press_key(KeyCode::Char('c'), KeyModifiers::CONTROL);
    assert_eq!(user.effects, [Effect::Quit]);
}

#[test]
fn each_modal_has_its_own_footer() {
    let mut user = User::after_a_run();
    assert_eq!(user.press(Action::Help).footer(), "↑ ↓ scroll  Esc close");
    user.dismiss().press(Action::Find);
    assert!(user.footer().ends_with("Enter keep  Esc clear"));
    user.dismiss().select_case("003").bless();
    assert_eq!(user.footer(), "Enter write this  Esc cancel  ↑ ↓ scroll");
}
