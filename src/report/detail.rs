//! The evidence for a failure, laid out as a few lines. Every report with room for lines has these.

use super::excerpt::Excerpt;
use crate::case::Stream;
use crate::observation::Halt;
use crate::run::CaseResult;
use crate::text::{clip, shell_line, visible};
use crate::verdict::{Detail, Explanation, Hint};

const INDENT: usize = 2;
const SAMPLE_LINES: usize = 4;
const DIFF_ROWS: usize = 6;
const LONGEST_COMMAND: usize = 160;

/// Every failed expectation with its evidence, and then any notes.
pub fn details(result: &CaseResult) -> Vec<String> {
    let mut lines = Vec::new();
    if result.status.has_verdict() && !result.status.held() {
        lines.extend(halt_lines(result));
        for failure in result.evidence().failures() {
            lines.extend(failure_lines(result, failure.explanation, failure.hints));
        }
    }
    lines.extend(notes(result));
    lines
}

/// What is worth saying even of a case that passed.
pub fn notes(result: &CaseResult) -> Vec<String> {
    let mut notes = Vec::new();
    // A failure says this in a hint.
    if result.status.held()
        && let Some(steps) = result.steps_never_ran()
    {
        notes.push(format!("note: {steps}"));
    }
    for (step, number) in result.observation.steps.iter().zip(1..) {
        if step.leaked {
            notes.push(format!(
                "note: step {number} leaked a background process that held its output; \
                 it was killed"
            ));
        }
    }
    if let Some(folder) = &result.observation.kept {
        let folder = visible(folder.as_os_str().as_encoded_bytes());
        notes.push(format!("kept the working directory: {folder}"));
    }
    notes
}

fn halt_lines(result: &CaseResult) -> Vec<String> {
    if result.observation.halt == Some(Halt::Broken) {
        // The first error is the case's reason, and so has been printed already.
        let errors = result.case.errors.iter().skip(1);
        return errors.map(ToString::to_string).collect();
    }
    match result.evidence().halted_step {
        Some(step) => step_excerpt(result, step, &Stream::BOTH).lines(0),
        None => Vec::new(),
    }
}

fn step_excerpt(result: &CaseResult, step: usize, streams: &[Stream]) -> Excerpt {
    let mut excerpt = Excerpt::default();
    let command = match result.case.steps.get(step) {
        Some(step) => shell_line(&step.arguments),
        None => String::new(),
    };
    excerpt.push(
        format!("step {}", step + 1),
        clip(&command, LONGEST_COMMAND),
    );
    let transcript = &result.evidence().transcript;
    for &stream in streams {
        let label = stream.to_string();
        let printed = &transcript.text(stream)[transcript.part(stream, step)];
        // A step that was halted says most in what it printed last.
        if result.observation.halt.is_some() {
            excerpt.last_lines(&label, printed, SAMPLE_LINES);
        } else {
            excerpt.first_lines(&label, printed, SAMPLE_LINES);
        }
    }
    excerpt
}

/// One failed expectation: what became of it, its evidence, and these hints.
pub fn failure_lines<'a>(
    result: &CaseResult,
    explanation: &Explanation,
    hints: impl IntoIterator<Item = &'a Hint>,
) -> Vec<String> {
    let mut excerpt = Excerpt::default();
    match &explanation.detail {
        Detail::Exit { step, stream } => excerpt = step_excerpt(result, *step, &[*stream]),
        Detail::Search(search) => excerpt.search(search),
        Detail::Diff(diff) => {
            excerpt.push("", format!("{} (- expected, + actual)", diff.summary));
            excerpt.diff(diff, ['-', '+'], DIFF_ROWS);
        }
        Detail::None => {}
    }
    let mut lines = vec![explanation.outcome.to_string()];
    lines.extend(excerpt.lines(INDENT));
    for hint in hints {
        lines.push(format!("{:INDENT$}hint: {hint}", ""));
    }
    lines
}
