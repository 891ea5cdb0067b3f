//! Protocol 2 of git-a2a's conformance suite, in which a case is a folder of small files.

mod create;
mod edit;
mod expected;
mod json;
mod layout;
mod lint;
mod parse;
mod parser;
mod pasted;
mod portability;
mod read;
#[cfg(test)]
mod tests;

use std::fs::DirEntry;
use std::path::Path;

pub use create::new_case;
pub use layout::number_of;
pub use read::{LARGEST_CONTROL_FILE, read_initial_tree};

use self::layout::file;
use super::{CaseEdit, Finding, Format, Inexpressible, Part, TextFile};
use crate::case::{Case, CaseErrorKind, Location};
use crate::disk::{Tree, TreePath};
use crate::text::Bytes;

/// Whether this entry of a corpus folder is a case.
pub fn is_case(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    let name = name.to_string_lossy();
    let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
    if is_folder && layout::is_portable_name(&name) {
        return true;
    }
    // Upstream's runner skips any other name, so only a command makes that a case.
    number_of(&name).is_some() && entry.path().join(file::COMMAND).symlink_metadata().is_ok()
}

/// Whether `path` holds any file that only a case would, so that it is at least a broken one.
pub fn has_case_files(path: &Path) -> bool {
    let is_file = |name: &&str| {
        path.join(name)
            .symlink_metadata()
            .is_ok_and(|one| !one.is_dir())
    };
    let own = [file::COMMAND, file::ABOUT, file::FIXTURE];
    own.iter().chain(&file::EXPECTATIONS).any(is_file)
}

/// Whether `path` holds what a case holds, whatever its name.
pub fn resembles_case(path: &Path) -> bool {
    // A folder named `command` or `expected` is common in any project, so files must be there.
    [file::COMMAND, file::EXIT_CODE, file::STDOUT, file::STDERR]
        .iter()
        .any(|name| path.join(name).is_file())
}

pub struct Protocol2;

impl Format for Protocol2 {
    fn holds_data(&self, name: &[u8]) -> bool {
        TreePath::new(name).is_one_of(&file::FOLDERS)
    }

    fn needs_git(&self, path: &Path) -> bool {
        path.join(file::FIXTURE).exists()
    }

    fn read(&self, path: &Path) -> Result<Tree, CaseErrorKind> {
        read::read_case(path)
    }

    fn parse(&self, name: String, files: Tree) -> Case {
        parse::parse(name, files).case
    }

    fn location(&self, _: &Tree, part: Part<'_>) -> Location {
        match part {
            Part::Steps => Location::of(file::COMMAND),
            Part::Description => Location::of(file::ABOUT),
            Part::Fixture => Location::of(file::FIXTURE),
            Part::InitialFile(path) => Location::of(layout::initial_file(path)),
            Part::Expectations => Location::of(file::EXPECTED),
            Part::Patterns(stream) => Location::of(layout::pattern_file(stream)),
            Part::ExactFile(path) => Location::of(layout::exact_file(path)),
        }
    }

    fn readable_text(&self, file: &TreePath, content: &Bytes) -> Bytes {
        // Every byte of an exact file counts, so it is shown as it is.
        if file.below(file::FILES).is_some() {
            return content.clone();
        }
        match TextFile::decode(content) {
            Ok(decoded) => decoded.text.into(),
            Err(_) => content.clone(),
        }
    }

    fn lint(&self, case: &Case) -> Vec<Finding> {
        let mut findings = parse::parse(case.name.clone(), case.files.clone()).findings;
        findings.extend(lint::lint(case));
        findings.extend(portability::of_files(case));
        findings
    }

    fn lint_on_disk(&self, case: &Case, path: &Path, ignored: &[TreePath]) -> Vec<Finding> {
        portability::of_folder(case, path, ignored)
    }

    fn edit(&self, files: &mut Tree, edit: CaseEdit<'_>) -> Result<(), Inexpressible> {
        edit::apply(files, edit)
    }
}
