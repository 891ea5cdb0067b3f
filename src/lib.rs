//! Casebook runs a black-box conformance suite against an executable, and shows why a case failed.
//!
//! The command line is the product's interface, so [`main`] is all that this library exports.
//! Each module below may use only the ones listed before it. `tests/layering.rs` checks that.

mod text;

mod disk;

mod pattern;

mod git_a2a;

mod case;

mod format;

mod project;

mod corpus;

mod observation;

mod sandbox;

mod verdict;

mod binary;

mod run;

mod record;

mod compare;

mod author;

mod report;

mod shell;

mod explorer;

mod cli;

#[cfg(test)]
mod testing;

pub use cli::main;
