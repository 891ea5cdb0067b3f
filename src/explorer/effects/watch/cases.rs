//! The folder of cases, with the helper files that transcripts keep beside them.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::edits::Edits;
use super::noise::{Response, RunStatus, Streams};
use super::scope::{Scope, is_generated};
use super::settling::{Change, Settling};
use super::tree::WatchedTree;
use crate::corpus::{CaseRef, Corpus};
use crate::explorer::effects::loader;
use crate::explorer::effects::queue::EventSender;
use crate::explorer::message::Message;

/// The extensions of cases that were not selected, and of what cram writes for a failure.
const NO_HELPERS: [&str; 3] = ["t", "txtar", "err"];

pub struct WatchedCases {
    corpus: Arc<Corpus>,
    trees: Vec<WatchedTree>,
    settling: Settling,
    streams: Streams,
    helper_edits: Edits,
    /// The cases that were there when they were last listed.
    cases: Vec<CaseRef>,
}

impl WatchedCases {
    pub fn new(corpus: Arc<Corpus>) -> Self {
        let tree = |(folder, depth)| WatchedTree::new(folder, Scope::Cases(depth));
        let trees: Vec<WatchedTree> = corpus.places().into_iter().map(tree).collect();
        Self {
            helper_edits: Edits::in_trees(&trees),
            trees,
            cases: corpus.cases().unwrap_or_default(),
            corpus,
            settling: Settling::default(),
            streams: Streams::default(),
        }
    }

    pub fn check(&mut self, run: RunStatus, events: &EventSender) {
        for tree in &mut self.trees {
            self.settling.add(tree.changes(events));
        }
        let now = Instant::now();
        let mut paths = self.streams.take_ended(now);
        let mut changes = self.settling.take_settled(now, |_| false);
        for change in &changes {
            if self.streams.respond(change, run, now) == Response::Rerun {
                paths.push(change.path.clone());
            }
        }
        // Both before and after the cases are listed again, since a case may have come or gone.
        self.keep_helpers(&mut changes);
        if !paths.is_empty() {
            self.report(&paths, events);
        }
        self.keep_helpers(&mut changes);
        if self.helper_edits.call_for_run(&changes, run, events) {
            events.send(Message::HelperChanged);
        }
    }

    /// Keeps the changes to files that belong to no case, but that a transcript may read.
    fn keep_helpers(&self, changes: &mut Vec<Change>) {
        if changes.is_empty() || !self.cases.iter().any(CaseRef::is_transcript) {
            changes.clear();
            return;
        }
        let cases: HashSet<&Path> = self.cases.iter().map(|case| &*case.path).collect();
        changes.retain(|Change { path, .. }| {
            let mut own = path
                .ancestors()
                .take_while(|one| *one != self.corpus.folder);
            let extension = path.extension().unwrap_or_default();
            !(path.is_dir()
                || NO_HELPERS.iter().any(|one| *one == extension)
                || own.any(|one| cases.contains(one) || is_generated(one)))
        });
    }

    fn report(&mut self, paths: &[PathBuf], events: &EventSender) {
        let listed = self.corpus.cases().unwrap_or_default();
        let earlier = std::mem::replace(&mut self.cases, listed);
        let [earlier, now] = [&earlier, &self.cases].map(|cases| names(cases));
        let touched: HashSet<&Path> = paths.iter().flat_map(|path| path.ancestors()).collect();
        let mut changed = self.cases.clone();
        // A folder that is moved in brings cases whose own paths are not reported.
        changed.retain(|one| touched.contains(&*one.path) || !earlier.contains(&one.name));
        let removed: Vec<String> = earlier
            .difference(&now)
            .map(|name| (*name).clone())
            .collect();
        if !changed.is_empty() || !removed.is_empty() {
            loader::reload(&self.corpus, changed, removed, events);
        }
    }
}

fn names(cases: &[CaseRef]) -> BTreeSet<&String> {
    cases.iter().map(|case| &case.name).collect()
}
