//! Taking snapshots of the working directory, within limits.

use std::path::{Path, PathBuf};

use crate::case::is_git_internal;
use crate::disk::{Node, Tree, TreePath, TreeReader, digest_file};
use crate::observation::Snapshots;
use crate::text::Digest;

const LARGEST_FILE: u64 = 1 << 20;
const MOST_BYTES: u64 = 32 << 20;
const MOST_DIGESTED_BYTES: u64 = 256 << 20;
const MOST_ENTRIES: usize = 20_000;

const READER: TreeReader = TreeReader {
    max_entries: MOST_ENTRIES,
    max_bytes: MOST_BYTES,
    max_file: size_limit,
    ..TreeReader::WHOLE
};

pub struct SnapshotTaker {
    root: PathBuf,
    snapshots: Snapshots,
    latest: Tree,
    /// How many more bytes of what the steps write may be kept.
    budget: u64,
}

impl SnapshotTaker {
    pub fn start(root: &Path) -> Self {
        let mut taker = Self {
            root: root.to_owned(),
            snapshots: Snapshots::default(),
            latest: Tree::default(),
            budget: MOST_BYTES,
        };
        taker.latest = taker.read_tree();
        taker.snapshots.initial = taker.latest.clone();
        taker
    }

    /// Records what has changed since the last snapshot.
    pub fn record_step(&mut self) {
        let tree = self.read_tree();
        let mut changes = self.latest.changes_to(&tree);
        for node in changes.iter_mut().filter_map(|change| change.node.as_mut()) {
            let Some(content) = node.content() else {
                continue;
            };
            let size = content.len() as u64;
            if size <= self.budget {
                self.budget -= size;
            } else {
                let sha256 = Some(Digest::of(content));
                *node = Node::Noted { size, sha256 };
            }
        }
        self.snapshots.steps.push(changes);
        self.latest = tree;
    }

    /// Records the last step.
    pub fn finish(mut self) -> Snapshots {
        self.record_step();
        self.snapshots
    }

    fn read_tree(&mut self) -> Tree {
        // A step may have deleted the working directory, or put a link in its place.
        let metadata = self.root.symlink_metadata();
        if !metadata.is_ok_and(|found| found.is_dir()) {
            return Tree::default();
        }
        let Ok(mut scan) = READER.read(&self.root) else {
            self.snapshots.partial = true;
            return Tree::default();
        };
        self.snapshots.partial |= !scan.complete;
        digest_large_files(&mut scan.tree, &self.root);
        scan.tree
    }
}

/// A digest shows that a file changed, though its content is not kept and its size stays.
fn digest_large_files(tree: &mut Tree, root: &Path) {
    let mut budget = MOST_DIGESTED_BYTES;
    for (path, node) in tree.iter_mut() {
        if let Node::Noted { size, sha256 } = node
            && *size <= budget
            && !is_git_internal(path)
        {
            budget -= *size;
            *sha256 = digest_file(&path.under(root), *size).ok();
        }
    }
}

/// Nobody reads Git's objects, indexes or sample hooks, and they would be most of a record.
fn size_limit(path: &TreePath) -> u64 {
    let is_bulk = path
        .names()
        .any(|name| matches!(name, b"objects" | b"hooks" | b"index"));
    if is_git_internal(path) && is_bulk {
        0
    } else {
        LARGEST_FILE
    }
}
