//! The binaries, which are polled, since a build may delete their whole folder.

use std::time::Instant;

use super::settling::SETTLE_TIME;
use crate::binary::{Binary, Stamp};
use crate::explorer::effects::queue::EventSender;
use crate::explorer::message::Message;
use crate::sandbox::process::is_open_for_writing;

pub struct WatchedBinaries {
    binaries: Vec<Binary>,
    stamps: Vec<Option<Stamp>>,
    /// When one last changed, until that has been reported.
    changed: Option<Instant>,
}

impl WatchedBinaries {
    pub fn new(binaries: &[Binary]) -> Self {
        Self {
            binaries: binaries.to_vec(),
            stamps: binaries.iter().map(|one| one.stamp.clone()).collect(),
            changed: None,
        }
    }

    pub fn check(&mut self, events: &EventSender) {
        let stamps: Vec<_> = self
            .binaries
            .iter()
            .map(|one| Stamp::of(&one.path))
            .collect();
        if stamps != self.stamps {
            self.stamps = stamps;
            if self.changed.replace(Instant::now()).is_none() {
                events.send(Message::BinaryChanging);
            }
        }
        let has_settled = self.changed.is_some_and(|at| at.elapsed() >= SETTLE_TIME);
        if has_settled && self.binaries.iter().all(is_complete) {
            self.changed = None;
            events.send(Message::BinaryChanged);
        }
    }
}

fn is_complete(binary: &Binary) -> bool {
    let has_content = binary.path.metadata().is_ok_and(|file| file.len() > 0);
    has_content && binary.is_in_place() && !is_open_for_writing(&binary.path)
}
