//! Deciding whether each expectation holds. Whatever cannot be established does not hold.

use std::cell::OnceCell;
use std::time::Duration;

use super::printed::Printout;
use super::{Actual, Outcome, Transcript, script};
use crate::case::{Case, Expectation, Rule, Scope, Stream};
use crate::disk::Node;
use crate::observation::{Halt, Observation, Probe, Streams};
use crate::pattern::{Haystack, OutOfTime, Pattern, TimeLimit};

/// One outcome for each expectation, or none if no step ever started. A transcript or a script
/// that has gone wrong has none for the lines that it did not reach.
pub fn judge(case: &Case, observation: &Observation) -> Vec<Outcome> {
    judge_within(
        case,
        observation,
        &TimeLimit::for_judging(Duration::ZERO, &|| false),
    )
}

/// As [`judge`]. A pattern that the time does not suffice for is unjudged, and so does not hold.
pub fn judge_within(case: &Case, observation: &Observation, time: &TimeLimit<'_>) -> Vec<Outcome> {
    if observation.steps.is_empty() || matches!(observation.halt, Some(Halt::Skipped { .. })) {
        return Vec::new();
    }
    let transcript = Transcript::new(case, observation);
    let judge = Judge::new(observation, &transcript, time);
    let expectations = case.expectations.iter();
    let mut outcomes: Vec<Outcome> = expectations.map(|one| judge.outcome(one)).collect();
    let was_reached = |outcome: &Outcome| judge.was_reached(&outcome.expectation);
    if observation.halt.is_some() || outcomes.iter().any(|one| !one.holds && was_reached(one)) {
        outcomes.retain(was_reached);
    }
    outcomes
}

pub(super) struct Judge<'a> {
    observation: &'a Observation,
    transcript: &'a Transcript,
    time: &'a TimeLimit<'a>,
    /// Each whole stream is made ready for searching once, and only if a pattern needs it.
    haystacks: Streams<OnceCell<Haystack<'a>>>,
}

impl<'a> Judge<'a> {
    pub fn new(
        observation: &'a Observation,
        transcript: &'a Transcript,
        time: &'a TimeLimit<'a>,
    ) -> Self {
        Self {
            observation,
            transcript,
            time,
            haystacks: Streams::default(),
        }
    }

    pub fn outcome(&self, expectation: &Expectation) -> Outcome {
        let actual = self.actual(expectation);
        let mut expectation = expectation.clone();
        if let Some(check) = self.observation.checks.get(&expectation.place) {
            expectation.rule = script::filled(&expectation.rule, check);
        }
        Outcome {
            holds: holds(&expectation.rule, &actual),
            expectation,
            actual,
        }
    }

    fn was_reached(&self, expectation: &Expectation) -> bool {
        match expectation.rule {
            Rule::Prints { .. } => self.observation.last_step_in(expectation.scope).is_some(),
            Rule::Succeeds { .. } | Rule::Asserts(_) => {
                self.observation.checks.contains_key(&expectation.place)
            }
            _ => true,
        }
    }

    fn actual(&self, expectation: &Expectation) -> Actual {
        let scope = expectation.scope;
        let own_step = self.observation.last_step_in(scope).unwrap_or_default();
        if let Some(check) = self.observation.checks.get(&expectation.place) {
            return script::actual(check, own_step, self.time);
        }
        if let Scope::Step(step) = scope
            && step >= self.observation.steps.len()
        {
            return Actual::unjudged(format!("step {} never ran", step + 1));
        }
        match &expectation.rule {
            Rule::ExitCode { .. } => self.exit(scope).unwrap_or(Actual::NoExit),
            Rule::Output {
                stream, pattern, ..
            } => self.search_output(pattern, *stream, scope),
            Rule::FileMatches { pattern, .. } => match self.observation.content(expectation) {
                Some(content) => {
                    let filled = self.observation.tokens.fill_pattern(pattern);
                    self.search(&filled, &Haystack::new(content))
                }
                None => self.reading(expectation),
            },
            Rule::FileEquals { .. } | Rule::FileExists { .. } | Rule::Absent { .. } => {
                self.reading(expectation)
            }
            Rule::Prints { lines, indent } => {
                match Printout::of(lines, *indent, own_step, self.observation) {
                    Some(printout) => printout.actual(self.time).unwrap_or_else(|OutOfTime| {
                        Actual::unjudged("one of its patterns took too many steps to match")
                    }),
                    None => Actual::NoExit,
                }
            }
            Rule::Succeeds { .. } | Rule::Asserts(_) => {
                Actual::unjudged("the script did not get this far")
            }
        }
    }

    fn exit(&self, scope: Scope) -> Option<Actual> {
        // A halted run has no exit code as a whole, even if its last step has one.
        if scope == Scope::Run && self.observation.halt.is_some() {
            return None;
        }
        let step = self.observation.last_step_in(scope)?;
        Some(Actual::Exit {
            step: step + 1,
            exit: self.observation.steps[step].exit.clone()?,
        })
    }

    fn search_output(&self, pattern: &str, stream: Stream, scope: Scope) -> Actual {
        let text = self.transcript.text(stream);
        match scope {
            Scope::Run => {
                let haystack = self.haystacks[stream].get_or_init(|| Haystack::new(text));
                self.search(pattern, haystack)
            }
            Scope::Step(step) => {
                let part = self.transcript.part(stream, step);
                self.search(pattern, &Haystack::new(&text[part]))
            }
        }
    }

    fn reading(&self, expectation: &Expectation) -> Actual {
        let readings = &self.observation.readings;
        match Probe::of(expectation).and_then(|probe| readings.get(&probe)) {
            Some(Some(node)) => Actual::Found { node: node.clone() },
            Some(None) => Actual::Missing,
            None => Actual::unjudged("its path was not read"),
        }
    }

    fn search(&self, source: &str, haystack: &Haystack<'_>) -> Actual {
        self.try_search(source, haystack)
            .unwrap_or_else(|OutOfTime| Actual::out_of_time(self.time))
    }

    fn try_search(&self, source: &str, haystack: &Haystack<'_>) -> Result<Actual, OutOfTime> {
        // Compiling takes time too.
        self.time.check()?;
        let pattern = match Pattern::new(source) {
            Ok(pattern) => pattern,
            Err(error) => return Ok(Actual::unjudged(error)),
        };
        Ok(match pattern.find_within(haystack, self.time)? {
            Some(span) => Actual::Match { span },
            None => Actual::NoMatch,
        })
    }
}

fn holds(rule: &Rule, actual: &Actual) -> bool {
    match rule {
        Rule::ExitCode { code } => {
            matches!(actual, Actual::Exit { exit, .. } if exit.code() == *code)
        }
        Rule::Output { negated: true, .. } => *actual == Actual::NoMatch,
        Rule::Output { .. } | Rule::FileMatches { .. } => matches!(actual, Actual::Match { .. }),
        Rule::FileEquals { content, .. } => actual.node().and_then(Node::content) == Some(content),
        Rule::FileExists { .. } => {
            matches!(actual.node(), Some(Node::File { .. } | Node::Noted { .. }))
        }
        Rule::Absent { .. } => *actual == Actual::Missing,
        Rule::Prints { .. } => *actual == Actual::Same,
        Rule::Succeeds { .. } | Rule::Asserts(_) => script::holds(rule, actual),
    }
}
