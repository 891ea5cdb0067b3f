//! A step whose failure accounts for the rest of what is wrong with a case.

use std::fmt;

use bstr::ByteSlice;

use super::{Actual, Outcome, StepsNeverRan, Transcript};
use crate::case::{Case, Place, Rule, Scope, Stream};
use crate::observation::{Exit, Observation};
use crate::text::{clip, visible, without_colours};

/// A line that has one of these, in any letter case, probably says what went wrong.
const ALARMS: [&str; 5] = ["error", "exception", "panic", "fatal", "fail"];
/// Only the end of a long output is searched for such a line.
const SEARCHED_BYTES: usize = 16 << 10;
/// What Python, Rust, Go and Java print as a program crashes, often with an ordinary exit code.
const CRASHES: [&str; 4] = ["Traceback", "panicked", "goroutine", "Exception in thread"];
const LONGEST_COMPLAINT: usize = 100;

/// A step that ended the case early, or that failed where the case wanted it to succeed, or that
/// crashed.
#[derive(Clone, Debug, PartialEq)]
pub struct FailedStep {
    /// Counted from 0.
    pub step: usize,
    pub exit: Exit,
    pub never_ran: Option<StepsNeverRan>,
    /// The expectation of an exit code that the step failed. An early step may meet it by chance.
    pub exit_expectation: Option<Place>,
    /// The line of its output that best says what went wrong, ready to print.
    pub complaint: Option<String>,
}

impl FailedStep {
    pub(super) fn of(
        case: &Case,
        observation: &Observation,
        outcomes: &[Outcome],
        transcript: &Transcript,
    ) -> Option<Self> {
        let step = observation.last_step_in(Scope::Run)?;
        let exit = observation.last_exit()?.clone();
        // In the other formats, each step answers for itself.
        if observation.halt.is_some() || exit.code() == 0 || !case.format.needs_binary() {
            return None;
        }
        let its_exit = Actual::Exit {
            step: step + 1,
            exit: exit.clone(),
        };
        let mut failed = outcomes.iter().filter(|outcome| !outcome.holds);
        let wrong_exit = failed.clone().find(|outcome| outcome.actual == its_exit);
        let wanted_success = wrong_exit
            .is_some_and(|outcome| outcome.expectation.rule == Rule::ExitCode { code: 0 });
        let was_killed = wrong_exit.is_some() && matches!(exit, Exit::Signal(_));
        let has_crashed = was_killed || printed_crash(case, transcript, step);
        let never_ran = StepsNeverRan::of(case, observation);
        if never_ran.is_none() && !wanted_success && !has_crashed {
            return None;
        }
        let explains_any = failed.any(|outcome| follows_from(step, outcome, transcript));
        explains_any.then(|| Self {
            step,
            exit,
            never_ran,
            exit_expectation: wrong_exit.map(|outcome| outcome.expectation.place.clone()),
            complaint: complaint(transcript, Stream::Stderr, step),
        })
    }
}

/// Whether an outcome may have failed only because the case ended at `step`.
pub(super) fn follows_from(step: usize, outcome: &Outcome, transcript: &Transcript) -> bool {
    let expectation = &outcome.expectation;
    match (expectation.scope, &outcome.actual) {
        _ if outcome.holds => false,
        (Scope::Step(own), _) => own >= step,
        (Scope::Run, Actual::Unjudged { .. }) => false,
        // What an earlier step printed against a negation is wrong however the case went on.
        (Scope::Run, Actual::Match { span }) => {
            let stream = expectation.rule.stream();
            stream.is_some_and(|stream| span.end > transcript.part(stream, step).start)
        }
        (Scope::Run, _) => true,
    }
}

/// A case that speaks of a crash expects it.
fn printed_crash(case: &Case, transcript: &Transcript, step: usize) -> bool {
    let printed = end_of(transcript, Stream::Stderr, step);
    let wanted = case.rules().filter(|rule| !rule.is_negated());
    let patterns: Vec<&str> = wanted.filter_map(Rule::pattern).collect();
    let is_expected = |sign: &str| patterns.iter().any(|pattern| pattern.contains(sign));
    CRASHES
        .iter()
        .any(|sign| printed.contains_str(sign) && !is_expected(sign))
}

fn end_of(transcript: &Transcript, stream: Stream, step: usize) -> &[u8] {
    let part = transcript.part(stream, step);
    let start = part.start.max(part.end.saturating_sub(SEARCHED_BYTES));
    &transcript.text(stream)[start..part.end]
}

/// The line in which a step says what went wrong, if it printed any to this stream.
pub(super) fn telling_line(
    transcript: &Transcript,
    stream: Stream,
    step: usize,
) -> Option<Vec<u8>> {
    let printed = without_colours(end_of(transcript, stream, step));
    Some(most_telling_line(&printed)?.trim().to_vec())
}

/// That line, ready to print.
pub(super) fn complaint(transcript: &Transcript, stream: Stream, step: usize) -> Option<String> {
    let line = telling_line(transcript, stream, step)?;
    Some(clip(&visible(line), LONGEST_COMPLAINT))
}

fn most_telling_line(text: &[u8]) -> Option<&[u8]> {
    let has = |line: &[u8], word: &str| line.to_ascii_lowercase().contains_str(word);
    // The frames of a traceback are indented, and its exception is not.
    let mut lines: Vec<&[u8]> = text.lines().collect();
    lines.retain(|line| {
        line.first()
            .is_some_and(|first| !first.is_ascii_whitespace())
    });
    let is_alarming = |line: &&[u8]| ALARMS.iter().any(|word| has(line, word));
    if let Some(line) = lines.iter().copied().rfind(is_alarming) {
        return Some(line);
    }
    // A program says why before it prints its usage.
    let usage = lines.iter().position(|line| has(line, "usage:"));
    let last = usage.unwrap_or(lines.len()).saturating_sub(1);
    let any_line = || text.lines().rfind(|line| !line.trim().is_empty());
    lines.get(last).copied().or_else(any_line)
}

/// Without the complaint.
impl fmt::Display for FailedStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.never_ran {
            Some(steps) => steps.fmt(f),
            None => write!(f, "step {} {}", self.step + 1, self.exit),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::observation::StepResult;
    use crate::testing::{case, result, step};

    /// The cause, and which of the failed expectations follow from it.
    fn causes(code: &str, steps: Vec<StepResult>) -> (Option<String>, Vec<bool>) {
        let files = [
            ("command", r#"[["a"], ["b"], ["c"]]"#),
            ("expected/exit-code", code),
            ("expected/stdout", "done\n!oops"),
        ];
        let result = result(case(&files), steps, &[]);
        let evidence = result.evidence();
        let failed = evidence
            .explanations
            .iter()
            .filter(|one| !one.outcome.holds);
        (
            evidence.failed_step.as_ref().map(ToString::to_string),
            failed.map(|one| one.is_consequence).collect(),
        )
    }

    #[test]
    fn a_step_that_ends_the_case_accounts_for_all_but_what_was_wrong_before_it() {
        let early = Some("step 2 exited 1, so step 3 never ran".to_owned());
        assert_eq!(
            causes("0", vec![step(0, "oops", ""), step(1, "", "")]),
            (early.clone(), vec![true, true, false])
        );
        assert_eq!(
            causes("1", vec![step(0, "", ""), step(1, "oops", "")]),
            (early, vec![true, true])
        );
        assert_eq!(
            causes("1", vec![step(0, "done oops", ""), step(1, "", "")]),
            (None, vec![false])
        );
    }

    #[test]
    fn the_last_step_is_a_cause_only_if_it_should_have_succeeded() {
        let ending_with = |code| vec![step(0, "", ""), step(0, "", ""), step(code, "", "")];
        let cause = Some("step 3 exited 1".to_owned());
        assert_eq!(causes("0", ending_with(1)), (cause, vec![true, true]));
        assert_eq!(causes("2", ending_with(1)), (None, vec![false, false]));
        assert_eq!(causes("1", ending_with(0)), (None, vec![false, false]));
    }

    #[test]
    fn a_crash_is_the_cause_even_if_its_exit_code_is_the_expected_one() {
        let traceback = "Traceback (most recent call last):\n  x\nKeyError: 'a'\n";
        let reason = |pattern| {
            let files = [("expected/exit-code", "1"), ("expected/stderr", pattern)];
            result(case(&files), vec![step(1, "", traceback)], &[])
                .reason()
                .unwrap()
        };
        let because = ", because step 1 exited 1: KeyError: 'a'";
        assert_eq!(
            reason("no agent"),
            format!("expected/stderr:1 matches nothing{because}")
        );
        assert!(!reason("Traceback\nKeyError: 'b'").contains("because"));
    }

    #[test]
    fn the_complaint_is_the_line_that_says_what_went_wrong() {
        for (stderr, wanted) in [
            (
                "Traceback:\n  raise error\nKeyError: 'a'\n",
                "KeyError: 'a'",
            ),
            (
                "panic: nil map\n\nmain.go()\n\terrors.go:7\n",
                "panic: nil map",
            ),
            ("cloning\nno such ref\n\n", "no such ref"),
            ("no such flag\nUsage: x\nCommands:\n", "no such flag"),
            ("Usage: x\nCommands:\n", "Usage: x"),
            ("  indented\n", "  indented"),
        ] {
            assert_eq!(
                most_telling_line(stderr.as_bytes()),
                Some(wanted.as_bytes())
            );
        }
        assert_eq!(most_telling_line(b"\n"), None);
    }
}
