//! What comes into `update`, and what goes out of it.

use std::time::Duration;

use crossterm::event::{KeyEvent, MouseEvent};
use ratatui::layout::Size;

use super::state::{
    EarlierComparison, EditRequest, ListProposal, LoadedCase, ReferenceResult, RunId, Verdict,
    Warning,
};
use crate::author::{CaseChange, Proposal, Refusal};
use crate::binary::{Binary, BinaryError, BinaryRequest};
use crate::case::{Location, Stream};
use crate::compare::Difference;
use crate::corpus::CaseRef;
use crate::run::{KnownPolicy, ListEdit};
use crate::shell::Stop;

pub enum Message {
    Key(KeyEvent),
    Paste(String),
    Mouse(MouseEvent),
    Resize(Size),
    /// This much time has passed since the last tick.
    Tick(Duration),
    /// The state as it is now has reached the screen.
    Drawn,
    CasesLoaded(Vec<LoadedCase>),
    /// Cases were loaded again after an edit or a change on disk.
    CasesChanged {
        changed: Vec<ChangedCase>,
        removed: Vec<String>,
    },
    /// A binary has gone, or is being written. `BinaryChanged` follows when it can run again.
    BinaryChanging,
    /// A binary has changed, or a file of the same program under a watched path.
    BinaryChanged,
    /// A file that transcripts may read, such as a `setup.sh` beside them.
    HelperChanged,
    /// With the reason.
    WatchFailed(String),
    Restored(Vec<RestoredCase>),
    /// Every stored result has been read once.
    AllRestored,
    /// The binaries, with their current versions and digests.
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
    ReferenceResolved(Result<Binary, BinaryError>),
    /// The answer to the request with this id, or why the reference cannot run.
    ReferenceRan {
        id: u64,
        result: Box<Result<ReferenceResult, String>>,
    },
    /// One more case of the request has run.
    ProposedOne,
    Proposed {
        request: EditRequest,
        /// One for each case of the request.
        proposals: Vec<Result<Proposal, Refusal>>,
    },
    Written(Vec<CaseChange>),
    Undone(Vec<CaseChange>),
    ComparedWithEarlier(Box<EarlierComparison>),
    ListProposed(Box<Result<ListProposal, String>>),
    ListWritten(ListEdit),
    ListUndone,
    /// Why an edit to the list of known failures was not written, or not undone.
    ListRefused(String),
    Warning(Warning),
    Error(String),
}

pub struct ChangedCase {
    pub case_ref: CaseRef,
    pub loaded: LoadedCase,
}

/// A result from a record, or from the memory of earlier runs.
pub struct RestoredCase {
    pub name: String,
    /// A record also brings the case.
    pub loaded: Option<LoadedCase>,
    pub verdict: Verdict,
}

pub enum CaseEvent {
    Started,
    StepStarted,
    Printed {
        step: usize,
        stream: Stream,
        bytes: Vec<u8>,
    },
    Finished(Box<FinishedCase>),
}

pub struct FinishedCase {
    /// The case as it was when it ran.
    pub loaded: LoadedCase,
    /// One for each binary.
    pub verdicts: Vec<Verdict>,
    pub differences: Vec<Difference>,
}

#[derive(Debug, PartialEq)]
pub enum Effect {
    /// Replaces any run that is under way.
    Run {
        run: RunId,
        cases: Vec<CaseRef>,
        binaries: Vec<Binary>,
    },
    /// Reads the stored result of the case with this name.
    LoadDetails(String),
    /// Reads the results that are remembered for this binary.
    Recall(Binary),
    /// For the current case.
    CompareWithEarlier,
    Resolve(BinaryRequest),
    /// Stops a run, or the search for a binary.
    Cancel,
    /// Plans an edit of each case from its result. A run that is under way goes on.
    Propose(EditRequest),
    CancelProposal,
    ResolveReference(BinaryRequest),
    /// Works on the request that the state awaits. A run that is under way goes on.
    RunReference,
    /// Stops either of those two.
    CancelReference,
    Write(Vec<CaseChange>),
    Undo(Vec<CaseChange>),
    /// Plans an edit to the list of known failures. `CancelProposal` stops it.
    ProposeList,
    WriteList(ListEdit),
    UndoList(ListEdit),
    /// For the runs from now on.
    UseKnown(KnownPolicy),
    Edit {
        case_ref: CaseRef,
        at: Location,
    },
    Shell {
        case_ref: CaseRef,
        stop: Stop,
        binary: Binary,
    },
    Copy(String),
    Watch,
    StopWatching,
    Suspend,
    Repaint,
    /// Whether the explorer gets the mouse, or leaves it to the terminal.
    CaptureMouse(bool),
    Quit,
}
