//! The lower panes for one expectation: expected beside actual, and why they do or do not agree.

use super::excerpt::Mark;
use super::missing::why_not_run;
use super::node::push_node;
use super::pattern::{Amount, pattern_rows};
use super::signs::tick;
use super::step::step_document;
use super::text::TextBlock;
use super::{Document, LowerPanes, Row, diff, nearest, span};
use crate::case::{Expectation, Rule, Stream};
use crate::disk::Node;

use crate::explorer::state::CurrentCase;
use crate::explorer::theme;
use crate::pattern::escape_line_ends;
use crate::text::clip;
use crate::verdict::{Actual, Detail, Explanation, Hint, Outcome, Search};

/// Of the part of a pattern that a sentence quotes.
const LONGEST_QUOTE: usize = 40;

/// What to mark in the text that was searched.
pub fn marks_in_text(outcome: &Outcome, search: &Search) -> Vec<Mark> {
    if let Some(nearest) = &search.nearest {
        return nearest::marks_in_actual(nearest);
    }
    match (&search.found, &search.progress) {
        (Some(found), _) if outcome.holds => vec![Mark::styled(found.clone(), theme::MATCHED)],
        (Some(found), _) => vec![Mark::highlighted(found.clone(), theme::BAD)],
        (None, Some(progress)) => {
            let stop = progress.reached.end;
            vec![
                Mark::styled(progress.reached.clone(), theme::MATCHED),
                Mark::highlighted(stop..stop, theme::BAD),
            ]
        }
        (None, None) => Vec::new(),
    }
}

pub fn unjudged(current: CurrentCase<'_>, expectation: &Expectation) -> LowerPanes {
    let mut actual = Document::new("Actual", "");
    actual.push_prose(why_not_run(current), theme::FAINT);
    LowerPanes::Pair([expected_side(expectation, None), actual])
}

pub fn explained(current: CurrentCase<'_>, explanation: &Explanation, is_wide: bool) -> LowerPanes {
    let outcome = &explanation.outcome;
    let expectation = &outcome.expectation;
    let hints: Vec<Row> = explanation.hints.iter().map(hint_row).collect();
    let search = match &explanation.detail {
        Detail::Diff(diff) => {
            let sides = [empty_expected(expectation), empty_actual(expectation)];
            return diff::panes(diff, sides, hints, is_wide);
        }
        Detail::Search(search) => {
            if let Some(found) = &search.nearest
                && !current.state.options.is_raw
            {
                let sides = [
                    empty_expected(expectation),
                    searched_side(expectation, search),
                ];
                return nearest::panes(search, found, sides, hints, is_wide);
            }
            Some(search)
        }
        Detail::None | Detail::Exit { .. } => None,
    };
    let mut expected = expected_side(expectation, search);
    let mut actual = actual_side(current, explanation);
    // An expected file may be long, and anything below it would be missed.
    let with_hints = if matches!(expectation.rule, Rule::FileEquals { .. }) {
        &mut actual
    } else {
        let row = Row::prose(summary(outcome, search), theme::good_or_bad(outcome.holds));
        expected.push(row.with_gutter(tick(outcome.holds)));
        &mut expected
    };
    let is_typing = current.state.modal.is_some();
    if outcome.is_miss() && !is_typing && search.is_some_and(|search| search.nearest.is_none()) {
        with_hints.push_prose(diff::sentence(Search::NO_DIFF), theme::FAINT);
    }
    for hint in hints {
        with_hints.push(hint);
    }
    LowerPanes::Pair([expected, actual])
}

pub fn hint_row(hint: &Hint) -> Row {
    Row::prose(format!("Hint: {hint}."), theme::NOTABLE).with_gutter(span("» ", theme::NOTABLE))
}

fn empty_expected(expectation: &Expectation) -> Document {
    Document::new("Expected", expectation.at().to_string())
}

fn empty_actual(expectation: &Expectation) -> Document {
    let path = expectation.rule.path().map(ToString::to_string);
    Document::new("Actual", path.unwrap_or_default())
}

/// Empty, with a title that names the text and the step behind it.
fn searched_side(expectation: &Expectation, search: &Search) -> Document {
    let stream = search.stream.map(|stream| stream.to_string());
    let path = expectation.rule.path().map(ToString::to_string);
    let name = stream.or(path).unwrap_or_default();
    match search.step {
        Some(step) => Document::new("Actual", format!("{name}, step {}", step + 1)),
        None => Document::new("Actual", name),
    }
}

fn expected_side(expectation: &Expectation, search: Option<&Search>) -> Document {
    let mut document = empty_expected(expectation);
    match &expectation.rule {
        Rule::FileEquals { content, .. } => push_node(&mut document, &Node::file(content.clone())),
        Rule::Output { pattern, .. } | Rule::FileMatches { pattern, .. } => {
            let label = if expectation.rule.is_negated() {
                "never "
            } else {
                "pattern "
            };
            let marker = search.and_then(Search::marker);
            let amount = match search.and_then(|search| search.progress.as_ref()) {
                Some(_) => Amount::Brief,
                None => Amount::Ample,
            };
            let written = escape_line_ends(pattern);
            let source = search.map_or(&written, |search| &search.pattern);
            for row in pattern_rows(label, source, marker, amount) {
                document.push(row);
            }
        }
        other => document.push_prose(other.to_string(), theme::PLAIN),
    }
    document
}

/// One sentence on how the expectation fared.
pub fn summary(outcome: &Outcome, search: Option<&Search>) -> String {
    if let Some(sentence) = search.and_then(|search| search_summary(outcome, search)) {
        return sentence;
    }
    match &outcome.actual {
        Actual::Exit { step, exit } => format!("Step {step} {exit}."),
        _ => format!("It {}.", outcome.message()),
    }
}

fn search_summary(outcome: &Outcome, search: &Search) -> Option<String> {
    if search.found.is_some() {
        let matches = match search.step.filter(|_| search.stream.is_some()) {
            Some(step) => format!("It matches what step {} printed", step + 1),
            None => "It matches".to_owned(),
        };
        let ending = if outcome.holds { "" } else { ", and must not" };
        return Some(format!("{matches}{ending}."));
    }
    if let Some(found) = &search.nearest {
        return Some(nearest::summary(found));
    }
    if let Some(progress) = &search.progress {
        let stop = clip(&search.pattern[progress.stopped_at.clone()], LONGEST_QUOTE);
        return Some(format!(
            "No match: it stops at `{stop}`. The nearest line is marked at the same point."
        ));
    }
    match outcome.actual {
        Actual::NoMatch if outcome.holds => Some("It matches nothing, as wanted.".to_owned()),
        Actual::NoMatch if !search.text.is_empty() => {
            Some("No match, and no line comes near it.".to_owned())
        }
        _ => None,
    }
}

fn actual_side(current: CurrentCase<'_>, explanation: &Explanation) -> Document {
    let outcome = &explanation.outcome;
    let mut document = empty_actual(&outcome.expectation);
    match (&explanation.detail, &outcome.actual) {
        (Detail::Exit { step, .. }, _) => return step_document(current, "Actual", *step),
        (Detail::Search(search), _) => match search.stream {
            Some(stream) => return searched_output(current, outcome, search, stream),
            None if search.text.is_empty() => document.push_prose("(empty)", theme::FAINT),
            None => {
                let marks = marks_in_text(outcome, search);
                document.push_text(TextBlock::file(&search.text).with_marks(marks));
            }
        },
        (_, Actual::Found { node }) => push_node(&mut document, node),
        (_, Actual::Missing) if outcome.holds => {
            document.push_prose("Nothing is there.", theme::FAINT);
        }
        (_, Actual::Missing) => document.push_prose("Nothing is there.", theme::BAD),
        _ => document.push_prose(format!("It {}.", outcome.message()), theme::BAD),
    }
    document
}

fn searched_output(
    current: CurrentCase<'_>,
    outcome: &Outcome,
    search: &Search,
    stream: Stream,
) -> Document {
    let mut document = searched_side(&outcome.expectation, search);
    let Some(details) = current.details else {
        return document;
    };
    let text = TextBlock::output(current.state, &details.streams[stream]);
    document.push_text(text.with_marks(marks_in_text(outcome, search)));
    if search.text.is_empty() {
        document.push_prose("(empty)", theme::FAINT);
        // An empty stream says little, so the other one is shown with it.
        let other = &details.streams[stream.other()];
        if other.len() > 0 {
            document.push_blank();
            let heading = format!("Only {} was written to:", stream.other());
            document.push_prose(heading, theme::FAINT);
            document.push_text(TextBlock::output(current.state, other));
        }
    }
    document
}
