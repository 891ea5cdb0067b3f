//! The evidence for a failure, laid out as a few lines. Every report with room for lines has these.

use super::excerpt::Excerpt;
use crate::case::{FormatId, Rule, Stream};
use crate::observation::{Exit, Halt};
use crate::run::CaseResult;
use crate::text::{clip, count, some_of, visible};
use crate::verdict::{
    Actual, Detail, Explanation, Failure, Hint, Nearest, Outcome, Search, Summary,
};

const INDENT: usize = 2;
const SAMPLE_LINES: usize = 4;
/// How many files of expectations are named, of those that failed only as a consequence.
const NAMED_FILES: usize = 4;
const DIFF_ROWS: usize = 6;
/// For a diff that several failed patterns share.
const SHARED_DIFF_ROWS: usize = 12;
/// Of those patterns, the others are only named.
const QUOTED_PATTERNS: usize = 3;
/// One mistake early in a transcript often fails every later command.
const SHOWN_COMMANDS: usize = 5;
const NAMED_LINES: usize = 10;
const LONGEST_COMMAND: usize = 160;

/// Every failed expectation with its evidence, and then any notes.
pub fn details(result: &CaseResult) -> Vec<String> {
    let mut lines = Vec::new();
    if result.status.has_verdict() && !result.status.held() {
        lines.extend(halt_lines(result));
        lines.extend(failed_step_lines(result));
        let mut groups = result.evidence().failures_by_diff();
        let is_transcript = matches!(result.case.format, FormatId::Cram { .. });
        let shown = if is_transcript {
            SHOWN_COMMANDS
        } else {
            usize::MAX
        };
        let rest = groups.split_off(shown.min(groups.len()));
        for group in &groups {
            lines.extend(group_lines(result, group));
        }
        lines.extend(further_commands(&rest));
    }
    lines.extend(notes(result));
    lines
}

fn further_commands(groups: &[Vec<Failure<'_>>]) -> Option<String> {
    let outcomes = groups.iter().flatten().map(|one| &one.explanation.outcome);
    let lines: Vec<usize> = outcomes
        .filter_map(|one| one.expectation.at().line)
        .collect();
    let (commands, lines) = (
        count(groups.len(), "more command"),
        some_of(&lines, NAMED_LINES),
    );
    (!groups.is_empty()).then(|| format!("… and {commands} failed (line {lines})"))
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
            // All the steps of a transcript share their output.
            let who = match result.case.format {
                FormatId::Cram { .. } => "some step".to_owned(),
                _ => format!("step {number}"),
            };
            notes.push(format!(
                "note: {who} leaked a background process that held its output; it was killed"
            ));
        }
    }
    notes.extend(result.outcomes.iter().find_map(hollow_failure));
    if let Some(folder) = &result.observation.kept {
        let folder = visible(folder.as_os_str().as_encoded_bytes());
        notes.push(format!("kept the working directory: {folder}"));
    }
    notes
}

/// `! exec` is content with a program that is not there, which is seldom what was meant.
fn hollow_failure(outcome: &Outcome) -> Option<String> {
    let is_missing =
        matches!(&outcome.actual, Actual::Exit { exit, .. } if *exit == Exit::NOT_FOUND);
    let wants_failure = outcome.expectation.rule == Rule::Succeeds { negated: true };
    let at = outcome.expectation.at();
    (is_missing && wants_failure)
        .then(|| format!("note: {at} fails only because its program could not be run"))
}

fn halt_lines(result: &CaseResult) -> Vec<String> {
    if result.observation.halt == Some(Halt::Broken) {
        // The first error is the case's reason, and so has been printed already.
        let errors = result.case.errors.iter().skip(1);
        return errors.map(ToString::to_string).collect();
    }
    match result.evidence().halted_step {
        Some(step) => halted_step_excerpt(result, step).lines(0),
        None => Vec::new(),
    }
}

/// The step that ended the case, and in one line, the expectations that failed because of it.
pub fn failed_step_lines(result: &CaseResult) -> Vec<String> {
    let evidence = result.evidence();
    let mut lines = Vec::new();
    let mut folded: Vec<&Explanation> = evidence.consequences().collect();
    // The halted step of a transcript or a script is shown with the halt.
    folded.retain(|one| one.outcome.actual != Actual::NoExit && result.case.format.needs_binary());
    if let Some(failed_step) = &evidence.failed_step {
        let exit = failed_step
            .exit_expectation
            .as_ref()
            .and_then(|place| evidence.at(place));
        lines.push(exit.map_or(failed_step.to_string(), |exit| exit.outcome.to_string()));
        let stream = evidence.transcript.telling_stream(failed_step.step);
        lines.extend(step_excerpt(result, failed_step.step, stream).lines(INDENT));
        if let Some(exit) = exit {
            folded.retain(|one| one.outcome.expectation.place != exit.outcome.expectation.place);
            lines.extend(exit.hints.iter().map(hint_line));
        }
    }
    if !folded.is_empty() {
        let amount = count(folded.len(), "expectation");
        let files = files_of(&folded);
        lines.push(format!(
            "{:INDENT$}{amount} failed because of this: {files}",
            ""
        ));
    }
    lines
}

fn files_of(explanations: &[&Explanation]) -> String {
    let mut names = Vec::new();
    let file_of = |one: &Explanation| one.outcome.expectation.at().file.clone();
    let groups: Vec<_> = explanations
        .chunk_by(|one, next| file_of(one) == file_of(next))
        .collect();
    for group in groups.iter().take(NAMED_FILES) {
        names.push(match group {
            [only] => only.outcome.expectation.at().to_string(),
            _ => format!("{} in {}", group.len(), file_of(group[0])),
        });
    }
    if groups.len() > NAMED_FILES {
        names.push("…".to_owned());
    }
    names.join(", ")
}

fn hint_line(hint: &Hint) -> String {
    format!("{:INDENT$}hint: {hint}", "")
}

fn command_excerpt(result: &CaseResult, step: usize) -> Excerpt {
    let mut excerpt = Excerpt::default();
    let command = match result.case.steps.get(step) {
        Some(step) => step.summary(),
        None => String::new(),
    };
    excerpt.push(
        format!("step {}", step + 1),
        clip(&command, LONGEST_COMMAND),
    );
    excerpt
}

/// A step that was halted says most in what it printed last.
fn halted_step_excerpt(result: &CaseResult, step: usize) -> Excerpt {
    let mut excerpt = command_excerpt(result, step);
    let label = |stream| result.case.format.name_of(stream);
    excerpt.last_lines(&result.evidence().transcript, step, SAMPLE_LINES, label);
    excerpt
}

fn step_excerpt(result: &CaseResult, step: usize, stream: Stream) -> Excerpt {
    let mut excerpt = command_excerpt(result, step);
    let transcript = &result.evidence().transcript;
    let printed = &transcript.text(stream)[transcript.part(stream, step)];
    let label = stream.to_string();
    match stream {
        Stream::Stdout => excerpt.first_lines(&label, printed, SAMPLE_LINES),
        Stream::Stderr => excerpt.first_and_last_lines(&label, printed, SAMPLE_LINES),
    }
    excerpt
}

/// One failure, or several failed patterns and the diff that they share.
fn group_lines(result: &CaseResult, group: &[Failure<'_>]) -> Vec<String> {
    if let [only] = group {
        return failure_lines(result, only.explanation, only.hints.iter().copied());
    }
    let mut lines = Vec::new();
    for (index, Failure { explanation, hints }) in group.iter().enumerate() {
        let mut excerpt = Excerpt::default();
        if let Detail::Search(search) = &explanation.detail {
            if index < QUOTED_PATTERNS {
                excerpt.pattern(search);
            }
            if let Some(nearest) = search.nearest.as_ref().filter(|_| index + 1 == group.len()) {
                let summary = format!(
                    "{} for these {} patterns",
                    nearest.diff.tally(),
                    group.len()
                );
                excerpt.push("", format!("{summary} (- expected, + actual)"));
                excerpt.diff(&nearest.diff, ['-', '+'], SHARED_DIFF_ROWS);
                excerpt.end_of_stderr(search);
            }
        }
        lines.push(explanation.outcome.to_string());
        lines.extend(excerpt.lines(INDENT));
        lines.extend(hints.iter().copied().map(hint_line));
    }
    lines
}

fn diff_heading(search: &Search, nearest: &Nearest) -> String {
    let summary = match nearest.edits.len() {
        1 => nearest.diff.name_row(nearest.row),
        _ => nearest.diff.tally(),
    };
    let step = match (search.step, search.stream) {
        (Some(step), Some(_)) => format!(", from step {}", step + 1),
        _ => String::new(),
    };
    let part = if nearest.is_partial {
        format!("; {}", Nearest::PARTIAL)
    } else {
        String::new()
    };
    format!("{summary}{step} (- expected, + actual{part})")
}

/// In a transcript or a script, the command whose output was looked at, or else the latest one.
fn step_to_name(result: &CaseResult, explanation: &Explanation) -> Option<usize> {
    let step = result
        .observation
        .step_behind(&explanation.outcome.expectation)?;
    (!result.case.steps.get(step)?.is_only_checks()).then_some(step)
}

/// One failed expectation: what became of it, its evidence, and these hints.
pub fn failure_lines<'a>(
    result: &CaseResult,
    explanation: &Explanation,
    hints: impl IntoIterator<Item = &'a Hint>,
) -> Vec<String> {
    let mut excerpt = match step_to_name(result, explanation) {
        Some(step) => command_excerpt(result, step),
        None => Excerpt::default(),
    };
    match &explanation.detail {
        Detail::Exit { step, stream } => excerpt = step_excerpt(result, *step, *stream),
        Detail::Search(search) => {
            excerpt.pattern(search);
            match &search.nearest {
                Some(nearest) => {
                    excerpt.push("", diff_heading(search, nearest));
                    excerpt.diff_from(&nearest.diff, nearest.row, ['-', '+'], DIFF_ROWS);
                    excerpt.end_of_stderr(search);
                }
                None if explanation.outcome.is_miss() => {
                    excerpt.searched_text(search);
                    excerpt.push("", format!("({})", Search::NO_DIFF));
                }
                None => excerpt.searched_text(search),
            }
        }
        Detail::Diff(diff) => {
            let summary = match explanation.outcome.expectation.rule {
                Rule::Prints { .. } if matches!(diff.summary, Summary::Text { .. }) => diff.tally(),
                _ => diff.summary.to_string(),
            };
            excerpt.push("", format!("{summary} (- expected, + actual)"));
            excerpt.diff(diff, ['-', '+'], DIFF_ROWS);
        }
        Detail::None => {}
    }
    let mut lines = vec![explanation.outcome.to_string()];
    lines.extend(excerpt.lines(INDENT));
    lines.extend(hints.into_iter().map(hint_line));
    lines
}
