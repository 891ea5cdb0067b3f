//! What comes into `update`, and what goes out of it.

use std::collections::BTreeMap;
use std::time::Duration;

use crossterm::event::{KeyEvent, MouseEvent};

use super::state::{Reading, Verdict};
use crate::author::{FileEdit, Refusal, Request};
use crate::binary::{Binary, BinaryError, BinaryRequest};
use crate::case::{Location, Stream};
use crate::compare::Difference;
use crate::corpus::CaseRef;

/// Tells a run's events from those of one that it replaced.
pub type RunId = u64;

pub enum Message {
    Key(KeyEvent),
    Paste(String),
    Mouse(MouseEvent),
    Resize(u16, u16),
    /// This much time has passed while something was under way.
    Tick(Duration),
    Read(Vec<Reading>),
    /// Read after an edit or a change on disk, so that what differs should run again.
    Changed {
        readings: Vec<(CaseRef, Reading)>,
        removed: Vec<String>,
    },
    BinaryChanged,
    Remembered(BTreeMap<String, Verdict>),
    Identified {
        binaries: Vec<Binary>,
        notices: Vec<String>,
    },
    Resolved(Result<Binary, BinaryError>),
    Case {
        run: RunId,
        name: String,
        event: CaseEvent,
    },
    RunEnded(RunId),
    Proposed {
        asked: EditRequest,
        edits: Result<Vec<FileEdit>, Refusal>,
    },
    Written {
        change: CaseChange,
        undone: bool,
    },
    Failed(String),
}

pub enum CaseEvent {
    Started,
    StepStarted,
    Printed {
        step: usize,
        stream: Stream,
        bytes: Vec<u8>,
    },
    /// One verdict for each binary.
    Finished {
        verdicts: Vec<Verdict>,
        differences: Vec<Difference>,
        reading: Box<Reading>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct CaseChange {
    pub place: CaseRef,
    pub edits: Vec<FileEdit>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EditRequest {
    pub place: CaseRef,
    pub request: Request,
}

#[derive(Debug, PartialEq)]
pub enum Effect {
    /// Replaces any run that is under way.
    Run {
        run: RunId,
        cases: Vec<CaseRef>,
        binaries: Vec<Binary>,
    },
    Cancel,
    Resolve(BinaryRequest),
    /// Plans an edit from the result that is shown. A run that is under way goes on.
    Propose(EditRequest),
    CancelProposal,
    Write {
        change: CaseChange,
        undo: bool,
    },
    Edit {
        place: CaseRef,
        at: Location,
    },
    Shell {
        place: CaseRef,
        steps: usize,
        binary: Binary,
    },
    Copy(String),
    /// `None` stops watching.
    Watch(Option<Vec<Binary>>),
    Suspend,
    Repaint,
    Quit,
}
