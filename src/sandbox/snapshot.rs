//! The working directory before the first step, and what each step changed in it.

use std::path::Path;

use crate::observation::Snapshots;

use crate::disk::{Node, Tree, TreePath, TreeReader, digest_file};
use crate::text::Digest;

const LARGEST_FILE: u64 = 1 << 20;
const MOST_BYTES: u64 = 32 << 20;
const MOST_DIGESTED_BYTES: u64 = 256 << 20;
const MOST_ENTRIES: usize = 20_000;

pub struct Recorder {
    pub history: Snapshots,
    latest: Tree,
    /// What is left for the content that later steps write.
    budget: u64,
}

impl Recorder {
    pub fn start(root: &Path) -> Self {
        let (initial, complete) = snapshot(root);
        Self {
            latest: initial.clone(),
            history: Snapshots {
                initial,
                steps: Vec::new(),
                partial: !complete,
            },
            budget: MOST_BYTES,
        }
    }

    pub fn record_step(&mut self, root: &Path) {
        let (tree, complete) = snapshot(root);
        let mut changes = self.latest.changes_to(&tree);
        for node in changes.iter_mut().filter_map(|change| change.node.as_mut()) {
            let size = node.content().map_or(0, |content| content.len() as u64);
            match self.budget.checked_sub(size) {
                Some(left) => self.budget = left,
                None => {
                    *node = Node::Noted {
                        size,
                        sha256: node.content().map(|content| Digest::of(content)),
                    }
                }
            }
        }
        self.history.steps.push(changes);
        self.history.partial |= !complete;
        self.latest = tree;
    }
}

fn snapshot(root: &Path) -> (Tree, bool) {
    // A step may have deleted the working directory, or put a link in its place.
    if !root.symlink_metadata().is_ok_and(|found| found.is_dir()) {
        return (Tree::default(), true);
    }
    let reader = TreeReader {
        max_entries: MOST_ENTRIES,
        max_bytes: MOST_BYTES,
        max_file: size_limit,
        ..TreeReader::WHOLE
    };
    let Ok(mut scan) = reader.read(root) else {
        return (Tree::default(), false);
    };
    let mut budget = MOST_DIGESTED_BYTES;
    for (path, node) in scan
        .tree
        .iter_mut()
        .filter(|(path, _)| !path.is_git_internal())
    {
        if let Node::Noted { size, sha256 } = node
            && *size <= budget
        {
            budget -= *size;
            *sha256 = digest_file(&path.under(root), *size).ok();
        }
    }
    (scan.tree, scan.complete)
}

/// Nobody reads Git's objects, indexes or sample hooks, and they would be most of a record.
fn size_limit(path: &TreePath) -> u64 {
    let is_bulk = path
        .names()
        .any(|name| [&b"objects"[..], b"hooks", b"index"].contains(&name));
    if path.is_git_internal() && is_bulk {
        0
    } else {
        LARGEST_FILE
    }
}
