//! Files and their content. What is too large to read is cut, and the cut is named.

use super::outline::Item;
use crate::disk::{Node, Tree, TreePath};
use crate::text::{Fidelity, count, is_binary, line_excerpt, line_ranges, size};

const MOST_FILES: usize = 200;
const MOST_LINES: usize = 200;
/// In bytes.
const LONGEST_LINE: usize = 1000;

/// A folder gets an item only if it is empty.
pub fn of_tree(tree: &Tree) -> Vec<Item> {
    let mut items = Vec::new();
    let mut entries = tree.iter().peekable();
    while let Some((path, node)) = entries.next() {
        let is_inside = |(other, _): &(&TreePath, &Node)| other.below(path.as_bytes()).is_some();
        if *node != Node::Folder {
            items.push(of_node(path, node));
        } else if holds_git_objects(tree, path) {
            while entries.next_if(is_inside).is_some() {}
            items.push(of_folder(path, "the objects of a Git repository"));
        } else if !entries.peek().is_some_and(is_inside) {
            items.push(of_folder(path, "an empty folder"));
        }
    }
    if items.len() > MOST_FILES {
        let rest = count(items.len() - MOST_FILES, "more file");
        items.truncate(MOST_FILES);
        items.push(Item::words(format!("and {rest}")));
    }
    items
}

/// They are compressed and named by their hashes, so they would tell a reader nothing.
fn holds_git_objects(tree: &Tree, folder: &TreePath) -> bool {
    let parent = folder.ancestors().next().unwrap_or_default();
    let has_beside = |name: &str| tree.get(&parent.join(name)).is_some();
    folder.name() == b"objects" && has_beside("HEAD") && has_beside("refs")
}

fn of_folder(path: &TreePath, remark: &str) -> Item {
    Item {
        remark: remark.to_owned(),
        ..Item::about(format!("{path}/"))
    }
}

pub fn of_node(path: &TreePath, node: &Node) -> Item {
    let mut item = Item::about(path.to_string());
    let Some(content) = node.content() else {
        item.remark = node.to_string();
        return item;
    };
    let mut remarks = Vec::new();
    if node.is_executable() {
        remarks.push("executable".to_owned());
    }
    if is_binary(content) {
        remarks.push(format!("binary, {}", size(content.len() as u64)));
    } else {
        item.lines = shown_lines(content);
        remarks.extend(remarks_on_text(content));
    }
    item.remark = remarks.join("; ");
    item
}

pub fn shown_lines(text: &[u8]) -> Vec<String> {
    let lines = line_ranges(text).take(MOST_LINES);
    let excerpts = lines.map(|line| line_excerpt(text, line, 0, LONGEST_LINE));
    excerpts.map(|one| one.show(Fidelity::Exact, &[])).collect()
}

/// What the lines that are shown cannot say.
pub fn remarks_on_text(content: &[u8]) -> Vec<String> {
    if content.is_empty() {
        return vec!["empty".to_owned()];
    }
    let mut remarks = Vec::new();
    let lines = line_ranges(content).count();
    if lines > MOST_LINES {
        remarks.push(format!("the first {MOST_LINES} of {lines} lines"));
    }
    let mut shown = line_ranges(content).take(MOST_LINES);
    if shown.any(|line| line.len() > LONGEST_LINE) {
        remarks.push(format!("lines are cut at {LONGEST_LINE} bytes"));
    }
    if !content.ends_with(b"\n") {
        remarks.push("no line break at the end".to_owned());
    }
    remarks
}
