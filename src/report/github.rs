//! Workflow commands that put a failure on the line of its expectation.

use super::{Ending, Heading, detail};
use crate::case::{Location, file};
use crate::run::CaseResult;
use crate::text::visible;
use crate::verdict::Transcript;

pub fn annotations(heading: &Heading<'_>, result: &CaseResult) -> String {
    if !result.status.fails_the_run() {
        return String::new();
    }
    let folder = heading
        .info
        .corpus
        .join(&result.case.name)
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/");
    let annotate = |at: &Location, lines: Vec<String>| {
        let (path, title) = (
            property(&visible(format!("{folder}/{}", at.file))),
            property(&visible(&result.case.name)),
        );
        format!(
            "::error file={path},line={},title={title}::{}\n",
            at.line.unwrap_or(1),
            message(&lines.join("\n"))
        )
    };
    if !result.case.problems.is_empty() {
        return result
            .case
            .problems
            .iter()
            .map(|problem| annotate(&problem.at, vec![problem.to_string()]))
            .collect();
    } else if result.observation.halt.is_some() || result.status.held() {
        return annotate(
            &Location::of(file::COMMAND),
            result.reason().into_iter().collect(),
        );
    }
    let transcript = Transcript::new(&result.observation);
    let annotations = detail::explained(result, &transcript).map(|(outcome, explanation)| {
        let evidence = detail::evidence_lines(result, &transcript, outcome, &explanation, |_| true);
        annotate(
            &outcome.expectation.at,
            [vec![outcome.to_string()], evidence].concat(),
        )
    });
    annotations.collect()
}

pub fn foot(ending: &Ending) -> String {
    let unfinished = (ending.tally.unfinished > 0).then(|| {
        format!(
            "{} did not finish",
            crate::text::count(ending.tally.unfinished, "case")
        )
    });
    ending
        .gaps
        .iter()
        .chain(&unfinished)
        .map(|gap| format!("::error::{}\n", message(gap)))
        .collect()
}

fn message(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    message(text).replace(':', "%3A").replace(',', "%2C")
}
