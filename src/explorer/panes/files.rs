//! The Files pane: the working directory at the shown step, then the fixture's files.

use std::collections::HashMap;

use ratatui::text::Span;

use super::{Doc, Row, Shown, Target, span, tick};
use crate::disk::{ChangeKind, Node, Tree, TreePath};
use crate::explorer::state::Lens;
use crate::explorer::theme;

/// What is said of a path beside its name.
#[derive(Clone, Copy, Default)]
struct Notes {
    /// The latest change up to the shown step, and the step that made it.
    change: Option<(ChangeKind, usize)>,
    holds: Option<bool>,
    is_unchecked: bool,
    is_gone: bool,
}

pub fn is_folded(lens: &Lens, target: &Target) -> bool {
    matches!(target, Target::Path(path) if crate::case::is_git_internal(path))
        != lens.toggled.contains(target)
}

pub fn files(shown: Shown<'_>) -> Doc {
    let (step, last) = shown.state.steps();
    let history = shown
        .inspection
        .and_then(|inspection| inspection.result.observation.snapshots.as_ref());
    let mut doc = Doc::new(
        shown.title("Files"),
        if step == 0 {
            "initial".to_owned()
        } else {
            format!("after step {step}")
        },
    );
    let mut tree = shown.tree(step);
    let notes = notes(shown, &mut tree, step, step == last);
    push_tree(&mut doc, shown, &tree, Target::Path, &notes);
    if doc.len() == 0 {
        doc.say("No files.", theme::FAINT);
    }
    if history.is_some_and(|history| history.partial) {
        doc.say("Too many files: some are left out.", theme::NOTABLE);
    } else if history.is_none() && last > 0 {
        doc.say(
            "Only checked files were kept. Press r to see every step.",
            theme::FAINT,
        );
    }
    if let Some(fixture) = &shown.case.fixture {
        doc.gap();
        doc.push(Row::new(span("Git fixture", theme::FAINT)));
        push_tree(
            &mut doc,
            shown,
            &fixture.files,
            Target::FixturePath,
            &HashMap::new(),
        );
    }
    doc
}

/// Also adds to `tree` what was removed or is missing, so that it has a row.
fn notes(
    shown: Shown<'_>,
    tree: &mut Tree,
    step: usize,
    is_last: bool,
) -> HashMap<TreePath, Notes> {
    let mut notes: HashMap<TreePath, Notes> = HashMap::new();
    let Some(inspection) = shown.inspection else {
        return notes;
    };
    let mut gone = Vec::new();
    if let Some(history) = &inspection.result.observation.snapshots {
        let mut before = history.initial.clone();
        for (changes, number) in history.steps.iter().take(step).zip(1..) {
            for change in changes {
                let was = before.get(&change.path);
                let note = notes.entry(change.path.clone()).or_default();
                note.change =
                    ChangeKind::between(was, change.node.as_ref()).map(|kind| (kind, number));
                note.is_unchecked = inspection.coverage.misses(change, &before);
                gone.extend(
                    was.filter(|_| {
                        change.node.is_none()
                            && (number == step || history.initial.get(&change.path).is_some())
                    })
                    .map(|node| (change.path.clone(), node.clone())),
                );
            }
            before.apply(changes);
        }
    }
    for outcome in inspection.result.outcomes.iter().filter(|_| is_last) {
        let Some(path) = outcome
            .expectation
            .rule
            .path()
            .filter(|path| !path.as_bytes().is_empty())
        else {
            continue;
        };
        let note = notes.entry(path.clone()).or_default();
        note.holds = Some(note.holds.unwrap_or(true) && outcome.holds);
        gone.extend((!outcome.holds).then(|| (path.clone(), Node::file(""))));
    }
    for (path, node) in gone {
        if tree.get(&path).is_none() {
            notes.entry(path.clone()).or_default().is_gone = true;
            tree.insert(path, node);
        }
    }
    notes
}

fn push_tree(
    doc: &mut Doc,
    shown: Shown<'_>,
    tree: &Tree,
    target: fn(TreePath) -> Target,
    notes: &HashMap<TreePath, Notes>,
) {
    let lens = &shown.state.lens;
    let is_listed = |path: &TreePath| {
        lens.git_internals
            || !crate::case::is_git_internal(path)
            || matches!(target(path.clone()), Target::FixturePath(_))
    };
    let entries: Vec<(&TreePath, &Node)> = tree.iter().collect();
    let mut next = 0;
    while let Some((path, node)) = entries.get(next).copied() {
        let inside = &entries[next + 1..];
        let inside = &inside[..inside.partition_point(|(other, _)| other.below(path).is_some())];
        let is_folded = *node == Node::Folder && is_folded(lens, &target(path.clone()));
        // The folder that only holds the fixture's repositories is the runner's, not the case's.
        let is_hidden = !is_listed(path)
            || (path.is_one_of(&[crate::git_a2a::STATE_FOLDER])
                && !inside.is_empty()
                && !inside.iter().any(|(other, _)| is_listed(other)));
        next += 1 + if is_folded || is_hidden {
            inside.len()
        } else {
            0
        };
        if is_hidden {
            continue;
        }
        let mut note = notes.get(path).copied().unwrap_or_default();
        for within in inside
            .iter()
            .filter(|(other, _)| is_folded && is_listed(other))
            .filter_map(|(other, _)| notes.get(other))
        {
            let latest = within
                .change
                .filter(|(_, step)| note.change.is_none_or(|(_, own)| own < *step));
            note.change = latest
                .map(|(_, step)| (ChangeKind::Changed, step))
                .or(note.change);
            note.holds = [note.holds, within.holds].into_iter().flatten().min();
            note.is_unchecked |= within.is_unchecked;
        }
        doc.push(
            Row {
                tail: tail(note, shown.state.steps().0),
                ..row(path, node, is_folded, note)
            }
            .selecting(target(path.clone())),
        );
    }
}

fn row(path: &TreePath, node: &Node, is_folded: bool, note: Notes) -> Row {
    let (arrow, suffix, style) = match node {
        Node::Folder => (if is_folded { "▸ " } else { "▾ " }, "/", theme::ACCENT),
        Node::Link { .. } => ("", "@", theme::STAND_IN),
        _ => (
            "",
            if node.is_executable() { "*" } else { "" },
            theme::PLAIN,
        ),
    };
    let style = if note.is_gone {
        theme::FAINT.add_modifier(ratatui::style::Modifier::CROSSED_OUT)
    } else {
        style
    };
    let indent = "  ".repeat(path.ancestors().count());
    Row::new(span([path.name(), suffix.as_bytes()].concat(), style))
        .behind(span(format!("{indent}{arrow}"), theme::FAINT))
}

fn tail(note: Notes, shown_step: usize) -> Vec<Span<'static>> {
    let verdict = note
        .holds
        .map(tick)
        .or(note.is_unchecked.then(|| span("? ", theme::NOTABLE)));
    let change = note.change.map(|(kind, step)| {
        let (sign, style) = match kind {
            ChangeKind::Added => ('+', theme::GOOD),
            ChangeKind::Changed => ('~', theme::ACCENT),
            ChangeKind::Removed => ('-', theme::BAD),
        };
        if step == shown_step {
            span(format!("{sign} "), style.patch(theme::STRONG))
        } else {
            span(format!("{sign}{step}"), theme::FAINT)
        }
    });
    if verdict.is_none() && change.is_none() {
        return Vec::new();
    }
    [Span::raw(" ")]
        .into_iter()
        .chain(verdict)
        .chain([change.unwrap_or(Span::raw("  "))])
        .collect()
}
