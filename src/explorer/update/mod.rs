//! From a message to a new state and the effects that should follow. No I/O.

mod mending;
mod modal;
mod mouse;
mod moving;
mod running;
mod seeking;
mod selection;
mod settle;

use crossterm::event::KeyEvent;
use ratatui::layout::Rect;
pub use settle::settle;

use super::keys::{self, Action};
use super::message::{Effect, Message};
use super::state::{Modal, Pane, State, Viewport};

/// Call [`settle`] before drawing.
pub fn update(state: &mut State, message: Message) -> Vec<Effect> {
    if matches!(
        message,
        Message::Key(_) | Message::Mouse(_) | Message::Paste(_)
    ) {
        // Keys may come faster than frames, and each acts on what the one before left.
        settle(state);
    }
    let effect = match message {
        Message::Key(key) => press(state, key),
        Message::Paste(text) => none(|| modal::paste(state, &text)),
        Message::Mouse(event) => none(|| mouse::handle(state, event)),
        Message::Resize(width, height) => none(|| state.area = Rect::new(0, 0, width, height)),
        Message::Tick(time) => none(|| {
            state
                .run
                .iter_mut()
                .filter(|run| run.is_active)
                .for_each(|run| run.elapsed += time)
        }),
        Message::Read(readings) => none(|| running::take_readings(state, readings)),
        Message::Changed { readings, removed } => running::cases_changed(state, readings, &removed),
        Message::BinaryChanged => running::binary_changed(state),
        Message::Remembered(verdicts) => none(|| running::remember(state, verdicts)),
        Message::Identified { binaries, notices } => {
            none(|| running::identify(state, binaries, &notices))
        }
        Message::Resolved(binary) => return running::resolved(state, binary),
        Message::Case { run, name, event } => {
            none(|| running::case_event(state, run, &name, event))
        }
        Message::RunEnded(run) => none(|| running::run_ended(state, run)),
        Message::Proposed { asked, edits } => none(|| mending::proposed(state, asked, edits)),
        Message::Written { change, undone } => mending::written(state, change, undone),
        Message::Failed(error) => none(|| state.warn(error)),
    };
    effect.into_iter().collect()
}

/// What the explorer does by itself when it opens.
pub fn start(state: &mut State, watch: bool) -> Vec<Effect> {
    let watching = watch.then(|| running::toggle_watch(state)).flatten();
    let runs = (watch || state.is_comparing())
        .then(|| running::run_all(state))
        .flatten();
    watching.into_iter().chain(runs).collect()
}

fn none(change: impl FnOnce()) -> Option<Effect> {
    change();
    None
}

fn press(state: &mut State, key: KeyEvent) -> Option<Effect> {
    state.notice = None;
    let action = keys::action(&key);
    let is_control = key
        .modifiers
        .contains(crossterm::event::KeyModifiers::CONTROL);
    let works_anywhere = is_control
        && matches!(
            action,
            Some(Action::Quit | Action::Suspend | Action::Repaint)
        );
    if state.modal.is_some() && !works_anywhere {
        modal::press(state, key)
    } else {
        act(state, action?)
    }
}

fn act(state: &mut State, action: Action) -> Option<Effect> {
    match action {
        Action::Move(motion) => moving::go(state, state.focus, motion),
        Action::Left | Action::Right => moving::sideways(state, action == Action::Right),
        Action::NextPane | Action::PreviousPane => {
            moving::cycle_panes(state, action == Action::NextPane)
        }
        Action::Open => moving::open(state),
        Action::Back => moving::back(state),
        Action::Zoom => state.zoomed ^= true,
        Action::NextMismatch | Action::PreviousMismatch => {
            seeking::next_of_interest(state, action == Action::NextMismatch)
        }
        Action::NextStep | Action::PreviousStep => moving::step(state, action == Action::NextStep),
        Action::Mark => moving::mark(state),
        Action::Find if state.focus == Pane::Cases => {
            state.modal = Some(Modal::Filter(state.list.filter.as_str().into()))
        }
        Action::Find => state.modal = Some(Modal::Search(Default::default())),
        Action::OnlyFailures => {
            state.list.only_failures ^= true;
            state.list.apply_filter();
        }
        Action::Wrap => {
            state.unwrapped ^= true;
            state.tell(if state.unwrapped {
                "Long lines are cut. ← and → scroll sideways."
            } else {
                "Long lines wrap."
            });
        }
        Action::Raw => {
            state.lens.raw ^= true;
            state.tell(if state.lens.raw {
                "Raw view: colour codes as text, and files without diffs. Press v to leave it."
            } else {
                "Raw view is off."
            });
        }
        Action::GitInternals => state.lens.git_internals ^= true,
        Action::NextBinary if state.is_comparing() => {
            state.lens.binary = (state.lens.binary + 1) % state.binaries.len()
        }
        Action::NextBinary => {
            state.tell("There is one binary. `casebook compare` sets several side by side.")
        }
        Action::Help => state.modal = Some(Modal::Help(Viewport::default())),
        Action::Bless => return mending::bless(state),
        Action::Expect => return mending::expect(state),
        Action::EditPattern => mending::edit_pattern(state),
        Action::Undo => return mending::undo(state),
        Action::Run => return running::run_chosen(state),
        Action::RunAll => return running::run_all(state),
        Action::RunFailed => return running::run_failed(state),
        Action::Cancel => return running::cancel(state),
        Action::Watch => return running::toggle_watch(state),
        Action::Shell => return selection::shell(state),
        Action::Edit => return selection::edit(state),
        Action::Copy => return selection::copy(state),
        Action::Suspend => return Some(Effect::Suspend),
        Action::Repaint => return Some(Effect::Repaint),
        Action::Quit => return Some(Effect::Quit),
    }
    None
}
