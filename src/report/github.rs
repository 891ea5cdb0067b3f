//! Workflow commands that put a failure on the line of its expectation.

use std::path::{MAIN_SEPARATOR, Path};

use super::causes::split_largest;
use super::inert::inert_brackets;
use super::{Footer, Header, HeldCases, detail};
use crate::case::{Location, Place};
use crate::corpus::is_unpacked_bundle;
use crate::disk::resolve_output;
use crate::format::{self, Part};
use crate::run::CaseResult;
use crate::text::{count, visible};
use crate::verdict::Cause;

/// GitHub drops a step's errors after these.
const MOST_ERRORS: usize = 10;

pub struct Annotation {
    /// Of the expectation, if it is about one.
    place: Option<Place>,
    /// `None` if the file is not in the repository.
    file: Option<String>,
    line: usize,
    text: String,
}

impl Annotation {
    fn command(&self, title: &str, introduction: &str) -> String {
        let place = match &self.file {
            Some(file) => format!("file={},line={},", escape_property(file), self.line),
            None => String::new(),
        };
        let title = escape_property(&visible(title));
        let message = escape_message(&format!("{introduction}{}", self.text));
        format!("::error {place}title={title}::{message}\n")
    }
}

/// At least one for a case that fails the run.
pub fn annotations(header: &Header<'_>, result: &CaseResult) -> Vec<Annotation> {
    let mut annotations = Vec::new();
    if !result.status.fails_the_run() {
        return annotations;
    }
    let case = &result.case;
    let corpus = &header.info.corpus;
    let path = (!is_unpacked_bundle(corpus)).then(|| corpus.join(&case.name));
    let file_of = |at: &Location| match &path {
        Some(file) if case.format.is_single_file() => in_repository(file),
        Some(folder) => in_repository(&at.file.under(folder)),
        None => None,
    };
    let annotation = |at: &Location, place: Option<&Place>, text: String| Annotation {
        place: place.cloned(),
        file: file_of(at),
        line: at.line.unwrap_or(1),
        text,
    };
    if case.is_broken() {
        for error in &case.errors {
            annotations.push(annotation(&error.at, None, error.to_string()));
        }
    } else if result.observation.halt.is_none() && !result.status.held() {
        let evidence = result.evidence();
        if let Some(first) = evidence.consequences().next() {
            let lines = detail::failed_step_lines(result);
            let at = first.outcome.expectation.at();
            annotations.push(annotation(at, None, lines.join("\n")));
        }
        for failure in evidence.failures() {
            // Each annotation is read alone, so it has all its hints.
            let explanation = failure.explanation;
            let lines = detail::failure_lines(result, explanation, &explanation.hints);
            let place = &explanation.outcome.expectation.place;
            annotations.push(annotation(&place.at, Some(place), lines.join("\n")));
        }
    }
    if annotations.is_empty() {
        let halted = result
            .evidence()
            .halted_step
            .and_then(|step| case.steps.get(step)?.at.clone());
        let steps = halted.unwrap_or_else(|| format::location(case, Part::Steps));
        let reason = result.reason().unwrap_or_default();
        annotations.push(annotation(&steps, None, reason));
    }
    annotations
}

/// The path that GitHub knows a file by, which starts at the workspace and passes no link.
fn in_repository(file: &Path) -> Option<String> {
    let workspace = std::env::var_os("GITHUB_WORKSPACE").filter(|path| !path.is_empty());
    let path = match workspace {
        Some(workspace) => {
            let workspace = resolve_output(Path::new(&workspace));
            resolve_output(file)
                .strip_prefix(workspace)
                .ok()?
                .to_owned()
        }
        None => file.to_owned(),
    };
    Some(visible(path.to_string_lossy().replace(MAIN_SEPARATOR, "/")))
}

/// All the annotations if they fit, and otherwise one for each of the largest causes.
pub fn commands(footer: &Footer) -> String {
    let mut about_the_run = Vec::new();
    if footer.tally.unfinished > 0 {
        let cases = count(footer.tally.unfinished, "case");
        about_the_run.push(error(&format!("{cases} did not finish")));
    }
    if footer.tally.is_all_skipped() {
        about_the_run.push(error("every case was skipped"));
    }
    if !footer.gaps.is_empty() {
        about_the_run.push(error(&footer.gaps.join("\n")));
    }
    let room = MOST_ERRORS - about_the_run.len();
    let held = &footer.held;
    let all = held.cases.iter().flat_map(|case| {
        let annotations = case.annotations.iter();
        annotations.map(|annotation| annotation.command(&case.name, ""))
    });
    let mut errors: Vec<String> = all.take(room + 1).collect();
    if errors.len() > room {
        let (shown, rest) = split_largest(&held.causes, room);
        errors = shown.iter().filter_map(|one| of_cause(held, one)).collect();
        errors.extend(rest.map(|rest| error(&format!("… {rest}; the log has them all"))));
    }
    inert_brackets(&(about_the_run.concat() + &errors.concat()))
}

/// On the expectation that shows it in its simplest case.
fn of_cause(held: &HeldCases, cause: &Cause) -> Option<String> {
    let case = held.simplest(cause);
    let place = case.symptoms.as_ref()?.first_place_of(cause.id);
    let shows_it = |one: &&Annotation| one.place.as_ref() == place;
    let annotation = case.annotations.iter().find(shows_it);
    let annotation = annotation.or(case.annotations.first())?;
    let title = match cause.cases.len() - 1 {
        0 => case.name.clone(),
        others => format!("{} and {}", case.name, count(others, "more case")),
    };
    let cases = count(cause.cases.len(), "case");
    Some(annotation.command(&title, &format!("In {cases}, {}\n\n", cause.summary)))
}

fn error(message: &str) -> String {
    format!("::error::{}\n", escape_message(message))
}

fn escape_message(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}
