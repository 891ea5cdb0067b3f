//! A reading of a path that an expectation names. Verdicts on files rest on these alone.

use crate::case::{Expectation, Scope};
use crate::disk::TreePath;

/// For all the files of one case together.
pub const MOST_PROBED_BYTES: u64 = 256 << 20;

/// What to read, and when.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Probe {
    pub scope: Scope,
    pub path: TreePath,
    pub kind: ProbeKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProbeKind {
    /// What the path holds. A link is read through.
    Content,
    /// Whether anything is there. A link counts, wherever it leads.
    Presence,
}

impl Probe {
    /// What must be read to judge this expectation, if it is about a path.
    pub fn of(expectation: &Expectation) -> Option<Self> {
        let kind = if expectation.rule.is_absence() {
            ProbeKind::Presence
        } else {
            ProbeKind::Content
        };
        Some(Self {
            scope: expectation.scope,
            path: expectation.rule.path()?.clone(),
            kind,
        })
    }
}
