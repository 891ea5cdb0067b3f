//! What can be written to a case, said without naming its files.

use std::collections::BTreeMap;

use crate::case::{Expectation, Step, Stream, Variable};
use crate::disk::{Tree, TreePath};
use crate::text::Bytes;

/// A change to what a case expects. Some take a list, so that a file is rewritten only once.
#[derive(Clone, Copy)]
pub enum CaseEdit<'a> {
    SetExitCode(i64),
    SetExactFile {
        path: &'a TreePath,
        content: &'a [u8],
    },
    ReplacePatterns(&'a [Replacement<'a>]),
    AddOutputPattern {
        stream: Stream,
        source: &'a str,
        comment: Option<&'a str>,
    },
    AddFilePatterns(&'a [FilePatterns]),
    AddAbsent(&'a [TreePath]),
    /// The new lines for some steps of a transcript, by their numbers from 0.
    SetPrinted(&'a BTreeMap<usize, Vec<Bytes>>),
    /// For a file that a script starts with, and compares something with.
    SetInitialFile {
        path: &'a TreePath,
        content: &'a [u8],
    },
}

/// A pattern to put in the place of an expectation's own.
pub struct Replacement<'a> {
    pub expectation: &'a Expectation,
    pub source: String,
}

/// With no patterns, the file only has to exist.
pub struct FilePatterns {
    pub path: TreePath,
    pub patterns: Vec<String>,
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
