//! The preview of an edit, to one case or to a group.

use std::fmt::Display;

use super::{Document, diff};
use crate::explorer::state::{EditKind, ListProposal, Preview, State};
use crate::explorer::theme;
use crate::text::count;

/// Of the cases that one note is about.
const MOST_NAMED: usize = 5;

pub fn edit_preview(state: &State, preview: &Preview) -> Document {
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
                heading = format!("{}/{heading}", change.case_ref.name);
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
            format!("{label} in {}: {text}.", some_of(&names))
        } else {
            format!("{label}: {text}.")
        }
    };
    cases_by_text.into_iter().map(sentence).collect()
}

fn some_of(names: &[&str]) -> String {
    match names.split_at_checked(MOST_NAMED) {
        Some((first, rest)) if !rest.is_empty() => {
            format!("{} and {} more", first.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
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
    document.push_blank();
    if let Some(diff) = edit.diff(diff::TIME_LIMIT) {
        diff::push_unified(&mut document, &diff);
    }
    document
}
