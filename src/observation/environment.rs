//! The environment that a case ran in, as far as it is safe to keep and to show.

use std::fmt;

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

/// Tells the results of one way to make the environment from those of another.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EnvId {
    pub mode: EnvMode,
    /// A digest of `pass`, `set` and the shell, if any is given. It has no value of the caller's.
    pub settings: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct EnvSummary {
    pub id: EnvId,
    /// Without the case's own. Unless the mode is clean, only those of `pass` and `set`.
    pub variables: Vec<EnvEntry>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EnvEntry {
    pub name: String,
    pub source: EnvSource,
}

#[derive(Clone, Debug, PartialEq)]
pub enum EnvSource {
    /// It has no value here, because any of the caller's variables may hold a secret.
    Caller,
    Casebook(String),
    Project(String),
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

impl EnvId {
    /// Completes "it ran in", for a result that is set beside one of `other`.
    pub fn in_contrast_to(&self, other: &Self) -> String {
        if self.mode == other.mode {
            "an environment with other `pass` or `set` variables, or another shell".to_owned()
        } else {
            self.mode.to_string()
        }
    }
}

impl fmt::Display for EnvMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Default => "the default environment",
            Self::Inherit => "a fully inherited environment",
            Self::Clean => "a clean environment",
        })
    }
}
