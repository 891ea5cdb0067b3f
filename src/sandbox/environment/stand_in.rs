//! A small copy of a file or folder of the user's, which a program may use and change freely.
//!
//! It has no link back to the original. That is enough for a shim, which reads a few settings and
//! then starts another program.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::withheld::is_named_like_secret;
use crate::disk::{Node, Tree, TreePath, read_bounded};

const MOST_ENTRIES: usize = 1500;
const MOST_BYTES: u64 = 8 << 20;
const LARGEST_FILE: u64 = 1 << 20;
/// Nothing in these is needed to start a program, and they would fill the copy.
const BULK: [&str; 8] = [
    ".git",
    "__pycache__",
    "cache",
    "doc",
    "downloads",
    "include",
    "registry",
    "share",
];
/// Takes the place of the user's home wherever a copied file names it.
const NOWHERE: &str = "/nonexistent";

pub fn name(path: &Path) -> &OsStr {
    path.file_name().unwrap_or("copy".as_ref())
}

/// A tree with one entry at its top, which has the path's [`name`]. What lies least deep is
/// copied first.
pub fn read(path: &Path) -> Tree {
    let mut tree = Tree::default();
    let mut bytes_left = MOST_BYTES;
    let top = TreePath::new(name(path).as_encoded_bytes());
    let mut waiting = VecDeque::from([(path.to_owned(), top)]);
    while let Some((real, copy)) = waiting.pop_front() {
        let Ok(metadata) = fs::metadata(&real) else {
            continue;
        };
        if metadata.is_dir() {
            let room = MOST_ENTRIES.saturating_sub(tree.len() + waiting.len());
            for entry in wanted_entries(&real, room) {
                let inner = copy.join(name(&entry).as_encoded_bytes());
                waiting.push_back((entry, inner));
            }
            tree.insert(copy, Node::Folder);
        } else if metadata.is_file()
            && let Some(file) = file_for(&real, &metadata, bytes_left.min(LARGEST_FILE))
        {
            let size = file.content().map_or(0, |content| content.len() as u64);
            bytes_left = bytes_left.saturating_sub(size);
            tree.insert(copy, file);
        }
    }
    tree
}

fn wanted_entries(folder: &Path, most: usize) -> Vec<PathBuf> {
    let is_wanted = |path: &PathBuf| {
        let name = name(path).to_string_lossy();
        !BULK.contains(&&*name) && !is_named_like_secret(&name)
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let paths = entries.map(|entry| entry.path());
    paths.filter(is_wanted).take(most).collect()
}

fn file_for(path: &Path, metadata: &fs::Metadata, limit: u64) -> Option<Node> {
    let launcher = launcher(path, metadata);
    let read = read_bounded(path, limit).ok();
    let Some(original) = read.as_ref().and_then(Node::content) else {
        return launcher;
    };
    let home = std::env::home_dir().unwrap_or_default();
    let content = match home.to_str() {
        Some(home) if home.len() > 1 => original.replace(home, NOWHERE),
        _ => original.clone(),
    };
    if launcher.is_none() {
        return Some(Node::file(content));
    }
    // What a copied script writes beside itself stays in the copy.
    let can_move = content.starts_with(b"#!") && content == *original && !path.is_symlink();
    let mode = 0o755;
    can_move
        .then_some(Node::File { content, mode })
        .or(launcher)
}

/// A script that starts the real program, which may be large and may need what lies beside it.
#[cfg(unix)]
fn launcher(path: &Path, metadata: &fs::Metadata) -> Option<Node> {
    use std::os::unix::fs::MetadataExt;

    if metadata.mode() & 0o100 == 0 {
        return None;
    }
    let program = shlex::try_quote(path.to_str()?).ok()?;
    Some(Node::File {
        content: format!("#!/bin/sh\nexec {program} \"$@\"\n")
            .as_str()
            .into(),
        mode: 0o755,
    })
}

#[cfg(not(unix))]
fn launcher(_: &Path, _: &fs::Metadata) -> Option<Node> {
    None
}
