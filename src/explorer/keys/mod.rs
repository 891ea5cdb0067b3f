//! What each key does, and what it is called.
//!
//! Dispatch, the footer, the help, `docs/keys.md` and every sentence that names a key all read the
//! one table in `table.rs`.

mod table;

use std::fmt;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

pub use self::table::SECTIONS;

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
    CancelRun,
    Watch,
    Find,
    OnlyFailures,
    OnlyChanges,
    NextOrder,
    Wrap,
    Raw,
    GitInternals,
    NextBinary,
    Earlier,
    Shell,
    Edit,
    Copy,
    Bless,
    Expect,
    EditPattern,
    UpdateKnown,
    Undo,
    Help,
    Suspend,
    Repaint,
    Mouse,
    Quit,
    /// Says yes to a modal.
    Confirm,
    /// Says no to a modal, or closes it.
    Dismiss,
}

/// What has the keyboard: the panes, or one kind of modal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Panes,
    Help,
    Preview,
    Filter,
    Search,
    Pattern,
    BinaryPath,
    /// The offer of a release as the reference.
    Offer,
    /// A modal that waits for work in the background.
    Waiting,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    pub code: KeyCode,
    pub with_control: bool,
}

struct Binding {
    key: Key,
    action: Action,
}

/// Related keys, which take one line of the help.
pub struct Shortcut {
    /// The help shows every group, and the footer shows the first.
    groups: &'static [&'static [Binding]],
    /// These work too, but are not shown.
    aliases: &'static [Binding],
    /// A word or two for the footer.
    hint: &'static str,
    pub help: &'static str,
}

pub struct Section {
    pub title: &'static str,
    pub shortcuts: &'static [Shortcut],
}

/// A key and its meaning, as the footer shows them.
pub struct Hint {
    pub keys: String,
    pub meaning: &'static str,
}

impl From<KeyEvent> for Key {
    fn from(event: KeyEvent) -> Self {
        // AltGr, which many keyboards need for brackets, arrives on Windows as both modifiers.
        let with_alt = event.modifiers.contains(KeyModifiers::ALT);
        Self {
            code: event.code,
            with_control: event.modifiers.contains(KeyModifiers::CONTROL) && !with_alt,
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.code {
            KeyCode::Char(letter) if self.with_control => {
                write!(f, "Ctrl-{}", letter.to_ascii_uppercase())
            }
            KeyCode::Char(' ') => f.write_str("Space"),
            KeyCode::Char(character) => write!(f, "{character}"),
            KeyCode::Up => f.write_str("↑"),
            KeyCode::Down => f.write_str("↓"),
            KeyCode::Left => f.write_str("←"),
            KeyCode::Right => f.write_str("→"),
            KeyCode::PageUp => f.write_str("PgUp"),
            KeyCode::PageDown => f.write_str("PgDn"),
            KeyCode::BackTab => f.write_str("Shift-Tab"),
            // crossterm calls it Return on macOS.
            KeyCode::Enter => f.write_str("Enter"),
            other => other.fmt(f),
        }
    }
}

impl Shortcut {
    /// The names of the keys in each group, such as `["↑ ↓", "k j"]`.
    pub fn labels(&self) -> Vec<String> {
        let label = |group: &&[Binding]| {
            let names: Vec<String> = group.iter().map(|one| one.key.to_string()).collect();
            names.join(" ")
        };
        self.groups.iter().map(label).collect()
    }

    fn bindings(&self) -> impl Iterator<Item = &'static Binding> {
        self.groups.iter().copied().flatten().chain(self.aliases)
    }
}

impl Mode {
    pub fn shortcuts(self) -> Vec<&'static Shortcut> {
        let own = match self {
            Self::Panes => return SECTIONS.iter().flat_map(|one| one.shortcuts).collect(),
            Self::Help => table::HELP,
            Self::Preview => table::PREVIEW,
            Self::Filter => table::FILTER,
            Self::Search => table::SEARCH,
            Self::Pattern => table::PATTERN,
            Self::BinaryPath => table::BINARY_PATH,
            Self::Offer => table::OFFER,
            Self::Waiting => table::WAITING,
        };
        own.iter().chain(table::IN_EVERY_MODAL).collect()
    }

    fn bindings(self) -> impl Iterator<Item = &'static Binding> {
        self.shortcuts().into_iter().flat_map(Shortcut::bindings)
    }

    pub fn action_of(self, key: Key) -> Option<Action> {
        let binding = self.bindings().find(|binding| binding.key == key)?;
        Some(binding.action)
    }

    /// The first of the keys that do this.
    pub fn key_for(self, action: Action) -> Option<Key> {
        let binding = self.bindings().find(|binding| binding.action == action)?;
        Some(binding.key)
    }

    /// What to call the key for `action` in a sentence.
    pub fn key_name(self, action: Action) -> String {
        let key = self.key_for(action);
        debug_assert!(key.is_some(), "{action:?} has no key in {self:?}");
        key.map(|key| key.to_string()).unwrap_or_default()
    }

    pub fn hint(self, action: Action) -> Option<Hint> {
        let does_it = |shortcut: &&Shortcut| shortcut.bindings().any(|one| one.action == action);
        let shortcut = self.shortcuts().into_iter().find(does_it)?;
        Some(Hint {
            keys: shortcut.labels().into_iter().next()?,
            meaning: shortcut.hint,
        })
    }
}

/// What to call the key that does `action` in the panes.
pub fn name(action: Action) -> String {
    Mode::Panes.key_name(action)
}

/// A sentence such as "Press r to run it."
pub fn press_to(action: Action, purpose: &str) -> String {
    format!("Press {} to {purpose}.", name(action))
}
