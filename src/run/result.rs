//! What became of one case.

use std::sync::{Arc, OnceLock};

use super::KnownFailures;
use crate::binary::Binary;
use crate::case::Case;
use crate::disk::Node;
use crate::observation::{Check, Halt, Observation};
use crate::sandbox::CancelToken;
use crate::text::visible;
use crate::verdict::{Evidence, Outcome, StepsNeverRan, Symptoms, all_hold};

/// Ordered from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Pass,
    /// It failed, as a list of known failures said it would.
    Xfail,
    /// The case itself asked for that.
    Skipped,
    /// It was left out because another case had failed.
    NotRun,
    Unfinished,
    /// It passed, though listed as a known failure.
    Xpass,
    Flaky,
    Fail,
}

impl Status {
    pub fn fails_the_run(self) -> bool {
        matches!(self, Self::Xpass | Self::Flaky | Self::Fail)
    }

    pub fn has_verdict(self) -> bool {
        !matches!(self, Self::Skipped | Self::NotRun | Self::Unfinished)
    }

    /// Whether the case had its turn. One that skips itself has, though it gets no verdict.
    pub fn is_finished(self) -> bool {
        !matches!(self, Self::NotRun | Self::Unfinished)
    }

    /// Whether every expectation held, listed or not.
    pub fn held(self) -> bool {
        matches!(self, Self::Pass | Self::Xpass)
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Pass => "PASS",
            Self::Xfail => "XFAIL",
            Self::Xpass => "XPASS",
            Self::Flaky | Self::Fail => "FAIL",
            Self::Skipped | Self::NotRun => "SKIP",
            Self::Unfinished => "UNFINISHED",
        }
    }
}

/// How the attempts of a repeated case went.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flakiness {
    pub failed: u32,
    pub attempts: u32,
}

impl Flakiness {
    /// An attempt that was skipped does not count.
    pub fn count(&mut self, attempt: Status) {
        if !attempt.has_verdict() {
            return;
        }
        self.attempts += 1;
        if !attempt.held() {
            self.failed += 1;
        }
    }

    pub fn is_flaky(self) -> bool {
        0 < self.failed && self.failed < self.attempts
    }
}

#[derive(Clone, Debug)]
pub struct CaseResult {
    pub case: Arc<Case>,
    pub status: Status,
    /// The reason, if the case is listed as a known failure.
    pub known: Option<String>,
    pub flakiness: Option<Flakiness>,
    pub millis: u64,
    pub observation: Observation,
    pub outcomes: Vec<Outcome>,
    /// The binary that gave this result, if that is not the one which the run as a whole names.
    pub binary: Option<Binary>,
    /// Filled when [`evidence`](Self::evidence) is first asked for.
    pub cached_evidence: OnceLock<Arc<Evidence>>,
}

impl CaseResult {
    pub fn new(case: Arc<Case>, observation: Observation, outcomes: Vec<Outcome>) -> Self {
        Self {
            status: status_of(observation.halt.as_ref(), &outcomes, false),
            case,
            known: None,
            flakiness: None,
            millis: 0,
            observation,
            outcomes,
            binary: None,
            cached_evidence: OnceLock::new(),
        }
    }

    /// Sets the status as this list of known failures has it.
    pub fn apply_known_failures(&mut self, list: &KnownFailures) {
        self.known = list.reason(&self.case.name).map(str::to_owned);
        if self.flakiness.is_none() {
            let halt = self.observation.halt.as_ref();
            self.status = status_of(halt, &self.outcomes, self.known.is_some());
        }
    }

    /// The first call works it out, which can take a few seconds.
    pub fn evidence(&self) -> &Evidence {
        self.explain(&CancelToken::default())
    }

    /// As [`evidence`](Self::evidence). If it is cancelled, some failures stay unexplained.
    pub fn explain(&self, cancel: &CancelToken) -> &Evidence {
        self.cached_evidence.get_or_init(|| {
            let is_cancelled = || cancel.is_cancelled();
            Arc::new(Evidence::gather(
                &self.case,
                &self.observation,
                &self.outcomes,
                &is_cancelled,
            ))
        })
    }

    /// The steps that were left out because an earlier one exited non-zero. A case can still pass.
    pub fn steps_never_ran(&self) -> Option<StepsNeverRan> {
        StepsNeverRan::of(&self.case, &self.observation)
    }

    /// The bytes of output and of files that it holds.
    pub fn content_size(&self) -> usize {
        let observation = &self.observation;
        let mut nodes: Vec<&Node> = self.case.files.iter().map(|(_, node)| node).collect();
        nodes.extend(observation.readings.values().flatten());
        let sights = observation.checks.values().flat_map(Check::sights);
        nodes.extend(sights.filter_map(|sight| sight.node.as_ref()));
        for snapshots in observation.snapshots.iter().chain(&observation.home) {
            nodes.extend(snapshots.initial.iter().map(|(_, node)| node));
            let changes = snapshots.steps.iter().flatten();
            nodes.extend(changes.filter_map(|change| change.node.as_ref()));
        }
        let files = nodes.into_iter().filter_map(Node::content);
        let outputs = observation.steps.iter().map(|step| &step.output);
        let streams = outputs.flat_map(|output| [&output.stdout, &output.stderr]);
        files.chain(streams).map(|bytes| bytes.len()).sum()
    }

    pub fn mismatches(&self) -> impl Iterator<Item = &Outcome> {
        self.outcomes.iter().filter(|outcome| !outcome.holds)
    }

    /// Whether the status could have come from these outcomes, which a stored result must show.
    pub fn is_consistent(&self) -> bool {
        let halt = self.observation.halt.as_ref();
        let judged = status_of(halt, &self.outcomes, self.known.is_some());
        // Only these let a run succeed.
        !matches!(self.status, Status::Pass | Status::Xfail | Status::Skipped)
            || self.status == judged
    }

    /// What it can share with other results. For a failure it needs the evidence.
    pub fn symptoms(&self) -> Arc<Symptoms> {
        match self.status {
            Status::Pass | Status::Skipped | Status::NotRun | Status::Unfinished => Arc::default(),
            Status::Xpass => Arc::new(Symptoms::of_unexpected_pass()),
            // Only a record that was edited can say that such a result failed.
            _ if self.observation.halt.is_none() && all_hold(&self.outcomes) => {
                Arc::new(Symptoms::unknown())
            }
            Status::Xfail | Status::Flaky | Status::Fail => Arc::clone(&self.evidence().symptoms),
        }
    }

    /// Why it failed, as a sentence without ids or anything else that varies between runs.
    pub fn cause(&self) -> Option<String> {
        self.symptoms().summary().filter(|_| !self.status.held())
    }

    /// What halted it or else its first failed expectation, whether or not that was expected.
    pub fn first_failure(&self) -> Option<String> {
        let Some(halt) = &self.observation.halt else {
            return self.mismatches().next().map(ToString::to_string);
        };
        if *halt == Halt::Broken
            && let Some(error) = self.case.errors.first()
        {
            return Some(error.to_string());
        }
        let steps = &self.observation.steps;
        let last_step = steps
            .len()
            .checked_sub(1)
            .and_then(|last| self.case.steps.get(last));
        Some(match last_step.and_then(|step| step.at.as_ref()) {
            _ if matches!(halt, Halt::Skipped { .. }) => halt.to_string(),
            Some(at) => format!("{at}: {halt}"),
            None if steps.last().is_some_and(|last| last.exit.is_none()) => {
                format!("step {}: {halt}", steps.len())
            }
            None => halt.to_string(),
        })
    }

    /// One printable line that accounts for the status. `None` for a pass. For a failure it
    /// needs the [`evidence`](Self::evidence).
    pub fn reason(&self) -> Option<String> {
        let listed = visible(self.known.as_deref().unwrap_or_default());
        let cause = || match self.observation.halt {
            Some(_) => self.first_failure().unwrap_or_default(),
            None => self.evidence().headline().unwrap_or_default(),
        };
        Some(match (self.status, self.flakiness) {
            (Status::Pass, _) => return None,
            (Status::Xfail, _) => listed,
            (Status::Xpass, _) => {
                format!("passes, so take it off the list of known failures ({listed})")
            }
            (_, Some(Flakiness { failed, attempts })) => {
                format!("flaky, failed {failed} of {attempts} attempts: {}", cause())
            }
            (_, None) => cause(),
        })
    }
}

fn status_of(halt: Option<&Halt>, outcomes: &[Outcome], is_listed: bool) -> Status {
    match halt {
        Some(Halt::Cancelled) => Status::Unfinished,
        Some(Halt::NotRun) => Status::NotRun,
        Some(Halt::Skipped { .. }) => Status::Skipped,
        // A list of known failures excuses a wrong answer, never the lack of one.
        Some(_) => Status::Fail,
        None if !outcomes.iter().all(Outcome::is_judged) => Status::Fail,
        None => match (all_hold(outcomes), is_listed) {
            (true, false) => Status::Pass,
            (true, true) => Status::Xpass,
            (false, false) => Status::Fail,
            (false, true) => Status::Xfail,
        },
    }
}
