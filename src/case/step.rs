//! One thing that a case does.

use super::{Location, Operation, ScriptLine};
use crate::text::{Bytes, shell_line, visible};

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub action: Action,
    /// Where it is written, in a format that gives each step lines of its own.
    pub at: Option<Location>,
    /// The prose that stands just before it.
    pub comment: String,
}

/// All the steps of a case have the same kind of action.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// One run of the binary under test, with arguments whose tokens are not yet filled in.
    Binary { arguments: Vec<String> },
    /// Code for the one shell of the case. It ends in a line break.
    Shell { code: Bytes },
    /// A command and the checks that follow it. A script that starts with checks has no command
    /// in its first step.
    Script { lines: Vec<ScriptLine> },
}

impl Step {
    pub fn of_binary(arguments: Vec<String>) -> Self {
        Self {
            action: Action::Binary { arguments },
            at: None,
            comment: String::new(),
        }
    }

    /// Empty unless the step is a run of the binary.
    pub fn arguments(&self) -> &[String] {
        match &self.action {
            Action::Binary { arguments } => arguments,
            Action::Shell { .. } | Action::Script { .. } => &[],
        }
    }

    /// The command as it is written, line by line. `None` for a run of the binary.
    pub fn source(&self) -> Option<&[u8]> {
        match &self.action {
            Action::Binary { .. } => None,
            Action::Shell { code } => Some(code.strip_suffix(b"\n").unwrap_or(code)),
            Action::Script { lines } => lines.first().map(|line| line.text.as_bytes()),
        }
    }

    /// Whether it holds the checks that a script starts with, and so has no command.
    pub fn is_only_checks(&self) -> bool {
        let is_check = |line: &ScriptLine| matches!(line.operation, Operation::Check(_));
        matches!(&self.action, Action::Script { lines } if lines.iter().all(is_check))
    }

    /// As harmless text on one line. A run of the binary shows only its arguments.
    pub fn summary(&self) -> String {
        let Some(source) = self.source() else {
            return shell_line(self.arguments());
        };
        match memchr::memchr(b'\n', source) {
            Some(end) => format!("{} …", visible(&source[..end])),
            None => visible(source),
        }
    }
}
