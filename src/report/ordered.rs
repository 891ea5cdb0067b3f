//! Putting what finishes in any order back into name order.

use std::collections::BTreeMap;

pub struct InOrder<T> {
    next: usize,
    waiting: BTreeMap<usize, T>,
}

impl<T> InOrder<T> {
    pub fn new() -> Self {
        Self {
            next: 0,
            waiting: BTreeMap::new(),
        }
    }

    /// Gives the items whose turn has come.
    pub fn push(&mut self, index: usize, item: T) -> Vec<T> {
        self.waiting.insert(index, item);
        std::iter::from_fn(|| self.waiting.remove(&self.next).inspect(|_| self.next += 1)).collect()
    }
}
