//! A saved run that fixed and broken cases are counted from.

use super::{Merged, StoredResult};

pub struct Since {
    /// How the user named it.
    pub label: String,
    pub merged: Merged,
}

impl Since {
    /// `None` unless the run reached a verdict on this case.
    pub fn result(&self, name: &str) -> Option<&StoredResult> {
        let results = &self.merged.results;
        let index = results.binary_search_by(|one| one.name.as_str().cmp(name));
        Some(&results[index.ok()?]).filter(|result| result.status.has_verdict())
    }

    /// What to say if it has none of the cases at hand.
    pub fn unrelated_notice(&self) -> String {
        format!(
            "none of these cases has a result in {}, so none counts as fixed or broken; \
             pass --since a record of the same cases",
            self.label
        )
    }
}
