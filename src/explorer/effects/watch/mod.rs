//! Noticing that a case, a binary or a path given with `--watch-path` has changed.
//!
//! Each of the three has a thread of its own, so that nothing which happens to one delays another.

mod binaries;
mod cases;
mod edits;
mod noise;
mod scope;
mod settling;
mod sources;
mod tree;

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use self::binaries::WatchedBinaries;
use self::cases::WatchedCases;
use self::noise::RunStatus;
use self::sources::WatchedSources;
use super::queue::EventSender;
use crate::corpus::Corpus;
use crate::explorer::message::Message;
use crate::explorer::state::{State, Warning};
use crate::run::spawn_thread;
use crate::sandbox::CancelToken;

const CHECK_INTERVAL: Duration = Duration::from_millis(15);

/// Stops when it is dropped.
pub struct Watcher {
    stop: CancelToken,
    run: Arc<Mutex<RunStatus>>,
}

impl Watcher {
    /// No change is missed that comes after this returns.
    pub fn start(corpus: Arc<Corpus>, state: &State, events: &EventSender) -> io::Result<Self> {
        let watcher = Self {
            stop: CancelToken::default(),
            run: Arc::default(),
        };
        if !state.watch_paths.is_empty() {
            let mut sources = WatchedSources::new(&state.watch_paths, &corpus, state.binaries());
            watcher.repeat(events, move |run, events| sources.check(run, events))?;
        }
        let mut binaries = WatchedBinaries::new(state.binaries());
        watcher.repeat(events, move |_, events| binaries.check(events))?;
        let mut cases = WatchedCases::new(corpus);
        watcher.repeat(events, move |run, events| cases.check(run, events))?;
        Ok(watcher)
    }

    fn repeat(
        &self,
        events: &EventSender,
        mut check: impl FnMut(RunStatus, &EventSender) + Send + 'static,
    ) -> io::Result<()> {
        let (stop, run, events) = (self.stop.clone(), Arc::clone(&self.run), events.clone());
        spawn_thread(move || {
            while !stop.is_cancelled() {
                let run = *run.lock();
                check(run, &events);
                std::thread::sleep(CHECK_INTERVAL);
            }
        })?;
        Ok(())
    }

    /// Call this whenever the state has changed.
    pub fn follow(&self, state: &State) {
        let mut run = self.run.lock();
        if run.is_active && !state.is_running() {
            run.ended = Some(Instant::now());
        }
        run.id = state.run.as_ref().map_or(0, |run| run.id);
        run.is_active = state.is_running();
        run.awaits_selected = state.list.current().is_some_and(|entry| !entry.is_idle());
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.stop.cancel();
    }
}

fn warn(events: &EventSender, warning: String) {
    events.send(Message::Warning(Warning::FromWatcher(warning)));
}
