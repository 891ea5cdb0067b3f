//! Choosing the list of known failures for a binary.

use std::fs;
use std::path::PathBuf;

use super::KnownFailures;
use super::list::KnownError;
use crate::binary::Binary;
use crate::corpus::{Corpus, Layout};
use crate::disk::is_junk_file;
use crate::run::Target;
use crate::sandbox::{CancelToken, EnvPolicy};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum KnownPolicy {
    /// The corpus's own list for the binary's release, if it has one.
    #[default]
    Automatic,
    File(PathBuf),
    Off,
}

impl KnownPolicy {
    /// Refuses a list that was named but cannot be read.
    pub fn check(&self, corpus: &Corpus) -> Result<(), KnownError> {
        match self {
            Self::File(path) => KnownFailures::read(path, corpus.layout).map(drop),
            Self::Automatic | Self::Off => Ok(()),
        }
    }

    /// The list, if it does not depend on the binary. It may name the cases of any corpus.
    pub fn named_list(&self) -> Result<Option<KnownFailures>, KnownError> {
        Ok(match self {
            Self::Automatic => None,
            Self::Off => Some(KnownFailures::default()),
            Self::File(path) => Some(KnownFailures::read(path, Layout::Nested)?),
        })
    }

    /// The flag that asks for this, from any folder.
    pub fn flag(&self) -> Option<String> {
        match self {
            Self::Automatic => None,
            Self::Off => Some("--no-known-failures".to_owned()),
            Self::File(path) => {
                let path = std::path::absolute(path).unwrap_or_else(|_| path.clone());
                Some(format!("--known-failures={}", path.display()))
            }
        }
    }

    /// As [`target`](Self::target), but leaves the choice that depends on the version for later.
    pub fn target_before_version(
        &self,
        corpus: &Corpus,
        binary: Binary,
        env: &EnvPolicy,
        cancel: &CancelToken,
    ) -> Result<Target, KnownError> {
        match self {
            Self::Automatic => Ok(Target::with_candidate_lists(binary, lists_in(corpus)?)),
            Self::File(_) | Self::Off => self.target(corpus, binary, env, cancel),
        }
    }

    /// Asks the binary for its version only if a list depends on the answer.
    pub fn target(
        &self,
        corpus: &Corpus,
        mut binary: Binary,
        env: &EnvPolicy,
        cancel: &CancelToken,
    ) -> Result<Target, KnownError> {
        let known = match self {
            Self::Off => KnownFailures::default(),
            Self::File(path) => KnownFailures::read(path, corpus.layout)?,
            Self::Automatic => {
                let lists = lists_in(corpus)?;
                if binary.version.is_none()
                    && !lists.is_empty()
                    && let Some(halt) = binary.ask_version(env, corpus.root(), cancel)
                {
                    let mut known = KnownFailures::default();
                    known.version_halt = Some(halt);
                    return Ok(Target::new(binary, known));
                }
                let version = binary.version.as_deref().unwrap_or_default();
                let list = lists.into_iter().find(|list| list.is_for(version));
                list.unwrap_or_default()
            }
        };
        Ok(Target::new(binary, known))
    }
}

/// The lists in the corpus's `known/` folder, in name order.
fn lists_in(corpus: &Corpus) -> Result<Vec<KnownFailures>, KnownError> {
    let Ok(entries) = fs::read_dir(corpus.folder.join("known")) else {
        return Ok(Vec::new());
    };
    let mut paths = Vec::new();
    for entry in entries.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".txt") && !is_junk_file(&name) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    paths
        .iter()
        .map(|path| KnownFailures::read(path, corpus.layout))
        .collect()
}
