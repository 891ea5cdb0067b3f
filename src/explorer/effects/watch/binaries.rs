//! The binaries, which are polled, since a build may delete their whole folder.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::settling::SETTLE_TIME;
use crate::binary::{Binary, Stamp};
use crate::explorer::effects::queue::EventSender;
use crate::explorer::message::Message;
use crate::sandbox::process::is_open_for_writing;

pub struct WatchedBinaries {
    paths: Vec<PathBuf>,
    stamps: Vec<Option<Stamp>>,
    /// When one last changed, until that has been reported.
    changed: Option<Instant>,
}

impl WatchedBinaries {
    pub fn new(binaries: &[Binary]) -> Self {
        Self {
            paths: binaries.iter().map(|one| one.path.clone()).collect(),
            stamps: binaries.iter().map(|one| one.stamp.clone()).collect(),
            changed: None,
        }
    }

    pub fn check(&mut self, events: &EventSender) {
        let stamps: Vec<_> = self.paths.iter().map(|path| Stamp::of(path)).collect();
        if stamps != self.stamps {
            self.stamps = stamps;
            if self.changed.replace(Instant::now()).is_none() {
                events.send(Message::BinaryChanging);
            }
        }
        let has_settled = self.changed.is_some_and(|at| at.elapsed() >= SETTLE_TIME);
        if has_settled && self.paths.iter().all(|path| is_complete(path)) {
            self.changed = None;
            events.send(Message::BinaryChanged);
        }
    }
}

fn is_complete(binary: &Path) -> bool {
    let has_content = binary.metadata().is_ok_and(|file| file.len() > 0);
    has_content && which::which(binary).is_ok() && !is_open_for_writing(binary)
}
