//! The lower pair: whatever is selected above, in full.

use std::sync::Arc;

use super::outcome::{judged, step_doc, unjudged};
use super::text::TextBlock;
use super::{Detail, Doc, Row, Shown, Target, diff, overview, span};
use crate::case::{Expectation, Stream};
use crate::compare::{Difference, letter};
use crate::disk::{Node, TreePath};
use crate::explorer::state::Modal;
use crate::explorer::theme;
use crate::text::{Lines, is_binary};
use crate::verdict::{Diff, HEX_ROW, hex_row};

/// Of a binary file that is not being compared.
const HEX_ROWS_SHOWN: usize = 256;

pub fn detail(shown: Shown<'_>, selection: Option<&Target>, side_by_side: bool) -> Detail {
    let specific = || match (selection?, &shown.state.modal) {
        (_, Some(Modal::Pattern { input, expectation })) => {
            trial(shown, expectation, input.value())
        }
        (Target::Expectation(index), _) => Some(expectation(shown, *index, side_by_side)?),
        (Target::Path(path), _) => Some(file(shown, path, side_by_side)),
        (Target::FixturePath(path), _) => Some(Detail::One(node_doc(
            path,
            "in the Git fixture",
            shown.case.fixture.as_ref()?.files.get(path)?,
        ))),
        (Target::Step(step), _) => Some(Detail::One(step_doc(shown, "Command", *step))),
        (Target::Line { stream, range }, _) => line(shown, *stream, range.clone()),
        (Target::Halt, _) => halt(shown),
        (Target::Problem(index), _) => shown
            .case
            .errors
            .get(*index)
            .map(|problem| overview::finding(shown.case, &problem.into())),
        (Target::Finding(index), _) => shown.entry.reading.as_ref().and_then(|reading| {
            Some(overview::finding(
                &reading.case,
                reading.findings.get(*index)?,
            ))
        }),
        (Target::Difference(index), _) => Some(difference(
            shown,
            shown.entry.differences.get(*index)?,
            side_by_side,
        )),
        (Target::Overview, _) => None,
    };
    specific().unwrap_or_else(|| Detail::One(overview::overview(shown)))
}

pub fn stream_block(shown: Shown<'_>, lines: &Arc<Lines>) -> TextBlock {
    TextBlock {
        shows_colours: !shown.state.lens.raw,
        ..TextBlock::numbered(Arc::clone(lines))
    }
}

pub fn push_node(doc: &mut Doc, node: &Node) {
    match node {
        Node::File { content, .. } if content.is_empty() => doc.say("(empty)", theme::FAINT),
        Node::File { content, .. } if is_binary(content) => {
            doc.say(format!("It is binary: {node}."), theme::FAINT);
            for offset in (0..content.len()).step_by(HEX_ROW).take(HEX_ROWS_SHOWN) {
                doc.push(
                    Row::new(span(hex_row(content, offset).join(" "), theme::PLAIN))
                        .behind(span(format!("{offset:08x} "), theme::FAINT)),
                );
            }
        }
        Node::File { content, .. } => doc.push_text(TextBlock::of(content)),
        Node::Noted { .. } => doc.say(
            format!("It is {node}, whose content was not kept. Press s to look at it in a shell."),
            theme::FAINT,
        ),
        other => doc.say(format!("It is {other}."), theme::FAINT),
    }
}

fn node_doc(path: &TreePath, subtitle: &str, node: &Node) -> Doc {
    let mut doc = Doc::new(path, subtitle);
    push_node(&mut doc, node);
    if *node == Node::Folder {
        doc.say("Press Enter to fold or unfold it.", theme::FAINT);
    }
    doc
}

fn expectation(shown: Shown<'_>, index: usize, side_by_side: bool) -> Option<Detail> {
    let judgement = shown
        .inspection
        .and_then(|inspection| Some((inspection, inspection.explanation(index)?)));
    Some(match judgement {
        Some((inspection, explanation)) => judged(
            shown,
            inspection,
            &explanation.outcome,
            explanation,
            side_by_side,
        ),
        None => unjudged(shown, shown.case.expectations.get(index)?),
    })
}

/// The expectation as it would fare with the pattern that is being typed.
fn trial(shown: Shown<'_>, expectation: &Expectation, source: &str) -> Option<Detail> {
    let inspection = shown.inspection?;
    let result = &inspection.result;
    let tried = expectation.with_pattern(source);
    let explanation = result
        .evidence()
        .try_expectation(&tried, &result.case, &result.observation);
    Some(judged(
        shown,
        inspection,
        &explanation.outcome,
        &explanation,
        false,
    ))
}

fn file(shown: Shown<'_>, path: &TreePath, side_by_side: bool) -> Detail {
    let (step, last) = shown.state.steps();
    let mismatch = shown.inspection.and_then(|inspection| {
        let mut mismatches = inspection.result.mismatches();
        let failed = mismatches.find(|outcome| outcome.expectation.rule.path() == Some(path))?;
        shown
            .case
            .expectations
            .iter()
            .position(|one| one.place == failed.expectation.place)
    });
    if let Some(detail) = mismatch
        .filter(|_| step == last && !shown.state.lens.raw)
        .and_then(|index| expectation(shown, index, side_by_side))
    {
        return detail;
    }
    let [before, after] =
        [step.saturating_sub(1), step].map(|step| shown.tree(step).get(path).cloned());
    let change = before
        .as_ref()
        .and_then(Node::content)
        .zip(after.as_ref().and_then(Node::content))
        .filter(|_| !shown.state.lens.raw);
    if let Some(change) =
        change.and_then(|(before, after)| Diff::new(before, after, diff::PATIENCE))
    {
        return diff::diff(
            &change,
            [
                Doc::new(format!("Before step {step}"), path),
                Doc::new("After", path),
            ],
            Vec::new(),
            side_by_side,
        );
    }
    Detail::One(match (before, after) {
        (None, Some(node)) => node_doc(path, &format!("added by step {step}"), &node),
        (Some(node), None) => node_doc(path, &format!("removed by step {step}"), &node),
        (Some(before), Some(node)) => node_doc(
            path,
            &if before == node {
                node.to_string()
            } else {
                format!("changed by step {step} to {node}")
            },
            &node,
        ),
        (None, None) => {
            let mut doc = Doc::new(path, "");
            doc.say(
                "It is not there at this step. Press [ to go back one.",
                theme::FAINT,
            );
            doc
        }
    })
}

fn line(shown: Shown<'_>, stream: Stream, range: std::ops::Range<usize>) -> Option<Detail> {
    let inspection = shown.inspection?;
    let mut doc = Doc::new(
        stream.to_string(),
        if inspection.coverage.covers_line(stream, &range) {
            ""
        } else {
            "nothing checks this line; press + to expect it"
        },
    );
    doc.push_text(TextBlock {
        marks: vec![(range, theme::STRONG)],
        ..stream_block(shown, &inspection.streams[stream])
    });
    Some(Detail::One(doc))
}

fn halt(shown: Shown<'_>) -> Option<Detail> {
    let result = &shown.inspection?.result;
    let mut reason = Doc::new("No result", "");
    reason.say(result.cause()?, theme::BAD);
    reason.gap();
    reason.say(
        "A case that does not run to its end never passes. Press r to run it again.",
        theme::FAINT,
    );
    let Some(step) = result.observation.steps.len().checked_sub(1) else {
        return Some(Detail::One(reason));
    };
    let mut printed = step_doc(shown, "Printed so far", step);
    printed.focus = printed.len().saturating_sub(1);
    Some(Detail::Pair([reason, printed]))
}

fn difference(shown: Shown<'_>, difference: &Difference, side_by_side: bool) -> Detail {
    let label = |binary: usize| {
        format!(
            "{} {}",
            letter(binary),
            shown
                .state
                .binaries
                .get(binary)
                .map(|binary| binary.label())
                .unwrap_or_default()
        )
    };
    let mut docs =
        [0, difference.other].map(|binary| Doc::new(label(binary), difference.aspect.to_string()));
    let facts = difference.facts.iter().flatten();
    if let Some(diff) = &difference.diff {
        let notes = facts.zip([0, difference.other]).map(|(fact, binary)| {
            Row::prose(format!("{}: {fact}", letter(binary)), theme::NOTABLE)
        });
        return diff::diff(diff, docs, notes.collect(), side_by_side);
    }
    for ((doc, fact), verdict) in docs
        .iter_mut()
        .zip(facts)
        .zip([0, difference.other].map(|binary| shown.entry.verdicts.get(binary)))
    {
        doc.say(fact, theme::STRONG);
        let cause = verdict.and_then(|verdict| verdict.inspection.as_ref()?.result.cause());
        if let Some(cause) = cause {
            doc.say(cause, theme::FAINT);
        }
    }
    Detail::Pair(docs)
}
