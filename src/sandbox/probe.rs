//! Reading the paths that a case's expectations name, within a limit.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::case::{Case, Scope, is_git_internal};
use crate::disk::{Node, TreePath, TreeReader, read_bounded, verbatim};
use crate::observation::{MOST_PROBED_BYTES, Probe, ProbeKind};

const MOST_LISTED: usize = 2000;

pub struct Prober {
    pub readings: BTreeMap<Probe, Option<Node>>,
    root: PathBuf,
    /// How many more bytes may be read.
    budget: u64,
}

impl Prober {
    pub fn new(root: &Path) -> Self {
        Self {
            readings: BTreeMap::new(),
            root: verbatim(root).into_owned(),
            budget: MOST_PROBED_BYTES,
        }
    }

    /// Reads what the expectations of this scope are about.
    pub fn read(&mut self, case: &Case, scope: Scope) {
        let in_scope = case.expectations.iter().filter(|one| one.scope == scope);
        for probe in in_scope.filter_map(Probe::of) {
            if !self.readings.contains_key(&probe) {
                let reading = self.read_one(&probe);
                self.readings.insert(probe, reading);
            }
        }
    }

    fn read_one(&mut self, probe: &Probe) -> Option<Node> {
        let path = probe.path.under(&self.root);
        let reading = match probe.kind {
            ProbeKind::Presence => read_presence(&path),
            ProbeKind::Content => read_content(&path, self.budget),
        };
        let node = found_or_missing(reading)?;
        self.budget -= node.content().map_or(0, |content| content.len() as u64);
        Some(node)
    }

    /// If an expected file is missing, the files that are there, so that one can be suggested.
    pub fn listing_if_missed(&self) -> Vec<TreePath> {
        let mut readings = self.readings.iter();
        if !readings.any(|(probe, found)| probe.kind == ProbeKind::Content && found.is_none()) {
            return Vec::new();
        }
        let names_only = TreeReader {
            max_entries: MOST_LISTED,
            max_bytes: 0,
            descends_into: |path| !is_git_internal(path),
            ..TreeReader::WHOLE
        };
        let Ok(scan) = names_only.read(&self.root) else {
            return Vec::new();
        };
        let files = scan.tree.iter().filter(|(_, node)| **node != Node::Folder);
        files.map(|(path, _)| path.clone()).collect()
    }
}

/// `None` only if it is certain that nothing is there.
pub fn found_or_missing(reading: io::Result<Node>) -> Option<Node> {
    let error = match reading {
        Ok(node) => return Some(node),
        Err(error) => error,
    };
    match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => None,
        // No file there can have a name such as `a|b`.
        io::ErrorKind::InvalidFilename if cfg!(windows) => None,
        _ => Some(Node::Unreadable {
            error: error.to_string(),
        }),
    }
}

fn read_presence(path: &Path) -> io::Result<Node> {
    match fs::read_link(path) {
        Ok(target) => Ok(Node::Link {
            target: target.into_os_string().into_encoded_bytes().into(),
        }),
        Err(_) => read_bounded(path, 0),
    }
}

pub fn read_content(path: &Path, limit: u64) -> io::Result<Node> {
    match read_bounded(path, limit)? {
        // The one device that can be read to its end.
        Node::Special if fs::canonicalize(path)? == Path::new("/dev/null") => Ok(Node::file("")),
        node => Ok(node),
    }
}
