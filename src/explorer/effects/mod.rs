//! All of the explorer's I/O, and the loop that ties it to the state.

mod earlier;
mod editor;
mod identify;
mod input;
mod known;
mod live;
mod loader;
mod queue;
mod reference;
mod runner;
#[cfg(unix)]
mod signals;
mod startup;
mod stored;
mod terminal;
mod watch;

use std::io;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use self::queue::{Event, EventSender};
use self::runner::Runner;
use self::stored::StoredResults;
use self::terminal::Screen;
use self::watch::Watcher;
use super::message::{Effect, Message};
use super::state::EditRequest;
use super::update::Explorer;
use super::{Launch, view};
use crate::author::{self, CaseChange};
use crate::binary::Binary;
use crate::case::Location;
use crate::corpus::{CaseRef, Corpus};
use crate::sandbox::CancelToken;
use crate::shell::{self, Stop};

/// What no key asked for is drawn at most this often.
const FRAME_INTERVAL: Duration = Duration::from_millis(40);
/// How often the clock in the header moves during a run.
const TICK_INTERVAL: Duration = Duration::from_millis(100);

struct Session {
    explorer: Explorer,
    corpus: Option<Arc<Corpus>>,
    events: EventSender,
    stored_results: Option<StoredResults>,
    watcher: Option<Watcher>,
    // Dropped in this order, so that the terminal is back before the last run is waited for.
    screen: Screen,
    runner: Runner,
    /// Apart from the runner, so that planning an edit does not cancel a run.
    proposer: Runner,
    /// Likewise for the reference.
    reference_runner: Runner,
    /// Likewise for a comparison with an earlier result.
    earlier_runner: Runner,
    last_tick: Instant,
    last_frame: Instant,
    /// `None` while there is nothing new to draw.
    next_frame: Option<Instant>,
}

pub fn explore(launch: Launch, interrupt: &CancelToken) -> io::Result<()> {
    let (events, receiver) = queue::channel();
    let corpus = launch.corpus.clone();
    let (watch, may_ask_versions) = (launch.watch, launch.may_ask_versions);
    let mut runner = Runner::new(&launch, events.clone());
    let proposer = Runner::new(&launch, events.clone());
    let reference_runner = Runner::new(&launch, events.clone());
    let earlier_runner = Runner::new(&launch, events.clone());
    let stored_results = StoredResults::at_launch(&launch, events.clone())?;
    let mut state = startup::initial_state(launch);
    state.origin.remembered_with = stored_results
        .as_ref()
        .and_then(|one| one.other_binary.clone());
    let screen = Screen::take(events.clone(), interrupt)?;
    state.area = screen.area()?;
    // A record brings its own cases.
    if let Some(corpus) = &corpus
        && state.origin.recorded_with.is_none()
    {
        loader::load_in_background(&state, corpus, &events)?;
    }
    if may_ask_versions {
        runner.identify(state.binaries().to_vec());
    }
    let now = Instant::now();
    let mut session = Session {
        explorer: Explorer::new(state),
        corpus,
        events,
        stored_results,
        watcher: None,
        screen,
        runner,
        proposer,
        reference_runner,
        earlier_runner,
        last_tick: now,
        last_frame: now,
        next_frame: Some(now),
    };
    for effect in session.explorer.start(watch) {
        session.perform(effect)?;
    }
    session.run(receiver, interrupt)
}

impl Session {
    fn run(&mut self, receiver: Receiver<Event>, interrupt: &CancelToken) -> io::Result<()> {
        let input = input::listen(self.events.clone(), interrupt.clone())?;
        while !interrupt.is_cancelled() {
            if self.next_frame.is_some_and(|due| due <= Instant::now()) {
                self.draw()?;
            }
            let event = self.wait(&receiver);
            let is_input = matches!(event, Some(Event::Input(_)));
            let effects = event.map(|event| self.handle(event)).unwrap_or_default();
            for effect in effects {
                if effect == Effect::Quit {
                    return Ok(());
                }
                self.perform(effect)?;
            }
            if let Some(watcher) = &self.watcher {
                watcher.follow(&self.explorer.state);
            }
            if is_input {
                self.draw_by(Instant::now());
                input.read_next();
            } else {
                self.draw_by(self.last_frame + FRAME_INTERVAL);
            }
        }
        Ok(())
    }

    /// Until an event comes or a frame is due. With no frame due, nothing wakes the loop.
    fn wait(&self, receiver: &Receiver<Event>) -> Option<Event> {
        match self.next_frame {
            Some(due) => {
                let time_left = due.saturating_duration_since(Instant::now());
                receiver.recv_timeout(time_left).ok()
            }
            None => receiver.recv().ok(),
        }
    }

    fn handle(&mut self, event: Event) -> Vec<Effect> {
        match event {
            Event::Input(message) | Event::Background(message) | Event::Results { message, .. } => {
                self.update(message)
            }
            Event::Printed(output) => match output.take() {
                Some(message) => self.update(message),
                None => Vec::new(),
            },
            Event::Signal(effect) => vec![effect],
            Event::Interrupt => Vec::new(),
        }
    }

    fn update(&mut self, message: Message) -> Vec<Effect> {
        // A run that this message starts must not be charged with the idle time before it.
        if !self.explorer.state.is_running() {
            self.last_tick = Instant::now();
        }
        self.explorer.update(message)
    }

    fn draw_by(&mut self, latest: Instant) {
        self.next_frame = Some(self.next_frame.map_or(latest, |due| due.min(latest)));
    }

    fn draw(&mut self) -> io::Result<()> {
        let now = Instant::now();
        self.explorer.update(Message::Tick(now - self.last_tick));
        self.last_tick = now;
        self.explorer.refresh();
        let Explorer { state, panes, .. } = &self.explorer;
        self.screen.draw(|frame| view::draw(state, panes, frame))?;
        self.last_frame = Instant::now();
        let next_tick = self.last_frame + TICK_INTERVAL;
        self.next_frame = state.is_running().then_some(next_tick);
        for effect in self.explorer.update(Message::Drawn) {
            self.perform(effect)?;
        }
        Ok(())
    }

    /// Only an error of the terminal is returned, and ends the session. The user is told any other.
    fn perform(&mut self, effect: Effect) -> io::Result<()> {
        match effect {
            Effect::Run {
                run,
                cases,
                binaries,
            } => {
                let is_watching = self.watcher.is_some();
                self.runner.run(run, cases, binaries, is_watching);
            }
            Effect::LoadDetails(name) => {
                if let Some(stored_results) = &self.stored_results {
                    stored_results.load_details(name);
                }
            }
            Effect::Recall(binary) => self.recall(&binary),
            Effect::CompareWithEarlier => self
                .earlier_runner
                .compare_with_earlier(&self.explorer.state),
            Effect::Resolve(request) => self.runner.resolve(request),
            Effect::Cancel => self.runner.cancel(),
            Effect::Propose(request) => self.propose(request),
            Effect::CancelProposal => self.proposer.cancel(),
            Effect::ResolveReference(request) => self.reference_runner.resolve_reference(request),
            Effect::RunReference => self.reference_runner.run_reference(&self.explorer.state),
            Effect::CancelReference => self.reference_runner.cancel(),
            Effect::Write(changes) => self.write(changes),
            Effect::Undo(changes) => self.undo(changes),
            Effect::ProposeList => self.proposer.propose_list(&self.explorer.state),
            Effect::WriteList(edit) => {
                self.change_list(edit.apply(), Message::ListWritten(edit))?
            }
            Effect::UndoList(edit) => self.change_list(edit.undo(), Message::ListUndone)?,
            Effect::UseKnown(policy) => {
                self.runner.use_known(policy.clone());
                self.proposer.use_known(policy);
            }
            Effect::Edit { case_ref, at } => self.edit(case_ref, &at)?,
            Effect::Shell {
                case_ref,
                stop,
                binary,
            } => self.open_shell(&case_ref, stop, binary)?,
            Effect::Watch => self.watch(),
            Effect::StopWatching => self.watcher = None,
            Effect::Copy(text) => self.screen.copy(&text)?,
            Effect::Suspend => self.screen.suspend()?,
            Effect::Repaint => self.screen.repaint()?,
            Effect::CaptureMouse(captures) => self.screen.capture_mouse(captures)?,
            Effect::Quit => {}
        }
        // The terminal may have been resized while another program had it.
        self.explorer.state.area = self.screen.area()?;
        Ok(())
    }

    fn propose(&mut self, request: EditRequest) {
        let state = &self.explorer.state;
        let is_current = state
            .list
            .current()
            .is_some_and(|one| one.staleness.is_none());
        let shown = state.details().filter(|_| is_current).cloned();
        self.proposer
            .propose(request, shown, state.binaries().to_vec());
    }

    fn write(&self, changes: Vec<CaseChange>) {
        match author::apply(&changes) {
            Ok(()) => _ = self.events.send(Message::Written(changes)),
            Err(error) => self.events.send_error(error),
        }
    }

    fn undo(&self, changes: Vec<CaseChange>) {
        match author::undo(&changes) {
            Ok(()) => _ = self.events.send(Message::Undone(changes)),
            Err(error) => {
                let error = format!("That edit can no longer be undone: {error}");
                self.events.send_error(error);
            }
        }
    }

    /// The state hears of it at once, so that no key comes between the edit and its outcome.
    fn change_list(&mut self, outcome: Result<(), impl ToString>, done: Message) -> io::Result<()> {
        let message = match outcome {
            Ok(()) => done,
            Err(error) => Message::ListRefused(error.to_string()),
        };
        let effects = self.update(message);
        effects
            .into_iter()
            .try_for_each(|effect| self.perform(effect))
    }

    fn recall(&mut self, binary: &Binary) {
        let Some(corpus) = &self.corpus else {
            return;
        };
        match StoredResults::of_binary(corpus, binary, self.events.clone()) {
            Ok(stored_results) => self.stored_results = stored_results,
            Err(error) => self
                .events
                .send_error(format!("Cannot start a thread: {error}")),
        }
    }

    fn edit(&mut self, case_ref: CaseRef, at: &Location) -> io::Result<()> {
        let file = if case_ref.format.is_single_file() {
            case_ref.path.clone()
        } else {
            at.file.under(&case_ref.path)
        };
        let edit = |foreground: &_| editor::edit(&file, at.line, foreground);
        if let Err(error) = self.screen.hand_over(edit)? {
            self.events.send_error(error);
        }
        if let Some(corpus) = &self.corpus {
            loader::reload(corpus, vec![case_ref], Vec::new(), &self.events);
        }
        Ok(())
    }

    fn open_shell(&mut self, case_ref: &CaseRef, stop: Stop, binary: Binary) -> io::Result<()> {
        let Some(mut plan) = self.runner.plan(Vec::new(), vec![binary]) else {
            return Ok(());
        };
        if let Some(first) = self.explorer.state.binaries().first() {
            plan = plan.in_place_of(first);
        }
        let open = |foreground: &_| shell::open(&plan, case_ref, stop, foreground);
        if let Err(error) = self.screen.hand_over(open)? {
            self.events.send_error(format!("No shell: {error}"));
        }
        Ok(())
    }

    fn watch(&mut self) {
        self.watcher = None;
        let Some(corpus) = self.corpus.clone() else {
            let reason = "the cases are not on this disk".to_owned();
            self.events.send(Message::WatchFailed(reason));
            return;
        };
        match Watcher::start(corpus, &self.explorer.state, &self.events) {
            Ok(watcher) => self.watcher = Some(watcher),
            Err(error) => _ = self.events.send(Message::WatchFailed(error.to_string())),
        }
    }
}
