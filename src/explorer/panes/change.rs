//! One line about a case that was fixed or broken: what it gave before.

use std::collections::HashSet;

use bstr::ByteSlice;

use super::signs::LINE_BREAK;
use super::{Row, span};
use crate::case::{Expectation, Rule};
use crate::explorer::keys::{self, Action};
use crate::explorer::state::{CurrentCase, Item, ResultDetails};
use crate::explorer::theme;
use crate::run::Change;
use crate::text::{Bytes, visible};
use crate::verdict::Actual;

/// More of a line than this would not be seen.
const MOST_QUOTED_BYTES: usize = 400;
const MOST_QUOTED_LINES: usize = 40;
/// No frame should wait for a long text.
const MOST_COMPARED_LINES: usize = 2000;

pub fn change_row(current: CurrentCase<'_>) -> Option<Row> {
    let comparison = current.state.earlier_comparison();
    let earlier = comparison.map(|comparison| &*comparison.earlier);
    let mut row = match current.entry.change()? {
        Change::Broke => {
            let given = earlier.and_then(|earlier| given_before(current, earlier));
            let given = given.as_deref().unwrap_or("it passed.");
            Row::new(format!("It broke. Before, {given}"), theme::BAD)
        }
        Change::Fixed => match earlier.and_then(|earlier| earlier.result.cause()) {
            Some(cause) => Row::new(format!("It is fixed. Before: {cause}"), theme::GOOD),
            None => Row::new("It is fixed. Before, it failed.", theme::GOOD),
        },
    };
    if comparison.is_some() && !current.state.earlier_view.is_shown {
        let key = keys::name(Action::Earlier);
        row.tail = vec![
            span(format!("  {key}"), theme::KEY),
            span(" compare ", theme::PLAIN),
        ];
    }
    Some(row)
}

/// What the earlier result had in the place of the selected mismatch.
fn given_before(current: CurrentCase<'_>, earlier: &ResultDetails) -> Option<String> {
    let now = current.details?;
    let last_step = now.steps.len().checked_sub(1)?;
    let Item::Expectation(place) = current.state.selected_mismatch()? else {
        return step_before(earlier, last_step);
    };
    let expectation = current.expectation(place)?;
    let outcome = &earlier.result.evidence().at(place)?.outcome;
    if outcome.expectation != *expectation {
        return Some("it passed, but the case expected something else.".to_owned());
    }
    let rule = &expectation.rule;
    let subject = match (rule.path(), rule.stream()) {
        (Some(path), _) => path.to_string(),
        (None, Some(stream)) => stream.to_string(),
        (None, None) => return step_before(earlier, expectation.step().unwrap_or(last_step)),
    };
    Some(match (&outcome.actual, rule) {
        (Actual::Match { .. }, _) => {
            format!("{subject} {}", matched_before(expectation, earlier, now)?)
        }
        (_, Rule::FileEquals { .. }) => format!("{subject} was exactly as expected."),
        (Actual::Found { node }, _) => format!("{subject} was {node}."),
        (Actual::Missing, _) => format!("{subject} was not there."),
        _ => format!("{subject} did not have this."),
    })
}

/// `step` counts from 0.
fn step_before(earlier: &ResultDetails, step: usize) -> Option<String> {
    let result = earlier.result.observation.steps.get(step)?;
    let ending = format!("step {} {}", step + 1, result.ending());
    let mut lines = result
        .output
        .stdout
        .lines()
        .chain(result.output.stderr.lines());
    Some(match lines.find(|line| !line.trim().is_empty()) {
        Some(line) => format!("{ending} and printed: {}", quote(line)),
        None => format!("{ending} and printed nothing."),
    })
}

/// Of the lines on which a pattern matched, the first that is no longer there, or else all.
fn matched_before(
    expectation: &Expectation,
    earlier: &ResultDetails,
    now: &ResultDetails,
) -> Option<String> {
    let text = searched_text(expectation, earlier)?;
    let outcome = &earlier.result.evidence().at(&expectation.place)?.outcome;
    let matched = outcome.span_in(&text)?;
    let line_end = text[..matched.start].rfind_byte(b'\n');
    let start = line_end.map_or(0, |end| end + 1);
    let count = text[start..matched.end].lines().count().max(1);
    let lines = text[start..].lines().take(count.min(MOST_QUOTED_LINES));
    let lines: Vec<&[u8]> = lines.filter(|line| !line.trim().is_empty()).collect();
    let present = searched_text(expectation, now).unwrap_or_default();
    let present: HashSet<&[u8]> = present.lines().take(MOST_COMPARED_LINES).collect();
    let all: Vec<String> = lines.iter().map(|line| quote(line)).collect();
    Some(match lines.iter().find(|line| !present.contains(*line)) {
        Some(line) => format!("had: {}", quote(line)),
        None if text.is_empty() => "was empty.".to_owned(),
        None if matched.len() == text.len() => format!("had only: {}", all.join(LINE_BREAK)),
        None => format!("had: {}", all.join(LINE_BREAK)),
    })
}

fn searched_text(expectation: &Expectation, details: &ResultDetails) -> Option<Bytes> {
    match expectation.rule.stream() {
        Some(stream) => Some(details.transcript().text_in(expectation.scope, stream)),
        None => details.result.observation.content(expectation).cloned(),
    }
}

fn quote(line: &[u8]) -> String {
    visible(line[..line.len().min(MOST_QUOTED_BYTES)].trim())
}
