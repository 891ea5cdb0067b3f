//! Where the shell waits between steps. Opening a named pipe to read blocks until it has a writer.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::sandbox::process::{make_named_pipe, touch_named_pipe};

/// The shell comes to the gate just after its mark, but may have lost its turn in between.
const TRIES: u32 = 50;
const PAUSE: Duration = Duration::from_micros(100);
/// Looking for a shell that has come unannounced lets it through, and so is done seldom.
const LOOK_INTERVAL: Duration = Duration::from_secs(1);

pub struct Gate {
    /// They take turns. A quick step could otherwise end while its pipe was still open.
    pipes: [PathBuf; 2],
    /// How many steps had run when it was last opened.
    opened_after: usize,
    last_look: Instant,
    /// Whether the shell has come without a mark, as it does once its output is redirected.
    is_unannounced: bool,
}

impl Gate {
    /// `None` where there are no named pipes.
    pub fn make(folder: &Path) -> Option<Self> {
        let pipes = [".even", ".odd"].map(|name| folder.join(name));
        pipes
            .iter()
            .all(|pipe| make_named_pipe(pipe))
            .then(|| Self {
                pipes,
                opened_after: 0,
                last_look: Instant::now(),
                is_unannounced: false,
            })
    }

    /// What the shell must open after this many steps.
    pub fn path(&self, steps: usize) -> &Path {
        &self.pipes[steps % 2]
    }

    /// For a shell that has printed its mark after this many steps.
    pub fn open(&mut self, steps: usize) {
        self.opened_after = steps;
        self.last_look = Instant::now();
        self.is_unannounced = false;
        for _ in 0..TRIES {
            if touch_named_pipe(self.path(steps)) {
                return;
            }
            std::thread::sleep(PAUSE);
        }
    }

    /// Call this while the shell is silent, since it may have come late or unannounced.
    pub fn release_straggler(&mut self) {
        touch_named_pipe(self.path(self.opened_after));
        if self.is_unannounced || self.last_look.elapsed() >= LOOK_INTERVAL {
            self.is_unannounced |= touch_named_pipe(self.path(self.opened_after + 1));
            self.last_look = Instant::now();
        }
    }
}
