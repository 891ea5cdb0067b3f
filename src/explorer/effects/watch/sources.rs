//! The other files of the program under test, which the user names with `--watch-path`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::edits::Edits;
use super::noise::RunStatus;
use super::scope::{Scope, is_source_code};
use super::settling::Settling;
use super::tree::WatchedTree;
use crate::binary::Binary;
use crate::corpus::Corpus;
use crate::explorer::effects::queue::EventSender;
use crate::explorer::message::Message;
use crate::sandbox::process::is_open_for_writing;

pub struct WatchedSources {
    trees: Vec<WatchedTree>,
    settling: Settling,
    edits: Edits,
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
            edits: Edits::in_trees(&trees),
            trees,
            settling: Settling::default(),
        }
    }

    pub fn check(&mut self, run: RunStatus, events: &EventSender) {
        for tree in &mut self.trees {
            self.settling.add(tree.changes(events));
        }
        let is_unfinished = |path: &Path| is_source_code(path) && is_open_for_writing(path);
        let changes = self.settling.take_settled(Instant::now(), is_unfinished);
        if self.edits.call_for_run(&changes, run, events) {
            events.send(Message::BinaryChanged);
        }
    }
}
