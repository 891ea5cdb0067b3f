//! Go's testscript: a script, followed by the files that it starts with, in one txtar archive.

mod archive;
mod command;
mod condition;
mod edit;
mod flaw;
mod lint;
mod parse;
mod recognize;
#[cfg(test)]
mod tests;
mod words;

use std::path::Path;

pub use self::flaw::ScriptFlaw;
pub use self::recognize::{recognize_archive, recognize_text};
use super::single_file;
use super::{CaseEdit, Finding, Format, Inexpressible, Part};
use crate::case::{Case, CaseErrorKind, Location};
use crate::disk::Tree;

pub struct Testscript;

impl Format for Testscript {
    fn read(&self, path: &Path) -> Result<Tree, CaseErrorKind> {
        single_file::read(path)
    }

    fn parse(&self, name: String, files: Tree) -> Case {
        parse::parse(name, files)
    }

    fn location(&self, files: &Tree, part: Part<'_>) -> Location {
        let (file, content) = single_file::only_file(files);
        let line = match part {
            Part::InitialFile(path) | Part::ExactFile(path) => {
                let archive = archive::Archive::of(&content);
                archive.entry_for(path).map(|entry| entry.line)
            }
            _ => None,
        };
        Location { file, line }
    }

    fn lint(&self, case: &Case) -> Vec<Finding> {
        lint::lint(case)
    }

    fn edit(&self, files: &mut Tree, edit: CaseEdit<'_>) -> Result<(), Inexpressible> {
        let CaseEdit::SetInitialFile { path, content } = edit else {
            return Err(Inexpressible);
        };
        let (_, archive) = single_file::only_file(files);
        single_file::set_content(files, edit::with_file(&archive, path, content)?);
        Ok(())
    }
}
