//! Lists of the cases that a binary is known to fail.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Target;
use crate::binary::Binary;
use crate::case::{ControlText, Corpus, Fault, number_of};
use crate::disk::read_bounded;
use crate::sandbox::CancelToken;

const LARGEST_LIST: u64 = 16 << 20;

#[derive(Clone, Debug, Default)]
pub struct KnownFailures {
    pub source: Option<PathBuf>,
    pub(super) text: ControlText,
    /// For each release that the list is meant for, the words that its `--version` holds.
    releases: Vec<Vec<String>>,
    pub(super) entries: BTreeMap<String, Listed>,
}

#[derive(Clone, Debug)]
pub(super) struct Listed {
    reason: String,
    pub(super) lines: Vec<usize>,
}

#[derive(Clone, Debug)]
pub enum KnownPolicy {
    /// The corpus's own list for the binary's release, if it has one.
    Automatic,
    File(PathBuf),
    Off,
}

#[derive(Debug, thiserror::Error)]
pub enum KnownError {
    #[error("cannot use the known failures in {}: {error}; name a text file of up to 16 MiB", path.display())]
    File { path: PathBuf, error: io::Error },
    #[error("{}:{line} {}; {}", path.display(), fault.cause(), fault.fix())]
    Line {
        path: PathBuf,
        line: usize,
        fault: Fault,
    },
}

impl KnownPolicy {
    /// Refuses a list that was named but cannot be read.
    pub fn check(&self) -> Result<(), KnownError> {
        if let Self::File(path) = self {
            KnownFailures::read(path).map(drop)
        } else {
            Ok(())
        }
    }

    /// Asks the binary for its version only if a list depends on the answer.
    pub fn target(
        &self,
        corpus: &Corpus,
        mut binary: Binary,
        cancel: &CancelToken,
    ) -> Result<Target, KnownError> {
        let known = match self {
            Self::Off => None,
            Self::File(path) => Some(KnownFailures::read(path)?),
            Self::Automatic => {
                let found = fs::read_dir(corpus.folder.join("known"))
                    .into_iter()
                    .flatten()
                    .flatten()
                    .map(|entry| entry.path());
                let is_list = |path: &PathBuf| {
                    path.extension().is_some_and(|end| end == "txt")
                        && !crate::case::is_litter(
                            &path.file_name().unwrap_or_default().to_string_lossy(),
                        )
                };
                let mut paths: Vec<PathBuf> = found.filter(is_list).collect();
                paths.sort();
                let lists: Vec<KnownFailures> = paths
                    .iter()
                    .map(|path| KnownFailures::read(path))
                    .collect::<Result<_, _>>()?;
                if binary.version.is_none() && !lists.is_empty() {
                    binary.ask_version(cancel);
                }
                lists.into_iter().find(|list| {
                    binary
                        .version
                        .as_deref()
                        .is_some_and(|version| list.is_for(version))
                })
            }
        };
        Ok(Target {
            binary,
            known: known.unwrap_or_default(),
        })
    }
}

impl KnownFailures {
    pub fn read(path: &Path) -> Result<Self, KnownError> {
        let unusable = |error| KnownError::File {
            path: path.to_owned(),
            error,
        };
        let node = read_bounded(path, LARGEST_LIST).map_err(unusable)?;
        let content = node
            .content()
            .ok_or_else(|| unusable(io::Error::other(format!("it is {node}"))))?;
        let list = Self::parse(content).map_err(|(line, fault)| KnownError::Line {
            path: path.to_owned(),
            line,
            fault,
        })?;
        Ok(Self {
            source: Some(path.to_owned()),
            ..list
        })
    }

    fn parse(bytes: &[u8]) -> Result<Self, (usize, Fault)> {
        let text = ControlText::decode(bytes).map_err(|fault| (1, fault))?;
        let mut list = Self::default();
        for entry in text.entries() {
            let line = entry.text.map_err(|fault| (entry.number, fault))?;
            let (name, reason) = line
                .split_once(": ")
                .or_else(|| line.split_once(':'))
                .or_else(|| line.split_once(char::is_whitespace))
                .unwrap_or((line, ""));
            let (name, reason) = (name.trim_end(), reason.trim());
            if name == "release" && !reason.is_empty() {
                list.releases
                    .push(reason.split_whitespace().map(str::to_owned).collect());
            } else if number_of(name).is_some() {
                let reason = if reason.is_empty() {
                    "listed as a known failure"
                } else {
                    reason
                };
                list.entries
                    .entry(name.to_owned())
                    .or_insert_with(|| Listed {
                        reason: reason.to_owned(),
                        lines: Vec::new(),
                    })
                    .lines
                    .push(entry.number);
            } else {
                return Err((
                    entry.number,
                    Fault::WrongShape {
                        wanted: "a case's full name, a colon and a reason",
                    },
                ));
            }
        }
        Ok(Self { text, ..list })
    }

    fn is_for(&self, version: &str) -> bool {
        let words: Vec<&str> = version
            .split(|c: char| c.is_whitespace() || "(),".contains(c))
            .collect();
        self.releases
            .iter()
            .any(|release| release.iter().all(|word| words.contains(&word.as_str())))
    }

    pub fn reason(&self, case: &str) -> Option<&str> {
        self.entries.get(case).map(|listed| listed.reason.as_str())
    }

    /// Which list this is, then each name in it that is no case of `corpus`.
    pub fn notices(&self, corpus: &Corpus) -> Vec<String> {
        let Some(source) = &self.source else {
            return Vec::new();
        };
        let name = source
            .strip_prefix(&corpus.folder)
            .unwrap_or(source)
            .display();
        let cases = corpus.cases().unwrap_or_default();
        let vanished = self
            .entries
            .iter()
            .filter(|(name, _)| cases.binary_search_by(|case| case.name.cmp(name)).is_err());
        let vanished = vanished.map(|(case, listed)| {
            format!(
                "{name}:{} lists {case}, which no longer exists; remove or rename it",
                listed.lines[0]
            )
        });
        std::iter::once(format!("expecting the known failures in {name}"))
            .chain(vanished)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_for_its_exact_version_and_commit() {
        let list = KnownFailures::parse(
            b"release: 2.1.0 abc\r\nrelease: 2.1.1 def\r\n001-a: why: so\r\n002-b because\r\n",
        )
        .unwrap();
        assert!(list.is_for("git-a2a 2.1.1 (def, linux/amd64)"));
        assert!(
            !list.is_for("git-a2a 2.1.1 (abc, linux/amd64)")
                && !list.is_for("git-a2a 2.1.10 (def)")
        );
        assert_eq!(
            [
                list.reason("001-a"),
                list.reason("002-b"),
                list.reason("001")
            ],
            [Some("why: so"), Some("because"), None]
        );
        assert_eq!(KnownFailures::parse(b"\nlist-json: why").unwrap_err().0, 2);
    }
}
