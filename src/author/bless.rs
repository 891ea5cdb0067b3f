//! Updating a failed expectation from the actual result, where that is safe.

use super::generalize::Voice;
use super::{Amendment, Refusal, mend};
use crate::case::Rule;
use crate::disk::Node;
use crate::run::{CaseResult, Status};
use crate::sandbox::{Exit, Halt};
use crate::verdict::{Actual, Outcome, Transcript};

/// Whether the run is one to take any expectation from.
pub fn check_trustworthy(result: &CaseResult) -> Result<(), Refusal> {
    let observation = &result.observation;
    let exit_is_unexpected = result.mismatches().any(|outcome| matches!(outcome.actual, Actual::Exit { .. }));
    match (&observation.halt, observation.steps.last().and_then(|step| step.exit.as_ref()), result.status) {
        (Some(Halt::Broken), ..) => Err(Refusal::Broken),
        (Some(halt), ..) => Err(Refusal::Halted(halt.clone())),
        (_, Some(Exit::Signal(_)), _) => Err(Refusal::Signal),
        (.., Status::Xfail) => Err(Refusal::Known),
        (.., Status::Flaky) => Err(Refusal::Flaky),
        _ if exit_is_unexpected && observation.steps.len() < result.case.commands.len() => Err(Refusal::StepsNeverRan),
        _ => Ok(()),
    }
}

impl Amendment<'_> {
    pub fn bless(&mut self, outcome: &Outcome) -> Result<(), Refusal> {
        check_trustworthy(self.result)?;
        let observation = &self.result.observation;
        let rule = &outcome.expectation.rule;
        let source = match (rule, &outcome.actual) {
            _ if outcome.holds => return Err(Refusal::Holds),
            (Rule::Output { negated: true, .. }, _) => return Err(Refusal::Negation),
            (Rule::Absent { .. }, _) => return Err(Refusal::Absence),
            (Rule::ExitCode { .. }, Actual::Exit { exit, .. }) => return self.set_exit_code(exit.code()),
            (Rule::FileEquals { path, .. }, Actual::Found { node: Node::File { content, .. } }) => {
                if !self.generalizer.for_file().is_portable(content) {
                    return Err(Refusal::Unportable);
                }
                self.set_expected_file(path, content);
                return Ok(());
            }
            (Rule::Output { stream, pattern, .. }, _) => {
                self.mended(rule, pattern, Transcript::new(observation).text(*stream), self.generalizer.for_stream())?
            }
            (Rule::FileMatches { path, pattern }, _) => self.mended(
                rule,
                pattern,
                observation.content(path).ok_or(Refusal::NoFile)?,
                self.generalizer.for_file(),
            )?,
            _ => return Err(Refusal::NoFile),
        };
        self.replace_pattern(&outcome.expectation, &source)
    }

    fn mended(&self, rule: &Rule, source: &str, text: &[u8], voice: Voice<'_>) -> Result<String, Refusal> {
        // Read from the case as amended so far, so that two failed patterns do not take one line.
        let case = self.amended();
        let is_sibling = |other: &&Rule| match (rule, other) {
            (Rule::Output { stream, .. }, Rule::Output { stream: own, negated, .. }) => stream == own && !negated,
            _ => rule.path().is_some() && rule.path() == other.path(),
        };
        let siblings =
            case.expectations.iter().map(|expectation| &expectation.rule).filter(is_sibling).filter_map(Rule::pattern);
        let siblings: Vec<String> = siblings.map(|sibling| voice.fill(sibling)).collect();
        mend::mend(source, text, &siblings, voice).ok_or(Refusal::NoLine)
    }
}
