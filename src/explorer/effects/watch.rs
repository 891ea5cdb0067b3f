//! Noticing that a case or a binary has changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Weak};
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow};
use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};
use parking_lot::Mutex;

use super::loader;
use super::queue::EventSender;
use crate::binary::{Binary, Stamp};
use crate::corpus::{CaseRef, Corpus};
use crate::explorer::message::Message;
use crate::run::spawn_thread;

/// A save or a build counts once nothing has changed for this long.
const DEBOUNCE: Duration = Duration::from_millis(150);

/// Stops when it is dropped.
pub struct Watcher {
    _notifier: Arc<Mutex<RecommendedWatcher>>,
}

impl Watcher {
    pub fn start(corpus: Arc<Corpus>, binaries: Vec<Binary>, events: EventSender) -> Result<Self> {
        let (sender, changes) = mpsc::channel();
        let notifier = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Reading a case is an event too, and must not make it run again.
            if let Ok(event) = event
                && !event.kind.is_access()
            {
                let _ = sender.send(event);
            }
        })?;
        let notifier = Arc::new(Mutex::new(notifier));
        let mut corpus = WatchedCorpus {
            corpus,
            notifier: Arc::downgrade(&notifier),
            subscribed: None,
            names: BTreeSet::new(),
            touched: BTreeSet::new(),
        };
        corpus.subscribe()?;
        corpus.list_cases();
        let binaries = binaries.into_iter().map(WatchedBinary::new).collect();
        spawn_thread(move || watch(corpus, binaries, &changes, &events))?;
        Ok(Self {
            _notifier: notifier,
        })
    }
}

fn watch(
    mut corpus: WatchedCorpus,
    mut binaries: Vec<WatchedBinary>,
    changes: &Receiver<notify::Event>,
    events: &EventSender,
) {
    loop {
        match changes.recv_timeout(DEBOUNCE) {
            Ok(change) => corpus.note(&change),
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {
                corpus.report_changes(events);
                let mut has_changed = false;
                for binary in &mut binaries {
                    has_changed |= binary.poll();
                }
                if has_changed {
                    events.send(Message::BinaryChanged);
                }
            }
        }
    }
}

struct WatchedCorpus {
    corpus: Arc<Corpus>,
    notifier: Weak<Mutex<RecommendedWatcher>>,
    /// A subscription ends with its folder, which a checkout or a generator may replace.
    subscribed: Option<Folder>,
    /// The cases that were there when they were last listed.
    names: BTreeSet<String>,
    /// The cases that may have changed since the last report.
    touched: BTreeSet<String>,
}

#[derive(PartialEq)]
struct Folder {
    path: PathBuf,
    created: Option<SystemTime>,
}

impl WatchedCorpus {
    fn folder(&self) -> Option<Folder> {
        let path = dunce::canonicalize(&self.corpus.folder).ok()?;
        let created = path.metadata().ok()?.created().ok();
        Some(Folder { path, created })
    }

    fn list_cases(&mut self) -> Vec<CaseRef> {
        let cases = self.corpus.cases().unwrap_or_default();
        self.names = cases.iter().map(|one| one.name.clone()).collect();
        cases
    }

    fn subscribe(&mut self) -> Result<()> {
        self.subscribed = self.folder();
        let (Some(notifier), Some(folder)) = (self.notifier.upgrade(), &self.subscribed) else {
            return Ok(());
        };
        let mut notifier = notifier.lock();
        // There may be no earlier subscription to end.
        let _ = notifier.unwatch(&folder.path);
        notifier
            .watch(&folder.path, RecursiveMode::Recursive)
            .map_err(|error| anyhow!("Cannot watch {}: {error}", self.corpus.label()))
    }

    fn note(&mut self, change: &notify::Event) {
        match &self.subscribed {
            Some(folder) if !change.need_rescan() && !change.paths.contains(&folder.path) => {
                let names = change
                    .paths
                    .iter()
                    .filter_map(|path| folder.child_name(path));
                self.touched.extend(names);
            }
            // Some changes may have been missed, or the folder itself may be gone.
            _ => {
                self.subscribed = None;
                self.touched.append(&mut self.names);
            }
        }
    }

    fn report_changes(&mut self, events: &EventSender) {
        if self.folder() != self.subscribed {
            if let Err(error) = self.subscribe() {
                events.send_error(error);
            }
            // Both the cases of the old folder and those of the new one.
            self.touched.append(&mut self.names);
            self.list_cases();
            self.touched.append(&mut self.names);
        }
        if self.touched.is_empty() {
            return;
        }
        let mut changed = self.list_cases();
        changed.retain(|case_ref| self.touched.contains(&case_ref.name));
        let removed = self.touched.difference(&self.names).cloned().collect();
        self.touched.clear();
        loader::reload(&self.corpus, changed, removed, events);
    }
}

impl Folder {
    /// The name of the entry of this folder that `path` is in.
    fn child_name(&self, path: &Path) -> Option<String> {
        let child = path.strip_prefix(&self.path).ok()?.iter().next()?;
        Some(child.to_string_lossy().into_owned())
    }
}

/// Polled rather than subscribed to, since a build may delete its whole folder.
struct WatchedBinary {
    path: PathBuf,
    reported: Option<Stamp>,
    last_seen: Option<Stamp>,
}

/// `None` while the binary cannot be run.
fn stamp(binary: &Path) -> Option<Stamp> {
    Stamp::of(&which::which(binary).ok()?)
}

impl WatchedBinary {
    fn new(binary: Binary) -> Self {
        Self {
            reported: stamp(&binary.path),
            last_seen: None,
            path: binary.path,
        }
    }

    /// Whether it has changed since the last report, and has now stopped changing.
    fn poll(&mut self) -> bool {
        let now = stamp(&self.path);
        let is_stable = now.is_some() && now == self.last_seen;
        self.last_seen.clone_from(&now);
        if !is_stable || now == self.reported {
            return false;
        }
        self.reported = now;
        true
    }
}
