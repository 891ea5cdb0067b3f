//! The folder of cases.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::noise::{Response, RunStatus, Streams};
use super::scope::Scope;
use super::settling::Settling;
use super::tree::WatchedTree;
use crate::corpus::{CaseRef, Corpus};
use crate::explorer::effects::loader;
use crate::explorer::effects::queue::EventSender;

pub struct WatchedCases {
    corpus: Arc<Corpus>,
    tree: WatchedTree,
    settling: Settling,
    streams: Streams,
    /// The cases that were there when they were last listed.
    names: BTreeSet<String>,
}

impl WatchedCases {
    pub fn new(corpus: Arc<Corpus>) -> Self {
        let mut watched = Self {
            tree: WatchedTree::new(corpus.folder.clone(), Scope::Cases),
            corpus,
            settling: Settling::default(),
            streams: Streams::default(),
            names: BTreeSet::new(),
        };
        watched.list_cases();
        watched
    }

    pub fn check(&mut self, run: RunStatus, events: &EventSender) {
        self.settling.add(self.tree.changes(events));
        let now = Instant::now();
        let mut paths = self.streams.take_ended(now);
        for change in self.settling.take_settled(now, |_| false) {
            if self.streams.respond(&change, run, now) == Response::Rerun {
                paths.push(change.path);
            }
        }
        if !paths.is_empty() {
            self.report(&paths, events);
        }
    }

    fn report(&mut self, paths: &[PathBuf], events: &EventSender) {
        let earlier = std::mem::take(&mut self.names);
        let mut changed = self.list_cases();
        let touched: HashSet<&Path> = paths.iter().flat_map(|path| path.ancestors()).collect();
        // A folder that is moved in brings cases whose own paths are not reported.
        changed.retain(|one| touched.contains(&*one.path) || !earlier.contains(&one.name));
        let removed: Vec<String> = earlier.difference(&self.names).cloned().collect();
        if !changed.is_empty() || !removed.is_empty() {
            loader::reload(&self.corpus, changed, removed, events);
        }
    }

    fn list_cases(&mut self) -> Vec<CaseRef> {
        let cases = self.corpus.cases().unwrap_or_default();
        self.names = cases.iter().map(|one| one.name.clone()).collect();
        cases
    }
}
