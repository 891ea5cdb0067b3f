//! The symptoms of a transcript or a script, in which each command answers for itself.

use bstr::ByteSlice;

use super::diagnose::{Diagnosis, Found};
use super::phrase::Phrase;
use super::symptom::Kind;
use crate::case::{Rule, Stream};
use crate::observation::{Exit, Observation, Origin};
use crate::verdict::{Actual, Explanation, expected_exit_code};

/// These feed a pipeline, or run the program that follows them.
const FEEDERS: [&str; 4] = ["echo", "printf", "cat", "yes"];
const PREFIXES: [&str; 3] = ["!", "exec", "env"];

impl<'a> Diagnosis<'a> {
    pub(super) fn of_scripted_failure(
        &self,
        failure: &Explanation,
        observation: &Observation,
    ) -> Vec<Found<'a>> {
        let expectation = &failure.outcome.expectation;
        let origin = observation
            .sights(expectation)
            .first()
            .map(|sight| &sight.origin);
        let step = observation.step_behind(expectation);
        if let (Actual::Exit { exit, .. }, Some(step)) = (&failure.outcome.actual, step) {
            return self.of_scripted_exit(&expectation.rule, exit, step);
        }
        // `! exec` lets a missing program through, and the check after it then fails.
        let exit = step.and_then(|step| observation.steps.get(step)?.exit.as_ref());
        if let (Some(step), Some(&Exit::NOT_FOUND), Some(_)) = (step, exit, origin) {
            return self.of_scripted_exit(&expectation.rule, &Exit::NOT_FOUND, step);
        }
        let subjects = match (origin, &expectation.rule) {
            (_, Rule::Asserts(assertion))
                if let Actual::NoText { side, .. } = failure.outcome.actual =>
            {
                Vec::from_iter(assertion.subjects().get(side).map(Phrase::fixed))
            }
            (
                Some(Origin::File {
                    path: Some(path), ..
                }),
                _,
            ) => self.values.path_readings(path).into(),
            (_, Rule::Asserts(assertion)) => vec![Phrase::fixed(&assertion.subjects()[0])],
            _ => vec![Phrase::fixed("output")],
        };
        // Which command wrote a file is not known.
        let step = step.filter(|_| !matches!(origin, Some(Origin::File { .. })));
        let with_step = |one: Found<'a>| Found {
            breadth: one.breadth,
            ..self.found(one.symptom, step)
        };
        let found = self.about(failure, &subjects).into_iter();
        found.map(with_step).collect()
    }

    fn of_scripted_exit(&self, rule: &Rule, exit: &Exit, step: usize) -> Vec<Found<'a>> {
        let (wanted, stream) = match rule {
            Rule::Prints { lines, .. } => (expected_exit_code(lines), Stream::Stdout),
            _ => (0, Stream::Stderr),
        };
        let exit = exit.clone();
        if exit.code() == 0 {
            self.of_success(step)
        } else if wanted == 0 {
            self.of_error_on(stream, &Kind::Fails(exit), step)
        } else {
            self.in_any_command(Kind::WrongExit { exit, wanted }, step)
        }
    }
}

/// A guess at the name of the program that a command line is about.
pub(super) fn program_in(source: &[u8]) -> &str {
    let first_line = source.lines().next().and_then(|line| line.to_str().ok());
    let parts = first_line
        .unwrap_or_default()
        .split(['|', ';', '&', '(', ')']);
    let mut programs = parts.filter_map(|part| {
        let is_prefix = |word: &str| PREFIXES.contains(&word) || word.contains(['=', '[']);
        let word = part.split_whitespace().find(|word| !is_prefix(word))?;
        word.trim_matches(['"', '\'']).rsplit('/').next()
    });
    let first = programs.clone().next();
    let telling = programs.find(|name| !FEEDERS.contains(name) && *name != "cd");
    telling.or(first).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_program_is_found_behind_what_only_leads_up_to_it() {
        for source in [
            "tool -x | sort",
            "[unix] ! exec tool a",
            "printf 'a' | LANG=C tool",
            "(cd sub && \"$TESTDIR/../tool\")",
        ] {
            assert_eq!(program_in(source.as_bytes()), "tool");
        }
        assert_eq!(program_in(b"cat a\ntool"), "cat");
    }
}
