//! What covers the panes: the help, the question for a binary, and the preview of an edit.

use ratatui::text::Span;

use super::{Document, Row, filter, preview, reference, span, total_width};
use crate::explorer::keys::{Action, Mode, SECTIONS};
use crate::explorer::state::{BinaryPrompt, Modal, PreviewedEdit, Proposing, State};
use crate::explorer::theme;

const KEY_WIDTH: usize = 15;
const COLUMN_WIDTH: usize = 58;

/// One line of a column of the help.
type HelpLine = Vec<Span<'static>>;

/// `None` unless a modal covers the panes.
pub fn overlay(state: &State, columns: usize) -> Option<Document> {
    match state.modal.as_ref()? {
        Modal::Help(_) => Some(help(state, columns)),
        Modal::Preview(preview) => Some(match &preview.edit {
            PreviewedEdit::Cases(proposal) => preview::edit_preview(state, proposal),
            PreviewedEdit::List(proposal) => preview::list_preview(proposal),
        }),
        Modal::Binary(prompt) => Some(binary_question(state, prompt)),
        Modal::Offer(offer) => Some(reference::offer(state, offer)),
        Modal::Proposing(proposing) => Some(running_again(proposing)),
        Modal::ProposingList => {
            let mut document = Document::new("Updating the known failures", "");
            push_waiting(&mut document, "Reading the results…");
            Some(document)
        }
        Modal::Filter(_) | Modal::Search(_) | Modal::Pattern { .. } => None,
    }
}

fn running_again(proposing: &Proposing) -> Document {
    let mut document = match proposing.request.cases.len() {
        1 => Document::new("Running the case again", ""),
        all => Document::new(
            "Running the cases again",
            format!("{}/{all}", proposing.done),
        ),
    };
    push_waiting(
        &mut document,
        "A second run shows what varies from run to run.",
    );
    document
}

fn push_waiting(document: &mut Document, reason: &str) {
    let dismiss = Mode::Waiting.key_name(Action::Dismiss);
    document.push_prose(format!("{reason} {dismiss} cancels."), theme::ACCENT);
}

fn binary_question(state: &State, prompt: &BinaryPrompt) -> Document {
    let mut document = Document::new("Which binary should run the cases?", "");
    if prompt.is_busy {
        let reason = match state.origin.release() {
            Some(_) => "Getting the binary… A release is fetched only once.",
            None => "Getting the binary…",
        };
        push_waiting(&mut document, reason);
        return document;
    }
    let confirm = Mode::BinaryPath.key_name(Action::Confirm);
    let mut advice = format!("Type the path of a binary, and press {confirm}.");
    if let Some(release) = state.origin.release() {
        document.push_prose(
            format!(
                "Press {confirm} to fetch the official release, {release}, with your pip or uv."
            ),
            theme::PLAIN,
        );
        document.push_blank();
        advice = format!("Or type the path of a binary, and press {confirm}.");
    }
    document.push_prose(advice, theme::PLAIN);
    if let Some(error) = &prompt.error {
        document.push_blank();
        document.push_prose(error, theme::BAD);
    }
    document
}

fn help(state: &State, columns: usize) -> Document {
    let mut sections = Vec::new();
    for section in SECTIONS {
        let shortcuts = section.shortcuts.iter();
        let lines = shortcuts.map(|one| help_line(&one.labels().join(", "), one.help));
        sections.push(help_section(section.title, lines.collect()));
    }
    sections.push(help_section("Signs", signs()));
    sections.push(help_section("In the filter", filter_terms()));

    let has_two_columns = columns >= 2 * COLUMN_WIDTH;
    let right = if has_two_columns {
        sections.split_off(sections.len() / 2).concat()
    } else {
        Vec::new()
    };
    let mut left = sections.concat();
    left.resize(left.len().max(right.len()), HelpLine::new());
    let mut right = right.into_iter();
    let mut document = Document::new("Keys", "");
    for mut line in left {
        if let Some(beside) = right.next() {
            let padding = COLUMN_WIDTH.saturating_sub(total_width(&line));
            line.push(Span::raw(" ".repeat(padding)));
            line.extend(beside);
        }
        document.push(Row::from_spans(line));
    }
    for binary in state.origin.recorded_with.iter().chain(state.binaries()) {
        document.push_prose(format!("Binary: {}", binary.describe()), theme::FAINT);
    }
    if let Some(binary) = &state.reference.binary {
        document.push_prose(format!("Reference: {}", binary.describe()), theme::FAINT);
    }
    document
}

fn signs() -> Vec<HelpLine> {
    vec![
        help_line("✓ ✗ ▫", "As expected, not as expected, not run"),
        help_line("○ ● ⊘", "Waiting, running, never finished"),
        help_line("↷ ·", "Skipped or left out, ran but not judged"),
        help_line("! ★ ±", "Known failure, listed but now passes, flaky"),
        help_line("+ ~ -", "Added, changed, removed by the shown step"),
        help_line("+2", "Added earlier, by step 2"),
        help_line("? ∅", "Not checked, expected but missing"),
        help_line("≠", "Differs between the binaries"),
        help_line("▸ ▾ ◆", "Folded, unfolded, marked"),
        help_line("┆ ┃", "A line of stdout, of stderr"),
    ]
}

fn filter_terms() -> Vec<HelpLine> {
    let terms = filter::TERMS.iter();
    let terms = terms.map(|(example, meaning)| help_line(example, meaning));
    let statuses = filter::status_lines().map(|words| help_line("", &words));
    terms.chain(statuses).collect()
}

fn help_section(title: &str, mut lines: Vec<HelpLine>) -> Vec<HelpLine> {
    lines.insert(0, vec![span(title, theme::STRONG)]);
    lines.push(HelpLine::new());
    lines
}

fn help_line(label: &str, meaning: &str) -> HelpLine {
    vec![
        span(format!("{label:<KEY_WIDTH$}"), theme::KEY),
        span(meaning, theme::PLAIN),
    ]
}
