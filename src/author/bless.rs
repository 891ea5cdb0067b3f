//! Updating a failed expectation from the actual result, where that is safe.

use super::{Amendment, Refusal, mend};
use crate::case::{Expectation, Rule};
use crate::disk::Node;
use crate::observation::{Exit, Halt};
use crate::pattern;
use crate::run::{CaseResult, Status};
use crate::verdict::{Actual, Outcome, Transcript};

/// Whether the run is one to take any expectation from.
pub fn check_trustworthy(result: &CaseResult) -> Result<(), Refusal> {
    let observation = &result.observation;
    let exit_is_unexpected = result
        .mismatches()
        .any(|outcome| matches!(outcome.actual, Actual::Exit { .. }));
    match (&observation.halt, observation.last_exit(), result.status) {
        (Some(Halt::Broken), ..) => Err(Refusal::Broken),
        (Some(halt), ..) => Err(Refusal::Halted(halt.clone())),
        (_, Some(Exit::Signal(_)), _) => Err(Refusal::Signal),
        (.., Status::Xfail) => Err(Refusal::Known),
        (.., Status::Flaky) => Err(Refusal::Flaky),
        _ if exit_is_unexpected && observation.steps.len() < result.case.commands.len() => {
            Err(Refusal::StepsNeverRan)
        }
        _ => Ok(()),
    }
}

impl Amendment<'_> {
    pub fn bless(&mut self, outcome: &Outcome) -> Result<(), Refusal> {
        check_trustworthy(self.result)?;
        let expectation = &outcome.expectation;
        match (&expectation.rule, &outcome.actual) {
            _ if outcome.holds => Err(Refusal::Holds),
            (Rule::Output { negated: true, .. }, _) => Err(Refusal::Negation),
            (Rule::Absent { .. }, _) => Err(Refusal::Absence),
            (Rule::ExitCode { .. }, Actual::Exit { exit, .. }) => self.set_exit_code(exit.code()),
            (
                Rule::FileEquals { path, .. },
                Actual::Found {
                    node: Node::File { content, .. },
                },
            ) => {
                if self.generalizer.varies(path) || self.generalizer.for_file().names_root(content)
                {
                    return Err(Refusal::Unsteady);
                }
                self.set_expected_file(path, content);
                Ok(())
            }
            (
                Rule::Output {
                    stream, pattern, ..
                },
                _,
            ) => {
                let transcript = Transcript::new(&self.result.observation);
                let other = transcript.text(stream.other());
                if !other.is_empty()
                    && pattern::find(pattern, other).is_some()
                    && !self.has_whole_text_pattern(&expectation.rule)
                {
                    return Err(Refusal::OnOtherStream(stream.other()));
                }
                self.mend_pattern(expectation, pattern, transcript.text(*stream))
            }
            (Rule::FileMatches { path, pattern }, _) => self.mend_pattern(
                expectation,
                pattern,
                self.result
                    .observation
                    .content(path)
                    .ok_or(Refusal::NoFile)?,
            ),
            _ => Err(Refusal::NoFile),
        }
    }

    fn mend_pattern(
        &mut self,
        expectation: &Expectation,
        source: &str,
        text: &[u8],
    ) -> Result<(), Refusal> {
        let voice = if expectation.rule.path().is_some() {
            self.generalizer.for_file()
        } else {
            self.generalizer.for_stream()
        };
        let siblings: Vec<String> = self
            .siblings(&expectation.rule)
            .iter()
            .map(|sibling| voice.fill(sibling))
            .collect();
        match mend::mend(source, text, &siblings, voice) {
            Some(mended)
                if voice
                    .find(&mended, text)
                    .is_some_and(|span| self.forbids(&expectation.rule, &text[span])) =>
            {
                Err(Refusal::Forbidden)
            }
            Some(mended) => self.replace_pattern(expectation, &mended),
            // The pattern for the whole text then says that the line is gone, so nothing goes unchecked.
            None if self.has_whole_text_pattern(&expectation.rule)
                && !is_for_whole_text(source) =>
            {
                self.remove_pattern(expectation)
            }
            None => Err(Refusal::NoLine),
        }
    }

    /// Whether a failed negation on the rule's stream is about this part of it.
    fn forbids(&self, rule: &Rule, part: &[u8]) -> bool {
        self.result
            .mismatches()
            .any(|failed| match (rule, &failed.expectation.rule) {
                (
                    Rule::Output { stream, .. },
                    Rule::Output {
                        stream: own,
                        pattern,
                        negated: true,
                    },
                ) => stream == own && pattern::find(pattern, part).is_some(),
                _ => false,
            })
    }

    /// The patterns for the same text, as amended so far, so that two failed ones do not take one line.
    fn siblings(&self, rule: &Rule) -> Vec<String> {
        let is_sibling = |other: &&Rule| match (rule, other) {
            (
                Rule::Output { stream, .. },
                Rule::Output {
                    stream: own,
                    negated,
                    ..
                },
            ) => stream == own && !negated,
            _ => rule.path().is_some() && rule.path() == other.path(),
        };
        let rules = self.amended().expectations;
        rules
            .iter()
            .map(|expectation| &expectation.rule)
            .filter(is_sibling)
            .filter_map(Rule::pattern)
            .map(str::to_owned)
            .collect()
    }

    fn has_whole_text_pattern(&self, rule: &Rule) -> bool {
        self.siblings(rule)
            .iter()
            .any(|sibling| is_for_whole_text(sibling))
    }
}

fn is_for_whole_text(source: &str) -> bool {
    source.starts_with(r"\A") && source.ends_with(r"\z")
}
