//! The working directory before the first step, and what each step changed in it.

use crate::disk::{Change, Tree, TreePath};

/// Snapshots are for looking at. No verdict rests on one, so their limits change none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshots {
    pub initial: Tree,
    pub steps: Vec<Vec<Change>>,
    /// Some entries were left out.
    pub partial: bool,
}

impl Snapshots {
    /// Counted from 0. Partial snapshots cannot tell.
    pub fn last_step_to_change(&self, path: &TreePath) -> Option<usize> {
        let changes_it = |changes: &Vec<Change>| changes.iter().any(|one| one.path == *path);
        self.steps
            .iter()
            .rposition(changes_it)
            .filter(|_| !self.partial)
    }

    /// The tree after this many steps. Unchanged content is shared, not copied.
    pub fn after(&self, steps: usize) -> Tree {
        let mut tree = self.initial.clone();
        for changes in self.steps.iter().take(steps) {
            tree.apply(changes);
        }
        tree
    }

    pub fn last(&self) -> Tree {
        self.after(self.steps.len())
    }

    /// What the run as a whole changed.
    pub fn net_changes(&self) -> Vec<Change> {
        self.initial.changes_to(&self.last())
    }
}
