//! Everything that one run of one case showed.

mod exit;
mod probe;
mod snapshots;

use std::fmt;
use std::ops::{Index, IndexMut};
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::exit::Exit;
pub use self::probe::{MOST_PROBED_BYTES, Probe, ProbeKind};
pub use self::snapshots::Snapshots;
use crate::case::{Stream, Tokens};
use crate::disk::{Tree, TreePath};
use crate::text::{Bytes, duration, size, visible};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Observation {
    pub tokens: Tokens,
    /// The steps that started.
    pub steps: Vec<StepResult>,
    pub halt: Option<Halt>,
    pub probes: Vec<Probe>,
    /// The result's files, listed only if one that was asked for is missing.
    pub listing: Vec<TreePath>,
    pub history: Option<Snapshots>,
    /// The working directory, if it was left in place.
    pub kept: Option<PathBuf>,
}

impl Observation {
    pub fn halted(halt: Halt) -> Self {
        Self {
            halt: Some(halt),
            ..Self::default()
        }
    }

    /// How the last step that started ended, unless it was cut short.
    pub fn last_exit(&self) -> Option<&Exit> {
        self.steps.last()?.exit.as_ref()
    }

    /// The working directory at the end. Empty if no snapshots were taken.
    pub fn last_tree(&self) -> Tree {
        self.history
            .as_ref()
            .map(Snapshots::last)
            .unwrap_or_default()
    }

    /// The file's content, read through links.
    pub fn content(&self, path: &TreePath) -> Option<&Bytes> {
        self.probe(path, ProbeKind::Content)?
            .reading
            .as_ref()?
            .content()
    }

    pub fn probe(&self, path: &TreePath, question: ProbeKind) -> Option<&Probe> {
        let found = self
            .probes
            .binary_search_by(|probe| (&probe.path, probe.question).cmp(&(path, question)));
        found.ok().map(|index| &self.probes[index])
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StepResult {
    /// `None` if it was cut short.
    pub exit: Option<Exit>,
    pub output: Streams<Bytes>,
    pub millis: u64,
    /// A background child still held its output when the case ended.
    pub leaked: bool,
}

impl StepResult {
    pub fn succeeded(&self) -> bool {
        self.exit == Some(Exit::Code(0))
    }

    pub fn ending(&self) -> String {
        self.exit
            .as_ref()
            .map_or("was cut short".to_owned(), ToString::to_string)
    }
}

/// One value for each output stream.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Streams<T> {
    pub stdout: T,
    pub stderr: T,
}

impl<T> Streams<T> {
    pub fn from_fn(mut value: impl FnMut(Stream) -> T) -> Self {
        Self {
            stdout: value(Stream::Stdout),
            stderr: value(Stream::Stderr),
        }
    }
}

impl<T> Index<Stream> for Streams<T> {
    type Output = T;

    fn index(&self, stream: Stream) -> &T {
        match stream {
            Stream::Stdout => &self.stdout,
            Stream::Stderr => &self.stderr,
        }
    }
}

impl<T> IndexMut<Stream> for Streams<T> {
    fn index_mut(&mut self, stream: Stream) -> &mut T {
        match stream {
            Stream::Stdout => &mut self.stdout,
            Stream::Stderr => &mut self.stderr,
        }
    }
}

/// Why a case did not run to its end. No such case passes, whatever it expects.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Halt {
    Broken,
    Setup {
        error: String,
    },
    Fixture {
        error: String,
    },
    NotStarted {
        error: String,
    },
    TimedOut {
        millis: u64,
    },
    TooMuchOutput {
        stream: Stream,
        limit: u64,
    },
    Stopped,
    Lost {
        error: String,
    },
    Cancelled,
    /// Left out because another case had failed.
    Skipped,
}

impl fmt::Display for Halt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Broken => write!(f, "the case is broken"),
            Self::Setup { error } => {
                write!(
                    f,
                    "could not prepare the working directory: {}; check TMPDIR",
                    visible(error)
                )
            }
            Self::Fixture { error } => write!(
                f,
                "git-fixture.json gives no repository: {}",
                visible(error)
            ),
            Self::NotStarted { error } => {
                write!(f, "could not start the binary: {}", visible(error))
            }
            Self::TimedOut { millis } => write!(
                f,
                "timed out after {}",
                duration(Duration::from_millis(*millis))
            ),
            Self::TooMuchOutput { stream, limit } => {
                write!(f, "passed the output limit of {} on {stream}", size(*limit))
            }
            Self::Stopped => write!(f, "the process stopped itself, and nothing resumed it"),
            Self::Lost { error } => write!(f, "lost track of the process: {}", visible(error)),
            Self::Cancelled => write!(f, "did not finish"),
            Self::Skipped => write!(f, "not run, because another case failed first"),
        }
    }
}
