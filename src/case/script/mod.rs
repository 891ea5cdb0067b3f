//! A script that Casebook carries out itself, line by line, with no shell.

mod assertion;
mod error;
mod quoting;
mod word;

pub use self::assertion::{Assertion, Source, parse_count};
pub use self::error::ScriptError;
pub use self::quoting::{quote_file, unquote_file};
pub use self::word::{Piece, Word, expand};
use super::Place;

#[derive(Clone, Debug, PartialEq)]
pub struct ScriptLine {
    /// That of the expectation which says whether the line went well.
    pub place: Place,
    /// As it is written.
    pub text: String,
    /// The line is carried out only if all of them hold.
    pub conditions: Vec<Condition>,
    pub operation: Operation,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub fact: Fact,
    pub negated: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    /// It is the same in every run on this machine.
    Fixed(bool),
    OnPath(Word),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operation {
    Exec {
        program: Word,
        arguments: Vec<Word>,
        /// Its name, which may be empty, if it runs in the background.
        background: Option<String>,
    },
    /// For the background command of this name, or for all.
    Wait(Option<Word>),
    Kill {
        name: Option<Word>,
        signal: Signal,
    },
    Cd(Word),
    Env(Vec<Word>),
    Stdin(Word),
    Change(FileChange),
    Check(Assertion<Word>),
    Skip(Option<Word>),
    Stop,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signal {
    Interrupt,
    Kill,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FileChange {
    Chmod { mode: Word, paths: Vec<Word> },
    Copy { sources: Vec<Word>, target: Word },
    MakeFolders(Vec<Word>),
    Move { source: Word, target: Word },
    Remove(Vec<Word>),
    Symlink { link: Word, target: Word },
    Unquote(Vec<Word>),
    ToCrlf(Vec<Word>),
}
