//! The environment of a result in version 1, and its conversions.

use serde::{Deserialize, Serialize};

use crate::observation::{self, EnvEntry, EnvMode, EnvSource, EnvSummary};

#[derive(Default, Serialize, Deserialize)]
pub struct Environment {
    #[serde(flatten)]
    id: EnvId,
    variables: Vec<Variable>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct EnvId {
    mode: Mode,
    settings: Option<String>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Mode {
    #[default]
    Default,
    Inherit,
    Clean,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "from", rename_all = "snake_case")]
enum Variable {
    Caller { name: String },
    Casebook { name: String, value: String },
    Project { name: String, value: String },
}

impl Environment {
    pub fn is_usual(&self) -> bool {
        self.id.is_usual() && self.variables.is_empty()
    }
}

impl EnvId {
    pub fn is_usual(&self) -> bool {
        *self == Self::default()
    }
}

impl From<observation::EnvId> for EnvId {
    fn from(observation::EnvId { mode, settings }: observation::EnvId) -> Self {
        let mode = match mode {
            EnvMode::Default => Mode::Default,
            EnvMode::Inherit => Mode::Inherit,
            EnvMode::Clean => Mode::Clean,
        };
        Self { mode, settings }
    }
}

impl From<EnvId> for observation::EnvId {
    fn from(EnvId { mode, settings }: EnvId) -> Self {
        let mode = match mode {
            Mode::Default => EnvMode::Default,
            Mode::Inherit => EnvMode::Inherit,
            Mode::Clean => EnvMode::Clean,
        };
        Self { mode, settings }
    }
}

impl From<EnvSummary> for Environment {
    fn from(summary: EnvSummary) -> Self {
        let stored = |EnvEntry { name, source }| match source {
            EnvSource::Caller => Variable::Caller { name },
            EnvSource::Casebook(value) => Variable::Casebook { name, value },
            EnvSource::Project(value) => Variable::Project { name, value },
        };
        Self {
            id: summary.id.into(),
            variables: summary.variables.into_iter().map(stored).collect(),
        }
    }
}

impl From<Environment> for EnvSummary {
    fn from(stored: Environment) -> Self {
        let entry = |variable| {
            let (name, source) = match variable {
                Variable::Caller { name } => (name, EnvSource::Caller),
                Variable::Casebook { name, value } => (name, EnvSource::Casebook(value)),
                Variable::Project { name, value } => (name, EnvSource::Project(value)),
            };
            EnvEntry { name, source }
        };
        Self {
            id: stored.id.into(),
            variables: stored.variables.into_iter().map(entry).collect(),
        }
    }
}
