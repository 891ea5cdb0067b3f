//! Upstream's lines, with details under a failure.

use super::{Footer, detail};
use crate::run::{CaseResult, Status};
use crate::text::visible;

const RED: u8 = 31;
const GREEN: u8 = 32;
const YELLOW: u8 = 33;

pub fn entry(result: &CaseResult, coloured: bool) -> String {
    let colour = match result.status {
        Status::NotRun => return String::new(),
        Status::Pass => GREEN,
        Status::Xfail | Status::Skipped | Status::Unfinished => YELLOW,
        Status::Xpass | Status::Flaky | Status::Fail => RED,
    };
    let word = if coloured {
        format!("\x1b[1;{colour}m{}\x1b[0m", result.status.word())
    } else {
        result.status.word().to_owned()
    };
    let name = visible(&result.case.name);
    let mut entry = match result.reason() {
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
        detail::notes(result)
    };
    for line in details {
        entry += &format!("    {line}\n");
    }
    entry
}

pub fn footer(footer: &Footer) -> String {
    let gaps: String = footer
        .gaps
        .iter()
        .map(|gap| format!("INCOMPLETE: {gap}\n"))
        .collect();
    format!("{gaps}conformance: {}\n", footer.tally)
}
