//! What a case says, whichever format it was written in.

mod error;
mod expectation;
mod fixture;
mod location;
mod model;
mod script;
mod step;
mod tokens;

pub use error::{CaseError, CaseErrorKind};
pub use expectation::{Expectation, Place, Rule, Scope, Stream};
pub use fixture::{Fixture, is_git_internal};
pub use location::Location;
pub use model::{Case, FormatId, Variable};
pub use script::{
    Assertion, Condition, Fact, FileChange, Operation, Piece, ScriptError, ScriptLine, Signal,
    Source, Word, expand, parse_count, quote_file, unquote_file,
};
pub use step::{Action, Step};
pub use tokens::{Token, Tokens};
