//! Finding the caller's variables that a case fails for want of, in a clean environment.
//!
//! The case is run again with some of them, and these are narrowed down. No trial is reported or
//! remembered, so none changes a verdict.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{CaseResult, Plan, Status};
use crate::case::Case;
use crate::observation::{EnvMode, Exit};
use crate::sandbox::{CancelToken, Withheld, WithheldValues};
use crate::text::{series, visible};

/// A case that took longer is not tried, and a trial that takes longer is ended.
const LONGEST_TRIAL: Duration = Duration::from_secs(5);
/// No trial starts after this.
const LONGEST_SEARCH: Duration = Duration::from_secs(15);

/// What has to happen in a trial for its variables to count as a help.
#[derive(Clone, Copy)]
enum Goal {
    Passes,
    /// The steps exit in another way than they did.
    EndsOtherwise,
}

#[derive(Debug)]
pub struct MissingVariables {
    /// `None` for a case that is not written yet.
    case: Option<String>,
    passes: bool,
    names: Vec<String>,
    /// Whether it is about starting a program, which is not what anybody means to test.
    pub is_about_toolchain: bool,
    /// What the project file passes already.
    passed: Vec<String>,
}

/// Picks one failure of a run to try: the quickest case of the most common cause.
#[derive(Default)]
pub struct Suspects(HashMap<Option<String>, Suspect>);

struct Suspect {
    cases: usize,
    millis: u64,
    failure: Failure,
}

struct Failure {
    case: Arc<Case>,
    exits: Vec<Option<Exit>>,
    goal: Goal,
}

impl Failure {
    fn of(result: &CaseResult, goal: Goal) -> Self {
        Self {
            case: Arc::clone(&result.case),
            exits: result.observation.exits(),
            goal,
        }
    }
}

impl Suspects {
    pub fn add(&mut self, result: &CaseResult) {
        if result.status != Status::Fail || !is_worth_trying(result) {
            return;
        }
        // A case may have a second fault, which shows only once the binary can start.
        let goal = match result.evidence().failed_step {
            Some(_) => Goal::EndsOtherwise,
            None => Goal::Passes,
        };
        let new = || Suspect {
            cases: 0,
            millis: result.millis,
            failure: Failure::of(result, goal),
        };
        let suspect = self.0.entry(result.cause()).or_insert_with(new);
        let cases = suspect.cases + 1;
        if result.millis < suspect.millis {
            *suspect = new();
        }
        suspect.cases = cases;
    }

    pub fn search(self, plan: &Plan, cancel: &CancelToken) -> Option<MissingVariables> {
        let suspects = self.0.into_values();
        let suspect = suspects.max_by_key(|one| (one.cases, one.failure.case.name.clone()))?;
        search(plan, &suspect.failure, cancel)
    }
}

impl MissingVariables {
    /// For a run of a case that expects nothing yet, if one of its steps failed.
    pub fn of_draft(plan: &Plan, result: &CaseResult, cancel: &CancelToken) -> Option<Self> {
        let has_failed = result.observation.last_exit()?.code() != 0;
        if !has_failed || !is_worth_trying(result) {
            return None;
        }
        let found = search(plan, &Failure::of(result, Goal::EndsOtherwise), cancel)?;
        Some(Self {
            case: None,
            ..found
        })
    }
}

fn is_worth_trying(result: &CaseResult) -> bool {
    result.observation.env.id.mode == EnvMode::Clean
        && result.observation.halt.is_none()
        && Duration::from_millis(result.millis) < LONGEST_TRIAL
}

fn search(plan: &Plan, failure: &Failure, cancel: &CancelToken) -> Option<MissingVariables> {
    let case = &*failure.case;
    let limit = case.timeout.unwrap_or(plan.options.timeout);
    let trials = Trials {
        plan,
        case: Arc::new(Case {
            timeout: Some(limit.min(LONGEST_TRIAL)),
            ..case.clone()
        }),
        failure,
        cancel,
        deadline: Instant::now() + LONGEST_SEARCH,
    };
    let mut withheld = plan.withheld_variables();
    if failure
        .exits
        .iter()
        .all(|exit| *exit == Some(Exit::Code(0)))
    {
        // Every program could start, and these take the longest to copy.
        withheld.retain(|variable| !variable.is_toolchain_folder());
    }
    let all: Vec<&Withheld> = withheld.iter().collect();
    let mut toolchains = all.clone();
    toolchains.retain(|variable| variable.is_about_toolchain());
    // Those go first on their own, as one of the others may fail the case for another reason.
    let mut groups = vec![toolchains, all];
    groups.dedup_by_key(|group| group.len());
    groups.retain(|group| !group.is_empty());
    let helps = |variables: &[&Withheld]| Some(trials.reaches_goal(&trials.run(variables)?));
    let group = groups.iter().find(|group| helps(group) == Some(true))?;
    let needed = narrow(&[], group, &helps)?;

    // A flaky case could have led to any variable.
    let confirmation = trials.run(&needed)?;
    if !trials.reaches_goal(&confirmation) || helps(&[])? {
        return None;
    }
    Some(MissingVariables {
        case: Some(case.name.clone()),
        passes: confirmation.status.held(),
        names: needed.iter().map(|one| one.name.clone()).collect(),
        is_about_toolchain: needed.iter().any(|one| one.is_about_toolchain()),
        passed: plan.options.env.pass.clone(),
    })
}

struct Trials<'a> {
    plan: &'a Plan,
    case: Arc<Case>,
    failure: &'a Failure,
    cancel: &'a CancelToken,
    deadline: Instant,
}

impl Trials<'_> {
    /// `None` if the search is over.
    fn run(&self, variables: &[&Withheld]) -> Option<CaseResult> {
        if self.cancel.is_cancelled() || Instant::now() > self.deadline {
            return None;
        }
        let values = WithheldValues::new(variables).ok()?;
        let case = Arc::clone(&self.case);
        Some(self.plan.run_varied(case, &values.variation, self.cancel))
    }

    fn reaches_goal(&self, result: &CaseResult) -> bool {
        let observation = &result.observation;
        match self.failure.goal {
            _ if observation.halt.is_some() => false,
            Goal::Passes => result.status.held(),
            Goal::EndsOtherwise => observation.exits() != self.failure.exits,
        }
    }
}

/// The few of `candidates` that help, given that all of them do together with `given`.
fn narrow<T: Copy>(
    given: &[T],
    candidates: &[T],
    helps: &impl Fn(&[T]) -> Option<bool>,
) -> Option<Vec<T>> {
    if candidates.len() <= 1 {
        return Some(candidates.to_vec());
    }
    let (first, second) = candidates.split_at(candidates.len() / 2);
    for half in [first, second] {
        if helps(&[given, half].concat())? {
            return narrow(given, half, helps);
        }
    }
    let of_first = narrow(&[given, second].concat(), first, helps)?;
    let of_second = narrow(&[given, &of_first].concat(), second, helps)?;
    Some([of_first, of_second].concat())
}

impl fmt::Display for MissingVariables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = series(&self.names, "and");
        let effect = match (&self.case, self.passes) {
            (Some(case), true) => format!("{} passes", visible(case)),
            (Some(case), false) => format!("{} still fails, but exits differently,", visible(case)),
            (None, true) => "the binary succeeds".to_owned(),
            (None, false) => "the binary exits differently".to_owned(),
        };
        let all = self.passed.iter().chain(&self.names);
        let quoted: Vec<String> = all.map(|name| format!("{name:?}")).collect();
        write!(
            f,
            "{effect} if it gets {names}, which the clean environment withholds; \
             put this under [env] in casebook.toml: pass = [{}]",
            quoted.join(", ")
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narrowing_finds_exactly_what_is_needed() {
        let all: Vec<u8> = (0..40).collect();
        for needed in [vec![0], vec![39], vec![3, 4], vec![1, 17, 38]] {
            let helps = |given: &[u8]| Some(needed.iter().all(|one| given.contains(one)));
            assert_eq!(narrow(&[], &all, &helps), Some(needed.clone()));
        }
    }
}
