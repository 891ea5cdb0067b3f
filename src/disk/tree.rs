//! A file tree held in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::TreePath;
use crate::text::{Bytes, Digest, size, visible};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    Folder,
    File {
        content: Bytes,
        mode: u32,
    },
    /// A file whose content was not kept.
    Noted {
        size: u64,
        /// Taken in snapshots, so that a change shows though the size stays.
        sha256: Option<String>,
    },
    Link {
        target: Bytes,
    },
    /// A pipe, socket or device.
    Special,
    Unreadable {
        error: String,
    },
}

impl Node {
    pub fn file(content: impl Into<Bytes>) -> Self {
        Self::File {
            content: content.into(),
            mode: 0o644,
        }
    }

    pub fn noted(size: u64) -> Self {
        Self::Noted { size, sha256: None }
    }

    pub fn content(&self) -> Option<&Bytes> {
        match self {
            Self::File { content, .. } => Some(content),
            _ => None,
        }
    }

    pub fn is_executable(&self) -> bool {
        matches!(self, Self::File { mode, .. } if mode & 0o111 != 0)
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder => write!(f, "a folder"),
            Self::File { content, .. } if self.is_executable() => {
                write!(f, "an executable file of {}", size(content.len() as u64))
            }
            Self::File { content, .. } => write!(f, "a file of {}", size(content.len() as u64)),
            Self::Noted { size: bytes, .. } => write!(f, "a file of {}", size(*bytes)),
            Self::Link { target } => write!(f, "a link to {}", visible(target)),
            Self::Special => write!(f, "a pipe, socket or device"),
            Self::Unreadable { error } => write!(f, "unreadable ({})", visible(error)),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree(BTreeMap<TreePath, Node>);

/// What a path became; `None` if it was removed.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub path: TreePath,
    pub node: Option<Node>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChangeKind {
    Added,
    Changed,
    Removed,
}

impl ChangeKind {
    pub fn between(before: Option<&Node>, after: Option<&Node>) -> Option<Self> {
        match (before, after) {
            _ if before == after => None,
            (None, _) => Some(Self::Added),
            (_, None) => Some(Self::Removed),
            _ => Some(Self::Changed),
        }
    }
}

impl Tree {
    pub fn get(&self, path: &TreePath) -> Option<&Node> {
        self.0.get(path)
    }

    pub fn at(&self, path: &str) -> Option<&Node> {
        self.get(&TreePath::new(path))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&TreePath, &Node)> {
        self.0.iter()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&TreePath, &mut Node)> {
        self.0.iter_mut()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Also adds the folders that lead to `path`.
    pub fn insert(&mut self, path: TreePath, node: Node) {
        for folder in path.ancestors() {
            if self.0.contains_key(&folder) {
                break;
            }
            self.0.insert(folder, Node::Folder);
        }
        self.0.insert(path, node);
    }

    /// What lies below `folder`, with paths relative to it.
    pub fn subtree(&self, folder: &str) -> Self {
        let below = self
            .iter()
            .filter_map(|(path, node)| Some((TreePath::new(path.below(folder)?), node.clone())));
        Self(below.collect())
    }

    /// In the order of their paths.
    pub fn changes_to(&self, later: &Self) -> Vec<Change> {
        let paths: BTreeSet<&TreePath> = self.0.keys().chain(later.0.keys()).collect();
        paths
            .into_iter()
            .filter(|path| self.get(path) != later.get(path))
            .map(|path| Change {
                path: path.clone(),
                node: later.get(path).cloned(),
            })
            .collect()
    }

    /// The entries that `keep` accepts.
    pub fn filtered(&self, keep: impl Fn(&TreePath) -> bool) -> Self {
        let mut kept = self.clone();
        kept.0.retain(|path, _| keep(path));
        kept
    }

    /// Lays `other` over this tree.
    pub fn overlay(&mut self, other: &Self) {
        self.0.extend(other.0.clone());
    }

    pub fn apply(&mut self, changes: &[Change]) {
        for Change { path, node } in changes {
            match node {
                Some(node) => self.0.insert(path.clone(), node.clone()),
                None => self.0.remove(path),
            };
        }
    }

    /// Covers what survives a clone: names, content and run bits.
    /// Remembered results store it, so the way it is computed must not change.
    pub fn digest(&self) -> String {
        let mut digest = Digest::default();
        for (path, node) in self.iter() {
            let (kind, detail): (&str, &[u8]) = match node {
                Node::Folder => ("folder", &[]),
                Node::File { content, .. } if node.is_executable() => ("executable", content),
                Node::File { content, .. } => ("file", content),
                Node::Noted { size, .. } => ("noted", &size.to_le_bytes()),
                Node::Link { target } => ("link", target),
                Node::Special => ("special", &[]),
                Node::Unreadable { .. } => ("unreadable", &[]),
            };
            digest.field(path.as_bytes());
            digest.field(kind.as_bytes());
            digest.field(detail);
        }
        digest.hex()
    }
}

impl FromIterator<(TreePath, Node)> for Tree {
    fn from_iter<I: IntoIterator<Item = (TreePath, Node)>>(entries: I) -> Self {
        let mut tree = Self::default();
        tree.extend(entries);
        tree
    }
}

impl Extend<(TreePath, Node)> for Tree {
    fn extend<I: IntoIterator<Item = (TreePath, Node)>>(&mut self, entries: I) {
        for (path, node) in entries {
            self.insert(path, node);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Node, TreePath};
    use crate::testing::tree;

    #[test]
    fn the_digest_is_the_one_that_remembered_results_hold() {
        let mut tree = tree(&[("a/b", "1")]);
        tree.insert(
            TreePath::new("link"),
            Node::Link {
                target: b"a".to_vec().into(),
            },
        );
        tree.insert(
            TreePath::new("tool"),
            Node::File {
                content: b"2".to_vec().into(),
                mode: 0o755,
            },
        );
        assert_eq!(
            tree.digest(),
            "c92adcb982f704da4afb3984019421eea3ed830378bf656e05279ccd8f15dfa8"
        );
    }

    #[test]
    fn a_folder_is_followed_by_its_content() {
        let paths: Vec<_> = tree(&[("a.txt", ""), ("a/b", "")])
            .iter()
            .map(|(path, _)| path.to_string())
            .collect();
        assert_eq!(paths, ["a", "a/b", "a.txt"]);
    }

    #[test]
    fn changes_rebuild_the_later_tree() {
        let mut earlier = tree(&[("kept", "1"), ("edited", "1"), ("gone/f", "1")]);
        let later = tree(&[("kept", "1"), ("edited", "2"), ("new", "1")]);
        let changes = earlier.changes_to(&later);
        assert_eq!(changes.len(), 4);
        earlier.apply(&changes);
        assert_eq!(earlier, later);
    }
}
