//! Bounded reading: nothing here blocks on a pipe, opens a device or follows a link unasked.

use std::collections::VecDeque;
use std::fs::{self, DirEntry, File, Metadata};
use std::io::{self, Read};
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;

use super::{Node, Tree, TreePath, verbatim};
use crate::text::Digest;

/// What `path` holds, read through links. Of a file over `limit`, only the size is kept.
pub fn read_bounded(path: &Path, limit: u64) -> io::Result<Node> {
    read_node(path, &fs::metadata(path)?, limit)
}

/// Up to `limit` bytes from the start of a file. `None` if it is not a regular file.
pub fn read_start(path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
    if !fs::metadata(path)?.is_file() {
        return Ok(None);
    }
    let mut start = Vec::new();
    open_without_blocking(path)?
        .take(limit)
        .read_to_end(&mut start)?;
    Ok(Some(start))
}

fn read_node(path: &Path, metadata: &Metadata, limit: u64) -> io::Result<Node> {
    if metadata.is_dir() {
        Ok(Node::Folder)
    } else if metadata.is_symlink() {
        let target = fs::read_link(path)?.into_os_string();
        Ok(Node::Link {
            target: target.into_encoded_bytes().into(),
        })
    } else if metadata.is_file() {
        read_file(path, metadata, limit)
    } else {
        Ok(Node::Special)
    }
}

fn read_file(path: &Path, metadata: &Metadata, limit: u64) -> io::Result<Node> {
    if metadata.len() > limit {
        return Ok(Node::noted(metadata.len()));
    }
    // The file may have grown since it was measured. Asking for one more byte finds that out.
    let mut content = Vec::with_capacity(metadata.len() as usize + 1);
    let mut file = open_without_blocking(path)?.take(limit + 1);
    let size = file.read_to_end(&mut content)? as u64;
    if size > limit {
        return Ok(Node::noted(size));
    }
    Ok(Node::File {
        content: content.into(),
        mode: mode(metadata),
    })
}

/// A file may have been replaced by a pipe or a terminal since its type was checked.
fn open_without_blocking(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    options.custom_flags(libc::O_NONBLOCK | libc::O_NOCTTY);
    options.read(true).open(path)
}

/// The SHA-256 of up to `limit` bytes of a file, which is read in pieces to save memory.
pub fn digest_file(path: &Path, limit: u64) -> io::Result<String> {
    let mut file = open_without_blocking(path)?.take(limit);
    let mut digest = Digest::default();
    let mut buffer = vec![0; 64 << 10];
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(digest.hex()),
            length => digest.extend(&buffer[..length]),
        }
    }
}

#[cfg(unix)]
fn mode(metadata: &Metadata) -> u32 {
    metadata.mode() & 0o777
}

#[cfg(not(unix))]
fn mode(_: &Metadata) -> u32 {
    0o644
}

/// Reads folders into a [`Tree`], within limits. What cannot be read becomes a node that says so.
pub struct TreeReader {
    pub max_entries: usize,
    /// For the content of all files together. Of a file that does not fit, only the size is kept.
    pub max_bytes: u64,
    /// The same limit for a single file.
    pub max_file: fn(&TreePath) -> u64,
    pub descends_into: fn(&TreePath) -> bool,
}

pub struct Scan {
    pub tree: Tree,
    /// False if entries were left out.
    pub complete: bool,
}

impl TreeReader {
    /// Reads everything.
    pub const WHOLE: Self = Self {
        max_entries: usize::MAX,
        max_bytes: u64::MAX,
        max_file: |_| u32::MAX as u64,
        descends_into: |_| true,
    };

    pub fn read(&self, root: &Path) -> io::Result<Scan> {
        self.read_through(root, |_| false)
    }

    /// Also enters the links to folders that `follows` picks.
    pub fn read_through(&self, root: &Path, follows: fn(&TreePath) -> bool) -> io::Result<Scan> {
        let root = &*verbatim(root);
        let mut tree = Tree::default();
        let mut budget = self.max_bytes;
        let mut folders = VecDeque::from([TreePath::default()]);
        while let Some(folder) = folders.pop_front() {
            let room = self.max_entries - tree.len();
            let is_root = folder.as_bytes().is_empty();
            // One more than there is room for shows whether the folder has too many.
            let mut entries = match list(&folder.under(root), room.saturating_add(1)) {
                Ok(entries) => entries,
                Err(error) if is_root => return Err(error),
                Err(error) => {
                    tree.insert(folder, unreadable(&error));
                    continue;
                }
            };
            if entries.len() > room {
                return Ok(Scan {
                    tree,
                    complete: false,
                });
            }
            // A fixed order spends the budget on the same files every time.
            entries.sort_by_cached_key(DirEntry::file_name);
            for entry in entries {
                let path = folder.join(entry.file_name().as_encoded_bytes());
                let limit = budget.min((self.max_file)(&path));
                let mut node = read_entry(&entry, limit).unwrap_or_else(|error| unreadable(&error));
                let is_link = matches!(node, Node::Link { .. });
                if is_link && follows(&path) && entry.path().is_dir() {
                    node = Node::Folder;
                }
                if let Some(content) = node.content() {
                    budget -= content.len() as u64;
                }
                if node == Node::Folder && (self.descends_into)(&path) {
                    folders.push_back(path.clone());
                }
                tree.insert(path, node);
            }
        }
        Ok(Scan {
            tree,
            complete: true,
        })
    }
}

fn list(folder: &Path, limit: usize) -> io::Result<Vec<DirEntry>> {
    fs::read_dir(folder)?.take(limit).collect()
}

fn read_entry(entry: &DirEntry, limit: u64) -> io::Result<Node> {
    if entry.file_type()?.is_dir() {
        Ok(Node::Folder)
    } else {
        read_node(&entry.path(), &entry.metadata()?, limit)
    }
}

fn unreadable(error: &io::Error) -> Node {
    Node::Unreadable {
        error: error.to_string(),
    }
}
