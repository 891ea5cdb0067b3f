//! Reading a list of known failures.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::line::Line;
use super::reason::without_mark;
use crate::case::CaseErrorKind;
use crate::corpus::{Layout, split_name};
use crate::disk::read_bounded;
use crate::format::{TextFile, number_of};
use crate::observation::Halt;
use crate::text::visible;

const LARGEST_LIST: u64 = 16 << 20;
const NOT_AN_ENTRY: CaseErrorKind = CaseErrorKind::WrongShape {
    wanted: "a case's full name or its number, a colon and a reason",
};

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
    /// The first line whose name has no number, which only a nested corpus can have.
    first_unnumbered: Option<usize>,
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
    pub fn read(path: &Path, layout: Layout) -> Result<Self, KnownError> {
        Self::read_leniently(path)?.or_first_error(path, layout)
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

    fn or_first_error(self, path: &Path, layout: Layout) -> Result<Self, KnownError> {
        let path = path.to_owned();
        let unnumbered = self.first_unnumbered.filter(|_| layout == Layout::Flat);
        let unnumbered = unnumbered.map(|line| BadLine {
            line,
            kind: NOT_AN_ENTRY,
        });
        let bad_lines = self.first_bad_line.clone().into_iter().chain(unnumbered);
        match bad_lines.min_by_key(|bad| bad.line) {
            Some(BadLine { line, kind }) => Err(KnownError::Line { path, line, kind }),
            None => Ok(self),
        }
    }

    fn add(&mut self, line: &str, number: usize) -> Result<(), CaseErrorKind> {
        let Line { name, mut reason } = Line::parse(line);
        let is_quoted = line.starts_with('"') && !name.starts_with('"');
        if name == "release" && !is_quoted && !reason.is_empty() {
            let words = reason.split_whitespace().map(str::to_owned);
            self.releases.push(words.collect());
            return Ok(());
        }
        let key = if number_of(&name).is_some() {
            Key::Name(name)
        } else if let Ok(number) = name.parse() {
            Key::Number(number)
        } else if is_quoted || starts_with_one_word(line, &name) {
            self.first_unnumbered.get_or_insert(number);
            Key::Name(name)
        } else {
            return Err(NOT_AN_ENTRY);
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

/// This tells `add/twice: why` from a line of prose, or of some other file.
fn starts_with_one_word(line: &str, name: &str) -> bool {
    let rest = line.strip_prefix(name).unwrap_or(line).trim_start();
    let is_word = !name.is_empty() && !name.contains(char::is_whitespace);
    is_word && (rest.is_empty() || rest.starts_with(':'))
}

/// The ways in which a line can name this case.
pub(super) fn keys_of(case: &str) -> impl Iterator<Item = Key> + use<> {
    // Version 0.1 wrote unprintable characters in a name as escapes, so that form counts too.
    let names = [case.to_owned(), visible(case)].map(Key::Name);
    let number = number_of(case).unwrap_or(split_name(case).1).parse().ok();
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
        KnownFailures::parse(path, text.as_bytes())?.or_first_error(path, Layout::Flat)
    }

    #[test]
    fn a_nested_corpus_takes_any_name_but_no_prose() {
        let path = Path::new("known.txt");
        let parse = |text: &str| {
            KnownFailures::parse(path, text.as_bytes())?.or_first_error(path, Layout::Nested)
        };
        let list = parse("add/twice: a\nplain\n\"release\": b\n\"a b\": c\n7: d").unwrap();
        assert_eq!(list.reason("add/twice"), Some("a"));
        assert_eq!(list.reason("twice"), None);
        assert!(list.reason("plain").is_some());
        assert_eq!(list.reason("release"), Some("b"));
        assert_eq!(list.reason("a b"), Some("c"));
        assert_eq!(list.reason("add/007-x"), Some("d"));
        assert!(parse("Some words: here").is_err());
        assert!(parse("name = 'tool'").is_err());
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
