//! A named pipe at which the shell waits: opening it to read blocks until it is opened to write.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::sandbox::process;

/// The shell comes to the gate just after its mark, but may have lost its turn in between.
const TRIES: u32 = 50;
const PAUSE: Duration = Duration::from_micros(100);

pub struct Gate(PathBuf);

impl Gate {
    /// `None` where there are no named pipes.
    pub fn make(folder: &Path) -> Option<Self> {
        let path = folder.join(".gate");
        process::make_named_pipe(&path).then_some(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// For a shell that is known to be on its way. If it is late, it must be let through later.
    pub fn let_through(&self) {
        for _ in 0..TRIES {
            if self.let_any_through() {
                return;
            }
            std::thread::sleep(PAUSE);
        }
    }

    /// Whether the shell was waiting.
    pub fn let_any_through(&self) -> bool {
        process::touch_named_pipe(&self.0)
    }
}
