//! Noticing that a case or a binary has changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow};
use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use super::{Outbox, catalog};
use crate::case::Corpus;
use crate::explorer::message::Message;
use crate::run::spawn_thread;
use crate::subject::Subject;

/// A save or a build counts once it has been quiet for this long.
const QUIET: Duration = Duration::from_millis(150);

/// Stops when it is dropped.
pub struct Watcher {
    _events: RecommendedWatcher,
}

impl Watcher {
    pub(super) fn start(corpus: Arc<Corpus>, subjects: Vec<Subject>, outbox: Outbox) -> Result<Self> {
        let (sender, changes) = mpsc::channel();
        let mut events = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Reading a case is an event too, and must not make it run again.
            if let Some(event) = event.ok().filter(|event| !event.kind.is_access()) {
                let _ = sender.send(event.paths);
            }
        })?;
        let folder = dunce::canonicalize(&corpus.folder)?;
        events
            .watch(&folder, RecursiveMode::Recursive)
            .map_err(|error| anyhow!("Cannot watch {}: {error}", corpus.label()))?;
        let binaries: Vec<Binary> = subjects
            .into_iter()
            .map(|subject| Binary { announced: stamp(&subject.path), seen: None, path: subject.path })
            .collect();
        spawn_thread(move || follow(&corpus, &folder, binaries, &changes, &outbox))?;
        Ok(Self { _events: events })
    }
}

/// Looked at rather than subscribed to, since a build may delete its whole folder.
struct Binary {
    path: PathBuf,
    announced: Option<Stamp>,
    seen: Option<Stamp>,
}

type Stamp = (u64, Option<SystemTime>, Option<SystemTime>);

/// `None` while it cannot be run.
fn stamp(binary: &Path) -> Option<Stamp> {
    let metadata = std::fs::metadata(which::which(binary).ok()?).ok()?;
    Some((metadata.len(), metadata.modified().ok(), metadata.created().ok()))
}

impl Binary {
    fn has_settled_anew(&mut self) -> bool {
        let now = stamp(&self.path);
        let is_new = std::mem::replace(&mut self.seen, now) == now && now.is_some() && now != self.announced;
        if is_new {
            self.announced = now;
        }
        is_new
    }
}

fn follow(
    corpus: &Corpus,
    folder: &Path,
    mut binaries: Vec<Binary>,
    changes: &Receiver<Vec<PathBuf>>,
    outbox: &Outbox,
) {
    let mut touched = BTreeSet::new();
    loop {
        match changes.recv_timeout(QUIET) {
            Ok(paths) => touched.extend(paths.iter().filter_map(|path| {
                Some(path.strip_prefix(folder).ok()?.iter().next()?.to_string_lossy().into_owned())
            })),
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {
                if !touched.is_empty() {
                    let mut places = corpus.cases().unwrap_or_default();
                    places.retain(|place| touched.remove(&place.name));
                    catalog::reread(places, std::mem::take(&mut touched).into_iter().collect(), outbox);
                }
                if binaries.iter_mut().map(Binary::has_settled_anew).filter(|is_new| *is_new).count() > 0 {
                    outbox.send(Message::BinaryChanged);
                }
            }
        }
    }
}
