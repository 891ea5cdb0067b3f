//! The Expectations pane: each with its verdict. When binaries are compared, their differences.

use ratatui::text::Span;

use super::{Doc, Row, Shown, Target, span, tick};
use crate::case::Rule;
use crate::compare::letter;
use crate::explorer::theme;
use crate::format::FindingKind;
use crate::observation::{Exit, Halt};
use crate::text::clip;
use crate::verdict::{Actual, Outcome};

/// A row shows no more than this, however wide the pane.
const LONGEST_PATTERN: usize = 400;

pub fn checks(shown: Shown<'_>) -> Doc {
    let mut doc = if shown.entry.verdicts.len() > 1 {
        differences(shown)
    } else {
        expectations(shown)
    };
    let findings = shown
        .entry
        .reading
        .iter()
        .flat_map(|reading| reading.findings.iter().enumerate());
    for (position, (index, finding)) in findings
        .filter(|(_, finding)| !matches!(finding.kind, FindingKind::Broken(_)))
        .enumerate()
    {
        if position == 0 {
            doc.push(heading("found by check"));
        }
        let sign = if finding.kind.is_mistake() {
            span("! ", theme::BAD)
        } else {
            span("i ", theme::NOTABLE)
        };
        doc.push(
            Row::new(span(finding.kind.message(), theme::PLAIN))
                .behind(sign)
                .selecting(Target::Finding(index)),
        );
    }
    doc.push(
        Row::new(span("about this case", theme::FAINT))
            .behind(span("≡ ", theme::FAINT))
            .selecting(Target::Overview),
    );
    doc.focus = doc
        .positions(|row| row.is_mismatch)
        .into_iter()
        .chain(doc.positions(|row| row.target.is_some()))
        .next()
        .unwrap_or(0);
    doc
}

fn heading(text: impl AsRef<[u8]>) -> Row {
    Row::new(span(text, theme::FAINT))
}

fn mismatch(text: impl AsRef<[u8]>, sign: Span<'static>, target: Target) -> Row {
    Row {
        is_mismatch: true,
        ..Row::new(span(text, theme::PLAIN))
            .behind(sign)
            .selecting(target)
    }
}

fn expectations(shown: Shown<'_>) -> Doc {
    let result = shown.inspection.map(|inspection| &inspection.result);
    let outcomes = result.map_or(&[][..], |result| &result.outcomes);
    let mut doc = Doc::new("Expectations", "");
    doc.subtitle = match outcomes.iter().filter(|outcome| !outcome.holds).count() {
        _ if outcomes.is_empty() => Span::default(),
        0 => span("all hold", theme::GOOD),
        failed => span(format!("{failed} failed"), theme::BAD),
    };
    for (index, problem) in shown.case.errors.iter().enumerate() {
        doc.push(mismatch(
            format!("{} {}", problem.at, problem.kind.cause()),
            tick(false),
            Target::Problem(index),
        ));
    }
    if let Some(halt) = result
        .and_then(|result| result.observation.halt.as_ref())
        .filter(|halt| **halt != Halt::Broken || shown.case.errors.is_empty())
    {
        doc.push(mismatch(halt.to_string(), tick(false), Target::Halt));
    }
    let mut group = String::new();
    for (index, expectation) in shown.case.expectations.iter().enumerate() {
        let explanation = result.and_then(|result| result.evidence().at(&expectation.place));
        let outcome = explanation.map(|explanation| &explanation.outcome);
        let (own_group, text) = describe(&expectation.rule, outcome);
        if own_group != group {
            doc.push(heading(&own_group));
            group = own_group;
        }
        let sign = outcome.map_or(span("· ", theme::FAINT), |outcome| tick(outcome.holds));
        doc.push(Row {
            is_mismatch: outcome.is_some_and(|outcome| !outcome.holds),
            ..mismatch(
                clip(&text, LONGEST_PATTERN),
                sign,
                Target::Expectation(index),
            )
        });
    }
    doc
}

/// The heading that it goes under, and its own text.
fn describe(rule: &Rule, outcome: Option<&Outcome>) -> (String, String) {
    match rule {
        Rule::ExitCode { code } => {
            let got = match outcome
                .filter(|outcome| !outcome.holds)
                .map(|outcome| &outcome.actual)
            {
                Some(Actual::Exit {
                    exit: Exit::Code(code),
                    ..
                }) => format!(", got {code}"),
                Some(Actual::Exit {
                    exit: Exit::Signal(name),
                    ..
                }) => format!(", got {name}"),
                Some(_) => ", got none".to_owned(),
                None => String::new(),
            };
            (
                String::new(),
                format!(
                    "exit {}{code}{got}",
                    if got.len() > 11 { "" } else { "code " }
                ),
            )
        }
        Rule::Output {
            stream,
            pattern,
            negated,
        } => (
            stream.to_string(),
            format!("{}{pattern}", if *negated { "!" } else { "" }),
        ),
        Rule::FileEquals { path, .. } => ("exact files".to_owned(), path.to_string()),
        Rule::FileMatches { path, pattern } => (format!("in {path}"), pattern.replace('\n', r"\n")),
        Rule::FileExists { path } => ("present".to_owned(), path.to_string()),
        Rule::Absent { path } => ("absent".to_owned(), path.to_string()),
    }
}

fn differences(shown: Shown<'_>) -> Doc {
    let differences = &shown.entry.differences;
    let mut doc = Doc::new("Differences", differences.len().to_string());
    for (index, difference) in differences.iter().enumerate() {
        if index == 0 || differences[index - 1].other != difference.other {
            doc.push(heading(format!(
                "{} against {}",
                letter(0),
                letter(difference.other)
            )));
        }
        doc.push(mismatch(
            difference.aspect.to_string(),
            span("≠ ", theme::BAD),
            Target::Difference(index),
        ));
    }
    if differences.is_empty() {
        doc.say(
            "The binaries agree. Press n for the next case where they differ.",
            theme::FAINT,
        );
    }
    doc
}
