//! Reading a list of known failures.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use crate::case::CaseErrorKind;
use crate::corpus::Corpus;
use crate::disk::read_bounded;
use crate::format::{TextFile, number_of};

const LARGEST_LIST: u64 = 16 << 20;

#[derive(Clone, Debug, Default)]
pub struct KnownFailures {
    pub source: Option<PathBuf>,
    pub(super) file: TextFile,
    /// For each release that the list is meant for, the words that its `--version` holds.
    releases: Vec<Vec<String>>,
    pub(super) entries: BTreeMap<String, Listed>,
}

#[derive(Clone, Debug)]
pub(super) struct Listed {
    reason: String,
    pub lines: Vec<usize>,
}

#[derive(Debug, thiserror::Error)]
pub enum KnownError {
    #[error(
        "cannot use the known failures in {}: {error}; name a text file of up to 16 MiB",
        path.display()
    )]
    File { path: PathBuf, error: io::Error },
    #[error("{}:{line} {kind}", path.display())]
    Line {
        path: PathBuf,
        line: usize,
        kind: CaseErrorKind,
    },
}

impl KnownFailures {
    pub fn read(path: &Path) -> Result<Self, KnownError> {
        let unusable = |error| KnownError::File {
            path: path.to_owned(),
            error,
        };
        let node = read_bounded(path, LARGEST_LIST).map_err(unusable)?;
        match node.content() {
            Some(content) => Self::parse(path, content),
            None => Err(unusable(io::Error::other(format!("it is {node}")))),
        }
    }

    fn parse(path: &Path, bytes: &[u8]) -> Result<Self, KnownError> {
        let on_line = |line, kind| KnownError::Line {
            path: path.to_owned(),
            line,
            kind,
        };
        let file = TextFile::decode(bytes).map_err(|kind| on_line(1, kind))?;
        let mut list = Self::default();
        for entry in file.entries() {
            let added = entry.text.and_then(|line| list.add(line, entry.number));
            added.map_err(|kind| on_line(entry.number, kind))?;
        }
        list.source = Some(path.to_owned());
        list.file = file;
        Ok(list)
    }

    fn add(&mut self, line: &str, number: usize) -> Result<(), CaseErrorKind> {
        let (name, reason) = line
            .split_once(": ")
            .or_else(|| line.split_once(':'))
            .or_else(|| line.split_once(char::is_whitespace))
            .unwrap_or((line, ""));
        let (name, mut reason) = (name.trim_end(), reason.trim());
        if name == "release" && !reason.is_empty() {
            let words = reason.split_whitespace().map(str::to_owned);
            self.releases.push(words.collect());
            return Ok(());
        }
        if number_of(name).is_none() {
            let wanted = "a case's full name, a colon and a reason";
            return Err(CaseErrorKind::WrongShape { wanted });
        }
        if reason.is_empty() {
            reason = "listed as a known failure";
        }
        let listed = self.entries.entry(name.to_owned()).or_insert(Listed {
            reason: reason.to_owned(),
            lines: Vec::new(),
        });
        listed.lines.push(number);
        Ok(())
    }

    /// Whether the list is meant for a binary whose `--version` says this.
    pub(super) fn is_for(&self, version: &str) -> bool {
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

    /// Says which list this is, and then names each entry that is no case of `corpus`.
    pub fn notices(&self, corpus: &Corpus) -> Vec<String> {
        let Some(source) = &self.source else {
            return Vec::new();
        };
        let list = source.strip_prefix(&corpus.folder).unwrap_or(source);
        let list = list.display();
        let cases = corpus.cases().unwrap_or_default();
        let mut notices = vec![format!("expecting the known failures in {list}")];
        for (name, listed) in &self.entries {
            if cases.binary_search_by(|case| case.name.cmp(name)).is_err() {
                let line = listed.lines[0];
                notices.push(format!(
                    "{list}:{line} lists {name}, which no longer exists; remove or rename it"
                ));
            }
        }
        notices
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<KnownFailures, KnownError> {
        KnownFailures::parse(Path::new("known.txt"), text.as_bytes())
    }

    #[test]
    fn a_list_is_for_its_exact_version_and_commit() {
        let list = parse("release: 2.1.0 abc\r\nrelease: 2.1.1 def\r\n").unwrap();
        assert!(list.is_for("tool 2.1.1 (def, linux/amd64)"));
        assert!(!list.is_for("tool 2.1.1 (abc, linux/amd64)"));
        assert!(!list.is_for("tool 2.1.10 (def)"));
        assert!(!list.is_for(""));
    }

    #[test]
    fn a_line_is_a_name_and_a_reason() {
        let list = parse("001-a: why: so\r\n002-b because\r\n").unwrap();
        assert_eq!(list.reason("001-a"), Some("why: so"));
        assert_eq!(list.reason("002-b"), Some("because"));
        assert_eq!(list.reason("001"), None);
        let error = parse("\nlist-json: why").unwrap_err().to_string();
        assert!(error.starts_with("known.txt:2 "), "{error}");
    }
}
