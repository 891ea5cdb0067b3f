//! One case in the list: what is on disk, and what is known of its runs.

use std::sync::Arc;

use crate::author::{lint, lint_on_disk};
use crate::binary::Binary;
use crate::case::Case;
use crate::compare::Difference;
use crate::corpus::CaseRef;
use crate::disk::TreePath;
use crate::format::Finding;
use crate::observation::Streams;
use crate::run::{CaseResult, Status};
use crate::text::Lines;
use crate::verdict::{Coverage, Explanation, Transcript};

/// A case as it was last read.
pub struct Reading {
    pub case: Arc<Case>,
    pub sha256: String,
    pub findings: Vec<Finding>,
    /// Its description, tags and arguments, in lower case, for the filter.
    pub words: String,
}

impl Reading {
    /// For a case on disk: where it lies, and the files in the corpus that Git ignores.
    pub fn new(case: Arc<Case>, on_disk: Option<(&CaseRef, &[TreePath])>) -> Self {
        let words = std::iter::once(&case.description)
            .chain(&case.tags)
            .chain(case.steps.iter().flat_map(|step| &step.arguments));
        Self {
            sha256: case.files.digest(),
            findings: [
                lint(&case),
                on_disk
                    .map(|(place, ignored)| lint_on_disk(place, &case, ignored))
                    .unwrap_or_default(),
            ]
            .concat(),
            words: words.map(|word| word.to_lowercase() + " ").collect(),
            case,
        }
    }
}

/// A result with all that is costly to work out about it. Made off the screen's thread.
pub struct Inspection {
    pub result: CaseResult,

    pub streams: Streams<Arc<Lines>>,
    pub steps: Vec<Streams<Arc<Lines>>>,

    pub coverage: Coverage,
}

impl Inspection {
    fn new(result: CaseResult) -> Self {
        let transcript = &result.evidence().transcript;
        let part = |step| {
            Streams::from_fn(|stream| {
                Arc::new(Lines::of_part(
                    transcript.text(stream).clone(),
                    transcript.part(stream, step),
                ))
            })
        };
        Self {
            streams: Streams::from_fn(|stream| {
                Arc::new(Lines::new(transcript.text(stream).clone()))
            }),
            steps: (0..result.observation.steps.len()).map(part).collect(),

            coverage: Coverage::new(&result.case, transcript),
            result,
        }
    }

    pub fn transcript(&self) -> &Transcript {
        &self.result.evidence().transcript
    }

    /// For the expectation at this position in the case.
    pub fn explanation(&self, index: usize) -> Option<&Explanation> {
        let expectation = self.result.case.expectations.get(index)?;
        self.result.evidence().at(&expectation.place)
    }
}

pub struct Verdict {
    pub status: Status,
    pub millis: u64,
    pub case_sha256: String,
    pub binary_sha256: Option<String>,
    pub is_recorded: bool,
    /// `None` if only the status was remembered.
    pub inspection: Option<Arc<Inspection>>,
}

impl Verdict {
    pub fn new(result: CaseResult, binary_sha256: Option<String>) -> Self {
        Self {
            status: result.status,
            millis: result.millis,
            case_sha256: result.case.files.digest(),
            binary_sha256,
            is_recorded: false,
            inspection: Some(Arc::new(Inspection::new(result))),
        }
    }
}

#[derive(Default)]
pub enum Progress {
    #[default]
    Idle,
    Queued,
    /// The end of what each step has printed so far.
    Running(Vec<Streams<Vec<u8>>>),
}

#[derive(Default)]
pub struct Entry {
    pub name: String,
    /// `None` for a recorded case that is not at hand.
    pub place: Option<CaseRef>,
    pub reading: Option<Reading>,
    /// One for each binary, once it has run.
    pub verdicts: Vec<Verdict>,
    pub differences: Vec<Difference>,
    pub progress: Progress,
    pub is_marked: bool,
    /// Goes up with every change, and with every new verdict.
    pub revision: u64,
    pub runs: u64,
}

impl Entry {
    pub fn at(place: CaseRef) -> Self {
        Self {
            name: place.name.clone(),
            place: Some(place),
            ..Self::default()
        }
    }

    pub fn is_broken(&self) -> bool {
        self.reading
            .as_ref()
            .is_some_and(|reading| !reading.case.errors.is_empty())
    }

    /// Where the case lies on disk, unless what is shown of it comes from a record.
    pub fn own_place(&self) -> Option<&CaseRef> {
        self.place
            .as_ref()
            .filter(|_| self.verdicts.iter().all(|verdict| !verdict.is_recorded))
    }

    /// When binaries are compared, that means that they differ.
    pub fn has_failed(&self) -> bool {
        match &self.verdicts[..] {
            [] => self.is_broken(),
            [only] => only.status.fails_the_run(),
            _ => !self.differences.is_empty(),
        }
    }

    /// What has changed since its verdict, if anything.
    pub fn staleness(&self, binaries: &[Binary]) -> Option<&'static str> {
        let verdict = self
            .verdicts
            .first()
            .filter(|verdict| !verdict.is_recorded)?;
        if self
            .reading
            .as_ref()
            .is_some_and(|reading| reading.sha256 != verdict.case_sha256)
        {
            return Some("case");
        }
        binaries
            .iter()
            .zip(&self.verdicts)
            .any(|(binary, verdict)| binary.sha256 != verdict.binary_sha256)
            .then_some("binary")
    }
}
