//! A job summary: the totals, the changes and the causes, and then the cases that need attention.

use super::causes::split_largest;
use super::{Footer, Header, HeldCases, details, inert};
use crate::run::{CaseResult, Changes, Status, Tally};
use crate::text::{clip, count, some_of, visible};

/// GitHub drops a step's summary if it is over 1 MiB. This leaves room for a little else in it.
const MOST_BYTES: usize = 1_000_000;
const MOST_CAUSES: usize = 20;
/// Of the fixed cases, of the broken ones, and of the reasons why a run is incomplete.
const MOST_LISTED: usize = 50;
/// In columns. A case's name and a reason may be of any length.
const WIDEST_TEXT: usize = 1000;

/// What is said of one case.
pub struct Section {
    line: String,
    details: String,
}

/// How much of a section there is room for.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Nothing,
    Line,
    Whole,
}

pub fn header(header: &Header<'_>) -> String {
    let binary = &header.info.binary;
    if !binary.is_given() {
        return "## Conformance\n\n".to_owned();
    }
    format!("## Conformance of {}\n\n", escape(&binary.label()))
}

/// `None` for a case of which there is nothing to say.
pub fn section(result: &CaseResult) -> Option<Section> {
    let never_ran = || Some(result.steps_never_ran()?.to_string());
    let reason = result.reason().or_else(never_ran)?;
    let (word, name) = (result.status.word(), name(&result.case.name));
    let reason = escape(&clip(&reason, WIDEST_TEXT));
    Some(Section {
        line: format!("- **{word}** {name}: {reason}\n"),
        details: match result.status {
            Status::Pass | Status::Xfail | Status::Skipped => String::new(),
            // Printing would do this, but the size must be known before.
            _ => inert(&code_block(&details(result), "  ")),
        },
    })
}

pub fn footer(footer: &Footer) -> String {
    let mut page = totals(footer.tally);
    page.extend(footer.gaps.iter().take(MOST_LISTED).map(|one| gap(one)));
    page.extend(footer.changes.as_ref().map(changes));
    page += &causes(&footer.held);
    let room = MOST_BYTES.saturating_sub(page.len());
    page + &cases(footer, room)
}

fn totals(tally: Tally) -> String {
    let mut columns = vec![
        ("Passed", tally.passed),
        ("Failed", tally.failed),
        ("Known", tally.known),
        ("Unfinished", tally.unfinished),
    ];
    if tally.skipped > 0 {
        columns.push(("Skipped", tally.skipped));
    }
    let titles: String = columns
        .iter()
        .map(|(title, _)| format!("| {title} "))
        .collect();
    let counts: String = columns
        .iter()
        .map(|(_, count)| format!("| {count} "))
        .collect();
    format!("{titles}|\n{}|\n{counts}|\n", "|---:".repeat(columns.len()))
}

pub fn gap(reason: &str) -> String {
    format!("\n**Incomplete:** {}\n", escape(&clip(reason, WIDEST_TEXT)))
}

fn changes(changes: &Changes) -> String {
    let mut text = format!("\n**Changes:** {changes}\n");
    for (label, all) in [("Broke", &changes.broke), ("Fixed", &changes.fixed)] {
        let names: Vec<String> = all.iter().map(|one| name(one)).collect();
        if !names.is_empty() {
            text += &format!("\n{label}: {}\n", some_of(&names, MOST_LISTED));
        }
    }
    text
}

fn causes(held: &HeldCases) -> String {
    if held.causes.is_empty() {
        return String::new();
    }
    let mut table =
        "\n### Causes\n\n| Cases | Cause | Simplest case |\n|---:|---|---|\n".to_owned();
    let (shown, rest) = split_largest(&held.causes, MOST_CAUSES);
    for cause in shown {
        let (size, summary) = (cause.cases.len(), escape(&cause.summary));
        let simplest = name(&held.simplest(cause).name);
        table += &format!("| {size} | {summary} | {simplest} |\n");
    }
    table.extend(rest.map(|rest| format!("| | {rest} | |\n")));
    table
}

fn cases(footer: &Footer, room: usize) -> String {
    let cases = footer.held.cases.iter().zip(share_out(footer, room));
    let (mut list, mut without_details, mut left_out) = (String::new(), 0, 0);
    for (case, extent) in cases {
        let Some(Section { line, details }) = &case.section else {
            continue;
        };
        match extent {
            Extent::Nothing => left_out += 1,
            Extent::Line => {
                list += line;
                without_details += usize::from(!details.is_empty());
            }
            Extent::Whole => list.extend([line.as_str(), details]),
        }
    }
    let mut omitted = Vec::new();
    if without_details > 0 {
        omitted.push(format!("the details of {}", count(without_details, "case")));
    }
    if left_out > 0 {
        omitted.push(count(left_out, "whole case"));
    }
    if !omitted.is_empty() {
        let omitted = omitted.join(" and ");
        list = format!(
            "To stay under 1 MiB, this page leaves out {omitted}. The text and JSON reports have \
             them all.\n\n{list}"
        );
    }
    if list.is_empty() {
        list
    } else {
        format!("\n### Cases\n\n{list}")
    }
}

/// Gives the room first to the simplest case of each cause in the table, and to the cases that
/// broke. Then comes a line for every case, and last the other details. Failures go before others.
fn share_out(footer: &Footer, mut room: usize) -> Vec<Extent> {
    let HeldCases { cases, causes } = &footer.held;
    let simplest = causes.iter().take(MOST_CAUSES).map(|cause| cause.cases[0]);
    let broke = footer.changes.as_ref().map_or(&[][..], |all| &all.broke);
    let broke = (0..cases.len()).filter(|one| broke.binary_search(&cases[*one].name).is_ok());
    let first = simplest.chain(broke.take(MOST_LISTED));
    let mut all: Vec<usize> = (0..cases.len()).collect();
    all.sort_by_key(|index| cases[*index].symptoms.is_none());

    let mut wishes = Vec::from_iter(first.map(|index| (index, Extent::Whole)));
    wishes.extend(all.iter().map(|index| (*index, Extent::Line)));
    wishes.extend(all.iter().map(|index| (*index, Extent::Whole)));
    let mut extents = vec![Extent::Nothing; cases.len()];
    for (index, wish) in wishes {
        let size = |extent| {
            cases[index]
                .section
                .as_ref()
                .map_or(0, |one| one.size(extent))
        };
        if let Some(growth) = size(wish).checked_sub(size(extents[index]))
            && growth <= room
        {
            room -= growth;
            extents[index] = wish;
        }
    }
    extents
}

impl Section {
    fn size(&self, extent: Extent) -> usize {
        match extent {
            Extent::Nothing => 0,
            Extent::Line => self.line.len(),
            Extent::Whole => self.line.len() + self.details.len(),
        }
    }
}

fn name(name: &str) -> String {
    escape(&clip(&visible(name), WIDEST_TEXT))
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
