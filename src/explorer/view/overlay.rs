//! What covers the panes: the help, the question for a binary, and the preview of an edit.

use std::borrow::Cow;

use ratatui::buffer::Buffer;
use ratatui::text::Span;
use ratatui::widgets::{Clear, Widget};

use super::pane::{Rows, border, position};
use crate::binary::BinaryRequest;
use crate::explorer::keys::GROUPS;
use crate::explorer::layout::{inside, overlay};
use crate::explorer::panes::{Doc, Row, span};
use crate::explorer::state::{Modal, State, Viewport};
use crate::explorer::theme;

const KEY_WIDTH: usize = 15;
const COLUMN_WIDTH: usize = 58;
const SIGNS: [(&str, &str); 6] = [
    ("✓ ✗ ·", "Passed, failed, not run"),
    ("! ‼ ±", "Known failure, known but passed, flaky"),
    ("+ ~ -", "Added, changed, removed by the shown step"),
    ("+2", "Added earlier, by step 2"),
    ("?", "No expectation checks this"),
    ("1> 2>", "stdout, stderr"),
];

pub fn draw(state: &State, buffer: &mut Buffer) {
    let area = overlay(state);
    let width = inside(area).width.into();
    let Some(doc) = doc(state, width) else { return };
    let viewport = match &state.modal {
        Some(Modal::Help(viewport) | Modal::Preview { viewport, .. }) => *viewport,
        _ => Viewport::default(),
    };
    Clear.render(area, buffer);
    let shown = Rows {
        doc: &doc,
        viewport: &viewport,
        wraps: true,
        selection: None,
        search: None,
    }
    .draw(inside(area), buffer, &|_| 1);
    border(
        &doc,
        area,
        true,
        position(&viewport, shown, doc.len()),
        buffer,
    );
}

pub fn doc(state: &State, width: usize) -> Option<Cow<'_, Doc>> {
    match state.modal.as_ref()? {
        Modal::Help(_) => Some(Cow::Owned(help(state, width))),
        Modal::Preview { doc, .. } => Some(Cow::Borrowed(doc)),
        Modal::Binary { error, is_busy, .. } => Some(Cow::Owned(binary_question(
            &state.origin.release(),
            error.as_deref(),
            *is_busy,
        ))),
        Modal::Proposing(_) => {
            let mut doc = Doc::new("Running the case again", "");
            doc.say(
                "A second run shows what varies from run to run. Esc cancels.",
                theme::ACCENT,
            );
            Some(Cow::Owned(doc))
        }
        Modal::Filter(_) | Modal::Search(_) | Modal::Pattern { .. } => None,
    }
}

fn binary_question(release: &BinaryRequest, error: Option<&str>, is_busy: bool) -> Doc {
    let mut doc = Doc::new("Which binary should run the cases?", "");
    if is_busy {
        doc.say(
            "Getting the binary… A release is fetched only once. Esc cancels.",
            theme::ACCENT,
        );
        return doc;
    }
    doc.say(
        format!("Press Enter to fetch the makers' release, {release}, with your pip or uv."),
        theme::PLAIN,
    );
    doc.gap();
    doc.say(
        "Or type the path of a binary, and press Enter.",
        theme::PLAIN,
    );
    if let Some(error) = error {
        doc.gap();
        doc.say(error, theme::BAD);
    }
    doc
}

fn help(state: &State, width: usize) -> Doc {
    let entry = |key: &str, meaning: &str| {
        vec![
            span(format!("{key:<KEY_WIDTH$}"), theme::KEY),
            span(meaning, theme::PLAIN),
        ]
    };
    let section = |title: &str, entries: Vec<Vec<Span<'static>>>| {
        [
            vec![vec![span(title, theme::STRONG)]],
            entries,
            vec![Vec::new()],
        ]
        .concat()
    };
    let mut sections: Vec<_> = GROUPS
        .iter()
        .map(|(title, bindings)| {
            section(
                title,
                bindings
                    .iter()
                    .map(|binding| entry(binding.label, binding.help))
                    .collect(),
            )
        })
        .collect();
    sections.push(section(
        "Signs",
        SIGNS
            .iter()
            .map(|(sign, meaning)| entry(sign, meaning))
            .collect(),
    ));
    let (left, right) = sections.split_at(if width >= 2 * COLUMN_WIDTH {
        sections.len() / 2
    } else {
        sections.len()
    });
    let mut right = right.concat().into_iter();
    let mut doc = Doc::new("Keys", "");
    for mut line in left.concat() {
        if let Some(beside) = right.next() {
            line.push(Span::raw(" ".repeat(
                COLUMN_WIDTH.saturating_sub(line.iter().map(Span::width).sum()),
            )));
            line.extend(beside);
        }
        doc.push(Row::of(line));
    }
    for binary in state.origin.recorded_with.iter().chain(&state.binaries) {
        doc.say(format!("Binary: {}", binary.describe()), theme::FAINT);
    }
    doc
}
