//! How the environment of a case is made, as the flags and the project file ask.

use super::variables::same_name;
use crate::case::Variable;
use crate::observation::{EnvId, EnvMode};
use crate::text::Digest;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct EnvPolicy {
    pub mode: EnvMode,
    /// The caller's variables that a case gets, although the mode would hide or replace them.
    /// A name that ends in `*` stands for all the names that start that way.
    pub pass: Vec<String>,
    /// These apply in every mode. A case's own variables win over them.
    pub set: Vec<Variable>,
}

impl EnvPolicy {
    pub fn clean() -> Self {
        Self {
            mode: EnvMode::Clean,
            ..Self::default()
        }
    }

    pub fn id(&self) -> EnvId {
        let set = self.set.iter();
        let set = set.map(|Variable { name, value }| format!("{name}={value}"));
        let mut settings: Vec<String> = set.chain(self.pass.iter().cloned()).collect();
        settings.sort();
        let digest = || Digest::of(settings.join("\0").as_bytes())[..16].to_owned();
        EnvId {
            mode: self.mode,
            settings: (!settings.is_empty()).then(digest),
        }
    }

    /// Whether `pass` has this very name.
    pub(super) fn names(&self, name: &str) -> bool {
        self.pass.iter().any(|own| same_name(own.as_ref(), name))
    }

    /// Whether `pass` has a wildcard for this name.
    pub(super) fn matches(&self, name: &str) -> bool {
        let mut prefixes = self.pass.iter().filter_map(|own| own.strip_suffix('*'));
        prefixes.any(|prefix| {
            let start = name.get(..prefix.len());
            start.is_some_and(|start| same_name(start.as_ref(), prefix))
        })
    }
}
