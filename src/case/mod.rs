//! Finding cases, and reading them into typed values that remember their file and line.

mod bundle;
mod control;
mod corpus;
mod expected;
mod json;
mod load;
mod model;
mod parse;
mod problem;
mod select;
#[cfg(test)]
mod tests;
mod tokens;

pub use bundle::bundled_tree;
pub use control::ControlText;
pub use corpus::{CaseRef, Corpus, CorpusError, Origin, is_portable_name, number_of};
pub use json::Document;
pub use load::{LARGEST_CONTROL_FILE, read_manifest};
pub use model::{Case, Expectation, Fixture, Location, Rule, Stream};
pub use parse::is_litter;
pub use problem::{Fault, Oddity, Problem, Remark};
pub use select::{Selection, Shard};
pub use tokens::{Token, Tokens};

/// Paths within a case folder.
pub mod file {
    pub const COMMAND: &str = "command";
    pub const ENV: &str = "env.json";
    pub const FIXTURE: &str = "git-fixture.json";
    pub const ABOUT: &str = "case.json";
    pub const MANIFEST: &str = "manifest";
    pub const EXPECTED: &str = "expected";
    pub const EXIT_CODE: &str = "expected/exit-code";
    pub const STDOUT: &str = "expected/stdout";
    pub const STDERR: &str = "expected/stderr";
    pub const FILES: &str = "expected/files";
    pub const FILE_PATTERNS: &str = "expected/file-patterns.json";
    pub const ABSENT: &str = "expected/absent";

    pub const TOP_LEVEL: [&str; 6] = [COMMAND, ENV, FIXTURE, ABOUT, MANIFEST, EXPECTED];
    pub const EXPECTATIONS: [&str; 6] = [EXIT_CODE, STDOUT, STDERR, FILES, FILE_PATTERNS, ABSENT];
}
