//! Upstream's lines, with details under a failure.

use super::{Ending, detail};
use crate::run::{CaseResult, Status};
use crate::text::visible;

pub fn entry(result: &CaseResult, coloured: bool) -> String {
    let colour = match result.status {
        Status::Skipped => return String::new(),
        Status::Pass => 32,
        Status::Xfail | Status::Unfinished => 33,
        Status::Xpass | Status::Flaky | Status::Fail => 31,
    };
    let word = if coloured {
        format!("\x1b[1;{colour}m{}\x1b[0m", result.status.word())
    } else {
        result.status.word().to_owned()
    };
    let name = visible(&result.case.name);
    let line = match result.reason() {
        // After an interruption, a line for each case that never started would bury the results.
        _ if result.status == Status::Unfinished && result.observation.steps.is_empty() => {
            return String::new();
        }
        Some(reason) => format!("{word} {name}: {reason}\n"),
        None => format!("{word} {name}\n"),
    };
    let details = if result.status.fails_the_run() {
        detail::details(result)
    } else {
        detail::notes(result).collect()
    };
    details
        .iter()
        .fold(line, |entry, detail| entry + "    " + detail + "\n")
}

pub fn foot(ending: &Ending) -> String {
    let gaps: String = ending
        .gaps
        .iter()
        .map(|gap| format!("INCOMPLETE: {gap}\n"))
        .collect();
    format!("{gaps}conformance: {}\n", ending.tally)
}
