//! Version 1 of the record, as types of its own. Version 1 of the JSON reports uses them too.
//!
//! These types are a released format. A field may be added if it has a default; any other change
//! needs a new version beside this one. The program's own types are free to change, and only
//! `store` and `load`, which convert to and from them, have to follow.
//!
//! Version 2 only adds to them. Each place where it does names a type of `v2`.

mod bytes;
mod environment;
mod load;
mod store;

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use self::bytes::Bytes;
pub use self::environment::EnvId;
use self::environment::Environment;
use super::v2;

/// The first line.
#[derive(Serialize, Deserialize)]
pub struct Header {
    pub casebook_record: u64,
    pub run: RunInfo,
}

/// Every other line.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Line {
    Result(Box<CaseResult>),
    End(End),
}

#[derive(Serialize, Deserialize)]
pub struct End {
    pub results: usize,
    /// Empty for a run that was not split. Also empty in a shard that the first release wrote.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    parts: Vec<Part>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    binary_changed: bool,
}

#[derive(Serialize, Deserialize)]
struct Part {
    selection: String,
    shard: Shard,
    cases: BTreeSet<String>,
    left_out: Option<BTreeSet<String>>,
}

#[derive(Serialize, Deserialize)]
pub struct RunInfo {
    casebook: String,
    started: u64,
    corpus: String,
    binary: Binary,
    shard: Option<Shard>,
    selection: String,
}

#[derive(Serialize, Deserialize)]
pub struct Binary {
    path: String,
    version: Option<String>,
    sha256: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Shard {
    index: u16,
    total: u16,
}

#[derive(Serialize, Deserialize)]
pub struct CaseResult {
    case: Case,
    status: Status,
    known: Option<String>,
    flakiness: Option<Flakiness>,
    millis: u64,
    observation: Observation,
    outcomes: Vec<Outcome>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    binary: Option<Binary>,
}

/// A case is stored as its files, which every release can parse.
#[derive(Serialize, Deserialize)]
struct Case {
    name: String,
    /// `None` for protocol 2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    format: Option<v2::Format>,
    files: Tree,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Pass,
    Xfail,
    Skipped,
    Unfinished,
    Xpass,
    Flaky,
    Fail,
}

#[derive(Serialize, Deserialize)]
pub struct Flakiness {
    failed: u32,
    attempts: u32,
}

#[derive(Serialize, Deserialize)]
struct Observation {
    tokens: Tokens,
    steps: Vec<Step>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    checks: Vec<v2::Check>,
    halt: Option<Halt>,
    probes: Vec<Probe>,
    listing: Vec<Bytes>,
    history: Option<History>,
    #[serde(default, skip_serializing_if = "Environment::is_usual")]
    env: Environment,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    home: Option<History>,
    kept: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Tokens {
    root: String,
    corpus_root: String,
    git_url: Option<String>,
    git_commit: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Step {
    exit: Option<Exit>,
    output: Output,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    arrival: Vec<Turn>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    late_bytes: Option<usize>,
    millis: u64,
    leaked: bool,
}

#[derive(Serialize, Deserialize)]
struct Turn {
    stream: Stream,
    lines: usize,
}

#[derive(Serialize, Deserialize)]
struct Output {
    stdout: Bytes,
    stderr: Bytes,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Exit {
    Code(i64),
    Signal(String),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stream {
    Stdout,
    Stderr,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Halt {
    Broken,
    Setup {
        error: String,
    },
    Fixture {
        error: String,
    },
    NotStarted {
        error: String,
    },
    TimedOut {
        millis: u64,
    },
    TooMuchOutput {
        stream: Stream,
        limit: u64,
    },
    Stopped,
    Lost {
        error: String,
    },
    Cancelled,
    Skipped,
    #[serde(untagged)]
    Added(v2::Halt),
}

/// Every probe is about the whole run.
#[derive(Serialize, Deserialize)]
struct Probe {
    path: Bytes,
    question: Question,
    reading: Option<Node>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Question {
    Content,
    Presence,
}

#[derive(Serialize, Deserialize)]
struct History {
    initial: Tree,
    steps: Vec<Vec<Change>>,
    partial: bool,
}

/// A list, because a path need not be UTF-8 and so cannot be a JSON key.
#[derive(Serialize, Deserialize)]
pub struct Tree(Vec<Change>);

#[derive(Serialize, Deserialize)]
struct Change {
    path: Bytes,
    node: Option<Node>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Node {
    Folder,
    File {
        content: Bytes,
        mode: u32,
    },
    Noted {
        size: u64,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        sha256: Option<String>,
    },
    Link {
        target: Bytes,
    },
    Special,
    Unreadable {
        error: String,
    },
}

#[derive(Serialize, Deserialize)]
struct Outcome {
    expectation: Expectation,
    holds: bool,
    actual: Actual,
}

#[derive(Serialize, Deserialize)]
struct Expectation {
    at: Location,
    /// Counted from 0. `None` for an expectation about the whole run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    step: Option<usize>,
    rule: Rule,
}

#[derive(Serialize, Deserialize)]
struct Location {
    file: Bytes,
    line: Option<usize>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Rule {
    ExitCode {
        code: i64,
    },
    Output {
        stream: Stream,
        pattern: String,
        negated: bool,
    },
    FileEquals {
        path: Bytes,
        content: Bytes,
    },
    FileMatches {
        path: Bytes,
        pattern: String,
    },
    FileExists {
        path: Bytes,
    },
    Absent {
        path: Bytes,
    },
    #[serde(untagged)]
    Added(v2::Rule),
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Actual {
    Exit {
        step: usize,
        exit: Exit,
    },
    NoExit,
    Match {
        span: Range<usize>,
    },
    NoMatch,
    Found {
        node: Node,
    },
    Missing,
    Unjudged {
        error: String,
    },
    #[serde(untagged)]
    Added(v2::Actual),
}
