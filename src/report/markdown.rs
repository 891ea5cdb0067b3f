//! A job summary: a section for each case that needs attention, then a table of counts.

use super::{Footer, Header, details};
use crate::run::{CaseResult, Status, Tally};
use crate::text::visible;

pub fn header(header: &Header<'_>) -> String {
    format!(
        "## Conformance of {}\n\n",
        escape(&header.info.binary.label())
    )
}

pub fn entry(result: &CaseResult) -> String {
    let never_ran = || Some(result.steps_never_ran()?.to_string());
    let Some(reason) = result.reason().or_else(never_ran) else {
        return String::new();
    };
    let item = format!(
        "- **{}** {}: {}\n",
        result.status.word(),
        escape(&visible(&result.case.name)),
        escape(&reason)
    );
    if matches!(result.status, Status::Pass | Status::Xfail) {
        item
    } else {
        item + &code_block(&details(result), "  ")
    }
}

pub fn footer(footer: &Footer) -> String {
    let Tally {
        passed,
        failed,
        known,
        unfinished,
    } = footer.tally;
    let gaps: String = footer.gaps.iter().map(|reason| gap(reason)).collect();
    format!(
        "\n\
         | Passed | Failed | Known | Unfinished |\n\
         |---:|---:|---:|---:|\n\
         | {passed} | {failed} | {known} | {unfinished} |\n\
         {gaps}"
    )
}

pub fn gap(reason: &str) -> String {
    format!("\n**Incomplete:** {}\n", escape(reason))
}

/// Plain text for a line or a table cell, with no markup, link or mention left in it.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if r"\`*_[]<>|&~$@#!:".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// Fenced by more backticks than the lines hold in a row.
pub fn code_block(lines: &[String], indent: &str) -> String {
    let longest_run = lines
        .iter()
        .flat_map(|line| line.split(|c| c != '`'))
        .map(str::len)
        .max();
    let Some(fence) = longest_run.map(|run| "`".repeat(run.max(2) + 1)) else {
        return String::new();
    };
    let body: String = lines
        .iter()
        .map(|line| format!("{indent}{line}\n"))
        .collect();
    format!("{indent}{fence}text\n{body}{indent}{fence}\n")
}
