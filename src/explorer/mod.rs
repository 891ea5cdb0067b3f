//! The interactive explorer.
//!
//! `update` turns a message into a new `state` and a list of effects, `view` draws the state, and
//! only `effects` touches the world. `panes` describes what each pane holds, apart from its drawing.

mod effects;
mod keys;
mod layout;
mod message;
mod panes;
mod state;
#[cfg(test)]
mod tests;
mod theme;
mod update;
mod view;

use std::sync::Arc;

pub use effects::explore;

use crate::binary::{Binary, BinaryRequest};
use crate::corpus::{CaseRef, Corpus};
use crate::record::Merged;
use crate::run::{KnownPolicy, Options};

pub struct Launch {
    pub source: Source,
    /// Only a record can do without one.
    pub corpus: Option<Arc<Corpus>>,
    /// None to browse, one to test, several to compare.
    pub binaries: Vec<Binary>,
    pub known: KnownPolicy,
    pub options: Options,
    pub watch: bool,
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
    /// The binary is looked for only when something is rerun.
    Record {
        label: String,
        merged: Box<Merged>,
        binary: BinaryRequest,
    },
}
