//! A user at the explorer. Each step presses the keys that the key table gives for it.

use std::sync::Arc;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Size};

use super::examples;
use crate::author::propose_for_steady_program;
use crate::explorer::keys::{Action, Motion};
use crate::explorer::message::{CaseEvent, Effect, FinishedCase, Message};
use crate::explorer::state::{LoadedCase, Modal, Pane, ResultSource, RunId, State, Verdict};
use crate::explorer::update::Explorer;
use crate::explorer::view;
use crate::run::CaseResult;

pub struct User {
    pub explorer: Explorer,
    /// All that the explorer has asked for.
    pub effects: Vec<Effect>,
}

/// Setting the scene.
impl User {
    pub fn with_state(state: State) -> Self {
        let mut user = Self {
            explorer: Explorer::new(state),
            effects: Vec::new(),
        };
        user.resize(120, 30);
        user
    }

    pub fn before_a_run() -> Self {
        Self::with_state(examples::state(examples::cases()))
    }

    pub fn after_a_run() -> Self {
        let mut user = Self::before_a_run();
        user.run_all_to_the_end(examples::results());
        user
    }

    /// With one case, which has run.
    pub fn after_running(result: CaseResult) -> Self {
        let mut user = Self::with_state(examples::state(vec![result.case.clone()]));
        user.run_all_to_the_end(vec![result]);
        user
    }

    pub fn run_all_to_the_end(&mut self, results: Vec<CaseResult>) -> &mut Self {
        self.press(Action::RunAll);
        let run = self.run_id();
        for result in results {
            self.receive_result(run, result);
        }
        self.receive(Message::RunEnded(run));
        self.effects.clear();
        self
    }

    pub fn state(&mut self) -> &mut State {
        &mut self.explorer.state
    }

    pub fn run_id(&mut self) -> RunId {
        self.state().run.as_ref().unwrap().id
    }

    pub fn receive(&mut self, message: Message) -> &mut Self {
        self.effects.extend(self.explorer.update(message));
        self
    }

    pub fn receive_event(&mut self, run: RunId, name: &str, event: CaseEvent) -> &mut Self {
        let name = name.to_owned();
        self.receive(Message::Case { run, name, event })
    }

    pub fn receive_result(&mut self, run: RunId, result: CaseResult) -> &mut Self {
        let case = Arc::clone(&result.case);
        let finished = FinishedCase {
            loaded: LoadedCase::new(Arc::clone(&case)),
            verdicts: vec![Verdict::with_details(result, ResultSource::Run, None)],
            differences: Vec::new(),
        };
        self.receive_event(run, &case.name, CaseEvent::Finished(Box::new(finished)))
    }

    /// Ends the second run that an edit waits for, if one does.
    pub fn receive_proposal(&mut self) -> &mut Self {
        let state = &self.explorer.state;
        let Some(Modal::Proposing(proposing)) = &state.modal else {
            return self;
        };
        let request = proposing.request.clone();
        let mut proposals = Vec::new();
        for case_ref in &request.cases {
            let entry = &state.list.entries()[state.list.index_of(&case_ref.name).unwrap()];
            let result = &entry.verdicts[0].held_details().unwrap().result;
            proposals.push(propose_for_steady_program(result, &request.request));
        }
        self.effects
            .retain(|one| !matches!(one, Effect::Propose(_)));
        self.receive(Message::Proposed { request, proposals })
    }
}

/// What the user does.
impl User {
    pub fn press_key(&mut self, code: KeyCode, modifiers: KeyModifiers) -> &mut Self {
        self.receive(Message::Key(KeyEvent::new(code, modifiers)))
    }

    #[track_caller]
    pub fn press(&mut self, action: Action) -> &mut Self {
        let mode = self.state().mode();
        let Some(key) = mode.key_for(action) else {
            panic!("{action:?} has no key in {mode:?}");
        };
        let mut modifiers = KeyModifiers::NONE;
        modifiers.set(KeyModifiers::CONTROL, key.with_control);
        self.press_key(key.code, modifiers)
    }

    pub fn go(&mut self, motion: Motion) -> &mut Self {
        self.press(Action::Move(motion))
    }

    pub fn type_text(&mut self, text: &str) -> &mut Self {
        for character in text.chars() {
            self.press_key(KeyCode::Char(character), KeyModifiers::NONE);
        }
        self
    }

    pub fn erase(&mut self, characters: usize) -> &mut Self {
        for _ in 0..characters {
            self.press_key(KeyCode::Backspace, KeyModifiers::NONE);
        }
        self
    }

    #[track_caller]
    pub fn focus(&mut self, pane: Pane) -> &mut Self {
        for _ in Pane::ALL {
            if self.state().focus == pane {
                return self;
            }
            self.press(Action::NextPane);
        }
        panic!("{pane:?} does not take the focus");
    }

    /// By the start of its name.
    #[track_caller]
    pub fn select_case(&mut self, number: &str) -> &mut Self {
        self.focus(Pane::Cases).go(Motion::Top);
        for _ in 0..self.state().list.row_count() {
            if self
                .current_case()
                .is_some_and(|name| name.starts_with(number))
            {
                return self;
            }
            self.go(Motion::Down);
        }
        panic!("{number} is not listed");
    }

    pub fn next_mismatch(&mut self) -> &mut Self {
        self.press(Action::NextMismatch)
    }

    /// Filters the list, or searches in the focused pane.
    pub fn find(&mut self, text: &str) -> &mut Self {
        self.press(Action::Find).type_text(text).confirm()
    }

    pub fn bless(&mut self) -> &mut Self {
        self.press(Action::Bless).receive_proposal()
    }

    pub fn expect_selection(&mut self) -> &mut Self {
        self.press(Action::Expect).receive_proposal()
    }

    /// After a look at the screen.
    pub fn confirm(&mut self) -> &mut Self {
        self.draw();
        self.press(Action::Confirm)
    }

    pub fn dismiss(&mut self) -> &mut Self {
        self.press(Action::Dismiss)
    }

    pub fn back(&mut self) -> &mut Self {
        self.press(Action::Back)
    }

    pub fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.receive(Message::Resize(Size { width, height }))
    }

    pub fn use_mouse(&mut self, kind: MouseEventKind, at: Position) -> &mut Self {
        self.receive(Message::Mouse(MouseEvent {
            kind,
            column: at.x,
            row: at.y,
            modifiers: KeyModifiers::NONE,
        }))
    }

    #[track_caller]
    pub fn click_on(&mut self, text: &str) -> &mut Self {
        let position = self.position_of(text);
        self.use_mouse(MouseEventKind::Down(MouseButton::Left), position)
    }

    #[track_caller]
    pub fn scroll_down_over(&mut self, text: &str) -> &mut Self {
        let position = self.position_of(text);
        self.use_mouse(MouseEventKind::ScrollDown, position)
    }
}

/// What the user sees, and what the explorer has asked for.
impl User {
    fn draw(&mut self) -> TestBackend {
        self.explorer.refresh();
        let Explorer { state, panes, .. } = &self.explorer;
        let backend = TestBackend::new(state.area.width, state.area.height);
        let mut terminal = Terminal::new(backend).unwrap();
        let draw = |frame: &mut ratatui::Frame<'_>| view::draw(state, panes, frame);
        terminal.draw(draw).unwrap();
        self.receive(Message::Drawn);
        terminal.backend().clone()
    }

    pub fn buffer(&mut self) -> Buffer {
        self.draw().buffer().clone()
    }

    pub fn screen(&mut self) -> String {
        self.draw().to_string()
    }

    pub fn footer(&mut self) -> String {
        let screen = self.screen();
        let last_line = screen.lines().next_back().unwrap();
        last_line.trim_matches(['"', ' ']).to_owned()
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(screen.contains(text), "no {text:?} in\n{screen}");
        self
    }

    #[track_caller]
    pub fn does_not_see(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(!screen.contains(text), "{text:?} in\n{screen}");
        self
    }

    /// Where the text first starts.
    #[track_caller]
    pub fn position_of(&mut self, text: &str) -> Position {
        let buffer = self.sees(text).buffer();
        let starts_here = |start: &Position| {
            let cells = (start.x..buffer.area.width).map(|x| buffer[(x, start.y)].symbol());
            cells.collect::<String>().starts_with(text)
        };
        buffer.area.positions().find(starts_here).unwrap()
    }

    /// The cell in which the text first starts.
    #[track_caller]
    pub fn cell_at(&mut self, text: &str) -> Cell {
        let position = self.position_of(text);
        self.buffer()[position].clone()
    }

    pub fn current_case(&mut self) -> Option<&str> {
        Some(&self.state().list.current()?.name)
    }

    /// The numbers of the cases in the run that was just asked for.
    #[track_caller]
    pub fn requested_run(&self) -> Vec<&str> {
        match self.effects.last() {
            Some(Effect::Run { cases, .. }) => cases.iter().map(|one| &one.name[..3]).collect(),
            other => panic!("the last effect is {other:?}"),
        }
    }

    /// The new content of the file that was just asked to be written.
    #[track_caller]
    pub fn requested_write(&self) -> String {
        let Some(Effect::Write(changes)) = self.effects.last() else {
            panic!("nothing is written in {:?}", self.effects);
        };
        String::from_utf8(changes[0].edits[0].after.as_ref().unwrap().to_vec()).unwrap()
    }
}
