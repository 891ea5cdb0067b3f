//! Reading a case folder from disk.

use std::io;
use std::path::Path;

use super::{Case, CaseRef, Fault, Location, Problem, file};
use crate::disk::{Node, Tree, TreePath, TreeReader, read_bounded};

pub const LARGEST_CONTROL_FILE: u64 = 16 << 20;
pub const LARGEST_CASE: u64 = 256 << 20;
const MOST_ENTRIES: usize = 100_000;

const READER: TreeReader = TreeReader {
    max_entries: MOST_ENTRIES,
    max_bytes: LARGEST_CASE,
    max_file: size_limit,
    descends_into: |path| is_data(path) || path.as_bytes() == file::EXPECTED.as_bytes(),
};

impl CaseRef {
    pub fn load(&self) -> Case {
        match read_folder(&self.folder, &READER) {
            Ok(files) => Case::parse(self.name.clone(), files),
            Err(fault) => Case {
                name: self.name.clone(),
                problems: vec![Problem {
                    at: Location::of(""),
                    fault,
                }],
                ..Case::default()
            },
        }
    }
}

/// Any folder, read as a `manifest/` is.
pub fn read_manifest(folder: &Path) -> Result<Tree, Fault> {
    read_folder(
        folder,
        &TreeReader {
            max_file: |_| LARGEST_CASE,
            descends_into: |_| true,
            ..READER
        },
    )
}

fn is_data(path: &TreePath) -> bool {
    path.is_at_or_below(file::MANIFEST) || path.is_at_or_below(file::FILES)
}

fn size_limit(path: &TreePath) -> u64 {
    let is_control = file::TOP_LEVEL
        .iter()
        .chain(&file::EXPECTATIONS)
        .any(|name| name.as_bytes() == path.as_bytes());
    match (is_data(path), is_control) {
        (true, _) => LARGEST_CASE,
        (false, true) => LARGEST_CONTROL_FILE,
        (false, false) => 0,
    }
}

fn read_folder(folder: &Path, reader: &TreeReader) -> Result<Tree, Fault> {
    let unreadable = |error: io::Error| Fault::WrongKind {
        found: Node::Unreadable {
            error: error.to_string(),
        },
        wanted: "a readable folder",
    };
    // Cases may share their expectations through a link.
    let scan = reader
        .read_through(folder, |path| path.as_bytes() == file::EXPECTED.as_bytes())
        .map_err(unreadable)?;
    if !scan.complete {
        return Err(Fault::TooLarge {
            limit: format!("{MOST_ENTRIES} files and folders"),
        });
    }
    let mut files = scan.tree;
    let links: Vec<TreePath> = files
        .iter()
        .filter(|(_, node)| matches!(node, Node::Link { .. }))
        .map(|(path, _)| path.clone())
        .collect();
    let mut budget = LARGEST_CASE;
    for link in links {
        match read_bounded(&link.under(folder), (reader.max_file)(&link).min(budget)) {
            Ok(Node::File { content, .. }) => {
                budget -= content.len() as u64;
                files.insert(
                    link,
                    Node::File {
                        content,
                        mode: 0o755,
                    },
                );
            }
            Ok(noted @ Node::Noted { .. }) => files.insert(link, noted),
            _ => {}
        }
    }
    Ok(files)
}
