//! Reading a case folder from disk, within limits.

use std::path::Path;

use super::layout::{file, is_data};
use crate::case::CaseErrorKind;
use crate::disk::{Node, Tree, TreePath, TreeReader, read_bounded};

/// A control file is one that Casebook parses, such as `command` or `expected/stdout`.
pub const LARGEST_CONTROL_FILE: u64 = 16 << 20;
pub const LARGEST_CASE: u64 = 256 << 20;
const MOST_ENTRIES: usize = 100_000;

const CASE_READER: TreeReader = TreeReader {
    max_entries: MOST_ENTRIES,
    max_bytes: LARGEST_CASE,
    max_file: size_limit,
    descends_into: |path| is_data(path) || path.is_one_of(&file::FOLDERS),
};

pub fn read_case(folder: &Path) -> Result<Tree, CaseErrorKind> {
    read_folder(folder, &CASE_READER)
}

/// Reads any folder as a case's `manifest/` is read.
pub fn read_initial_tree(folder: &Path) -> Result<Tree, CaseErrorKind> {
    let reader = TreeReader {
        max_file: |_| LARGEST_CASE,
        descends_into: |_| true,
        ..CASE_READER
    };
    read_folder(folder, &reader)
}

/// The content of a file that is no part of the case is not read.
fn size_limit(path: &TreePath) -> u64 {
    if is_data(path) || path.is_one_of(&[file::MANIFEST, file::FILES]) {
        LARGEST_CASE
    } else if path.is_one_of(&file::TOP_LEVEL) || path.is_one_of(&file::EXPECTATIONS) {
        LARGEST_CONTROL_FILE
    } else {
        0
    }
}

fn read_folder(folder: &Path, reader: &TreeReader) -> Result<Tree, CaseErrorKind> {
    // Cases may share their expectations through a link.
    let scan = reader.read_through(folder, |path| path.is_one_of(&[file::EXPECTED]));
    let scan = scan.map_err(|error| CaseErrorKind::WrongKind {
        found: Node::Unreadable {
            error: error.to_string(),
        },
        wanted: "a readable folder",
    })?;
    if !scan.complete {
        return Err(CaseErrorKind::TooLarge {
            limit: format!("{MOST_ENTRIES} files and folders"),
        });
    }
    let mut files = scan.tree;
    replace_links_with_copies(&mut files, folder, reader);
    Ok(files)
}

/// Upstream's runner copies what a link leads to, and gives the copy the link's own run bits.
fn replace_links_with_copies(files: &mut Tree, folder: &Path, reader: &TreeReader) {
    let mut budget = LARGEST_CASE;
    for (path, node) in files.iter_mut() {
        if !matches!(node, Node::Link { .. }) {
            continue;
        }
        let limit = (reader.max_file)(path).min(budget);
        match read_bounded(&path.under(folder), limit) {
            Ok(Node::File { content, .. }) => {
                budget -= content.len() as u64;
                *node = Node::File {
                    content,
                    mode: 0o755,
                };
            }
            Ok(noted @ Node::Noted { .. }) => *node = noted,
            _ => {}
        }
    }
}
