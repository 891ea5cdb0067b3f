//! Telling a person's edits from what the cases write, among files that could be either.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::noise::{Outputs, Response, RunStatus, Streams};
use super::scope::is_source_code;
use super::settling::Change;
use super::tree::WatchedTree;
use super::warn;
use crate::disk::digest_file;
use crate::explorer::effects::queue::EventSender;

/// A larger file is not read to see whether its content has changed.
const LARGEST_COMPARED: u64 = 4 << 20;

pub struct Edits {
    /// The files that were there when watching began.
    original: HashSet<PathBuf>,
    roots: Vec<PathBuf>,
    /// Of the source files that have changed since.
    digests: HashMap<PathBuf, String>,
    streams: Streams,
    outputs: Outputs,
}

impl Edits {
    pub fn in_trees(trees: &[WatchedTree]) -> Self {
        Self {
            original: trees.iter().flat_map(WatchedTree::paths).cloned().collect(),
            roots: trees.iter().map(|tree| tree.root().to_owned()).collect(),
            digests: HashMap::new(),
            streams: Streams::default(),
            outputs: Outputs::default(),
        }
    }

    /// Whether these changes call for a run, or a file that kept changing has now stopped.
    pub fn call_for_run(
        &mut self,
        changes: &[Change],
        run: RunStatus,
        events: &EventSender,
    ) -> bool {
        let mut has_changed = !self.streams.take_ended(Instant::now()).is_empty();
        for change in changes {
            let response = if self.roots.contains(&change.path) || is_source_code(&change.path) {
                self.respond_to_source(change, run, events)
            } else {
                self.respond_to_other(change, run, events)
            };
            has_changed |= response == Response::Rerun;
        }
        has_changed
    }

    fn respond_to_source(
        &mut self,
        change: &Change,
        run: RunStatus,
        events: &EventSender,
    ) -> Response {
        // A program may generate the same file whenever it runs.
        if self.has_same_content(&change.path) && run.may_have_made(change) {
            return Response::Ignore;
        }
        let response = self.streams.respond(change, run, Instant::now());
        if response == Response::StartIgnoring {
            let path = change.path.display();
            let text = format!("{path} keeps changing, so it starts a run only when it stops");
            warn(events, text);
        }
        response
    }

    fn has_same_content(&mut self, path: &Path) -> bool {
        let earlier = self.digests.remove(path);
        let is_small = |file: std::fs::Metadata| file.len() <= LARGEST_COMPARED;
        if path.metadata().is_ok_and(is_small)
            && let Ok(digest) = digest_file(path, LARGEST_COMPARED)
        {
            self.digests.insert(path.to_owned(), digest);
        }
        earlier.is_some() && earlier.as_ref() == self.digests.get(path)
    }

    fn respond_to_other(
        &mut self,
        change: &Change,
        run: RunStatus,
        events: &EventSender,
    ) -> Response {
        let place = self.place_of(&change.path);
        let response = self.outputs.respond(place, change, run, Instant::now());
        if response == Response::StartIgnoring {
            let text = format!(
                "{} changes whenever cases run, so it is taken for output and starts no run; \
                 if it is part of the program, give it a --watch-path of its own",
                change.path.display()
            );
            warn(events, text);
        }
        response
    }

    /// A program may write a file of another name every time, so new files count together, as the
    /// nearest folder that was there from the start.
    fn place_of<'a>(&self, path: &'a Path) -> &'a Path {
        let is_original = |place: &&Path| self.original.contains(*place);
        path.ancestors().find(is_original).unwrap_or(path)
    }
}
