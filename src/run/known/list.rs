//! Reading a list of known failures.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::line::Line;
use super::reason::without_mark;
use crate::case::CaseErrorKind;
use crate::disk::read_bounded;
use crate::format::{TextFile, number_of};
use crate::observation::Halt;
use crate::text::visible;

const LARGEST_LIST: u64 = 16 << 20;

#[derive(Clone, Debug, Default)]
pub struct KnownFailures {
    pub source: Option<PathBuf>,
    /// Why the corpus's own lists were passed over, if the binary did not say its version.
    pub(super) version_halt: Option<Halt>,
    pub(super) file: TextFile,
    /// For each release that the list is meant for, the words that its `--version` holds.
    releases: Vec<Vec<String>>,
    pub(super) entries: BTreeMap<Key, Listed>,
    first_bad_line: Option<BadLine>,
}

#[derive(Clone, Debug)]
struct BadLine {
    line: usize,
    kind: CaseErrorKind,
}

/// How a line names its case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    Name(String),
    Number(u64),
}

#[derive(Clone, Debug)]
pub(super) struct Listed {
    /// As it is written on the first of the lines.
    pub reason: String,
    pub lines: Vec<usize>,
}

#[derive(Debug, thiserror::Error)]
pub enum KnownError {
    #[error(
        "cannot use the known failures in {}: {error}; name a text file of up to 16 MiB",
        path.display()
    )]
    File { path: PathBuf, error: io::Error },
    #[error("cannot write {}: {error}; check that its folder is writable", path.display())]
    Write { path: PathBuf, error: io::Error },
    #[error("{} has changed on disk meanwhile, so it is left as it is", .0.display())]
    Changed(PathBuf),
    #[error("{}:{line} {kind}", path.display())]
    Line {
        path: PathBuf,
        line: usize,
        kind: CaseErrorKind,
    },
}

impl KnownFailures {
    pub fn read(path: &Path) -> Result<Self, KnownError> {
        Self::read_leniently(path)?.or_first_error(path)
    }

    /// Passes over the lines that cannot be read. A missing file is an empty list with no source.
    pub(super) fn read_if_present(path: &Path) -> Result<Self, KnownError> {
        if path.exists() {
            Self::read_leniently(path)
        } else {
            Ok(Self::default())
        }
    }

    /// The bytes of its file, if it has one.
    pub(super) fn content(&self) -> Option<Vec<u8>> {
        self.source.as_ref().map(|_| self.file.encode())
    }

    fn read_leniently(path: &Path) -> Result<Self, KnownError> {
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

    pub(super) fn parse(path: &Path, bytes: &[u8]) -> Result<Self, KnownError> {
        let file = TextFile::decode(bytes).map_err(|kind| KnownError::Line {
            path: path.to_owned(),
            line: 1,
            kind,
        })?;
        let mut list = Self::default();
        for entry in file.entries() {
            if let Err(kind) = entry.text.and_then(|line| list.add(line, entry.number)) {
                let line = entry.number;
                list.first_bad_line.get_or_insert(BadLine { line, kind });
            }
        }
        list.source = Some(path.to_owned());
        list.file = file;
        Ok(list)
    }

    fn or_first_error(self, path: &Path) -> Result<Self, KnownError> {
        let path = path.to_owned();
        match self.first_bad_line.clone() {
            Some(BadLine { line, kind }) => Err(KnownError::Line { path, line, kind }),
            None => Ok(self),
        }
    }

    fn add(&mut self, line: &str, number: usize) -> Result<(), CaseErrorKind> {
        let Line { name, mut reason } = Line::parse(line);
        if name == "release" && !reason.is_empty() {
            let words = reason.split_whitespace().map(str::to_owned);
            self.releases.push(words.collect());
            return Ok(());
        }
        let key = if number_of(&name).is_some() {
            Key::Name(name)
        } else if let Ok(number) = name.parse() {
            Key::Number(number)
        } else {
            let wanted = "a case's full name or its number, a colon and a reason";
            return Err(CaseErrorKind::WrongShape { wanted });
        };
        if reason.is_empty() {
            reason = "listed as a known failure";
        }
        let listed = self.entries.entry(key).or_insert(Listed {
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
        self.listings(case)
            .next()
            .map(|listed| without_mark(&listed.reason))
    }

    /// The entries that name this case.
    pub(super) fn listings(&self, case: &str) -> impl Iterator<Item = &Listed> + use<'_> {
        keys_of(case).filter_map(|key| self.entries.get(&key))
    }
}

/// The ways in which a line can name this case.
pub(super) fn keys_of(case: &str) -> impl Iterator<Item = Key> + use<> {
    // Version 0.1 wrote unprintable characters in a name as escapes, so that form counts too.
    let names = [case.to_owned(), visible(case)].map(Key::Name);
    let number = number_of(case).and_then(|digits| digits.parse().ok());
    names.into_iter().chain(number.map(Key::Number))
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => f.write_str(name),
            Self::Number(number) => write!(f, "{number:03}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<KnownFailures, KnownError> {
        let path = Path::new("known.txt");
        KnownFailures::parse(path, text.as_bytes())?.or_first_error(path)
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
        let list = parse("001-a: why: so\r\n002-b because\r\n30: later").unwrap();
        assert_eq!(list.reason("001-a"), Some("why: so"));
        assert_eq!(list.reason("002-b"), Some("because"));
        assert_eq!(list.reason("001"), None);
        assert_eq!(list.reason("030-c"), Some("later"));
        assert_eq!(list.reason("300-d"), None);
        let error = parse("\nlist-json: why").unwrap_err().to_string();
        assert!(error.starts_with("known.txt:2 "), "{error}");
    }
}
