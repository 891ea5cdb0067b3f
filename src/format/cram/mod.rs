//! The transcripts of cram and prysk: prose, shell commands and their output, in one `.t` file.

mod edit;
mod flaw;
mod lines;
mod lint;
mod parse;
mod recognize;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use self::flaw::TranscriptFlaw;
pub use self::recognize::recognize;
use super::{CaseEdit, Finding, Format, Inexpressible, Part, single_file};
use crate::case::{Case, CaseErrorKind, Location};
use crate::disk::Tree;

pub struct Cram {
    /// How many spaces stand before commands and output.
    pub indent: u8,
}

impl Format for Cram {
    fn read(&self, path: &Path) -> Result<Tree, CaseErrorKind> {
        single_file::read(path)
    }

    fn parse(&self, name: String, files: Tree) -> Case {
        parse::parse(name, files, self.indent)
    }

    fn location(&self, files: &Tree, _: Part<'_>) -> Location {
        Location::of(single_file::only_file(files).0.as_bytes())
    }

    fn lint(&self, case: &Case) -> Vec<Finding> {
        lint::lint(case, self.indent)
    }

    fn edit(&self, files: &mut Tree, edit: CaseEdit<'_>) -> Result<(), Inexpressible> {
        let CaseEdit::SetPrinted(outputs) = edit else {
            return Err(Inexpressible);
        };
        let (_, content) = single_file::only_file(files);
        single_file::set_content(files, edit::with_outputs(&content, self.indent, outputs));
        Ok(())
    }
}
