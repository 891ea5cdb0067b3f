//! What a case starts with: its files, its environment and the files of its fixture.

use super::node::push_node;
use super::{Document, Row, overview, span};
use crate::disk::{Node, Tree};
use crate::explorer::keys::{Action, press_to};
use crate::explorer::state::CurrentCase;
use crate::explorer::theme;
use crate::format::{self, Part};
use crate::text::{count, is_binary};

// This is built for every case that the selection passes, so larger things are only named.
const MOST_FILES: usize = 40;
const LARGEST_FILE: usize = 64 << 10;

pub fn inputs(current: CurrentCase<'_>) -> Document {
    let case = current.case;
    if current.has_lines()
        && let Some(file) = overview::source(case, &format::location(case, Part::Steps))
    {
        return file;
    }
    let mut document = Document::new("Input", &case.name);
    for variable in &case.env {
        let row = Row::prose(
            format!("{}={}", variable.name, variable.value),
            theme::PLAIN,
        );
        document.push(row.with_gutter(span("env ", theme::FAINT)));
    }
    if case.initial_tree.is_empty() {
        document.push_prose("The case has no files of its own.", theme::FAINT);
    }
    push_files(&mut document, &case.initial_tree, "");
    if let Some(fixture) = &case.fixture {
        push_files(&mut document, &fixture.files, "  in the Git fixture");
    }
    document
}

fn push_files(document: &mut Document, tree: &Tree, whereabouts: &str) {
    let mut files = tree.iter().filter(|(_, node)| **node != Node::Folder);
    for (path, node) in files.by_ref().take(MOST_FILES) {
        let name = span(path, theme::KEY);
        document.push(Row::from_spans(vec![name, span(whereabouts, theme::FAINT)]));
        match node.content() {
            Some(content) if content.len() > LARGEST_FILE || is_binary(content) => {
                document.push_prose(format!("It is {node}."), theme::FAINT);
            }
            _ => push_node(document, node),
        }
    }
    let left_out = files.count();
    if left_out > 0 {
        let files = count(left_out, "more file");
        let advice = press_to(Action::NextPane, "reach the Files pane, which has them all");
        document.push_prose(format!("⋯ {files}. {advice}"), theme::FAINT);
    }
}
