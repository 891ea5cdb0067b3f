//! What upstream's runner, or a Git clone of the corpus, would treat differently.

use std::collections::HashMap;
use std::path::Path;

use bstr::ByteSlice;

use super::layout::{self, file};
use crate::case::{Case, Location, is_git_internal};
use crate::disk::{Node, TreePath, is_junk_file};
use crate::format::{Finding, FindingKind};

/// The findings that follow from the case's files alone.
pub fn of_files(case: &Case) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut initial_nodes = case.initial_tree.iter().map(|(_, node)| node);
    if initial_nodes.all(|node| *node == Node::Folder) {
        findings.push(FindingKind::UpstreamNeedsManifest.at(Location::of(file::MANIFEST)));
    }
    let mut by_lowercase_name: HashMap<Vec<u8>, &TreePath> = HashMap::new();
    let mut entries = case.files.iter().peekable();
    while let Some((path, node)) = entries.next() {
        let mut report = |kind: FindingKind| findings.push(kind.at(Location::of(path)));
        let is_initial = path.below(file::MANIFEST).is_some();
        let has_children = entries
            .peek()
            .is_some_and(|(next, _)| next.below(path).is_some());
        if path.name() == b".git" {
            report(FindingKind::CloneRefusesGitFolder);
        } else if is_git_internal(path) {
            continue;
        } else if is_initial && *node == Node::Folder && !has_children {
            report(FindingKind::CloneDropsFolder);
        } else if is_initial && let Some(mode) = mode_that_git_loses(node) {
            report(FindingKind::CloneChangesMode(mode));
        } else if let Some(other) =
            by_lowercase_name.insert(path.as_bytes().to_ascii_lowercase(), path)
        {
            report(FindingKind::CloneMergesNames(other.clone()));
        }
    }
    findings
}

/// Only the owner's bits count, since the others follow each user's umask.
fn mode_that_git_loses(node: &Node) -> Option<u32> {
    match node {
        Node::File { mode, .. } if mode & 0o600 != 0o600 => Some(*mode),
        _ => None,
    }
}

/// The findings that follow from how the case lies in `folder`.
pub fn of_folder(case: &Case, folder: &Path, ignored: &[TreePath]) -> Vec<Finding> {
    let mut findings = Vec::new();
    if !layout::is_portable_name(&case.name) || folder.is_symlink() {
        findings.push(FindingKind::UpstreamSkips.at(Location::whole_case()));
    }
    for (path, node) in case.files.iter() {
        // A link is read as an executable copy, so no other file can be one.
        if node.is_executable() && path.under(folder).is_symlink() {
            findings.push(FindingKind::CloneMayLackLink.at(Location::of(path)));
        }
    }
    for path in ignored {
        if layout::is_data(path) || !is_junk_file(&path.name().to_str_lossy()) {
            findings.push(FindingKind::CloneLacksIgnored.at(Location::of(path)));
        }
    }
    findings
}
