//! How a case folder is named, and which files it may hold.

use bstr::ByteSlice;

use super::read::LARGEST_CASE;
use crate::case::{CaseErrorKind, Stream};
use crate::disk::{Node, TreePath, is_junk_file};
use crate::text::{nearest, size};

/// Paths within a case folder.
pub mod file {
    pub const COMMAND: &str = "command";
    pub const ENV: &str = "env.json";
    pub const FIXTURE: &str = "git-fixture.json";
    pub const ABOUT: &str = "case.json";
    pub const MANIFEST: &str = "manifest";
    pub const EXPECTED: &str = "expected";
    pub const EXIT_CODE: &str = "expected/exit-code";
    pub const STDOUT: &str = "expected/stdout";
    pub const STDERR: &str = "expected/stderr";
    pub const FILES: &str = "expected/files";
    pub const FILE_PATTERNS: &str = "expected/file-patterns.json";
    pub const ABSENT: &str = "expected/absent";

    pub const TOP_LEVEL: [&str; 6] = [COMMAND, ENV, FIXTURE, ABOUT, MANIFEST, EXPECTED];
    pub const EXPECTATIONS: [&str; 6] = [EXIT_CODE, STDOUT, STDERR, FILES, FILE_PATTERNS, ABSENT];
    pub const FOLDERS: [&str; 3] = [MANIFEST, EXPECTED, FILES];
}

/// The digits before the first dash of a name's last part.
pub fn number_of(name: &str) -> Option<&str> {
    let (digits, _) = name.rsplit('/').next()?.split_once('-')?;
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then_some(digits)
}

/// Whether upstream's runner takes a folder of this name for a case.
pub fn is_portable_name(name: &str) -> bool {
    !name.contains('/') && number_of(name).is_some_and(|digits| digits.len() == 3)
}

pub fn pattern_file(stream: Stream) -> &'static str {
    match stream {
        Stream::Stdout => file::STDOUT,
        Stream::Stderr => file::STDERR,
    }
}

pub fn initial_file(path: &TreePath) -> TreePath {
    TreePath::new(file::MANIFEST).join(path)
}

pub fn exact_file(path: &TreePath) -> TreePath {
    TreePath::new(file::FILES).join(path)
}

/// Whether a path is an initial file or an exact file, which may have any name and content.
pub fn is_data(path: &TreePath) -> bool {
    path.below(file::MANIFEST).is_some() || path.below(file::FILES).is_some()
}

/// What is wrong with this entry of a case folder, going by its name and its kind.
pub fn check_entry(path: &TreePath, node: &Node) -> Option<CaseErrorKind> {
    let wrong_kind = |wanted| CaseErrorKind::WrongKind {
        found: node.clone(),
        wanted,
    };
    if let Some(fix) = version_1_fix(path) {
        return Some(CaseErrorKind::Version1 { fix });
    }
    if path.is_one_of(&file::FOLDERS) {
        return (*node != Node::Folder).then(|| wrong_kind("a folder"));
    }
    if is_data(path) {
        return match node {
            Node::Folder | Node::File { .. } => None,
            Node::Noted { .. } => Some(CaseErrorKind::TooLarge {
                limit: format!("{} for one case", size(LARGEST_CASE)),
            }),
            _ => Some(wrong_kind("a file, a folder or a link to a file")),
        };
    }
    check_expectation_name(&path.below(file::EXPECTED)?.to_str_lossy())
}

/// What takes the place of a file that only version 1 of the protocol had.
fn version_1_fix(path: &TreePath) -> Option<&'static str> {
    Some(match path.as_str()? {
        "http-fixture.json" => "cases use no network now: publish the files with git-fixture.json",
        "fixture.sh" => "put the initial files in manifest/ and the repository in git-fixture.json",
        "cache" => "put its files below manifest/",
        "platform" => "remove it, and use a tag in case.json",
        _ => return None,
    })
}

fn check_expectation_name(name: &str) -> Option<CaseErrorKind> {
    let known = file::EXPECTATIONS.map(|path| path.trim_start_matches("expected/"));
    if known.contains(&name) || is_junk_file(name) {
        return None;
    }
    let fix = match nearest(name, known) {
        Some(likely) => format!("rename it to {likely}"),
        None => "move it out of expected/, or below expected/files/".to_owned(),
    };
    Some(CaseErrorKind::UnknownExpectation { fix })
}
