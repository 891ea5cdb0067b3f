//! The lower pair for one expectation: expected beside actual, and why they do or do not agree.

use std::sync::Arc;

use super::detail::{push_node, stream_block};
use super::text::{Mark, TextBlock, styled};
use super::{Detail, Doc, Row, Shown, diff, span, tick};
use crate::case::{Expectation, Rule, Stream};
use crate::disk::Node;
use crate::explorer::state::Inspection;
use crate::explorer::theme;
use crate::text::{Fidelity, clip, count, shell_line, window};
use crate::verdict::{Actual, Detail as Why, Explanation, Hint, Outcome, Search};

/// Of a pattern, this much round the place where it stopped.
const LONGEST_PATTERN: usize = 2000;

/// What to mark in the text that was searched.
pub fn marks(outcome: &Outcome, search: &Search) -> Vec<Mark> {
    match (&search.found, &search.progress) {
        (Some(found), _) => vec![(
            found.clone(),
            if outcome.holds {
                theme::MATCHED
            } else {
                theme::CULPRIT
            },
        )],
        (_, Some(progress)) => vec![
            (progress.reached.clone(), theme::MATCHED),
            (progress.reached.end..progress.reached.end, theme::CULPRIT),
        ],
        _ => Vec::new(),
    }
}

pub fn unjudged(shown: Shown<'_>, expectation: &Expectation) -> Detail {
    let mut actual = Doc::new("Actual", "");
    actual.say(
        if shown.case.errors.is_empty() {
            "Nothing yet. Press r to run this case."
        } else {
            "The case is broken, so it cannot run. Press N to see why."
        },
        theme::FAINT,
    );
    Detail::Pair([expected(expectation, None), actual])
}

pub fn judged(
    shown: Shown<'_>,
    inspection: &Inspection,
    outcome: &Outcome,
    explanation: &Explanation,
    side_by_side: bool,
) -> Detail {
    let rule = &outcome.expectation.rule;
    let search = match &explanation.detail {
        Why::Diff(diff) => {
            let titles = [
                Doc::new("Expected", outcome.expectation.at().to_string()),
                Doc::new(
                    "Actual",
                    rule.path().map(ToString::to_string).unwrap_or_default(),
                ),
            ];
            return diff::diff(
                diff,
                titles,
                explanation.hints.iter().map(hint_row).collect(),
                side_by_side,
            );
        }
        Why::Search(search) => Some(search),
        _ => None,
    };
    let mut left = expected(&outcome.expectation, search);
    if !matches!(rule, Rule::FileEquals { .. }) {
        left.push(
            Row::prose(
                verdict(outcome, search),
                if outcome.holds {
                    theme::GOOD
                } else {
                    theme::BAD
                },
            )
            .behind(tick(outcome.holds)),
        );
        explanation
            .hints
            .iter()
            .for_each(|hint| left.push(hint_row(hint)));
    }
    let mut right = actual(shown, inspection, outcome, &explanation.detail);
    if matches!(rule, Rule::FileEquals { .. }) {
        explanation
            .hints
            .iter()
            .for_each(|hint| right.push(hint_row(hint)));
    }
    Detail::Pair([left, right])
}

fn hint_row(hint: &Hint) -> Row {
    Row::prose(format!("Hint: {hint}."), theme::NOTABLE).behind(span("» ", theme::NOTABLE))
}

fn expected(expectation: &Expectation, search: Option<&Search>) -> Doc {
    let mut doc = Doc::new("Expected", expectation.at().to_string());
    match &expectation.rule {
        Rule::FileEquals { content, .. } => push_node(&mut doc, &Node::file(content.clone())),
        Rule::Output { pattern, .. } | Rule::FileMatches { pattern, .. } => {
            let source = search.map_or(pattern, |search| &search.pattern).as_bytes();
            let progress = search.and_then(|search| search.progress.as_ref());
            let marks: Vec<Mark> = progress
                .iter()
                .flat_map(|progress| {
                    [
                        (progress.matched.clone(), theme::MATCHED),
                        (progress.stopped_at.clone(), theme::CULPRIT),
                    ]
                })
                .collect();
            let part = window(
                source,
                0..source.len(),
                progress.map_or(0, |progress| progress.stopped_at.start),
                LONGEST_PATTERN,
            );
            let row = Row::of(styled(source, part, &marks, Fidelity::Readable, false));
            doc.push(if expectation.rule.is_negated() {
                row.behind(span("not ", theme::KEY))
            } else {
                row
            });
        }
        other => doc.say(other.to_string(), theme::PLAIN),
    }
    doc
}

fn verdict(outcome: &Outcome, search: Option<&Search>) -> String {
    let from_step = search
        .and_then(|search| search.step)
        .map(|step| format!(" what step {} printed", step + 1))
        .unwrap_or_default();
    match (search, &outcome.actual) {
        (Some(Search { found: Some(_), .. }), _) if outcome.holds => {
            format!("It matches{from_step}.")
        }
        (Some(Search { found: Some(_), .. }), _) => format!("It matches{from_step}, and must not."),
        (
            Some(Search {
                progress: Some(progress),
                pattern,
                ..
            }),
            _,
        ) => {
            format!(
                "No match: it stops at `{}`. The nearest line is marked at the same point.",
                clip(&pattern[progress.stopped_at.clone()], 40)
            )
        }
        (Some(_), Actual::NoMatch) if outcome.holds => "It matches nothing, as wanted.".to_owned(),
        (Some(search), Actual::NoMatch) if !search.text.is_empty() => {
            "No match, and no line comes near it.".to_owned()
        }
        (_, Actual::Exit { step, exit }) => format!("Step {step} {exit}."),
        _ => format!("It {}.", outcome.message()),
    }
}

fn actual(shown: Shown<'_>, inspection: &Inspection, outcome: &Outcome, evidence: &Why) -> Doc {
    let rule = &outcome.expectation.rule;
    let mut doc = Doc::new(
        "Actual",
        rule.path().map(ToString::to_string).unwrap_or_default(),
    );
    match (evidence, rule, &outcome.actual) {
        (Why::Exit { step, .. }, ..) => return step_doc(shown, "Actual", *step),
        (Why::Search(search), Rule::Output { stream, .. }, _) => {
            doc = Doc::new(
                "Actual",
                search.step.map_or(stream.to_string(), |step| {
                    format!("{stream}, step {}", step + 1)
                }),
            );
            doc.push_text(TextBlock {
                marks: marks(outcome, search),
                ..stream_block(shown, &inspection.streams[*stream])
            });
            if search.text.is_empty() {
                push_silence(&mut doc, shown, inspection, *stream);
            }
        }
        (Why::Search(search), ..) if search.text.is_empty() => doc.say("(empty)", theme::FAINT),
        (Why::Search(search), ..) => doc.push_text(TextBlock {
            marks: marks(outcome, search),
            ..TextBlock::of(&search.text)
        }),
        (.., Actual::Found { node }) => push_node(&mut doc, node),
        (.., Actual::Missing) => doc.say(
            "Nothing is there.",
            if outcome.holds {
                theme::FAINT
            } else {
                theme::BAD
            },
        ),
        _ => doc.say(format!("It {}.", outcome.message()), theme::BAD),
    }
    doc
}

/// An empty stream says little, so the other one is shown with it.
fn push_silence(doc: &mut Doc, shown: Shown<'_>, inspection: &Inspection, stream: Stream) {
    doc.say("(empty)", theme::FAINT);
    let other: &Arc<_> = &inspection.streams[stream.other()];
    if other.len() > 0 {
        doc.gap();
        doc.say(
            format!("Only {} was written to:", stream.other()),
            theme::FAINT,
        );
        doc.push_text(stream_block(shown, other));
    }
}

/// One step in full: its command, its end, and both streams with stderr first.
pub fn step_doc(shown: Shown<'_>, title: &str, index: usize) -> Doc {
    let mut doc = Doc::new(
        title,
        format!("step {} of {}", index + 1, shown.case.steps.len()),
    );
    let binary = shown.state.binaries.get(shown.state.lens.binary).or(shown
        .state
        .origin
        .recorded_with
        .as_ref());
    let program = binary.map(|binary| binary.file_name());
    let command = shell_line(
        program.iter().chain(
            shown
                .case
                .steps
                .get(index)
                .into_iter()
                .flat_map(|step| &step.arguments),
        ),
    );
    doc.push(Row::prose(command, theme::STRONG).behind(span("$ ", theme::FAINT)));
    let ran = shown.inspection.and_then(|inspection| {
        inspection
            .result
            .observation
            .steps
            .get(index)
            .zip(inspection.steps.get(index))
    });
    let Some((step, lines)) = ran else {
        doc.say(
            if shown.inspection.is_some() {
                "This step never ran."
            } else {
                "Not run yet. Press r to run it."
            },
            theme::FAINT,
        );
        return doc;
    };
    for stream in [Stream::Stderr, Stream::Stdout]
        .into_iter()
        .filter(|stream| lines[*stream].len() > 0)
    {
        doc.say(
            format!("{stream}, {}", count(lines[stream].len(), "line")),
            theme::FAINT,
        );
        doc.push_text(stream_block(shown, &lines[stream]));
    }
    let ending = step.ending();
    let silence = if Stream::BOTH.iter().all(|stream| lines[*stream].len() == 0) {
        " printed nothing, and"
    } else {
        ""
    };
    doc.say(
        format!(
            "It{silence} {ending} after {}.",
            crate::text::duration(std::time::Duration::from_millis(step.millis))
        ),
        theme::FAINT,
    );
    doc
}
