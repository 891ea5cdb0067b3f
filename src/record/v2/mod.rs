//! What version 2 of the record adds to version 1, to hold transcripts and scripts.
//!
//! A record that has only cases of protocol 2 uses none of it, and is still version 1. These types
//! are a released format too, and follow the same rules.

mod load;
mod store;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::v1::{Bytes, Exit, Node, Stream};

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Format {
    Cram { indent: u8 },
    Testscript,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Halt {
    SkippedItself { reason: String },
    ShellEnded { exit: Exit },
    OutOfStep,
    Script { error: String },
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Rule {
    Prints {
        lines: Vec<Bytes>,
        indent: u8,
    },
    Succeeds {
        negated: bool,
    },
    #[serde(untagged)]
    Asserts(Assertion),
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Assertion {
    Matches {
        source: Source,
        pattern: String,
        count: Option<String>,
        negated: bool,
    },
    Equals {
        actual: String,
        expected: String,
        expands: bool,
        negated: bool,
    },
    Exists {
        path: String,
        read_only: bool,
        negated: bool,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Output(Stream),
    File(String),
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Actual {
    Same,
    Different,
    Miscount {
        span: Range<usize>,
        count: usize,
        is_all: bool,
    },
    NoText {
        side: usize,
        node: Option<Node>,
    },
    Writable,
    Waived,
}

#[derive(Serialize, Deserialize)]
pub struct Check {
    file: Bytes,
    line: Option<usize>,
    ordinal: usize,
    found: Found,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Found {
    Waived,
    Ended(Exit),
    Looked {
        assertion: Assertion,
        sights: Vec<Sight>,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Sight {
    /// Many lines look at the same output, so it is stored only with its step.
    Output {
        stream: Stream,
        step: Option<usize>,
        length: usize,
    },
    File {
        path: Option<Bytes>,
        is_writable: bool,
        node: Option<Node>,
    },
}
