//! What was found at a path that an expectation names.

use serde::{Deserialize, Serialize};

use crate::disk::{Node, TreePath};

/// For all the files of one case together.
pub const MOST_PROBED_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProbeKind {
    /// What does it hold? A link is read through.
    Content,
    /// Is anything there? A link is something, wherever it leads.
    Presence,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    pub path: TreePath,
    pub question: ProbeKind,
    /// `None` if nothing is there.
    pub reading: Option<Node>,
}
