//! The table of keys. It is laid out by hand, so that it reads as a table.

use crossterm::event::KeyCode;

use super::Action::{self, *};
use super::{Binding, Key, Motion, Section, Shortcut};

const fn special(code: KeyCode, action: Action) -> Binding {
    let key = Key {
        code,
        with_control: false,
    };
    Binding { key, action }
}

const fn key(character: char, action: Action) -> Binding {
    special(KeyCode::Char(character), action)
}

const fn control(letter: char, action: Action) -> Binding {
    let mut binding = key(letter, action);
    binding.key.with_control = true;
    binding
}

const fn shortcut(
    groups: &'static [&'static [Binding]],
    hint: &'static str,
    help: &'static str,
) -> Shortcut {
    Shortcut {
        groups,
        aliases: &[],
        hint,
        help,
    }
}

impl Shortcut {
    const fn also(self, aliases: &'static [Binding]) -> Self {
        Self { aliases, ..self }
    }
}

const ARROWS: &[Binding] = &[
    special(KeyCode::Up, Move(Motion::Up)),
    special(KeyCode::Down, Move(Motion::Down)),
];
const VI_ARROWS: &[Binding] = &[key('k', Move(Motion::Up)), key('j', Move(Motion::Down))];
const ENTER: &[Binding] = &[special(KeyCode::Enter, Confirm)];
const ESCAPE: &[Binding] = &[special(KeyCode::Esc, Dismiss)];

#[rustfmt::skip]
const PAGE: Shortcut = shortcut(
    &[&[special(KeyCode::PageUp, Move(Motion::PageUp)),
        special(KeyCode::PageDown, Move(Motion::PageDown))]],
    "page", "Move by a page",
).also(&[control('u', Move(Motion::PageUp)), control('d', Move(Motion::PageDown))]);

#[rustfmt::skip]
const ENDS: Shortcut = shortcut(
    &[&[key('g', Move(Motion::Top)), key('G', Move(Motion::Bottom))]],
    "ends", "Go to the top, the bottom",
).also(&[special(KeyCode::Home, Move(Motion::Top)), special(KeyCode::End, Move(Motion::Bottom))]);

const SCROLL: Shortcut = shortcut(&[ARROWS, VI_ARROWS], "scroll", "Scroll");
const CANCEL: Shortcut = shortcut(&[ESCAPE], "cancel", "Cancel");
const SUSPEND: Shortcut = shortcut(&[&[control('z', Suspend)]], "suspend", "Suspend");
const REPAINT: Shortcut = shortcut(&[&[control('l', Repaint)]], "repaint", "Repaint the screen");
const INTERRUPT: &[Binding] = &[control('c', Quit)];

/// The keys of the panes.
#[rustfmt::skip]
pub const SECTIONS: &[Section] = &[
    Section { title: "Move", shortcuts: &[
        shortcut(&[ARROWS, VI_ARROWS], "move", "Move or scroll"),
        shortcut(&[&[special(KeyCode::Left, Left), special(KeyCode::Right, Right)],
                   &[key('h', Left), key('l', Right)]],
                 "fold", "Fold, unfold, or scroll sideways"),
        PAGE,
        ENDS,
        shortcut(&[&[special(KeyCode::Tab, NextPane)], &[special(KeyCode::BackTab, PreviousPane)]],
                 "pane", "Next, previous pane"),
        shortcut(&[&[special(KeyCode::Enter, Open)]], "open", "Open the selection, or zoom"),
        shortcut(&[&[special(KeyCode::Esc, Back)]], "back", "Go back, or clear a filter"),
        shortcut(&[&[key('n', NextMismatch)], &[key('N', PreviousMismatch)]],
                 "next mismatch", "Next, previous mismatch or search hit"),
        shortcut(&[&[key('[', PreviousStep), key(']', NextStep)]],
                 "step", "Show the previous, next step"),
    ]},
    Section { title: "Run", shortcuts: &[
        shortcut(&[&[key('r', Run)]], "run", "Run the marks, or this case or group"),
        shortcut(&[&[key('R', RunAll)]], "run all", "Run all the cases shown"),
        shortcut(&[&[key('f', RunFailed)]], "rerun failed", "Rerun the cases that failed"),
        shortcut(&[&[key('x', CancelRun)]], "cancel", "Cancel the run"),
        shortcut(&[&[key(' ', Mark)]], "mark", "Mark a case or a group"),
        shortcut(&[&[key('w', Watch)]], "watch", "Rerun when the binary or a case changes"),
    ]},
    Section { title: "Look", shortcuts: &[
        shortcut(&[&[key('/', Find)]], "find", "Filter the cases, or search in a pane"),
        shortcut(&[&[key('F', OnlyFailures)]], "failures", "Show only failures"),
        shortcut(&[&[key('c', OnlyChanges)]], "changes", "Show only what was fixed or broke"),
        shortcut(&[&[key('o', NextOrder)]], "order", "Order by name, by cause or by tag"),
        shortcut(&[&[key('z', Zoom)]], "zoom", "Zoom this pane"),
        shortcut(&[&[key('W', Wrap)]], "wrap", "Wrap long lines, or not"),
        shortcut(&[&[key('v', Raw)]], "raw", "Raw view: patterns, colour codes, files"),
        shortcut(&[&[key('.', GitInternals)]], "git files", "Show Git's internal files"),
        shortcut(&[&[key('b', NextBinary)]], "reference", "Show the reference, or the next binary"),
        shortcut(&[&[key('C', Earlier)]], "compare", "Compare with what the case gave before"),
    ]},
    Section { title: "Fix", shortcuts: &[
        shortcut(&[&[key('s', Shell)]], "shell", "Open a shell before the failure"),
        shortcut(&[&[key('e', Edit)]], "edit", "Open the selection in your editor"),
        shortcut(&[&[key('a', Bless)]], "bless", "Bless the actual result, after a preview"),
        shortcut(&[&[key('+', Expect)]], "expect this", "Expect an unchecked line or file"),
        shortcut(&[&[key('p', EditPattern)]],
                 "pattern", "Edit a pattern, with its match shown live"),
        shortcut(&[&[key('B', UpdateKnown)]], "update list", "Update the list of known failures"),
        shortcut(&[&[key('u', Undo)]], "undo", "Undo the latest of these edits"),
        shortcut(&[&[key('y', Copy)]], "copy", "Copy the selection, or a rerun command"),
    ]},
    Section { title: "Other", shortcuts: &[
        shortcut(&[&[key('?', Help)]], "help", "Show this help"),
        shortcut(&[&[key('m', Mouse)]], "take the mouse", "Release the mouse, or take it back"),
        SUSPEND,
        REPAINT,
        shortcut(&[&[key('q', Quit)], INTERRUPT], "quit", "Quit"),
    ]},
];

pub const IN_EVERY_MODAL: &[Shortcut] = &[SUSPEND, REPAINT, shortcut(&[INTERRUPT], "quit", "Quit")];

#[rustfmt::skip]
pub const HELP: &[Shortcut] = &[
    shortcut(&[ESCAPE], "close", "Close the help")
        .also(&[special(KeyCode::Enter, Dismiss), key('?', Dismiss), key('q', Dismiss)]),
    SCROLL,
    PAGE,
    ENDS,
];

#[rustfmt::skip]
pub const PREVIEW: &[Shortcut] = &[
    shortcut(&[ENTER, &[key('y', Confirm)]], "write this", "Write the edit"),
    shortcut(&[ESCAPE, &[key('n', Dismiss)], &[key('q', Dismiss)]], "cancel", "Write nothing"),
    SCROLL,
    PAGE,
    ENDS,
];

pub const FILTER: &[Shortcut] = &[
    shortcut(&[ENTER], "keep", "Keep the filter"),
    shortcut(&[ESCAPE], "clear", "Clear the filter"),
    shortcut(&[ARROWS], "move", "Move in the list"),
];

pub const SEARCH: &[Shortcut] = &[
    shortcut(&[ENTER], "keep", "Keep the search"),
    shortcut(&[ESCAPE], "clear", "Clear the search"),
];

pub const PATTERN: &[Shortcut] = &[shortcut(&[ENTER], "save", "Preview the edit"), CANCEL];

pub const BINARY_PATH: &[Shortcut] = &[shortcut(&[ENTER], "use it", "Use this binary"), CANCEL];

pub const OFFER: &[Shortcut] = &[
    shortcut(&[ENTER], "use it", "Use this release").also(&[key('y', Confirm)]),
    CANCEL.also(&[key('n', Dismiss), key('q', Dismiss)]),
];

pub const WAITING: &[Shortcut] = &[CANCEL];
