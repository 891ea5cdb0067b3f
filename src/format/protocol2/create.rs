//! The files of a new case.

use serde_json::{Value, json};

use super::layout::{self, file};
use super::parse::parse;
use crate::case::{Case, Step};
use crate::disk::{Node, Tree, TreePath};
use crate::format::CaseSpec;

/// A case that expects nothing yet but an exit code of 0.
pub fn new_case(spec: &CaseSpec) -> Case {
    let mut files = Tree::default();
    let mut add = |path: &str, node: Node| files.insert(TreePath::new(path), node);
    let about = json!({ "description": spec.description, "tags": spec.tags });
    add(file::ABOUT, pretty_json(&about));
    add(file::COMMAND, Node::file(command_text(&spec.steps)));
    add(file::EXIT_CODE, Node::file("0\n"));
    add(file::MANIFEST, Node::Folder);
    if let Some(fixture) = &spec.fixture {
        add(file::FIXTURE, Node::file(fixture.to_vec()));
    }
    if !spec.env.is_empty() {
        let variables = spec.env.iter();
        let object = variables.map(|variable| (variable.name.clone(), variable.value.clone()));
        add(file::ENV, pretty_json(&object.collect()));
    }
    for (path, node) in spec.initial_tree.iter() {
        files.insert(layout::initial_file(path), node.clone());
    }
    parse(spec.name.clone(), files).case
}

fn pretty_json(value: &Value) -> Node {
    Node::file(format!("{value:#}\n"))
}

/// Each step has a line of its own.
fn command_text(steps: &[Step]) -> String {
    let mut lines = Vec::new();
    for step in steps {
        let quoted: Vec<String> = step
            .arguments()
            .iter()
            .map(|argument| json!(argument).to_string())
            .collect();
        lines.push(format!("  [{}]", quoted.join(", ")));
    }
    format!("[\n{}\n]\n", lines.join(",\n"))
}
