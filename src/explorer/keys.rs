//! The one table of keys. Dispatch, the footer, the help screen and `docs/keys.md` all come from it.

use crossterm::event::KeyCode::{self, Char};
use crossterm::event::{KeyEvent, KeyModifiers};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    Up,
    Down,
    PageUp,
    PageDown,
    Top,
    Bottom,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Move(Motion),
    Left,
    Right,
    NextPane,
    PreviousPane,
    Open,
    Back,
    Zoom,
    NextMismatch,
    PreviousMismatch,
    PreviousStep,
    NextStep,
    Mark,
    Run,
    RunAll,
    RunFailed,
    Cancel,
    Watch,
    Find,
    OnlyFailures,
    Wrap,
    Raw,
    GitInternals,
    NextBinary,
    Shell,
    Edit,
    Copy,
    Bless,
    Expect,
    EditPattern,
    Undo,
    Help,
    Suspend,
    Repaint,
    Quit,
}

#[derive(Clone, Copy)]
enum Key {
    Plain(KeyCode),
    Control(char),
}
use Key::{Control, Plain};

pub struct Binding {
    keys: &'static [(Key, Action)],
    /// As the help shows them. The footer shows what comes before the first comma.
    pub label: &'static str,
    pub brief: &'static str,
    pub help: &'static str,
}

const fn bind(
    keys: &'static [(Key, Action)],
    label: &'static str,
    brief: &'static str,
    help: &'static str,
) -> Binding {
    Binding {
        keys,
        label,
        brief,
        help,
    }
}

#[rustfmt::skip]
pub const GROUPS: [(&str, &[Binding]); 5] = [
    ("Move", &[
        bind(&[(Plain(KeyCode::Up), Action::Move(Motion::Up)), (Plain(Char('k')), Action::Move(Motion::Up)),
               (Plain(KeyCode::Down), Action::Move(Motion::Down)), (Plain(Char('j')), Action::Move(Motion::Down))],
             "↑ ↓, k j", "move", "Move or scroll"),
        bind(&[(Plain(KeyCode::Left), Action::Left), (Plain(Char('h')), Action::Left),
               (Plain(KeyCode::Right), Action::Right), (Plain(Char('l')), Action::Right)],
             "← →, h l", "fold", "Fold, unfold, or scroll sideways"),
        bind(&[(Plain(KeyCode::PageUp), Action::Move(Motion::PageUp)), (Control('u'), Action::Move(Motion::PageUp)),
               (Plain(KeyCode::PageDown), Action::Move(Motion::PageDown)), (Control('d'), Action::Move(Motion::PageDown))],
             "PgUp PgDn", "page", "Move by a page"),
        bind(&[(Plain(Char('g')), Action::Move(Motion::Top)), (Plain(KeyCode::Home), Action::Move(Motion::Top)),
               (Plain(Char('G')), Action::Move(Motion::Bottom)), (Plain(KeyCode::End), Action::Move(Motion::Bottom))],
             "g G", "ends", "Go to the top, the bottom"),
        bind(&[(Plain(KeyCode::Tab), Action::NextPane), (Plain(KeyCode::BackTab), Action::PreviousPane)],
             "Tab, Shift-Tab", "pane", "Next, previous pane"),
        bind(&[(Plain(KeyCode::Enter), Action::Open)], "Enter", "open", "Open the selection, or zoom"),
        bind(&[(Plain(KeyCode::Esc), Action::Back)], "Esc", "back", "Go back, or clear a filter"),
        bind(&[(Plain(Char('n')), Action::NextMismatch), (Plain(Char('N')), Action::PreviousMismatch)],
             "n, N", "next mismatch", "Next, previous mismatch or search hit"),
        bind(&[(Plain(Char('[')), Action::PreviousStep), (Plain(Char(']')), Action::NextStep)],
             "[ ]", "step", "Show the previous, next step"),
    ]),
    ("Run", &[
        bind(&[(Plain(Char('r')), Action::Run)], "r", "run", "Run the marked cases, or this one"),
        bind(&[(Plain(Char('R')), Action::RunAll)], "R", "run all", "Run all the cases shown"),
        bind(&[(Plain(Char('f')), Action::RunFailed)], "f", "rerun failed", "Rerun the cases that failed"),
        bind(&[(Plain(Char('x')), Action::Cancel)], "x", "cancel", "Cancel the run"),
        bind(&[(Plain(Char(' ')), Action::Mark)], "Space", "mark", "Mark a case"),
        bind(&[(Plain(Char('w')), Action::Watch)], "w", "watch", "Rerun when the binary or a case changes"),
    ]),
    ("Look", &[
        bind(&[(Plain(Char('/')), Action::Find)], "/", "find", "Filter the cases, or search in a pane"),
        bind(&[(Plain(Char('F')), Action::OnlyFailures)], "F", "failures", "Show only failures"),
        bind(&[(Plain(Char('z')), Action::Zoom)], "z", "zoom", "Zoom this pane"),
        bind(&[(Plain(Char('W')), Action::Wrap)], "W", "wrap", "Wrap long lines, or not"),
        bind(&[(Plain(Char('v')), Action::Raw)], "v", "raw", "Raw view: colour codes, whole files"),
        bind(&[(Plain(Char('.')), Action::GitInternals)], ".", "git files", "Show Git's internal files"),
        bind(&[(Plain(Char('b')), Action::NextBinary)], "b", "binary", "When comparing, show the next binary"),
    ]),
    ("Fix", &[
        bind(&[(Plain(Char('s')), Action::Shell)], "s", "shell", "Open a shell at the shown step"),
        bind(&[(Plain(Char('e')), Action::Edit)], "e", "edit", "Open the selection in your editor"),
        bind(&[(Plain(Char('a')), Action::Bless)], "a", "bless", "Bless the actual result, after a preview"),
        bind(&[(Plain(Char('+')), Action::Expect)], "+", "expect this", "Expect an unchecked line or file"),
        bind(&[(Plain(Char('p')), Action::EditPattern)], "p", "pattern", "Edit a pattern, with its match shown live"),
        bind(&[(Plain(Char('u')), Action::Undo)], "u", "undo", "Undo the latest of these edits"),
        bind(&[(Plain(Char('y')), Action::Copy)], "y", "copy", "Copy the selection, or a rerun command"),
    ]),
    ("Other", &[
        bind(&[(Plain(Char('?')), Action::Help)], "?", "help", "Show this help"),
        bind(&[(Control('z'), Action::Suspend)], "Ctrl-Z", "suspend", "Suspend"),
        bind(&[(Control('l'), Action::Repaint)], "Ctrl-L", "repaint", "Repaint the screen"),
        bind(&[(Plain(Char('q')), Action::Quit), (Control('c'), Action::Quit)], "q, Ctrl-C", "quit", "Quit"),
    ]),
];

fn bindings() -> impl Iterator<Item = &'static Binding> {
    GROUPS.iter().flat_map(|(_, bindings)| *bindings)
}

pub fn action(event: &KeyEvent) -> Option<Action> {
    // AltGr, which many keyboards need for brackets, arrives on Windows as both modifiers.
    let is_control = event.modifiers.contains(KeyModifiers::CONTROL)
        && !event.modifiers.contains(KeyModifiers::ALT);
    let is_pressed = |key: &Key| match *key {
        Plain(code) => !is_control && event.code == code,
        Control(letter) => is_control && event.code == Char(letter),
    };
    bindings()
        .flat_map(|binding| binding.keys)
        .find(|(key, _)| is_pressed(key))
        .map(|(_, action)| *action)
}

/// The key and the word that the footer shows for an action.
pub fn hint(action: Action) -> Option<(&'static str, &'static str)> {
    let binding = bindings().find(|binding| binding.keys.iter().any(|(_, own)| *own == action))?;
    Some((binding.label.split(',').next()?, binding.brief))
}
