//! Bounded reading: nothing here blocks on a pipe, opens a device or follows a link unasked.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::Path;

use super::{Node, Tree, TreePath};
use crate::text::Digest;

/// What `path` holds, read through links. A file over `limit` is only noted.
pub fn read_bounded(path: &Path, limit: u64) -> io::Result<Node> {
    read_node(path, &fs::metadata(path)?, limit)
}

fn read_node(path: &Path, metadata: &Metadata, limit: u64) -> io::Result<Node> {
    if metadata.is_dir() {
        return Ok(Node::Folder);
    } else if metadata.is_symlink() {
        return Ok(Node::Link {
            target: fs::read_link(path)?
                .into_os_string()
                .into_encoded_bytes()
                .into(),
        });
    } else if !metadata.is_file() {
        return Ok(Node::Special);
    } else if metadata.len() > limit {
        return Ok(Node::noted(metadata.len()));
    }
    let mut content = Vec::with_capacity(metadata.len() as usize + 1);
    let size = open(path)?.take(limit + 1).read_to_end(&mut content)? as u64;
    Ok(if size > limit {
        Node::noted(size)
    } else {
        Node::File {
            content: content.into(),
            mode: mode(metadata),
        }
    })
}

fn open(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    // The file may have become a pipe since it was looked at.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        libc::O_NONBLOCK | libc::O_NOCTTY,
    );
    options.read(true).open(path)
}

/// The SHA-256 of up to `limit` bytes of a file, which is never held whole.
pub fn digest_file(path: &Path, limit: u64) -> io::Result<String> {
    let (mut file, mut digest, mut buffer) =
        (open(path)?.take(limit), Digest::default(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(digest.hex()),
            length => digest.extend(&buffer[..length]),
        }
    }
}

#[cfg(unix)]
fn mode(metadata: &Metadata) -> u32 {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o777
}

#[cfg(not(unix))]
fn mode(_: &Metadata) -> u32 {
    0o644
}

/// Reads folders into a [`Tree`], within limits. What cannot be read becomes a node that says so.
pub struct TreeReader {
    pub max_entries: usize,
    /// Files past this total are only noted.
    pub max_bytes: u64,
    pub max_file: fn(&TreePath) -> u64,
    pub descends_into: fn(&TreePath) -> bool,
}

pub struct Scan {
    pub tree: Tree,
    /// False if entries were left out.
    pub complete: bool,
}

impl TreeReader {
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
        let mut tree = Tree::default();
        let mut budget = self.max_bytes;
        let mut folders = std::collections::VecDeque::from([TreePath::default()]);
        while let Some(folder) = folders.pop_front() {
            let room = self.max_entries - tree.len();
            let mut entries: Vec<fs::DirEntry> = match fs::read_dir(folder.under(root))
                .and_then(|entries| entries.take(room.saturating_add(1)).collect())
            {
                Ok(entries) => entries,
                Err(error) if folder.as_bytes().is_empty() => return Err(error),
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
            entries.sort_by_cached_key(fs::DirEntry::file_name);
            for entry in entries {
                let path = folder.join(entry.file_name().as_encoded_bytes());
                let mut node = read_entry(&entry, budget.min((self.max_file)(&path)))
                    .unwrap_or_else(|error| unreadable(&error));
                if matches!(node, Node::Link { .. }) && follows(&path) && entry.path().is_dir() {
                    node = Node::Folder;
                }
                budget -= node.content().map_or(0, |content| content.len() as u64);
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

fn read_entry(entry: &fs::DirEntry, limit: u64) -> io::Result<Node> {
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
