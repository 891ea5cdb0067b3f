//! Noticing that a case or a binary has changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Weak};
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow};
use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};
use parking_lot::Mutex;

use super::{Outbox, catalog};
use crate::binary::Binary;
use crate::corpus::{CaseRef, Corpus};
use crate::explorer::message::Message;
use crate::run::spawn_thread;

/// A save or a build counts once it has been quiet for this long.
const QUIET: Duration = Duration::from_millis(150);

/// Stops when it is dropped.
pub struct Watcher {
    _events: Arc<Mutex<RecommendedWatcher>>,
}

/// The paths that changed, or `None` if some changes may have been missed.
type News = Option<Vec<PathBuf>>;

impl Watcher {
    pub(super) fn start(
        corpus: Arc<Corpus>,
        binaries: Vec<Binary>,
        outbox: Outbox,
    ) -> Result<Self> {
        let (sender, changes) = mpsc::channel();
        let events = Arc::new(Mutex::new(notify::recommended_watcher(
            move |event: notify::Result<notify::Event>| {
                // Reading a case is an event too, and must not make it run again.
                if let Some(event) = event.ok().filter(|event| !event.kind.is_access()) {
                    let _ = sender.send((!event.need_rescan()).then_some(event.paths));
                }
            },
        )?));
        let mut cases = Cases {
            corpus,
            events: Arc::downgrade(&events),
            watched: None,
            names: BTreeSet::new(),
            touched: BTreeSet::new(),
        };
        cases.subscribe()?;
        cases.names = cases.list().into_iter().map(|place| place.name).collect();
        let watched: Vec<WatchedBinary> = binaries
            .into_iter()
            .map(|binary| WatchedBinary {
                announced: stamp(&binary.path),
                seen: None,
                path: binary.path,
            })
            .collect();
        spawn_thread(move || follow(cases, watched, &changes, &outbox))?;
        Ok(Self { _events: events })
    }
}

struct Cases {
    corpus: Arc<Corpus>,
    events: Weak<Mutex<RecommendedWatcher>>,
    /// A subscription ends with its folder, which a checkout or a generator may replace.
    watched: Option<Folder>,
    names: BTreeSet<String>,
    touched: BTreeSet<String>,
}

#[derive(PartialEq)]
struct Folder {
    path: PathBuf,
    created: Option<SystemTime>,
}

impl Cases {
    fn folder(&self) -> Option<Folder> {
        let path = dunce::canonicalize(&self.corpus.folder).ok()?;
        Some(Folder {
            created: path.metadata().ok()?.created().ok(),
            path,
        })
    }

    fn list(&self) -> Vec<CaseRef> {
        self.corpus.cases().unwrap_or_default()
    }

    fn subscribe(&mut self) -> Result<()> {
        self.watched = self.folder();
        let Some((events, folder)) = self.events.upgrade().zip(self.watched.as_ref()) else {
            return Ok(());
        };
        // There may be nothing left to end.
        let _ = events.lock().unwatch(&folder.path);
        let subscribed = events.lock().watch(&folder.path, RecursiveMode::Recursive);
        subscribed.map_err(|error| anyhow!("Cannot watch {}: {error}", self.corpus.label()))
    }

    fn hear(&mut self, news: News) {
        match news
            .zip(self.watched.as_ref())
            .filter(|(paths, folder)| !paths.contains(&folder.path))
        {
            Some((paths, folder)) => self.touched.extend(paths.iter().filter_map(|path| {
                Some(
                    path.strip_prefix(&folder.path)
                        .ok()?
                        .iter()
                        .next()?
                        .to_string_lossy()
                        .into_owned(),
                )
            })),
            None => {
                self.watched = None;
                self.touched.append(&mut self.names);
            }
        }
    }

    fn announce(&mut self, outbox: &Outbox) {
        if self.folder() != self.watched {
            if let Err(error) = self.subscribe() {
                outbox.send(Message::Failed(format!("{error}.")));
            }
            self.touched.append(&mut self.names);
            self.touched
                .extend(self.list().into_iter().map(|place| place.name));
        }
        if !self.touched.is_empty() {
            let mut places = self.list();
            self.names = places.iter().map(|place| place.name.clone()).collect();
            places.retain(|place| self.touched.remove(&place.name));
            catalog::reread(
                &self.corpus,
                places,
                std::mem::take(&mut self.touched).into_iter().collect(),
                outbox,
            );
        }
    }
}

/// Looked at rather than subscribed to, since a build may delete its whole folder.
struct WatchedBinary {
    path: PathBuf,
    announced: Option<Stamp>,
    seen: Option<Stamp>,
}

type Stamp = (u64, Option<SystemTime>, Option<SystemTime>);

/// `None` while it cannot be run.
fn stamp(binary: &Path) -> Option<Stamp> {
    let metadata = std::fs::metadata(which::which(binary).ok()?).ok()?;
    Some((
        metadata.len(),
        metadata.modified().ok(),
        metadata.created().ok(),
    ))
}

impl WatchedBinary {
    fn has_settled_anew(&mut self) -> bool {
        let now = stamp(&self.path);
        let is_new =
            std::mem::replace(&mut self.seen, now) == now && now.is_some() && now != self.announced;
        if is_new {
            self.announced = now;
        }
        is_new
    }
}

fn follow(
    mut cases: Cases,
    mut watched: Vec<WatchedBinary>,
    changes: &Receiver<News>,
    outbox: &Outbox,
) {
    loop {
        match changes.recv_timeout(QUIET) {
            Ok(news) => cases.hear(news),
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {
                cases.announce(outbox);
                if watched
                    .iter_mut()
                    .map(WatchedBinary::has_settled_anew)
                    .filter(|is_new| *is_new)
                    .count()
                    > 0
                {
                    outbox.send(Message::BinaryChanged);
                }
            }
        }
    }
}
