//! What is known of one run of one case by one binary.

use std::ops::Range;
use std::sync::Arc;

use crate::case::Stream;
use crate::observation::{EnvId, Streams};
use crate::record::StoredResult;
use crate::run::{CaseResult, KnownFailures, Status};
use crate::text::Lines;
use crate::verdict::{Coverage, Passage, StepsNeverRan, Symptoms, Transcript};

/// About how much memory a path in a snapshot takes, apart from its content.
const BYTES_PER_PATH: usize = 128;

#[derive(Clone)]
pub struct Verdict {
    pub status: Status,
    /// `None` until a recorded result has been read.
    pub millis: Option<u64>,
    pub case_sha256: String,
    pub binary_sha256: Option<String>,
    pub env: EnvId,
    /// Set if every expectation held, though some steps never ran.
    pub passed_early: Option<StepsNeverRan>,
    /// For a failure whose details have been here. They stay when those are dropped.
    pub symptoms: Option<Arc<Symptoms>>,
    pub source: ResultSource,
    pub details: Details,
    /// Where the details can be read, for work in the background.
    pub stored: Option<StoredResult>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ResultSource {
    /// A run in this explorer.
    Run,
    /// The memory of earlier runs.
    Memory,
    /// That of the binary which ran last, while the user has chosen none.
    OtherMemory,
    /// A record that the user opened.
    Record,
    /// What a stored result is compared with: the one before it, or that of `--since`.
    Earlier,
}

/// The output and files behind a verdict, or why they are not here.
#[derive(Clone)]
pub enum Details {
    Held(Arc<ResultDetails>),
    /// They are on disk, and are loaded when the case is shown.
    Stored,
    /// They were let go, to stay within the limit.
    Dropped,
    /// Only the status was remembered, or the rest could not be read.
    NotKept,
}

/// A result with all that is costly to work out about it. Made off the screen's thread.
#[derive(Clone)]
pub struct ResultDetails {
    pub result: CaseResult,
    /// The lines of the transcript.
    pub streams: Streams<Arc<Lines>>,
    /// The same lines, for each step that started.
    pub steps: Vec<Streams<Arc<Lines>>>,
    /// The same lines again, for each step in the order in which they arrived.
    pub passages: Vec<Vec<PassageLines>>,
    pub coverage: Coverage,
    /// About how many bytes of memory it takes.
    pub size: usize,
}

#[derive(Clone)]
pub struct PassageLines {
    pub stream: Stream,
    pub lines: Arc<Lines>,
}

impl Verdict {
    /// With its details on disk.
    pub fn summary(result: &CaseResult, source: ResultSource, binary: Option<String>) -> Self {
        Self {
            status: result.status,
            millis: Some(result.millis),
            case_sha256: result.case.files.digest(),
            binary_sha256: binary,
            env: result.observation.env.id.clone(),
            passed_early: result.steps_never_ran().filter(|_| result.status.held()),
            symptoms: (!result.status.held()).then(|| result.symptoms()),
            source,
            details: Details::Stored,
            stored: None,
        }
    }

    pub fn with_details(result: CaseResult, source: ResultSource, binary: Option<String>) -> Self {
        let mut verdict = Self::summary(&result, source, binary);
        verdict.details = Details::Held(Arc::new(ResultDetails::new(result)));
        verdict
    }

    pub fn held_details(&self) -> Option<&Arc<ResultDetails>> {
        match &self.details {
            Details::Held(details) => Some(details),
            _ => None,
        }
    }

    pub fn held_bytes(&self) -> usize {
        self.held_details().map_or(0, |details| details.size)
    }

    /// Without its details, a failure is not excused, since it may be one that no list excuses.
    pub fn apply_known_failures(&mut self, name: &str, list: &KnownFailures) {
        let reason = list.reason(name);
        self.status = match (&mut self.details, self.status) {
            (Details::Held(details), _) => {
                if details.result.known.as_deref() != reason {
                    Arc::make_mut(details).result.apply_known_failures(list);
                }
                details.result.status
            }
            (_, Status::Pass) if reason.is_some() => Status::Xpass,
            (_, Status::Xpass) if reason.is_none() => Status::Pass,
            (_, Status::Xfail) if reason.is_none() => Status::Fail,
            (_, unchanged) => unchanged,
        };
    }

    pub fn drop_details(&mut self) {
        self.details = match self.source {
            ResultSource::Run => Details::Dropped,
            _ => Details::Stored,
        };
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
        let steps: Vec<_> = (0..steps_run).map(lines_of_step).collect();
        let passages_of_step = |step: usize| passage_lines(transcript, step, &steps[step]);
        Self {
            streams: Streams::from_fn(all_lines),
            passages: (0..steps_run).map(passages_of_step).collect(),
            steps,
            coverage: Coverage::new(&result.case, transcript).with_failures(result.evidence()),
            size: memory_size(&result),
            result,
        }
    }

    /// Only where `+` could add a check. A transcript checks every line.
    pub fn is_unchecked(&self, stream: Stream, line: &Range<usize>) -> bool {
        !self.result.case.format.is_single_file() && !self.coverage.covers_line(stream, line)
    }

    pub fn transcript(&self) -> &Transcript {
        &self.result.evidence().transcript
    }
}

/// `whole` has all the lines of the step, which most often are a passage already.
fn passage_lines(
    transcript: &Transcript,
    step: usize,
    whole: &Streams<Arc<Lines>>,
) -> Vec<PassageLines> {
    let with_lines = |Passage { stream, range }| {
        let lines = if range == whole[stream].part() {
            Arc::clone(&whole[stream])
        } else {
            Arc::new(Lines::of_part(transcript.text(stream).clone(), range))
        };
        PassageLines { stream, lines }
    };
    let passages = transcript.passages(step).into_iter();
    passages.map(with_lines).collect()
}

fn memory_size(result: &CaseResult) -> usize {
    let mut size = result.content_size();
    for stream in Stream::BOTH {
        // The transcript is a copy, unless it is just what one step printed.
        let text = result.evidence().transcript.text(stream);
        let mut steps = result.observation.steps.iter();
        if !steps.any(|step| step.output[stream].as_ptr() == text.as_ptr()) {
            size += text.len();
        }
    }
    let observation = &result.observation;
    for snapshots in observation.snapshots.iter().chain(&observation.home) {
        let changes: usize = snapshots.steps.iter().map(Vec::len).sum();
        size += (snapshots.initial.iter().count() + changes) * BYTES_PER_PATH;
    }
    size
}
