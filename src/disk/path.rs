//! Paths within a tree, as bytes, the same on every system.

use std::cmp::Ordering;
use std::fmt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::text::{Bytes, visible};

const LONGEST_PATH: usize = 4096;
const DEEPEST_PATH: usize = 100;

/// A relative path with `/` between its names. Sorts so that a folder's content follows it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TreePath(Bytes);

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PathError {
    #[error("leads out of its base folder")]
    Escapes,
    #[error("holds a backslash")]
    Backslash,
    #[error("holds a colon, which Windows does not allow in a name")]
    Colon,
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
                ".." => {
                    names.pop().ok_or(PathError::Escapes)?;
                }
                _ if name.contains('\\') => return Err(PathError::Backslash),
                _ if name.contains('\0') => return Err(PathError::Nul),
                _ if cfg!(windows) && name.contains(':') => return Err(PathError::Colon),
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
        self.0
            .split(|byte| *byte == b'/')
            .filter(|name| !name.is_empty())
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

    /// Whether this is the empty path, which stands for the tree's own folder.
    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_one_of(&self, paths: &[&str]) -> bool {
        paths.iter().any(|path| path.as_bytes() == self.as_bytes())
    }

    /// Where this path lies on disk, for a tree whose folder is `base`.
    pub fn under(&self, base: &Path) -> PathBuf {
        let mut path = base.to_owned();
        path.extend(self.names().map(ByteSlice::to_os_str_lossy));
        path
    }
}

/// Whether editors or operating systems leave files of this name beside the user's own.
pub fn is_junk_file(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with('~')
        || name.ends_with(".orig")
        || (name.starts_with('#') && name.ends_with('#'))
        || ["thumbs.db", "desktop.ini"].contains(&name.to_lowercase().as_str())
}

impl AsRef<[u8]> for TreePath {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Ord for TreePath {
    fn cmp(&self, other: &Self) -> Ordering {
        // A slash sorts before every other byte, so that `a/b` comes before `a.txt`.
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
        if self.is_root() {
            f.write_str(".")
        } else {
            f.write_str(&visible(&self.0))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_cleaned_as_text() {
        for path in ["/f", "./f", "f/", "nope/../f"] {
            assert_eq!(TreePath::clean(path), Ok(TreePath::new("f")));
        }
        assert_eq!(TreePath::clean("/../f"), Err(PathError::Escapes));
        assert_eq!(TreePath::clean("a\\b"), Err(PathError::Backslash));
    }
}
