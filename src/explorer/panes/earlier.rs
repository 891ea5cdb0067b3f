//! The lower panes while an earlier step is shown, for a selection that is about the end.

use super::inputs::inputs;
use super::node::push_node;
use super::rule::rule_spans;
use super::step::step_document;
use super::text::TextBlock;
use super::{Document, LowerPanes, Row};
use crate::case::{Expectation, Scope, Stream};
use crate::disk::TreePath;
use crate::explorer::keys::{self, Action};
use crate::explorer::state::{CurrentCase, Item};
use crate::explorer::theme;

/// `None` if the last step is shown, or if the item has its own way to follow the steps.
pub fn at_earlier_step(current: CurrentCase<'_>, item: Option<&Item>) -> Option<LowerPanes> {
    let state = current.state;
    if !state.is_stepped_back() {
        return None;
    }
    match item {
        Some(Item::Expectation(place)) => not_yet_judged(current, current.expectation(place)?),
        Some(Item::FailedStep | Item::Halt | Item::Fold(_) | Item::Difference(_)) => {
            let note = judged_later(current, state.steps_run());
            Some(LowerPanes::Pair([note, shown_step(current)]))
        }
        None | Some(Item::Overview) => Some(LowerPanes::Single(shown_step(current))),
        // The Output pane has no row for the time before the first step.
        Some(Item::Step(0)) if state.shown_step() == 0 => Some(LowerPanes::Single(inputs(current))),
        Some(_) => None,
    }
}

fn not_yet_judged(current: CurrentCase<'_>, expectation: &Expectation) -> Option<LowerPanes> {
    let judged_after = match expectation.scope {
        Scope::Run => current.state.steps_run(),
        Scope::Step(step) => step + 1,
    };
    if judged_after <= current.state.shown_step() {
        return None;
    }
    let rule = &expectation.rule;
    let mut note = judged_later(current, judged_after);
    note.push_blank();
    note.push(Row::from_spans(rule_spans(
        rule,
        current.state.options.is_raw,
    )));
    let so_far = match (rule.path(), rule.stream()) {
        (Some(path), _) => file_so_far(current, path),
        (None, Some(stream)) => stream_so_far(current, stream),
        (None, None) => shown_step(current),
    };
    Some(LowerPanes::Pair([note, so_far]))
}

/// `step` counts from 1.
fn judged_later(current: CurrentCase<'_>, step: usize) -> Document {
    let when = if current.entry.is_compared() {
        format!("The binaries are compared at the end, after step {step}.")
    } else if step == current.state.steps_run() {
        format!("Expectations are judged at the end, after step {step}.")
    } else {
        format!("This is judged after step {step}.")
    };
    let next = keys::name(Action::NextStep);
    let mut document = Document::new("Not judged yet", "");
    document.push_prose(format!("{when} Press {next} to go on."), theme::NOTABLE);
    document
}

fn shown_step(current: CurrentCase<'_>) -> Document {
    match current.state.shown_step().checked_sub(1) {
        Some(step) => step_document(current, "Command", step),
        None => inputs(current),
    }
}

fn title_of_shown_step(current: CurrentCase<'_>) -> String {
    match current.state.shown_step() {
        0 => "Before step 1".to_owned(),
        step => format!("After step {step}"),
    }
}

fn file_so_far(current: CurrentCase<'_>, path: &TreePath) -> Document {
    let mut document = Document::new(title_of_shown_step(current), path);
    match current.tree_after(current.state.shown_step()).get(path) {
        Some(node) => push_node(&mut document, node),
        None => document.push_prose("Nothing is there.", theme::FAINT),
    }
    document
}

fn stream_so_far(current: CurrentCase<'_>, stream: Stream) -> Document {
    let mut document = Document::new(title_of_shown_step(current), stream.to_string());
    let steps = current.details.into_iter().flat_map(|one| &one.steps);
    for (streams, number) in steps.zip(1..=current.state.shown_step()) {
        if streams[stream].len() > 0 {
            document.anchor_row = document.row_count();
            document.push_prose(format!("from step {number}"), theme::FAINT);
            document.push_text(TextBlock::output(current.state, &streams[stream]));
        }
    }
    if document.row_count() == 0 {
        document.push_prose("Nothing has been printed to it.", theme::FAINT);
    }
    document
}
