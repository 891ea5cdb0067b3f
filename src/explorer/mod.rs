//! The interactive explorer.
//!
//! `state` is what is known and what is selected. `panes` turns that into rows of text, `layout`
//! gives each pane its area, and `view` draws them. `update` changes the state in answer to a
//! `message` and asks for effects, and only `effects` does any I/O.
//!
//! Each module below may use only the ones listed before it. `tests/layering.rs` checks that.

mod keys;

mod theme;

mod state;

mod message;

mod panes;

mod layout;

mod view;

mod update;

mod effects;

#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::Arc;

pub use effects::explore;

use crate::binary::{Binary, BinaryRequest};
use crate::compare::Criterion;
use crate::corpus::{CaseRef, Corpus};
use crate::record::{Merged, Since};
use crate::run::{KnownPolicy, Options};
use crate::sandbox::Wrapper;

pub struct Launch {
    pub source: Source,
    /// Only a record can do without one.
    pub corpus: Option<Arc<Corpus>>,
    /// As messages name it.
    pub project_file: Option<String>,
    /// None to browse, one to test, several to compare.
    pub binaries: Vec<Binary>,
    /// Looked for only when something is to be run, and before the user is asked for a binary.
    pub untried_binary: Option<BinaryRequest>,
    /// For a binary that is chosen later.
    pub wrapper: Option<Wrapper>,
    /// Whether the binaries may be run with `--version` before the user has run any case.
    pub may_ask_versions: bool,
    /// When several binaries are compared.
    pub criterion: Criterion,
    pub reference: Option<Binary>,
    /// Looked for only when the user asks to see the reference.
    pub untried_reference: Option<BinaryRequest>,
    /// Without it, changes are counted from each case's last result.
    pub since: Option<Since>,
    /// Something to say on the first screen, as a sentence without its full stop.
    pub notice: Option<String>,
    pub known: KnownPolicy,
    pub options: Options,
    pub watch: bool,
    /// Absolute.
    pub watch_paths: Vec<PathBuf>,
    pub has_colour: bool,
    /// The flags that a command needs to reach the same verdicts.
    pub verdict_flags: Vec<String>,
}

pub enum Source {
    /// Unless the selection was narrowed, a case that appears later joins the list.
    Corpus {
        cases: Vec<CaseRef>,
        is_everything: bool,
    },
    Record {
        label: String,
        merged: Box<Merged>,
    },
}
