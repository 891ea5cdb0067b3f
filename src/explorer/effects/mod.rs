//! The explorer's dealings with the world, and the loop that ties them to its state.

mod catalog;
mod editor;
mod input;
mod loan;
mod opening;
mod runner;
mod shell;
#[cfg(unix)]
mod signals;
mod terminal;
mod watch;

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use self::runner::Runner;
use self::terminal::Screen;
use super::message::{Effect, Message};
use super::state::State;
use super::update::{settle, start, update};
use super::{Launch, view};
use crate::author;
use crate::corpus::Corpus;
use crate::sandbox::CancelToken;

/// News that no key asked for is drawn at most this often.
const FRAME: Duration = Duration::from_millis(40);
/// How often the clock in the header moves during a run.
const TICK: Duration = Duration::from_millis(100);

/// What wakes the loop.
enum Wake {
    /// The input thread waits for an answer, so that it is not reading when the terminal is lent out.
    Input(Message),
    News(Message),
    /// A signal came, a thread panicked, or the terminal is gone.
    Check,
    #[cfg_attr(windows, expect(dead_code, reason = "Windows has no job control"))]
    Do(Effect),
}

#[derive(Clone)]
struct Outbox(Sender<Wake>);

impl Outbox {
    /// Gives whether the explorer is still there to hear it.
    fn send(&self, message: Message) -> bool {
        self.0.send(Wake::News(message)).is_ok()
    }
}

struct Session {
    state: State,
    corpus: Option<Arc<Corpus>>,
    outbox: Outbox,
    watcher: Option<watch::Watcher>,
    // Dropped in this order, so that the terminal is back before the last run is waited for.
    screen: Screen,
    runner: Runner,
    /// Apart from the runner, so that planning an edit does not cancel a run.
    proposer: Runner,
}

pub fn explore(launch: Launch, interrupt: &CancelToken) -> io::Result<()> {
    let (sender, inbox) = mpsc::channel();
    let outbox = Outbox(sender);
    let (corpus, watch) = (launch.corpus.clone(), launch.watch);
    let mut runner = Runner::new(&launch, outbox.clone());
    let proposer = Runner::new(&launch, outbox.clone());
    let mut state = opening::state(launch);
    let screen = Screen::take(outbox.0.clone(), interrupt)?;
    state.area = screen.area()?;
    catalog::read_in_background(&state, corpus.clone(), outbox.clone())?;
    runner.identify(state.binaries.clone());
    let effects = start(&mut state, watch);
    let mut session = Session {
        state,
        corpus,
        outbox,
        watcher: None,
        screen,
        runner,
        proposer,
    };
    session.perform(effects)?;
    session.serve(&inbox, interrupt)
}

impl Session {
    fn serve(&mut self, inbox: &Receiver<Wake>, interrupt: &CancelToken) -> io::Result<()> {
        let handled = input::listen(self.outbox.0.clone(), interrupt.clone())?;
        let (mut ticked, mut due) = (Instant::now(), Some(Instant::now()));
        let mut drawn = ticked;
        while !interrupt.is_cancelled() {
            if due.is_some_and(|due| due <= Instant::now()) {
                update(
                    &mut self.state,
                    Message::Tick(std::mem::replace(&mut ticked, Instant::now()).elapsed()),
                );
                settle(&mut self.state);
                self.screen.draw(|frame| view::draw(&self.state, frame))?;
                drawn = Instant::now();
                due = self.state.is_running().then_some(drawn + TICK);
            }
            // With nothing due, this sleeps until something happens.
            let wake = match due {
                Some(due) => inbox.recv_timeout(due.saturating_duration_since(Instant::now())),
                None => inbox.recv().map_err(RecvTimeoutError::from),
            };
            let is_input = matches!(wake, Ok(Wake::Input(_)));
            if !self.state.is_running() {
                ticked = Instant::now();
            }
            let effects = match wake {
                Ok(Wake::Input(message) | Wake::News(message)) => update(&mut self.state, message),
                Ok(Wake::Do(effect)) => vec![effect],
                Ok(Wake::Check) | Err(_) => Vec::new(),
            };
            if effects.contains(&Effect::Quit) {
                break;
            }
            self.perform(effects)?;
            let soon = if is_input {
                Instant::now()
            } else {
                drawn + FRAME
            };
            due = Some(due.map_or(soon, |due| due.min(soon)));
            if is_input {
                // If the input thread is gone, it has said so itself.
                let _ = handled.send(());
            }
        }
        Ok(())
    }

    fn perform(&mut self, effects: Vec<Effect>) -> io::Result<()> {
        for effect in effects {
            if let Err(error) = self.perform_one(effect)? {
                self.outbox.send(Message::Failed(format!("{error}.")));
            }
        }
        Ok(())
    }

    /// The outer error is the terminal's, and ends the session. The inner one is told to the user.
    fn perform_one(&mut self, effect: Effect) -> io::Result<anyhow::Result<()>> {
        let mut outcome = Ok(());
        match effect {
            Effect::Run {
                run,
                cases,
                binaries,
            } => self.runner.run(run, cases, binaries),
            Effect::Resolve(request) => self.runner.resolve(request),
            Effect::Propose(asked) => {
                if let Some(inspection) = self.state.inspection() {
                    self.proposer.propose(
                        asked,
                        Arc::clone(inspection),
                        self.state.binaries.clone(),
                    );
                }
            }
            Effect::CancelProposal => self.proposer.cancel(),
            Effect::Cancel => self.runner.cancel(),
            Effect::Write { change, undo } => {
                let write = if undo { author::undo } else { author::apply };
                outcome = write(&change.place.folder, &change.edits).map_err(|error| {
                    anyhow::anyhow!(
                        "{}{error}",
                        if undo {
                            "That edit can no longer be undone: "
                        } else {
                            ""
                        }
                    )
                });
                if outcome.is_ok() {
                    self.outbox.send(Message::Written {
                        change,
                        undone: undo,
                    });
                }
            }
            Effect::Edit { place, at } => {
                outcome = self
                    .screen
                    .lend(|loan| editor::edit(&at.file.under(&place.folder), at.line, loan))?;
                if let Some(corpus) = &self.corpus {
                    catalog::reread(corpus, vec![place], Vec::new(), &self.outbox);
                }
            }
            Effect::Shell {
                place,
                steps,
                binary,
            } => {
                if let Some(plan) = self.runner.plan(vec![place], vec![binary]) {
                    outcome = self.screen.lend(|loan| shell::open(&plan, steps, loan))?;
                }
            }
            Effect::Watch(binaries) => {
                self.watcher = None;
                if let Some((binaries, corpus)) = binaries.zip(self.corpus.clone()) {
                    outcome = watch::Watcher::start(corpus, binaries, self.outbox.clone())
                        .map(|watcher| self.watcher = Some(watcher));
                }
            }
            Effect::Copy(text) => self.screen.copy(&text)?,
            Effect::Suspend => self.screen.suspend()?,
            Effect::Repaint => self.screen.repaint()?,
            Effect::Quit => {}
        }
        // The terminal may have been resized while someone else had it.
        self.state.area = self.screen.area()?;
        Ok(outcome)
    }
}
