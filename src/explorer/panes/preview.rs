//! The preview of an edit, to one case or to a group.

use std::fmt::Display;

use super::{Document, Row, diff, span};
use crate::explorer::state::{CasesProposal, EditKind, ListProposal, State};
use crate::explorer::theme;
use crate::text::{count, some_of};

/// Of the cases that one note is about.
const MOST_NAMED: usize = 5;

pub fn edit_preview(state: &State, preview: &CasesProposal) -> Document {
    let first = preview.changes.first().map(|change| &change.case_ref.name);
    let has_other_cases = preview.refusals.iter().any(|(name, _)| Some(name) != first);
    let is_group = preview.changes.len() > 1 || has_other_cases;
    let question = match preview.kind {
        EditKind::Bless if is_group => {
            format!(
                "Bless the actual result in {}?",
                count(preview.changes.len(), "case")
            )
        }
        EditKind::Bless => "Bless the actual result?".to_owned(),
        EditKind::Expect => "Add this expectation?".to_owned(),
        EditKind::Pattern => "Save this pattern?".to_owned(),
    };
    let mut document = Document::new(question, "");
    let mut notes = Vec::new();
    if state.reference.is_shown && preview.kind != EditKind::Pattern {
        let note = "Note: this comes from your binary's result, and not from the reference's.";
        notes.push(note.to_owned());
    }
    notes.extend(merged("Not blessed", &preview.refusals, is_group));
    notes.extend(merged("Note", &preview.caveats, is_group));
    // They come first, so that a long edit does not push them out of sight.
    for note in notes {
        document.push_prose(note, theme::NOTABLE);
        document.push_blank();
    }
    for change in &preview.changes {
        for edit in &change.edits {
            let mut heading = edit.file.to_string();
            if is_group {
                heading = change.case_ref.name_of_file(&edit.file);
            }
            if edit.before.is_none() {
                heading.push_str(" (new)");
            }
            document.push_prose(heading, theme::STRONG);
            if let Some(diff) = edit.diff(diff::TIME_LIMIT) {
                diff::push_unified(&mut document, &diff);
            }
        }
    }
    document
}

/// Each note once. In a group, it names the cases that it is about.
fn merged(label: &str, notes: &[(String, impl Display)], is_group: bool) -> Vec<String> {
    let mut cases_by_text: Vec<(String, Vec<&str>)> = Vec::new();
    for (name, note) in notes {
        let text = note.to_string();
        match cases_by_text.iter_mut().find(|(other, _)| *other == text) {
            Some((_, names)) => names.push(name),
            None => cases_by_text.push((text, vec![name])),
        }
    }
    let sentence = |(text, mut names): (String, Vec<&str>)| {
        names.dedup();
        if is_group {
            format!("{label} in {}: {text}.", some_of(&names, MOST_NAMED))
        } else {
            format!("{label}: {text}.")
        }
    };
    cases_by_text.into_iter().map(sentence).collect()
}

pub fn list_preview(ListProposal { edit, left_out, .. }: &ListProposal) -> Document {
    let path = edit.path.display();
    let (question, heading) = match edit.before {
        Some(_) => ("Update the known failures?", path.to_string()),
        None => ("Start a list of known failures?", format!("{path} (new)")),
    };
    let mut document = Document::new(question, "");
    document.push_prose(format!("{heading}: {}", edit.lines), theme::STRONG);
    for sentence in left_out.sentences() {
        document.push_prose(sentence, theme::NOTABLE);
    }
    let lines = &edit.lines;
    let removed = lines.removed.iter().map(|line| removed_row(line));
    push_section(
        &mut document,
        "Removed, because they pass",
        removed.collect(),
    );
    let added = lines.added.iter().map(|line| added_row(line));
    push_section(&mut document, "Added, because they fail", added.collect());
    let renewed = lines
        .renewed
        .iter()
        .flat_map(|[old, new]| [removed_row(old), added_row(new)]);
    push_section(
        &mut document,
        "Renewed, with today's cause",
        renewed.collect(),
    );
    document
}

fn removed_row(line: &str) -> Row {
    Row::prose(line, theme::PLAIN).with_gutter(span("- ", theme::BAD))
}

fn added_row(line: &str) -> Row {
    Row::prose(line, theme::PLAIN).with_gutter(span("+ ", theme::GOOD))
}

/// With no rows there is no section.
fn push_section(document: &mut Document, heading: &str, rows: Vec<Row>) {
    if !rows.is_empty() {
        document.push_blank();
        document.push_prose(heading, theme::FAINT);
    }
    for row in rows {
        document.push(row);
    }
}
