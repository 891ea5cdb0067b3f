//! Why a case failed, briefly. Every format that has room for lines shows these.

use std::collections::HashSet;

use super::excerpt::Excerpt;
use crate::case::{Rule, Stream};
use crate::observation::Halt;
use crate::run::CaseResult;
use crate::text::{clip, shell_line, visible};
use crate::verdict::{Actual, Evidence, Explanation, Hint, Outcome, Transcript};

const INDENT: usize = 2;
const SAMPLE_LINES: usize = 4;
const DIFF_ROWS: usize = 6;

/// Every mismatch with its evidence, then any notes.
pub fn details(result: &CaseResult) -> Vec<String> {
    let mut lines = Vec::new();
    if result.status.has_verdict() && !result.status.held() {
        let transcript = Transcript::new(&result.observation);
        lines.extend(halt_lines(result, &transcript));
        let mut hinted = HashSet::new();
        for (outcome, explanation) in
            explained(result, &transcript).filter(|(outcome, _)| outcome.actual != Actual::NoExit)
        {
            lines.push(outcome.to_string());
            // One cause often fails many expectations, and is told once.
            lines.extend(evidence_lines(
                result,
                &transcript,
                outcome,
                &explanation,
                |hint| !hint.is_about_the_run() || hinted.insert(hint.to_string()),
            ));
        }
    }
    lines.extend(notes(result));
    lines
}

/// What is worth saying even of a case that passed.
pub fn notes(result: &CaseResult) -> impl Iterator<Item = String> {
    let leaks = result
        .observation
        .steps
        .iter()
        .zip(1..)
        .filter(|(step, _)| step.leaked);
    let kept = result.observation.kept.iter().map(|folder| {
        format!(
            "kept the working directory: {}",
            visible(folder.as_os_str().as_encoded_bytes())
        )
    });
    leaks
        .map(|(_, number)| {
            format!("note: step {number} leaked a background process that held its output; it was killed")
        })
        .chain(kept)
}

fn halt_lines(result: &CaseResult, transcript: &Transcript) -> Vec<String> {
    match (
        &result.observation.halt,
        result.observation.steps.len().checked_sub(1),
    ) {
        (Some(Halt::Broken), _) => result
            .case
            .problems
            .iter()
            .skip(1)
            .map(ToString::to_string)
            .collect(),
        (Some(_), Some(step)) => step_excerpt(result, transcript, step, &Stream::BOTH)
            .lines(0)
            .collect(),
        _ => Vec::new(),
    }
}

fn step_excerpt(
    result: &CaseResult,
    transcript: &Transcript,
    step: usize,
    streams: &[Stream],
) -> Excerpt {
    let mut excerpt = Excerpt::default();
    excerpt.push(
        format!("step {}", step + 1),
        clip(
            &shell_line(result.case.commands.get(step).into_iter().flatten()),
            160,
        ),
    );
    for stream in streams {
        excerpt.sample(
            &stream.to_string(),
            &transcript.text(*stream)[transcript.part(*stream, step)],
            SAMPLE_LINES,
            result.observation.halt.is_some(),
        );
    }
    excerpt
}

/// The mismatches, each with its explanation.
pub fn explained<'a>(
    result: &'a CaseResult,
    transcript: &Transcript,
) -> impl Iterator<Item = (&'a Outcome, Explanation)> + use<'a> {
    result
        .outcomes
        .iter()
        .zip(result.explanations(transcript))
        .filter(|(outcome, _)| !outcome.holds)
}

pub fn evidence_lines(
    result: &CaseResult,
    transcript: &Transcript,
    outcome: &Outcome,
    explanation: &Explanation,
    mut is_wanted: impl FnMut(&Hint) -> bool,
) -> Vec<String> {
    let mut excerpt = Excerpt::default();
    match (&explanation.evidence, &outcome.expectation.rule) {
        (Evidence::Exit { step, stderr }, _) => {
            excerpt = step_excerpt(
                result,
                transcript,
                *step,
                &[if stderr.is_empty() {
                    Stream::Stdout
                } else {
                    Stream::Stderr
                }],
            )
        }
        (Evidence::Search(search), Rule::Output { stream, .. }) => {
            excerpt.search(search, &stream.to_string())
        }
        (Evidence::Search(search), _) => excerpt.search(search, "file"),
        (Evidence::Diff(diff), _) => {
            excerpt.push("", format!("{} (- expected, + actual)", diff.summary));
            excerpt.diff(diff, ['-', '+'], DIFF_ROWS);
        }
        (Evidence::Plain, _) => {}
    }
    excerpt
        .lines(INDENT)
        .chain(
            explanation
                .hints
                .iter()
                .filter(|hint| is_wanted(hint))
                .map(|hint| format!("{:INDENT$}hint: {hint}", "")),
        )
        .collect()
}
