//! A file tree held in memory.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::text::{Bytes, Digest, visible};

const LONGEST_PATH: usize = 4096;
const DEEPEST_PATH: usize = 100;

/// A relative path with `/` between its names. Sorts so that a folder's content follows it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TreePath(Bytes);

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PathError {
    #[error("leads out of its base folder")]
    Escapes,
    #[error("holds a backslash")]
    Backslash,
    #[error("holds a NUL")]
    Nul,
    #[error("is longer than {LONGEST_PATH} bytes or {DEEPEST_PATH} names")]
    TooLong,
}

impl TreePath {
    /// For a path that is known to be clean.
    pub fn new(path: impl Into<Bytes>) -> Self {
        Self(path.into())
    }

    /// Cleans a path as text: `/f`, `./f`, `f/` and `nope/../f` all mean `f`.
    pub fn clean(path: &str) -> Result<Self, PathError> {
        let mut names = Vec::new();
        for name in path.split('/') {
            match name {
                "" | "." => {}
                ".." => drop(names.pop().ok_or(PathError::Escapes)?),
                _ if name.contains('\\') => return Err(PathError::Backslash),
                _ if name.contains('\0') => return Err(PathError::Nul),
                _ if cfg!(windows) && name.contains(':') => return Err(PathError::Escapes),
                _ => names.push(name),
            }
        }
        let cleaned = names.join("/");
        if cleaned.len() > LONGEST_PATH || names.len() > DEEPEST_PATH {
            Err(PathError::TooLong)
        } else {
            Ok(Self::new(cleaned))
        }
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn as_str(&self) -> Option<&str> {
        str::from_utf8(&self.0).ok()
    }

    pub fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.0.split(|byte| *byte == b'/').filter(|name| !name.is_empty())
    }

    pub fn name(&self) -> &[u8] {
        self.names().last().unwrap_or_default()
    }

    pub fn join(&self, rest: impl AsRef<[u8]>) -> Self {
        let separator: &[u8] = if self.0.is_empty() { b"" } else { b"/" };
        Self::new([&self.0, separator, rest.as_ref()].concat())
    }

    /// The folders that hold this path, nearest first, without the root.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> + '_ {
        memchr::memrchr_iter(b'/', &self.0).map(|slash| Self::new(&self.0[..slash]))
    }

    /// The rest of the path, if it lies strictly below `folder`.
    pub fn below(&self, folder: impl AsRef<[u8]>) -> Option<&[u8]> {
        self.0.strip_prefix(folder.as_ref())?.strip_prefix(b"/")
    }

    pub fn is_at_or_below(&self, folder: impl AsRef<[u8]>) -> bool {
        *self.0 == *folder.as_ref() || self.below(folder).is_some()
    }

    /// A `.git`, the fixture's repositories, or anything in them.
    pub fn is_git_internal(&self) -> bool {
        self.names().any(|name| name == b".git" || name == b".conformance-git")
    }

    pub fn under(&self, base: &Path) -> PathBuf {
        let mut path = base.to_owned();
        #[cfg(unix)]
        path.extend(self.names().map(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes));
        #[cfg(not(unix))]
        path.extend(self.names().map(|name| String::from_utf8_lossy(name).into_owned()));
        path
    }
}

impl AsRef<[u8]> for TreePath {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Ord for TreePath {
    fn cmp(&self, other: &Self) -> Ordering {
        let rank = |byte: &u8| if *byte == b'/' { 0 } else { *byte };
        self.0.iter().map(rank).cmp(other.0.iter().map(rank))
    }
}

impl PartialOrd for TreePath {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for TreePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&if self.0.is_empty() { ".".to_owned() } else { visible(&self.0) })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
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
        #[serde(default, skip_serializing_if = "Option::is_none")]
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
        Self::File { content: content.into(), mode: 0o644 }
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
        use crate::text::size;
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
        let below = self.iter().filter_map(|(path, node)| Some((TreePath::new(path.below(folder)?), node.clone())));
        Self(below.collect())
    }

    pub fn changes_to(&self, later: &Self) -> Vec<Change> {
        let removed = self.iter().filter(|(path, _)| later.get(path).is_none()).map(|(path, _)| (path, None));
        let written =
            later.iter().filter(|(path, node)| self.get(path) != Some(node)).map(|(path, node)| (path, Some(node)));
        let mut changes: Vec<Change> =
            removed.chain(written).map(|(path, node)| Change { path: path.clone(), node: node.cloned() }).collect();
        changes.sort_by(|one, other| one.path.cmp(&other.path));
        changes
    }

    pub fn apply(&mut self, changes: &[Change]) {
        for Change { path, node } in changes {
            match node {
                Some(node) => self.0.insert(path.clone(), node.clone()),
                None => self.0.remove(path),
            };
        }
    }

    /// Covers names, content and run bits: what survives a clone.
    pub fn digest(&self) -> String {
        let mut digest = Digest::default();
        for (path, node) in self.iter() {
            digest.field(path.as_bytes());
            digest.field(node.to_string().as_bytes());
            digest.field(node.content().map_or(&[], |content| content));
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

// A list, because a path need not be UTF-8 and so cannot be a JSON key.
impl Serialize for Tree {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::default().changes_to(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut tree = Self::default();
        tree.apply(&Vec::deserialize(deserializer)?);
        Ok(tree)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::tree;

    #[test]
    fn paths_are_cleaned_as_text() {
        for path in ["/f", "./f", "f/", "nope/../f"] {
            assert_eq!(TreePath::clean(path), Ok(TreePath::new("f")));
        }
        assert_eq!(TreePath::clean("/../f"), Err(PathError::Escapes));
        assert_eq!(TreePath::clean("a\\b"), Err(PathError::Backslash));
    }

    #[test]
    fn a_folder_is_followed_by_its_content() {
        let paths: Vec<_> = tree(&[("a.txt", ""), ("a/b", "")]).iter().map(|(path, _)| path.to_string()).collect();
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
