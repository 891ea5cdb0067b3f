//! What can be written to a case, said without naming its files.

use crate::case::{Expectation, Step, Stream, Variable};
use crate::disk::{Tree, TreePath};
use crate::text::Bytes;

/// One change to what a case expects.
#[derive(Clone, Copy)]
pub enum CaseEdit<'a> {
    SetExitCode(i64),
    SetExactFile {
        path: &'a TreePath,
        content: &'a [u8],
    },
    ReplacePattern {
        expectation: &'a Expectation,
        source: &'a str,
    },
    RemovePattern(&'a Expectation),
    AddOutputPattern {
        stream: Stream,
        source: &'a str,
        comment: Option<&'a str>,
    },
    /// With no patterns, the file only has to exist.
    AddFilePatterns {
        path: &'a TreePath,
        patterns: &'a [String],
    },
    AddAbsent(&'a TreePath),
}

/// The format has no way to write what an edit asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inexpressible;

/// What the user says of a new case. Its expectations are added afterwards, as edits.
pub struct CaseSpec {
    pub name: String,
    pub description: String,
    pub tags: Vec<String>,
    pub initial_tree: Tree,
    /// The fixture's file, which is copied as it is.
    pub fixture: Option<Bytes>,
    pub env: Vec<Variable>,
    pub steps: Vec<Step>,
}
