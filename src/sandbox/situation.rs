//! What the steps so far have left behind for the next one, apart from files.

use std::path::PathBuf;

use super::Environment;
use crate::text::Bytes;

pub struct Situation {
    pub folder: PathBuf,
    /// What a program would get.
    pub env: Environment,
    /// What a script's next program reads.
    pub stdin: Bytes,
    pub definitions: Definitions,
}

/// What only the shell of a transcript knows.
#[derive(Default)]
pub struct Definitions {
    /// Those that are not exported, each with its value.
    pub variables: Vec<(String, Vec<u8>)>,
    pub aliases: Vec<(String, String)>,
    /// The names of the functions that the transcript mentions.
    pub functions: Vec<String>,
    /// The code of all its functions, if the shell can print that.
    pub printed_functions: Vec<u8>,
}
