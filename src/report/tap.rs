//! TAP version 13. A known failure is a `TODO`.

use super::{Footer, Header, details};
use crate::run::{CaseResult, Status};
use crate::text::visible;

pub fn header(header: &Header<'_>) -> String {
    format!("TAP version 13\n1..{}\n", header.cases)
}

pub fn entry(index: usize, result: &CaseResult) -> String {
    // A `#` would start a directive, and not every consumer knows its escape.
    let point = format!(
        "{} - {}",
        index + 1,
        visible(&result.case.name).replace('#', "‹U+0023›")
    );
    let reason = result.reason().unwrap_or_default();
    match result.status {
        Status::Pass => format!("ok {point}\n") + &comments(result),
        Status::Skipped | Status::NotRun => format!("ok {point} # SKIP {reason}\n"),
        Status::Xfail => format!("not ok {point} # TODO {reason}\n"),
        _ => format!("not ok {point}\n# {reason}\n") + &comments(result),
    }
}

fn comments(result: &CaseResult) -> String {
    let lines = details(result).into_iter();
    lines.map(|line| format!("#   {line}\n")).collect()
}

pub fn footer(footer: &Footer) -> String {
    let bail_out = footer
        .gaps
        .first()
        .map(|gap| format!("Bail out! {gap}\n"))
        .unwrap_or_default();
    format!("# conformance: {}\n{bail_out}", footer.tally)
}
