//! What one line of a script found, at the moment when the script reached it.

use super::Exit;
use crate::case::{Assertion, Stream};
use crate::disk::{Node, TreePath};
use crate::text::Bytes;

#[derive(Clone, Debug, PartialEq)]
pub enum Check {
    /// A condition of the line was false, or the script stopped on purpose before it.
    Waived,
    /// The line's command ended. One that is built in gives 0 or 1.
    Ended(Exit),
    Looked {
        /// With its variables filled in.
        assertion: Assertion,
        /// One for each of the assertion's subjects.
        sights: Vec<Sight>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sight {
    pub origin: Origin,
    /// `None` if nothing was there. Output is given as a file.
    pub node: Option<Node>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// `step` is `None` while there is no output to speak of.
    Output { stream: Stream, step: Option<usize> },
    /// `path` is `None` outside the working directory.
    File {
        path: Option<TreePath>,
        is_writable: bool,
    },
}

impl Check {
    /// The actual side comes first.
    pub fn sights(&self) -> &[Sight] {
        match self {
            Self::Looked { sights, .. } => sights,
            Self::Waived | Self::Ended(_) => &[],
        }
    }
}

impl Sight {
    /// `None` for output, and for a file outside the working directory.
    pub fn path(&self) -> Option<&TreePath> {
        match &self.origin {
            Origin::File { path, .. } => path.as_ref(),
            Origin::Output { .. } => None,
        }
    }

    pub fn content(&self) -> Option<&Bytes> {
        self.node.as_ref()?.content()
    }
}
