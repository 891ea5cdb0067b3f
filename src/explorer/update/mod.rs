//! From a message to a new state, and to the effects that should follow. It does no I/O.

mod changes;
mod edit_request;
mod editing;
mod external;
mod known;
mod loading;
mod modal;
mod mouse;
mod navigation;
mod reference;
mod refresh;
mod running;
mod search;
mod shell;
mod sizing;
mod watching;

use crossterm::event::KeyEvent;
use ratatui::layout::{Position, Rect};
use tui_input::Input;

use self::refresh::CacheKeys;
use super::keys::{self, Action, press_to};
use super::layout::ScreenLayout;
use super::message::{Effect, Message};
use super::panes::Panes;
use super::state::{Direction, Modal, Pane, Shown, State, Viewport};

pub struct Explorer {
    pub state: State,
    /// Built from the state. Call [`refresh`](Self::refresh) before drawing them.
    pub panes: Panes,
    cache_keys: CacheKeys,
    /// The case whose stored details were last asked for, until they arrive.
    awaited_details: Option<String>,
    /// Asked for while the present message is handled.
    effects: Vec<Effect>,
}

impl Explorer {
    pub fn new(state: State) -> Self {
        Self {
            state,
            panes: Panes::default(),
            cache_keys: CacheKeys::default(),
            awaited_details: None,
            effects: Vec::new(),
        }
    }

    /// What the explorer does by itself when it opens.
    pub fn start(&mut self, watch: bool) -> Vec<Effect> {
        if watch {
            self.toggle_watch();
        }
        if watch || self.state.is_comparing() {
            // What was said about watching is still news.
            let notice = self.state.notice.take();
            self.counting_anew(Self::run_all);
            self.state.notice = self.state.notice.take().or(notice);
        }
        std::mem::take(&mut self.effects)
    }

    pub fn update(&mut self, message: Message) -> Vec<Effect> {
        if let Message::Key(_) | Message::Mouse(_) | Message::Paste(_) = message {
            // Keys may come faster than frames, and each acts on what the one before left.
            self.refresh();
        }
        match message {
            Message::Key(event) => self.press(event),
            Message::Paste(text) => self.paste(&text),
            Message::Mouse(event) => self.use_mouse(event),
            Message::Resize(size) => self.state.area = Rect::from((Position::ORIGIN, size)),
            Message::Tick(time) => self.tick(time),
            Message::Drawn => {
                self.note_preview_drawn();
                self.load_shown_details();
                self.follow_with_reference();
                self.follow_with_earlier();
            }
            Message::CasesLoaded(cases) => self.cases_loaded(cases),
            Message::CasesChanged { changed, removed } => self.cases_changed(changed, &removed),
            Message::BinaryChanging => self.binary_changing(),
            Message::BinaryChanged => self.counting_anew(Self::binary_changed),
            Message::HelperChanged => self.counting_anew(Self::helper_changed),
            Message::WatchFailed(reason) => self.watch_failed(&reason),
            Message::Restored(cases) => self.restored(cases),
            // A filter that was typed meanwhile has not seen all the cases.
            Message::AllRestored => self.state.list.apply_filters(),
            Message::Identified { binaries, notices } => self.identified(binaries, &notices),
            Message::Resolved(binary) => self.resolved(binary),
            Message::Case { run, name, event } => self.case_event(run, &name, event),
            Message::RunEnded(run) => self.run_ended(run),
            Message::ReferenceResolved(binary) => self.reference_resolved(binary),
            Message::ReferenceRan { id, result } => self.reference_ran(id, *result),
            Message::ProposedOne => self.proposed_one(),
            Message::Proposed { request, proposals } => self.proposed(request, proposals),
            Message::Written(changes) => self.written(changes),
            Message::Undone(changes) => self.undone(&changes),
            Message::ComparedWithEarlier(comparison) => self.compared_with_earlier(*comparison),
            Message::ListProposed(proposal) => self.list_proposed(*proposal),
            Message::ListWritten(edit) => self.list_written(&edit),
            Message::ListUndone => self.list_undone(),
            Message::ListRefused(error) => self.list_refused(&error),
            Message::Warning(warning) => self.state.add_warning(warning),
            Message::Error(error) => self.state.show_error(error),
        }
        std::mem::take(&mut self.effects)
    }

    fn layout(&self) -> ScreenLayout {
        ScreenLayout::new(&self.state, &self.panes)
    }

    fn press(&mut self, event: KeyEvent) {
        self.state.notice = None;
        match self.state.mode().action_of(event.into()) {
            Some(action) => self.act(action),
            None => self.type_key(event),
        }
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Move(motion) if self.panes.overlay.is_some() => self.scroll_overlay(motion),
            Action::Move(motion) => self.move_in(self.state.focus, motion),
            Action::Left => self.move_sideways(Direction::Backward),
            Action::Right => self.move_sideways(Direction::Forward),
            Action::NextPane => self.cycle_panes(Direction::Forward),
            Action::PreviousPane => self.cycle_panes(Direction::Backward),
            Action::Open => self.open(),
            Action::Back => self.back(),
            Action::NextMismatch => self.next_hit_or_mismatch(Direction::Forward),
            Action::PreviousMismatch => self.next_hit_or_mismatch(Direction::Backward),
            Action::NextStep => self.show_next_step(Direction::Forward),
            Action::PreviousStep => self.show_next_step(Direction::Backward),
            Action::Mark => self.toggle_mark(),
            Action::Run => self.run_marked_or_selected(),
            Action::RunAll => self.counting_anew(Self::run_all),
            Action::RunFailed => self.run_failed(),
            Action::CancelRun if self.state.is_only_reference_running() => self.toggle_reference(),
            Action::CancelRun => self.cancel_run(),
            Action::Watch => self.toggle_watch(),
            Action::Find => self.start_typing_filter_or_search(),
            Action::OnlyFailures => self.toggle_shown(Shown::Failures),
            Action::OnlyChanges => self.toggle_shown(Shown::Changes),
            Action::NextOrder => self.show_next_order(),
            Action::Zoom => self.state.is_zoomed = !self.state.is_zoomed,
            Action::Wrap => self.toggle_wrapping(),
            Action::Raw => self.toggle_raw_view(),
            Action::GitInternals => {
                let options = &mut self.state.options;
                options.shows_git_internals = !options.shows_git_internals;
            }
            Action::NextBinary => self.show_next_binary(),
            Action::Earlier => self.toggle_earlier(),
            Action::Shell => self.open_shell(),
            Action::Edit => self.open_editor(),
            Action::Copy => self.copy(),
            Action::Bless => self.bless(),
            Action::Expect => self.expect(),
            Action::EditPattern => self.edit_pattern(),
            Action::UpdateKnown => self.update_known_failures(),
            Action::Undo if self.state.was_list_edited_last() => self.undo_list(),
            Action::Undo => self.undo(),
            Action::Help => self.state.modal = Some(Modal::Help(Viewport::default())),
            Action::Confirm => self.confirm(),
            Action::Dismiss => self.dismiss(),
            Action::Suspend => self.effects.push(Effect::Suspend),
            Action::Repaint => self.effects.push(Effect::Repaint),
            Action::Mouse => self.toggle_mouse(),
            Action::Quit => self.effects.push(Effect::Quit),
        }
    }

    fn start_typing_filter_or_search(&mut self) {
        // A search finds only what has a row.
        if self.state.focus == Pane::Expectations {
            self.state.options.fold_expectations(false);
        }
        self.state.modal = Some(match self.state.focus {
            Pane::Cases => Modal::Filter(self.state.list.filter().text().into()),
            _ => Modal::Search(Input::default()),
        });
    }

    fn toggle_wrapping(&mut self) {
        self.state.cuts_long_lines = !self.state.cuts_long_lines;
        if self.state.cuts_long_lines {
            let left = keys::name(Action::Left);
            let right = keys::name(Action::Right);
            let text = format!("Long lines are cut. {left} and {right} scroll sideways.");
            self.state.inform(text);
        } else {
            self.state.inform("Long lines wrap.");
        }
    }

    fn toggle_raw_view(&mut self) {
        self.state.options.is_raw = !self.state.options.is_raw;
        if self.state.options.is_raw {
            let advice = press_to(Action::Raw, "leave it");
            let shown = "patterns as written, colour codes, whole files";
            self.state.inform(format!("Raw view: {shown}. {advice}"));
        } else {
            self.state.inform("Raw view is off.");
        }
    }

    fn show_next_binary(&mut self) {
        let state = &mut self.state;
        if state.is_comparing() {
            state.options.binary = (state.options.binary + 1) % state.binaries().len();
        } else {
            self.toggle_reference();
        }
    }
}
