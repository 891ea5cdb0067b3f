//! What became of one case.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::case::Case;
use crate::observation::{Halt, Observation};
use crate::text::visible;
use crate::verdict::{self, Explanation, Outcome, Transcript};

/// Ordered from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Pass,
    /// It failed, as a list of known failures said it would.
    Xfail,
    Skipped,
    Unfinished,
    /// It passed, though listed as a known failure.
    Xpass,
    Flaky,
    Fail,
}

impl Status {
    pub fn fails_the_run(self) -> bool {
        self >= Self::Xpass
    }

    pub fn has_verdict(self) -> bool {
        !matches!(self, Self::Skipped | Self::Unfinished)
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
            Self::Skipped => "SKIP",
            Self::Unfinished => "UNFINISHED",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flakiness {
    pub failed: u32,
    pub attempts: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    #[serde(with = "as_files")]
    pub case: Arc<Case>,
    pub status: Status,
    /// The reason, if the case is listed as a known failure.
    pub known: Option<String>,
    pub flakiness: Option<Flakiness>,
    pub millis: u64,
    pub observation: Observation,
    pub outcomes: Vec<Outcome>,
}

impl CaseResult {
    pub fn judged(case: Arc<Case>, observation: Observation, known: Option<String>) -> Self {
        let outcomes = if observation.halt == Some(Halt::Cancelled) {
            Vec::new()
        } else {
            verdict::judge(&case, &observation)
        };
        let held = !outcomes.is_empty() && outcomes.iter().all(|outcome| outcome.holds);
        let is_judged = outcomes
            .iter()
            .all(|outcome| !matches!(outcome.actual, verdict::Actual::Unjudged { .. }));
        let status = match (&observation.halt, held, known.is_some() && is_judged) {
            (Some(Halt::Cancelled), ..) => Status::Unfinished,
            (Some(Halt::Skipped), ..) => Status::Skipped,
            // A list excuses a wrong answer, never the lack of one.
            (Some(_), ..) | (None, false, false) => Status::Fail,
            (None, false, true) => Status::Xfail,
            (None, true, false) => Status::Pass,
            (None, true, true) => Status::Xpass,
        };
        Self {
            case,
            status,
            known,
            flakiness: None,
            millis: 0,
            observation,
            outcomes,
        }
    }

    pub fn mismatches(&self) -> impl Iterator<Item = &Outcome> {
        self.outcomes.iter().filter(|outcome| !outcome.holds)
    }

    /// One for each outcome.
    pub fn explanations(&self, transcript: &Transcript) -> Vec<Explanation> {
        verdict::explain_all(&self.case, &self.observation, transcript, &self.outcomes)
    }

    /// Whether the status could have come from these outcomes, which a stored result must show.
    pub fn is_consistent(&self) -> bool {
        !self.status.held()
            || (self.observation.halt.is_none()
                && !self.outcomes.is_empty()
                && self.mismatches().next().is_none())
    }

    /// The first thing that went wrong, whether or not that was expected.
    pub fn cause(&self) -> Option<String> {
        match (
            &self.observation.halt,
            self.case.problems.first(),
            self.observation.steps.last(),
        ) {
            (Some(Halt::Broken), Some(problem), _) => Some(problem.to_string()),
            (Some(halt), _, Some(last)) if last.exit.is_none() => {
                Some(format!("step {}: {halt}", self.observation.steps.len()))
            }
            (Some(halt), ..) => Some(halt.to_string()),
            _ => self.mismatches().next().map(ToString::to_string),
        }
    }

    /// One harmless line that accounts for the status. `None` for a pass.
    pub fn reason(&self) -> Option<String> {
        let listed = || visible(self.known.as_deref().unwrap_or_default());
        match (self.status, self.flakiness) {
            (Status::Pass, _) => None,
            (Status::Xfail, _) => Some(listed()),
            (Status::Xpass, _) => Some(format!(
                "passes, so take it off the list of known failures ({})",
                listed()
            )),
            (_, Some(Flakiness { failed, attempts })) => Some(format!(
                "flaky, failed {failed} of {attempts} attempts: {}",
                self.cause().unwrap_or_default()
            )),
            _ => Some(self.cause().unwrap_or_default()),
        }
    }
}

/// A case is stored as its files, which every release can read.
mod as_files {
    use std::borrow::Cow;

    use serde::{Deserializer, Serializer};

    use super::{Arc, Case, Deserialize, Serialize};
    use crate::disk::Tree;

    #[derive(Serialize, Deserialize)]
    struct Stored<'a> {
        name: Cow<'a, str>,
        files: Cow<'a, Tree>,
    }

    pub fn serialize<S: Serializer>(case: &Arc<Case>, serializer: S) -> Result<S::Ok, S::Error> {
        Stored {
            name: Cow::Borrowed(&case.name),
            files: Cow::Borrowed(&case.files),
        }
        .serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<Case>, D::Error> {
        Stored::deserialize(deserializer).map(|stored| {
            Arc::new(Case::parse(
                stored.name.into_owned(),
                stored.files.into_owned(),
            ))
        })
    }
}
