//! Expecting every change that the binary made to the working directory, or saying why not.

use std::collections::{BTreeSet, HashSet};

use bstr::ByteSlice;

use crate::author::Refusal;
use crate::author::caveat::{Caveat, Omission};
use crate::author::expect::ExpectationWriter;
use crate::case::is_git_internal;
use crate::disk::{Node, Tree, TreePath};
use crate::observation::Snapshots;

pub fn expect_changes(writer: &mut ExpectationWriter<'_>) {
    let samples = writer.samples;
    let observations = samples.iter().map(|sample| &sample.result.observation);
    let snapshots: Vec<&Snapshots> = observations.flat_map(|run| &run.snapshots).collect();
    let Some(first) = snapshots.first() else {
        return;
    };
    let is_partial = snapshots.iter().any(|run| run.partial);
    if is_partial {
        writer.caveats.push(Caveat::TooManyFiles);
    }
    let mut changes = Changes {
        writer,
        before: &first.initial,
        after: &samples.first().tree,
        is_partial,
        new_folders: BTreeSet::new(),
        implied_folders: HashSet::new(),
    };
    for change in first.net_changes() {
        changes.expect(&change.path);
    }
    changes.omit_folders();
    let home = samples.first().result.observation.home.iter();
    for change in home.flat_map(Snapshots::net_changes) {
        if change.node.is_some_and(|node| node != Node::Folder) {
            writer.omit(Omission::InHome, &TreePath::new("~").join(&change.path));
        }
    }
}

struct Changes<'a, 'b> {
    writer: &'a mut ExpectationWriter<'b>,
    before: &'a Tree,
    after: &'a Tree,
    is_partial: bool,
    new_folders: BTreeSet<TreePath>,
    /// The folders that must exist because an expected file lies in them.
    implied_folders: HashSet<TreePath>,
}

impl Changes<'_, '_> {
    fn expect(&mut self, path: &TreePath) {
        let node = self.after.get(path);
        let expected = match node {
            _ if is_git_internal(path) => self.expect_repository(path),
            None => self.expect_removal(path),
            Some(Node::Folder) => {
                self.new_folders.insert(path.clone());
                return;
            }
            Some(Node::Link { target }) if self.leads_to_file(path, target) => {
                self.writer.expect_only_to_exist(path, Omission::LinkToFile)
            }
            Some(Node::File { .. } | Node::Noted { .. }) => self.expect_file(path),
            Some(_) => return self.writer.omit(Omission::NotAFile, path),
        };
        match expected {
            Ok(()) if node.is_some() => self.implied_folders.extend(path.ancestors()),
            Ok(()) => {}
            Err(Refusal::PathVaries) => self.writer.omit(Omission::UnsteadyPath, path),
            Err(_) => self.writer.omit(Omission::Unnamable, path),
        }
    }

    /// Of a repository's insides, expects only that there is one.
    fn expect_repository(&mut self, path: &TreePath) -> Result<(), Refusal> {
        let folders = path.ancestors().filter(is_git_internal);
        let outermost = folders.last().unwrap_or_else(|| path.clone());
        if self.after.get(&outermost).is_none() {
            return self.expect_removal(path);
        }
        self.writer.omit(Omission::GitInternals, &outermost);
        let is_head = outermost.name() == b".git" && *path == outermost.join("HEAD");
        let mut samples = self.writer.samples.iter();
        if is_head && samples.all(|sample| sample.tree.get(path).is_some()) {
            return self.writer.expect_to_exist(path);
        }
        Ok(())
    }

    fn expect_removal(&mut self, path: &TreePath) -> Result<(), Refusal> {
        let is_in_removed_folder = path
            .ancestors()
            .any(|folder| self.after.get(&folder) != Some(&Node::Folder));
        // A path that a partial snapshot lacks may be there all the same.
        if is_in_removed_folder || self.is_partial {
            return Ok(());
        }
        self.writer.expect_path(path)
    }

    fn expect_file(&mut self, path: &TreePath) -> Result<(), Refusal> {
        self.writer.expect_path(path)?;
        let has_notable_mode = match (self.before.get(path), self.after.get(path)) {
            (Some(Node::File { mode: old, .. }), Some(Node::File { mode, .. })) => old != mode,
            (_, Some(Node::File { mode, .. })) => !is_usual_mode(*mode),
            _ => false,
        };
        if has_notable_mode {
            self.writer.omit(Omission::Permissions, path);
        }
        Ok(())
    }

    /// Whether a link leads to a file of the working directory, in every run.
    fn leads_to_file(&self, link: &TreePath, target: &[u8]) -> bool {
        let (Some(link_text), Ok(target)) = (link.as_str(), target.to_str()) else {
            return false;
        };
        let Ok(file) = TreePath::clean(&format!("{link_text}/../{target}")) else {
            return false;
        };
        let mut trees = self.writer.samples.iter().map(|sample| &sample.tree);
        !target.starts_with('/')
            && trees.all(|tree| {
                tree.get(link) == self.after.get(link)
                    && matches!(tree.get(&file), Some(Node::File { .. }))
            })
    }

    /// Names the innermost of the new folders that no expected file lies in.
    fn omit_folders(self) {
        let outer: HashSet<TreePath> = self
            .new_folders
            .iter()
            .flat_map(TreePath::ancestors)
            .collect();
        for folder in &self.new_folders {
            if !outer.contains(folder) && !self.implied_folders.contains(folder) {
                self.writer.omit(Omission::Folder, folder);
            }
        }
    }
}

/// Whether a file gets this mode under a usual umask, without the program asking for it.
fn is_usual_mode(mode: u32) -> bool {
    matches!(mode & 0o7777, 0o644 | 0o664 | 0o666)
}
