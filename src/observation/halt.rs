//! Why a case did not run to its end.

use std::fmt;
use std::time::Duration;

use super::Exit;
use crate::case::Stream;
use crate::text::{duration, size, visible};

/// No halted case passes, whatever it expects.
#[derive(Clone, Debug, PartialEq)]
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
    NotRun,
    /// The case itself asked for that.
    Skipped {
        reason: String,
    },
    /// The shell of a transcript ended before its commands did.
    ShellEnded {
        exit: Exit,
    },
    /// The shell did not go through the commands of a transcript one after the other.
    OutOfStep,
    /// A line of a script cannot be carried out, negated or not.
    Script {
        error: String,
    },
}

impl From<std::io::Error> for Halt {
    fn from(error: std::io::Error) -> Self {
        Self::Setup {
            error: error.to_string(),
        }
    }
}

impl fmt::Display for Halt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = match self {
            Self::Broken => "the case is broken",
            Self::Setup { error } => {
                &format!("could not prepare the working directory: {error}; check TMPDIR")
            }
            Self::Fixture { error } => &format!("git-fixture.json gives no repository: {error}"),
            Self::NotStarted { error } => &format!("could not start the binary: {error}"),
            Self::TimedOut { millis } => {
                let limit = duration(Duration::from_millis(*millis));
                &format!("timed out after {limit}")
            }
            Self::TooMuchOutput { stream, limit } => {
                &format!("passed the output limit of {} on {stream}", size(*limit))
            }
            Self::Stopped => "the process stopped itself, and nothing resumed it",
            Self::Lost { error } => &format!("lost track of the process: {error}"),
            Self::Cancelled => "did not finish",
            Self::NotRun => "not run, because another case failed first",
            Self::Skipped { reason } => reason,
            Self::ShellEnded { exit } => {
                &format!("the shell {exit} before it had finished the commands")
            }
            Self::OutOfStep => {
                "the shell did not run the commands one after the other; \
                 close each quote and block within its own command, and leave stdout as it is"
            }
            Self::Script { error } => error,
        };
        f.write_str(&visible(message))
    }
}
