//! What is known of one run of one case by one binary.

use std::sync::Arc;

use crate::observation::Streams;
use crate::run::{CaseResult, Status};
use crate::text::Lines;
use crate::verdict::{Coverage, Transcript};

pub struct Verdict {
    pub status: Status,
    pub millis: u64,
    pub case_sha256: String,
    pub binary_sha256: Option<String>,
    /// It comes from a record that the user opened.
    pub is_recorded: bool,
    /// `None` if only the status was remembered.
    pub details: Option<Arc<ResultDetails>>,
}

/// A result with all that is costly to work out about it. Made off the screen's thread.
pub struct ResultDetails {
    pub result: CaseResult,
    /// The lines of the transcript.
    pub streams: Streams<Arc<Lines>>,
    /// The same lines, for each step that started.
    pub steps: Vec<Streams<Arc<Lines>>>,
    pub coverage: Coverage,
}

impl Verdict {
    pub fn new(result: CaseResult, binary_sha256: Option<String>) -> Self {
        Self {
            status: result.status,
            millis: result.millis,
            case_sha256: result.case.files.digest(),
            binary_sha256,
            is_recorded: false,
            details: Some(Arc::new(ResultDetails::new(result))),
        }
    }
}

impl ResultDetails {
    pub fn new(result: CaseResult) -> Self {
        let transcript = &result.evidence().transcript;
        let all_lines = |stream| Arc::new(Lines::new(transcript.text(stream).clone()));
        let lines_of_step = |step| {
            Streams::from_fn(|stream| {
                let part = transcript.part(stream, step);
                Arc::new(Lines::of_part(transcript.text(stream).clone(), part))
            })
        };
        let steps_run = result.observation.steps.len();
        Self {
            streams: Streams::from_fn(all_lines),
            steps: (0..steps_run).map(lines_of_step).collect(),
            coverage: Coverage::new(&result.case, transcript),
            result,
        }
    }

    pub fn transcript(&self) -> &Transcript {
        &self.result.evidence().transcript
    }
}
