//! Ways in which one run can be made to differ from the usual, as it would on another machine.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::case::Variable;

#[derive(Clone, Debug, Default)]
pub struct Variation {
    /// Another name for the working directory.
    pub root_name: Option<&'static str>,
    /// Another path to the same binary.
    pub program: Option<PathBuf>,
    /// As if the caller had these. So a clean environment takes only those that it passes.
    pub variables: Vec<Variable>,
    /// As if the caller had these, and they were passed.
    pub added: Vec<(String, OsString)>,
}

pub static NO_VARIATION: Variation = Variation {
    root_name: None,
    program: None,
    variables: Vec::new(),
    added: Vec::new(),
};
