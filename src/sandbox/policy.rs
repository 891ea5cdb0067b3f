//! How the environment of a case is made, as the flags and the project file ask.

use crate::case::Variable;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct EnvPolicy {
    pub mode: EnvMode,
    /// The caller's variables that a case gets, although the mode would hide or replace them.
    /// A name that ends in `*` stands for all the names that start that way.
    pub pass: Vec<String>,
    /// These apply in every mode. A case's own variables win over them.
    pub set: Vec<Variable>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EnvMode {
    /// The caller's variables, less Git's settings, with a private `TMPDIR`.
    #[default]
    Default,
    /// The caller's variables as they are.
    Inherit,
    /// A private home, and only the variables that are needed to start a program.
    Clean,
}

impl EnvMode {
    /// The flag that asks for it.
    pub fn flag(self) -> Option<&'static str> {
        match self {
            Self::Default => None,
            Self::Inherit => Some("--inherit-env"),
            Self::Clean => Some("--clean-env"),
        }
    }
}
