//! The lower panes: whatever is selected above, in full.

use std::ops::Range;

use super::earlier::at_earlier_step;
use super::excerpt::Mark;
use super::expectations::fold_contents;
use super::explanation::{explained, unjudged};
use super::failed_step::{failed_step, halt};
use super::inputs::inputs;
use super::missing::why_no_details;
use super::node::push_node;
use super::step::step_document;
use super::text::TextBlock;
use super::{Document, LowerPanes, Row, diff, line, overview, reference};
use crate::case::{Expectation, Place, Stream};
use crate::compare::{Difference, letter};
use crate::disk::{Node, TreePath};
use crate::explorer::keys::{self, Action, press_to};
use crate::explorer::state::{CurrentCase, Item, Modal};
use crate::explorer::theme;
use crate::verdict::Diff;

/// `is_wide` says whether a diff has room for its two sides beside each other.
pub fn lower(current: CurrentCase<'_>, is_wide: bool) -> LowerPanes {
    let item = current.state.selected_item();
    let panes = if let Some(Modal::Pattern { input, expectation }) = &current.state.modal {
        typed_pattern(current, expectation, input.value())
    } else if let Some(compared) = reference::lower(current, is_wide) {
        Some(compared)
    } else if let Some(earlier) = at_earlier_step(current, item) {
        Some(earlier)
    } else {
        item.and_then(|item| selected(current, item, is_wide))
    };
    panes.unwrap_or_else(|| whole_case(current))
}

/// For when nothing within the case is selected.
fn whole_case(current: CurrentCase<'_>) -> LowerPanes {
    match current.state.verdict() {
        Some(_) if current.is_skipped() => halt(current).unwrap_or_default(),
        Some(_) => LowerPanes::Single(overview::overview(current)),
        None => LowerPanes::Single(inputs(current)),
    }
}

fn selected(current: CurrentCase<'_>, item: &Item, is_wide: bool) -> Option<LowerPanes> {
    match item {
        Item::Expectation(place) => expectation(current, place, is_wide),
        Item::Path(path) => Some(file(current, path, is_wide)),
        Item::FixturePath(path) => {
            let node = current.fixture_node(path)?;
            Some(whole_file(path, "in the Git fixture", node))
        }
        Item::HomePath(path) => {
            let name = TreePath::new("~").join(path);
            let nodes = current.home_around_shown_step(path);
            Some(file_at_step(current, &name, nodes, is_wide))
        }
        Item::Step(step) => Some(LowerPanes::Single(step_document(current, "Command", *step))),
        Item::Line { stream, range } => output_line(current, *stream, range.clone()),
        Item::Halt => halt(current),
        Item::FailedStep => failed_step(current),
        Item::Fold(fold) => Some(LowerPanes::Single(fold_contents(current, *fold))),
        Item::Error(index) => {
            let error = current.case.errors.get(*index)?;
            Some(overview::finding(current.case, &error.into()))
        }
        Item::Finding(index) => {
            let loaded = current.entry.loaded.as_ref()?;
            Some(overview::finding(
                &loaded.case,
                loaded.findings.get(*index)?,
            ))
        }
        Item::Difference(index) => {
            let selected = current.entry.differences.get(*index)?;
            Some(difference(current, selected, is_wide))
        }
        Item::Overview => Some(LowerPanes::Single(overview::overview(current))),
    }
}

fn expectation(current: CurrentCase<'_>, place: &Place, is_wide: bool) -> Option<LowerPanes> {
    if current.has_lines() {
        return line::panes(current, current.expectation(place)?, is_wide);
    }
    if let Some(explanation) = current.explanation(place) {
        return Some(explained(current, explanation, is_wide));
    }
    let mut panes = unjudged(current, current.expectation(place)?);
    let is_yet_to_run = current.state.verdict().is_none() && !current.case.is_broken();
    if is_yet_to_run && let LowerPanes::Pair([_, actual]) = &mut panes {
        *actual = inputs(current);
    }
    Some(panes)
}

/// The expectation as it would fare with the pattern that is being typed.
fn typed_pattern(
    current: CurrentCase<'_>,
    expectation: &Expectation,
    pattern: &str,
) -> Option<LowerPanes> {
    let result = current.result()?;
    let typed = expectation.with_pattern(pattern);
    let evidence = result.evidence();
    let explanation = evidence.try_expectation(&typed, &result.case, &result.observation);
    Some(explained(current, &explanation, false))
}

/// The expectation that the file fails, or else what the shown step did to it.
fn file(current: CurrentCase<'_>, path: &TreePath, is_wide: bool) -> LowerPanes {
    let step = current.state.shown_step();
    let is_raw = current.state.options.is_raw;
    if !is_raw
        && let Some(failure) = current.shown_failure_about(path)
        && let Some(panes) = expectation(current, &failure.outcome.expectation.place, is_wide)
    {
        return panes;
    }
    let steps = [step.saturating_sub(1), step];
    let nodes = steps.map(|steps| current.tree_after(steps).get(path).cloned());
    file_at_step(current, path, nodes, is_wide)
}

/// What the shown step did to a file.
fn file_at_step(
    current: CurrentCase<'_>,
    path: &TreePath,
    [before, after]: [Option<Node>; 2],
    is_wide: bool,
) -> LowerPanes {
    let step = current.state.shown_step();
    if !current.state.options.is_raw
        && let Some(old) = before.as_ref().and_then(Node::content)
        && let Some(new) = after.as_ref().and_then(Node::content)
        && let Some(change) = Diff::new(old, new, diff::TIME_LIMIT)
    {
        let sides = [
            Document::new(format!("Before step {step}"), path),
            Document::new("After", path),
        ];
        return diff::panes(&change, sides, Vec::new(), is_wide);
    }
    match (before, after) {
        (None, Some(node)) => whole_file(path, &format!("added by step {step}"), &node),
        (Some(node), None) => whole_file(path, &format!("removed by step {step}"), &node),
        (Some(old), Some(node)) if old == node => whole_file(path, &node.to_string(), &node),
        (Some(_), Some(node)) => {
            whole_file(path, &format!("changed by step {step} to {node}"), &node)
        }
        (None, None) => {
            let mut document = Document::new(path, "");
            let advice = press_to(Action::PreviousStep, "go back one");
            let text = format!("It is not there at this step. {advice}");
            document.push_prose(text, theme::FAINT);
            LowerPanes::Single(document)
        }
    }
}

fn whole_file(path: &TreePath, subtitle: &str, node: &Node) -> LowerPanes {
    let mut document = Document::new(path, subtitle);
    push_node(&mut document, node);
    if *node == Node::Folder {
        document.push_prose(press_to(Action::Open, "fold or unfold it"), theme::FAINT);
    }
    LowerPanes::Single(document)
}

fn output_line(current: CurrentCase<'_>, stream: Stream, line: Range<usize>) -> Option<LowerPanes> {
    let details = current.details?;
    let step = details.transcript().step_at(stream, line.start);
    let own_step = step.filter(|_| current.has_lines());
    let subtitle = if let Some(step) = own_step {
        format!("of {}", current.step_summary(step))
    } else if !details.is_unchecked(stream, &line) {
        String::new()
    } else {
        let expect = keys::name(Action::Expect);
        format!("nothing checks this line; press {expect} to expect it")
    };
    let mut document = Document::new(current.case.format.name_of(stream), subtitle);
    let streams = own_step.map_or(&details.streams, |step| &details.steps[step]);
    let text = TextBlock::output(current.state, &streams[stream]);
    document.push_text(text.with_marks(vec![Mark::styled(line, theme::STRONG)]));
    Some(LowerPanes::Single(document))
}

fn difference(current: CurrentCase<'_>, difference: &Difference, is_wide: bool) -> LowerPanes {
    let binaries = [0, difference.other];
    let mut sides = binaries.map(|index| {
        let binary = current.state.binaries().get(index);
        let label = binary.map(|binary| binary.label()).unwrap_or_default();
        let title = format!("{} {label}", letter(index));
        Document::new(title, difference.aspect.name_in(current.case.format))
    });
    let facts = difference.facts.iter().flatten().zip(binaries);
    if let Some(diff) = &difference.diff {
        let mut notes = Vec::new();
        for (fact, binary) in facts {
            let text = format!("{}: {fact}", letter(binary));
            notes.push(Row::prose(text, theme::NOTABLE));
        }
        return diff::panes(diff, sides, notes, is_wide);
    }
    for (document, (fact, binary)) in sides.iter_mut().zip(facts) {
        document.push_prose(fact, theme::STRONG);
        if let Some(verdict) = current.entry.verdicts.get(binary)
            && let Some(details) = verdict.held_details()
            && let Some(cause) = details.result.first_failure()
        {
            document.push_prose(cause, theme::FAINT);
        }
    }
    if let Some(reason) = why_no_details(current.state) {
        sides[0].push_prose(reason, theme::NOTABLE);
    }
    LowerPanes::Pair(sides)
}
