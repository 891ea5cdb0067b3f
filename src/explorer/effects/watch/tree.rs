//! Finding what has changed in a file or a folder.
//!
//! A change is a difference between two scans. The system's notifications only say where to scan
//! soon, so without them everything still works, by scanning all of it more often.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant, SystemTime};

use notify::{Config, ErrorKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use walkdir::{DirEntry, WalkDir};

use super::scope::Scope;
use super::settling::Changes;
use super::warn;
use crate::binary::Stamp;
use crate::explorer::effects::queue::EventSender;

/// Without notifications, scanning may take a fifth of a core.
const POLLING: Pace = Pace {
    shortest_pause: Duration::from_millis(50),
    pause_per_scan: 4,
};
/// Notifications miss some changes, such as those made over a network.
const DOUBLE_CHECKING: Pace = Pace {
    shortest_pause: Duration::from_secs(2),
    pause_per_scan: 100,
};

struct Pace {
    shortest_pause: Duration,
    /// The pause is at least this many times as long as the last scan took.
    pause_per_scan: u32,
}

pub struct WatchedTree {
    root: PathBuf,
    scope: Scope,
    /// A folder has no stamp, since that would change with every file that comes or goes in it.
    stamps: BTreeMap<PathBuf, Option<Stamp>>,
    /// A subscription ends with its folder, which a checkout or a generator may replace.
    folder: Option<Folder>,
    subscription: Option<Subscription>,
    /// Why there is no subscription, until the user has been told.
    refusal: Option<notify::Error>,
    last_scan: Instant,
    scan_time: Duration,
}

#[derive(PartialEq)]
struct Folder {
    real_path: PathBuf,
    created: Option<SystemTime>,
}

struct Subscription {
    _notifier: RecommendedWatcher,
    events: Receiver<notify::Result<notify::Event>>,
}

impl Folder {
    fn at(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok().filter(|found| found.is_dir())?;
        Some(Self {
            real_path: dunce::canonicalize(path).ok()?,
            created: metadata.created().ok(),
        })
    }
}

impl Subscription {
    fn to(folder: &Folder, scope: &Scope) -> notify::Result<Self> {
        let (sender, events) = mpsc::channel();
        let config = Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_follow_symlinks(scope.follows_links());
        let mut notifier = RecommendedWatcher::new(sender, config)?;
        let mode = if scope.is_recursive() {
            RecursiveMode::Recursive
        } else {
            RecursiveMode::NonRecursive
        };
        notifier.watch(&folder.real_path, mode)?;
        Ok(Self {
            _notifier: notifier,
            events,
        })
    }
}

impl WatchedTree {
    pub fn new(root: PathBuf, scope: Scope) -> Self {
        let mut tree = Self {
            root,
            scope,
            stamps: BTreeMap::new(),
            folder: None,
            subscription: None,
            refusal: None,
            last_scan: Instant::now(),
            scan_time: Duration::ZERO,
        };
        tree.subscribe();
        tree.scan_all();
        tree
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.stamps.keys()
    }

    /// What has changed since the last call, as far as that can be found out cheaply.
    pub fn changes(&mut self, events: &EventSender) -> Changes {
        if let Some(refusal) = self.refusal.take() {
            let root = self.root.display();
            let reason = match refusal.kind {
                ErrorKind::MaxFilesWatch => "its limit on watches has been reached".to_owned(),
                other => notify::Error::new(other).to_string(),
            };
            let text = format!("the system refuses to watch {root}, so it is polled: {reason}");
            warn(events, text);
        }
        let hints = self.take_hints();
        if Folder::at(&self.root) != self.folder || hints.contains(&self.root) {
            self.subscribe();
            return self.scan_all();
        }
        let since = Instant::now();
        let paths: Vec<PathBuf> = hints.iter().flat_map(|hint| self.scan(hint)).collect();
        if paths.is_empty() && self.is_scan_due() {
            return self.scan_all();
        }
        Changes { paths, since }
    }

    fn is_scan_due(&self) -> bool {
        let pace = match self.subscription {
            Some(_) => DOUBLE_CHECKING,
            None => POLLING,
        };
        let pause = self.scan_time * pace.pause_per_scan;
        self.last_scan.elapsed() >= self.scan_time + pause.max(pace.shortest_pause)
    }

    fn subscribe(&mut self) {
        self.subscription = None;
        self.folder = Folder::at(&self.root);
        let Some(folder) = &self.folder else {
            return;
        };
        match Subscription::to(folder, &self.scope) {
            Ok(subscription) => self.subscription = Some(subscription),
            // A folder that has just gone is no refusal.
            Err(error) => self.refusal = self.root.is_dir().then_some(error),
        }
    }

    /// The places that the system says have changed. The root stands for anywhere.
    fn take_hints(&mut self) -> BTreeSet<PathBuf> {
        let mut hints = BTreeSet::new();
        let (Some(subscription), Some(folder)) = (&self.subscription, &self.folder) else {
            return hints;
        };
        for event in subscription.events.try_iter() {
            match event {
                Ok(event) if !event.need_rescan() => {
                    let paths = event.paths.iter();
                    let within = paths.filter_map(|one| one.strip_prefix(&folder.real_path).ok());
                    hints.extend(within.map(|path| self.root.join(path)));
                }
                // A new folder that cannot be read has nothing to watch.
                Err(error) if !matches!(error.kind, ErrorKind::MaxFilesWatch) => {}
                // Changes were missed, or there are no watches left for a new folder.
                _ => _ = hints.insert(self.root.clone()),
            }
        }
        hints.retain(|hint| {
            let mut below_root = hint.ancestors().take_while(|path| *path != self.root);
            !below_root.any(|path| self.scope.skips(&self.root, path))
        });
        hints
    }

    fn scan_all(&mut self) -> Changes {
        let since = std::mem::replace(&mut self.last_scan, Instant::now());
        let paths = self.scan(&self.root.clone());
        self.scan_time = self.last_scan.elapsed();
        Changes { paths, since }
    }

    /// Gives the paths at or below `start` that are not as they were.
    fn scan(&mut self, start: &Path) -> Vec<PathBuf> {
        let found = self.read(start);
        let from_start = self.stamps.range(start.to_owned()..);
        let mut changed = Vec::new();
        for (path, _) in from_start.take_while(|(path, _)| path.starts_with(start)) {
            if !found.contains_key(path) {
                changed.push(path.clone());
            }
        }
        changed.retain(|gone| self.scope.counts(&self.stamps.remove(gone).flatten()));
        for (path, stamp) in found {
            if self.stamps.get(&path) != Some(&stamp) {
                changed.extend(self.scope.counts(&stamp).then(|| path.clone()));
                self.stamps.insert(path, stamp);
            }
        }
        changed
    }

    fn read(&self, start: &Path) -> BTreeMap<PathBuf, Option<Stamp>> {
        let follows_links = self.scope.follows_links();
        let walk = WalkDir::new(start)
            .follow_links(follows_links)
            .follow_root_links(follows_links || start == self.root);
        let is_wanted =
            |entry: &DirEntry| entry.depth() == 0 || !self.scope.skips(&self.root, entry.path());
        let mut found = BTreeMap::new();
        for entry in walk.into_iter().filter_entry(is_wanted).flatten() {
            // A link to a file changes with that file.
            let target = entry
                .path_is_symlink()
                .then(|| entry.path().metadata().ok());
            let file = target.flatten().filter(Metadata::is_file);
            if let Some(metadata) = file.or_else(|| entry.metadata().ok()) {
                let stamp = (!metadata.is_dir()).then(|| Stamp::from(&metadata));
                found.insert(entry.into_path(), stamp);
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::Depth;
    use crate::explorer::effects::queue::{Event, channel};
    use crate::explorer::message::Message;
    use crate::explorer::state::Warning;

    #[test]
    fn a_folder_that_the_system_refuses_to_watch_is_polled_and_the_user_is_told() {
        let folder = tempfile::tempdir().unwrap();
        let mut tree = WatchedTree::new(folder.path().to_owned(), Scope::Cases(Depth::Any));
        tree.subscription = None;
        tree.refusal = Some(notify::Error::new(ErrorKind::MaxFilesWatch));
        let file = folder.path().join("command");
        std::fs::write(&file, "[]").unwrap();

        let (events, received) = channel();
        let deadline = Instant::now() + Duration::from_secs(30);
        while tree.changes(&events).paths != [file.clone()] {
            assert!(Instant::now() < deadline, "the change is never found");
            std::thread::yield_now();
        }
        let Ok(Event::Background(Message::Warning(Warning::FromWatcher(text)))) =
            received.try_recv()
        else {
            panic!("there is no warning");
        };
        assert!(text.contains("so it is polled"), "{text}");
    }
}
