//! Workflow commands that put a failure on the line of its expectation.

use super::{Footer, Header, detail};
use crate::case::Location;
use crate::format::{self, Part};
use crate::run::CaseResult;
use crate::text::{count, visible};

pub fn annotations(header: &Header<'_>, result: &CaseResult) -> String {
    let mut annotations = String::new();
    if !result.status.fails_the_run() {
        return annotations;
    }
    let case = &result.case;
    let folder = header.info.corpus.join(&case.name);
    let folder = folder
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/");
    let title = escape_property(&visible(&case.name));
    let mut annotate = |at: &Location, text: &str| {
        let file = escape_property(&visible(format!("{folder}/{}", at.file)));
        let line = at.line.unwrap_or(1);
        let message = escape_message(text);
        annotations += &format!("::error file={file},line={line},title={title}::{message}\n");
    };
    if case.is_broken() {
        for error in &case.errors {
            annotate(&error.at, &error.to_string());
        }
    } else if result.observation.halt.is_some() || result.status.held() {
        let steps = format::get(case.format).location(Part::Steps);
        annotate(&steps, &result.reason().unwrap_or_default());
    } else {
        let evidence = result.evidence();
        if let Some(first) = evidence.consequences().next() {
            let lines = detail::failed_step_lines(result);
            annotate(first.outcome.expectation.at(), &lines.join("\n"));
        }
        for failure in evidence.failures() {
            // Each annotation is read alone, so it has all its hints.
            let explanation = failure.explanation;
            let lines = detail::failure_lines(result, explanation, &explanation.hints);
            annotate(explanation.outcome.expectation.at(), &lines.join("\n"));
        }
    }
    annotations
}

pub fn footer(footer: &Footer) -> String {
    let mut errors = footer.gaps.clone();
    if footer.tally.unfinished > 0 {
        let cases = count(footer.tally.unfinished, "case");
        errors.push(format!("{cases} did not finish"));
    }
    let command = |error: &String| format!("::error::{}\n", escape_message(error));
    errors.iter().map(command).collect()
}

fn escape_message(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}
