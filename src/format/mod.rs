//! The boundary between the case model and the files that cases are written in.
//!
//! Only the folder of a format knows the names and the syntax of its files. Everything else
//! finds, reads, checks and edits cases through the [`Format`] trait.

mod cram;
mod edit;
mod finding;
mod protocol2;
mod recognize;
mod single_file;
mod testscript;
mod text_file;

use std::fs::DirEntry;
use std::path::Path;

pub use edit::{CaseEdit, CaseSpec, FilePatterns, Inexpressible, Replacement};
pub use finding::{Finding, FindingKind, Pasted};
use protocol2::Protocol2;
pub use protocol2::{LARGEST_CONTROL_FILE, new_case, number_of, read_initial_tree, resembles_case};
pub use recognize::{Mention, NotACase, has_case_extension, recognize_file};
pub use text_file::TextFile;

use crate::case::{Case, CaseErrorKind, FormatId, Location, Stream};
use crate::disk::{Tree, TreePath};
use crate::text::{Bytes, line_ranges};

pub trait Format {
    /// Whether a case keeps files of any kind below its folder of this name.
    fn holds_data(&self, _name: &[u8]) -> bool {
        false
    }

    /// Whether the case at `path` needs `git` to run. This is much cheaper than reading it.
    fn needs_git(&self, _path: &Path) -> bool {
        false
    }

    /// The files of the case at `path`.
    fn read(&self, path: &Path) -> Result<Tree, CaseErrorKind>;

    /// Depends on nothing but its arguments. Every error is collected, not only the first.
    fn parse(&self, name: String, files: Tree) -> Case;

    /// Where the case with these files keeps this part, or would keep it.
    fn location(&self, files: &Tree, part: Part<'_>) -> Location;

    /// One of a case's files as its author sees it in an editor.
    fn readable_text(&self, _file: &TreePath, content: &Bytes) -> Bytes {
        content.clone()
    }

    /// The mistakes and weak spots that can be seen in a case's files.
    fn lint(&self, case: &Case) -> Vec<Finding>;

    /// Those that come from how the case lies at `path`. Git ignores its `ignored` files.
    fn lint_on_disk(&self, _case: &Case, _path: &Path, _ignored: &[TreePath]) -> Vec<Finding> {
        Vec::new()
    }

    /// Changes a case's files in memory, and only the bytes that the edit is about.
    fn edit(&self, files: &mut Tree, edit: CaseEdit<'_>) -> Result<(), Inexpressible>;
}

/// A part of a case that a message or an editor can point at.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    Steps,
    /// The description and the tags.
    Description,
    Fixture,
    InitialFile(&'a TreePath),
    Expectations,
    Patterns(Stream),
    ExactFile(&'a TreePath),
}

pub fn get(id: FormatId) -> Box<dyn Format> {
    match id {
        FormatId::Protocol2 => Box::new(Protocol2),
        FormatId::Cram { indent } => Box::new(cram::Cram { indent }),
        FormatId::Testscript => Box::new(testscript::Testscript),
    }
}

/// The format in which this entry of a corpus folder is a case that is a folder, if it is one.
pub fn recognize(entry: &DirEntry) -> Option<FormatId> {
    protocol2::is_case(entry).then_some(FormatId::Protocol2)
}

/// The same where a case may have any name.
pub fn recognize_by_files(path: &Path) -> Option<FormatId> {
    protocol2::has_case_files(path).then_some(FormatId::Protocol2)
}

/// Where a case keeps this part, or would keep it.
pub fn location(case: &Case, part: Part<'_>) -> Location {
    get(case.format).location(&case.files, part)
}

/// The text of the line that `at` names.
pub fn source_line(case: &Case, at: &Location) -> Option<Vec<u8>> {
    let content = case.files.get(&at.file)?.content()?;
    let text = get(case.format).readable_text(&at.file, content);
    let line = line_ranges(&text).nth(at.line?.checked_sub(1)?)?;
    Some(text[line].to_vec())
}
