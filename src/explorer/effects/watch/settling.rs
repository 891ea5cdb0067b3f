//! Waiting until a save is over, for each file by itself, so that no file holds up another.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// A save or a build counts once its file has not changed for this long.
pub const SETTLE_TIME: Duration = Duration::from_millis(50);
/// A file that has not settled after this long is not waited for.
const PATIENCE: Duration = Duration::from_millis(500);
/// The same for one that some program still has open to write.
const PATIENCE_WHILE_OPEN: Duration = Duration::from_secs(5);

/// What one scan found.
pub struct Changes {
    pub paths: Vec<PathBuf>,
    /// They happened after this.
    pub since: Instant,
}

pub struct Change {
    pub path: PathBuf,
    /// It happened after this.
    pub since: Instant,
    /// The file is still changing.
    pub is_ongoing: bool,
}

#[derive(Default)]
pub struct Settling(BTreeMap<PathBuf, Pending>);

struct Pending {
    since: Instant,
    first_seen: Instant,
    last_seen: Instant,
}

impl Settling {
    pub fn add(&mut self, Changes { paths, since }: Changes) {
        let now = Instant::now();
        for path in paths {
            let pending = self.0.entry(path).or_insert(Pending {
                since,
                first_seen: now,
                last_seen: now,
            });
            // A save that goes on after a pause has not been changing all that time.
            if now - pending.last_seen >= PATIENCE {
                pending.first_seen = now;
            }
            pending.last_seen = now;
        }
    }

    pub fn take_settled(&mut self, now: Instant, is_open: impl Fn(&Path) -> bool) -> Vec<Change> {
        let mut settled = Vec::new();
        self.0.retain(|path, pending| {
            let is_ongoing = now - pending.last_seen < SETTLE_TIME;
            let waited = now - pending.first_seen;
            let must_wait = if is_ongoing {
                waited < PATIENCE
            } else {
                waited < PATIENCE_WHILE_OPEN && is_open(path)
            };
            if !must_wait {
                settled.push(Change {
                    path: path.clone(),
                    since: pending.since,
                    is_ongoing,
                });
            }
            must_wait
        });
        settled
    }
}
