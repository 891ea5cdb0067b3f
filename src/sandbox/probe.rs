//! Bounded, typed readings of the paths in a result that someone asks about.

use std::path::Path;
use std::{fs, io};

use crate::observation::{MOST_PROBED_BYTES, Probe, ProbeKind};

use crate::disk::{Node, TreePath, TreeReader, read_bounded};

/// Sorted by path and question.
pub fn probe(root: &Path, mut asked: Vec<(TreePath, ProbeKind)>) -> Vec<Probe> {
    asked.sort();
    asked.dedup();
    let mut budget = MOST_PROBED_BYTES;
    let answer = |(path, question): (TreePath, ProbeKind)| {
        let reading = match look(&path.under(root), question, budget) {
            Ok(node) => Some(node),
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                None
            }
            Err(error) => Some(Node::Unreadable {
                error: error.to_string(),
            }),
        };
        budget -= reading
            .as_ref()
            .and_then(Node::content)
            .map_or(0, |content| content.len() as u64);
        Probe {
            path,
            question,
            reading,
        }
    };
    asked.into_iter().map(answer).collect()
}

fn look(path: &Path, question: ProbeKind, limit: u64) -> io::Result<Node> {
    match question {
        ProbeKind::Presence => match fs::read_link(path) {
            Ok(target) => Ok(Node::Link {
                target: target.into_os_string().into_encoded_bytes().into(),
            }),
            Err(_) => read_bounded(path, 0),
        },
        ProbeKind::Content => match read_bounded(path, limit)? {
            // The one device that can be read to its end.
            Node::Special if fs::canonicalize(path)? == Path::new("/dev/null") => {
                Ok(Node::file(""))
            }
            node => Ok(node),
        },
    }
}

/// The names of the result's files, from which a near one can be suggested.
pub fn listing(root: &Path) -> Vec<TreePath> {
    let names_only = TreeReader {
        max_entries: 2000,
        max_bytes: 0,
        descends_into: |path| !path.is_git_internal(),
        ..TreeReader::WHOLE
    };
    let tree = names_only
        .read(root)
        .map(|scan| scan.tree)
        .unwrap_or_default();
    tree.iter()
        .filter(|(_, node)| **node != Node::Folder)
        .map(|(path, _)| path.clone())
        .collect()
}
