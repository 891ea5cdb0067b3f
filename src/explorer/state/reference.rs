//! The reference: a binary that shows what right looks like.
//!
//! Its results are kept apart from the list of cases, so that nothing which counts, remembers or
//! blesses a result can reach them.

use std::sync::Arc;

use super::{Details, Entry, ResultDetails, State, held_bytes};
use crate::binary::{Binary, BinaryRequest};
use crate::compare::Pair;
use crate::corpus::CaseRef;
use crate::disk::{Node, TreePath};

/// For the results of all the cases but the one that was looked at last.
pub const MOST_REFERENCE_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Reference {
    /// The project's reference, until it is first needed.
    pub untried: Option<BinaryRequest>,
    pub binary: Option<Binary>,
    pub is_shown: bool,
    /// What is being worked on in the background.
    pub awaited: Option<ReferenceRequest>,
    pub requests_made: u64,
    /// At most one for each case, the oldest first.
    answers: Vec<Answer>,
    /// The case that was last checked against the disk. Any other may have changed unnoticed.
    checked_case: Option<String>,
}

#[derive(Clone)]
pub struct ReferenceRequest {
    pub id: u64,
    pub case_ref: CaseRef,
    /// Of the case as the explorer last read it.
    pub case_sha256: String,
    /// The user's own result, to compare with.
    pub yours: Option<Arc<ResultDetails>>,
}

/// One run of one case by the reference.
#[derive(Clone)]
pub struct ReferenceRun {
    pub binary: Binary,
    pub case_sha256: String,
    pub details: Arc<ResultDetails>,
}

pub struct ReferenceResult {
    pub run: ReferenceRun,
    /// The reference's result and then the user's, if the user has one.
    pub pair: Option<Pair>,
}

/// A reference that is yet to be found: the project's, or the release that the bundled cases
/// describe. The user is asked before the latter is fetched.
pub struct ReferenceOffer {
    pub request: BinaryRequest,
    pub error: Option<String>,
    /// It is being looked for, or fetched.
    pub is_busy: bool,
}

/// What there is to show of the reference for the current case.
pub enum ReferenceStatus<'a> {
    Hidden,
    NoCase,
    /// The case is only in a record, and what a record holds is never run.
    NotOnDisk,
    Waiting,
    CannotRun(&'a str),
    Ready(&'a ReferenceResult),
}

struct Answer {
    request: ReferenceRequest,
    result: Result<ReferenceResult, String>,
    /// About how much memory it keeps in use.
    bytes: usize,
}

impl ReferenceRequest {
    /// Whether it is about this case, with the files that the case has now.
    pub fn is_about(&self, entry: &Entry) -> bool {
        let loaded = entry.loaded.as_ref();
        self.case_ref.name == entry.name && loaded.is_some_and(|one| one.sha256 == self.case_sha256)
    }

    fn compares(&self, yours: Option<&Arc<ResultDetails>>) -> bool {
        self.yours.as_ref().map(Arc::as_ptr) == yours.map(Arc::as_ptr)
    }
}

impl Reference {
    /// Lets the oldest results go if there are too many.
    pub fn add(&mut self, request: ReferenceRequest, result: Result<ReferenceResult, String>) {
        let name = &request.case_ref.name;
        self.checked_case = Some(name.clone());
        self.answers
            .retain(|one| one.request.case_ref.name != *name);
        let mut held: usize = self.answers.iter().map(|one| one.bytes).sum();
        while held > MOST_REFERENCE_BYTES {
            held -= self.answers.remove(0).bytes;
        }
        let mut bytes = request.yours.as_ref().map_or(0, |yours| yours.size);
        if let Ok(ReferenceResult { run, pair }) = &result {
            bytes += run.details.size;
            bytes += pair.as_ref().map_or(0, diff_bytes);
        }
        self.answers.push(Answer {
            request,
            result,
            bytes,
        });
    }

    pub fn show(&mut self) {
        self.is_shown = true;
        self.checked_case = None;
    }

    /// The case or the reference may have changed since.
    pub fn last_run(&self, name: &str) -> Option<&ReferenceRun> {
        Some(&self.answer(name)?.result.as_ref().ok()?.run)
    }

    fn answer(&self, name: &str) -> Option<&Answer> {
        let mut answers = self.answers.iter();
        answers.find(|answer| answer.request.case_ref.name == name)
    }
}

/// The diffs of the whole streams hold about as much again as those of the steps.
fn diff_bytes(pair: &Pair) -> usize {
    2 * held_bytes(&[], &pair.differences)
}

impl State {
    pub fn reference_status(&self) -> ReferenceStatus<'_> {
        if !self.reference.is_shown {
            return ReferenceStatus::Hidden;
        }
        let Some(entry) = self.list.current() else {
            return ReferenceStatus::NoCase;
        };
        if entry.case_ref.is_none() {
            return ReferenceStatus::NotOnDisk;
        }
        let is_current = |answer: &&Answer| {
            answer.request.is_about(entry) && answer.request.compares(self.details())
        };
        match self.reference.answer(&entry.name).filter(is_current) {
            None => ReferenceStatus::Waiting,
            Some(answer) => match &answer.result {
                Ok(result) => ReferenceStatus::Ready(result),
                Err(error) => ReferenceStatus::CannotRun(error),
            },
        }
    }

    /// Whether the current case needs a result of the reference, or a check that it has the right
    /// one. A result stays on the screen while it is checked.
    pub fn needs_reference(&self) -> bool {
        match self.reference_status() {
            ReferenceStatus::Hidden | ReferenceStatus::NoCase | ReferenceStatus::NotOnDisk => false,
            ReferenceStatus::Waiting => true,
            ReferenceStatus::CannotRun(_) | ReferenceStatus::Ready(_) => {
                let name = self.list.current().map(|entry| &entry.name);
                self.reference.checked_case.as_ref() != name
            }
        }
    }

    pub fn is_only_reference_running(&self) -> bool {
        !self.is_running() && self.reference.is_shown && self.reference.awaited.is_some()
    }

    /// What the reference left at this path, if the reference is shown.
    pub fn reference_node(&self, path: &TreePath) -> Option<Node> {
        let ReferenceStatus::Ready(result) = self.reference_status() else {
            return None;
        };
        let observation = &result.run.details.result.observation;
        observation.last_tree().get(path).cloned()
    }

    /// `None` while the current case or its stored result is still being read.
    pub fn reference_request(&self) -> Option<ReferenceRequest> {
        let entry = self.list.current()?;
        let verdict = self.verdict();
        if verdict.is_some_and(|verdict| matches!(verdict.details, Details::Stored)) {
            return None;
        }
        Some(ReferenceRequest {
            id: self.reference.requests_made + 1,
            case_ref: entry.case_ref.clone()?,
            case_sha256: entry.loaded.as_ref()?.sha256.clone(),
            yours: self.details().cloned(),
        })
    }

    /// Whether the current case is one of the bundled ones, which a published release passes.
    pub fn can_offer_reference(&self) -> bool {
        let is_on_disk = |entry: &Entry| entry.case_ref.is_some();
        self.origin.folder.is_none() && self.list.current().is_some_and(is_on_disk)
    }
}
