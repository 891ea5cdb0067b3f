//! The other files of the program under test, which the user names with `--watch-path`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::noise::{Outputs, Response, RunStatus, Streams};
use super::scope::{Scope, is_source_code};
use super::settling::{Change, Settling};
use super::tree::WatchedTree;
use super::warn;
use crate::binary::Binary;
use crate::corpus::Corpus;
use crate::disk::digest_file;
use crate::explorer::effects::queue::EventSender;
use crate::explorer::message::Message;
use crate::sandbox::process::is_open_for_writing;

/// A larger file is not read to see whether its content has changed.
const LARGEST_COMPARED: u64 = 4 << 20;

pub struct WatchedSources {
    trees: Vec<WatchedTree>,
    /// The files that were there when watching began.
    original: HashSet<PathBuf>,
    /// Of the source files that have changed since.
    digests: HashMap<PathBuf, String>,
    settling: Settling,
    streams: Streams,
    outputs: Outputs,
}

impl WatchedSources {
    pub fn new(paths: &[PathBuf], corpus: &Corpus, binaries: &[Binary]) -> Self {
        let mut trees = Vec::new();
        for path in paths {
            if let Some(scope) = Scope::of_program(path, corpus, binaries) {
                trees.push(WatchedTree::new(path.clone(), scope));
            }
        }
        Self {
            original: trees.iter().flat_map(WatchedTree::paths).cloned().collect(),
            trees,
            digests: HashMap::new(),
            settling: Settling::default(),
            streams: Streams::default(),
            outputs: Outputs::default(),
        }
    }

    pub fn check(&mut self, run: RunStatus, events: &EventSender) {
        for tree in &mut self.trees {
            self.settling.add(tree.changes(events));
        }
        let now = Instant::now();
        let mut has_changed = !self.streams.take_ended(now).is_empty();
        let is_unfinished = |path: &Path| is_source_code(path) && is_open_for_writing(path);
        for change in self.settling.take_settled(now, is_unfinished) {
            let is_named = self.trees.iter().any(|tree| tree.root() == change.path);
            let response = if is_named || is_source_code(&change.path) {
                self.respond_to_source(&change, run, events)
            } else {
                self.respond_to_other(&change, run, events)
            };
            has_changed |= response == Response::Rerun;
        }
        if has_changed {
            events.send(Message::BinaryChanged);
        }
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
