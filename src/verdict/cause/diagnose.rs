//! Finding the symptoms of one result: how its last step ended, or else what it left wrong.

use super::lines::{line_symptoms, shown};
use super::phrase::Phrase;
use super::symptom::{Kind, Symptom};
use super::values::{OwnValues, command};
use super::{Breadth, CaseSize, Symptoms};
use crate::case::{Case, Place, Rule, Stream};
use crate::observation::{Exit, Halt, Observation};
use crate::verdict::failed_step::telling_line;
use crate::verdict::{Actual, Detail, Evidence, Explanation};

/// Of a case's failed expectations, only this many are looked at.
const MOST_FAILURES: usize = 16;

pub(super) struct Diagnosis<'a> {
    pub case: &'a Case,
    pub evidence: &'a Evidence,
    pub values: OwnValues,
}

/// A symptom, and where it shows.
#[derive(Clone)]
pub(super) struct Found<'a> {
    pub symptom: Symptom,
    pub breadth: Breadth,
    /// Counted from 0. `None` if it is not known.
    pub step: Option<usize>,
    pub place: Option<&'a Place>,
}

pub fn diagnose(case: &Case, observation: &Observation, evidence: &Evidence) -> Symptoms {
    let diagnosis = Diagnosis {
        case,
        evidence,
        values: OwnValues::of(case),
    };
    // In the other formats, most commands only set things up.
    let steps_run = case
        .steps
        .iter()
        .take(observation.steps.len())
        .filter(|_| case.format.needs_binary());
    let fixture_files = case.fixture.as_ref().map_or(0, |one| one.files.len());
    let is_error = |rule: &Rule| matches!(rule, Rule::ExitCode { code } if *code != 0);
    let mut symptoms = Symptoms {
        readings: Vec::new(),
        commands: steps_run.map(|step| command(step).to_owned()).collect(),
        size: CaseSize {
            steps: case.steps.len(),
            expects_an_error: case.expectations.iter().any(|one| is_error(&one.rule)),
            input_files: case.initial_tree.len() + fixture_files,
            expectations: case.expectations.len(),
        },
    };
    let found = match &observation.halt {
        Some(halt) => diagnosis.of_halt(halt),
        None if !case.format.needs_binary() => diagnosis.of_scripted_failures(observation),
        None => diagnosis.of_failures(observation),
    };
    // A later step may only show what an earlier one did wrong.
    let first_step = found.iter().filter_map(|one| one.step).min();
    let is_first = |one: &&Found<'_>| one.step.is_none() || one.step == first_step;
    for one in found.iter().filter(is_first) {
        symptoms.add(one.symptom.clone(), one.breadth, one.place);
    }
    // The first argument need not be a command. It may be a value that differs in every case.
    for one in found.iter().filter(is_first) {
        let mut symptom = one.symptom.clone();
        symptom.command = None;
        if one.breadth == Breadth::Narrow {
            symptoms.add(symptom, Breadth::Broad, one.place);
        }
    }
    if observation.halt.is_none() && case.format.needs_binary() {
        for one in diagnosis
            .of_last_error(observation)
            .iter()
            .filter(|one| first_step.is_none() || is_first(one))
        {
            symptoms.add(one.symptom.clone(), Breadth::Doubtful, None);
        }
    }
    // If a later step does the same thing wrong, that is the same cause.
    for one in found.iter().filter(|one| !is_first(one)) {
        symptoms.add_place(one.place, |reading| reading.symptom.is_like(&one.symptom));
    }
    symptoms
}

impl<'a> Diagnosis<'a> {
    pub fn found(&self, mut symptom: Symptom, step: Option<usize>) -> Found<'a> {
        let step_run = step.and_then(|step| self.case.steps.get(step));
        symptom.command = step_run.map(|step| command(step).to_owned());
        symptom.is_of_binary = self.case.format.needs_binary();
        Found {
            symptom,
            breadth: Breadth::Narrow,
            step,
            place: None,
        }
    }

    fn of_halt(&self, halt: &Halt) -> Vec<Found<'a>> {
        let reason = match self.case.errors.first() {
            Some(error) if self.case.format.is_single_file() => {
                let what = error.at.line.map_or("the file", |_| "a line");
                format!("{what} {}", error.kind.cause())
            }
            Some(error) => format!("{} {}", error.at.file, error.kind.cause()),
            None => halt.to_string(),
        };
        // Which step could not be started says nothing about why.
        let step = self.evidence.halted_step;
        let step = step.filter(|_| !matches!(halt, Halt::NotStarted { .. }));
        self.with_each_reading(&Kind::Halted, reason.as_bytes(), step)
    }

    fn with_each_reading(&self, kind: &Kind, line: &[u8], step: Option<usize>) -> Vec<Found<'a>> {
        let with_reading = |actual| Symptom {
            actual,
            ..Symptom::new(kind.clone())
        };
        let readings = self.values.readings(line).map(with_reading);
        readings.map(|symptom| self.found(symptom, step)).into()
    }

    fn of_scripted_failures(&self, observation: &Observation) -> Vec<Found<'a>> {
        let mut found = Vec::new();
        let failures = self
            .evidence
            .explanations
            .iter()
            .filter(|one| !one.outcome.holds);
        for failure in failures.take(MOST_FAILURES) {
            let place = Some(&failure.outcome.expectation.place);
            let own = self.of_scripted_failure(failure, observation).into_iter();
            found.extend(own.map(|one| Found { place, ..one }));
        }
        found
    }

    fn of_failures(&self, observation: &Observation) -> Vec<Found<'a>> {
        let explanations = self.evidence.explanations.iter();
        let failures = explanations.filter(|one| !one.outcome.holds);
        let ending = self.of_wrong_ending(failures.clone());
        let ending_step = ending.first().and_then(|one| one.step);
        let mut found = Vec::new();
        for failure in failures
            .filter(|one| !one.is_consequence)
            .take(MOST_FAILURES)
        {
            let place = Some(&failure.outcome.expectation.place);
            let own = self.of_failure(failure).into_iter();
            found.extend(own.map(|one| Found { place, ..one }));
        }
        if let Some(ending_step) = ending_step {
            // All else follows from a wrong ending, unless it is known to have come before.
            found.retain(|one| one.step.is_some_and(|step| step < ending_step));
            found.extend(ending);
        } else {
            found.extend(self.of_wrong_error(observation));
        }
        if found.is_empty() {
            return self.with_each_reading(&Kind::Halted, b"no expectation failed", None);
        }
        found
    }

    /// For a step that did not end as it should.
    fn of_wrong_ending(
        &self,
        mut failures: impl Iterator<Item = &'a Explanation>,
    ) -> Vec<Found<'a>> {
        let wrong_exit = failures.find_map(|failure| {
            let expectation = &failure.outcome.expectation;
            match (&expectation.rule, &failure.outcome.actual) {
                (Rule::ExitCode { code }, Actual::Exit { step, exit }) => {
                    Some((*code, step.checked_sub(1)?, exit))
                }
                _ => None,
            }
        });
        match (wrong_exit, &self.evidence.failed_step) {
            (Some((_, step, Exit::Code(0))), _) => self.of_success(step),
            (_, Some(failed)) => self.of_error(&Kind::Fails(failed.exit.clone()), failed.step),
            (Some((wanted, step, exit)), None) => self.of_wrong_exit(step, exit, wanted),
            (None, None) => Vec::new(),
        }
    }

    pub fn of_success(&self, step: usize) -> Vec<Found<'a>> {
        let mut found = Vec::new();
        let wanted = self.first_missing_error().unwrap_or_default();
        for expected in self.values.readings(self.without_command(&wanted, step)) {
            let mut symptom = Symptom::new(Kind::Succeeds);
            symptom.expected = expected;
            found.push(self.found(symptom, Some(step)));
        }
        found.push(Found {
            breadth: Breadth::Broad,
            ..self.found(Symptom::new(Kind::Succeeds), Some(step))
        });
        found
    }

    fn first_missing_error(&self) -> Option<Vec<u8>> {
        let mut edits = self.patterns_on_stderr().filter_map(Explanation::nearest);
        let line =
            edits.find_map(|one| one.edits.iter().find_map(|edit| edit.expected.as_ref()))?;
        Some(shown(line))
    }

    fn of_wrong_exit(&self, step: usize, exit: &Exit, wanted: i64) -> Vec<Found<'a>> {
        let mut found = Vec::new();
        if self.patterns_on_stderr().all(|one| one.outcome.holds) {
            let exit = exit.clone();
            found.extend(self.in_any_command(Kind::WrongExit { exit, wanted }, step));
        }
        found.extend(self.of_error(&Kind::Fails(exit.clone()), step));
        found
    }

    /// With the step's command and without it, since a program usually reports errors in one place.
    pub fn in_any_command(&self, kind: Kind, step: usize) -> Vec<Found<'a>> {
        let with_command = self.found(Symptom::new(kind), Some(step));
        let mut without = with_command.clone();
        without.symptom.command = None;
        vec![with_command, without]
    }

    /// For a last step that fails as it should, with an error that is not at all the one wanted.
    fn of_wrong_error(&self, observation: &Observation) -> Vec<Found<'a>> {
        let step = observation.steps.len().saturating_sub(1);
        if observation.last_exit().is_none_or(|exit| exit.code() == 0) {
            return Vec::new();
        }
        let transcript = &self.evidence.transcript;
        let printed = transcript.part(Stream::Stderr, step);
        let blames_error = |one: &Explanation| match one.nearest() {
            Some(nearest) => nearest
                .lines_at_fault()
                .any(|at| printed.contains(&at.start)),
            None => one.outcome.is_miss(),
        };
        let is_all_wrong = self.patterns_on_stderr().all(|one| !one.outcome.holds);
        let is_missed = is_all_wrong && self.patterns_on_stderr().next().is_some();
        if printed.is_empty() && is_missed && !transcript.part(Stream::Stdout, step).is_empty() {
            return self.in_any_command(Kind::ErrorOnStdout, step);
        }
        if printed.is_empty() || !(is_missed || self.patterns_on_stderr().any(blames_error)) {
            return Vec::new();
        }
        let mut found = self.of_error(&Kind::WrongError, step);
        found.extend(self.of_last_error(observation));
        let mut with_places = Vec::new();
        for failure in self.patterns_on_stderr().filter(|one| !one.outcome.holds) {
            let place = Some(&failure.outcome.expectation.place);
            with_places.extend(found.iter().map(|one| Found {
                place,
                ..one.clone()
            }));
        }
        with_places
    }

    /// A case may accept any error, even `not implemented`, and fail for what is then missing.
    fn of_last_error(&self, observation: &Observation) -> Vec<Found<'a>> {
        let step = observation.steps.len().saturating_sub(1);
        match observation.last_exit() {
            Some(exit) if exit.code() != 0 => self.of_error(&Kind::Fails(exit.clone()), step),
            _ => Vec::new(),
        }
    }

    fn of_error(&self, kind: &Kind, step: usize) -> Vec<Found<'a>> {
        self.of_error_on(Stream::Stderr, kind, step)
    }

    pub fn of_error_on(&self, stream: Stream, kind: &Kind, step: usize) -> Vec<Found<'a>> {
        let line = telling_line(&self.evidence.transcript, stream, step).unwrap_or_default();
        let error = self.without_command(&line, step);
        let mut found = self.with_each_reading(kind, error, Some(step));
        if let Some(actual) = self.values.by_last_clause(error) {
            let symptom = Symptom {
                actual,
                ..Symptom::new(kind.clone())
            };
            found.push(self.found(symptom, Some(step)));
        }
        found
    }

    /// Takes `add: ` off the start of an error, since its summary names the command anyway.
    fn without_command<'line>(&self, error: &'line [u8], step: usize) -> &'line [u8] {
        let prefix = format!("{}: ", self.case.steps.get(step).map_or("", command));
        error.strip_prefix(prefix.as_bytes()).unwrap_or(error)
    }

    fn patterns_on_stderr(&self) -> impl Iterator<Item = &'a Explanation> + use<'a> {
        self.evidence.explanations.iter().filter(|one| {
            let rule = &one.outcome.expectation.rule;
            rule.stream() == Some(Stream::Stderr) && !rule.is_negated()
        })
    }

    fn of_failure(&self, failure: &Explanation) -> Vec<Found<'a>> {
        let rule = &failure.outcome.expectation.rule;
        let subjects = match (rule.path(), rule.stream()) {
            (Some(path), _) => self.values.path_readings(path).into(),
            (None, Some(stream)) => vec![Phrase::fixed(stream.to_string())],
            (None, None) => vec![Phrase::fixed("the exit code")],
        };
        self.about(failure, &subjects)
    }

    /// `subjects` are readings of the name of the stream or the file.
    pub fn about(&self, failure: &Explanation, subjects: &[Phrase]) -> Vec<Found<'a>> {
        let rule = &failure.outcome.expectation.rule;
        let mut found = match (&failure.detail, &failure.outcome.actual) {
            (_, Actual::Unjudged { error }) => {
                return self.with_each_reading(&Kind::Halted, error.as_bytes(), None);
            }
            (_, Actual::Miscount { .. }) => Vec::new(),
            (_, Actual::Missing | Actual::NoText { node: None, .. }) => {
                vec![self.found(Symptom::new(Kind::MissingFile), None)]
            }
            (_, Actual::Found { .. }) if rule.is_absence() || rule.is_negated() => {
                vec![self.found(Symptom::new(Kind::ExtraFile), None)]
            }
            (Detail::Search(_) | Detail::Diff(_), _) => line_symptoms(self, failure),
            (Detail::None | Detail::Exit { .. }, _) => Vec::new(),
        };
        if found.is_empty() {
            found.push(self.found(Symptom::new(Kind::Differs), None));
        }
        let mut with_subjects = Vec::new();
        for one in &found {
            for subject in subjects {
                let mut symptom = one.symptom.clone();
                symptom.subject = subject.clone();
                with_subjects.push(Found { symptom, ..*one });
            }
        }
        with_subjects
    }
}
