//! Planning edits to a case in memory.

use super::{FileEdit, Refusal};
use crate::case::{Case, Expectation};
use crate::disk::{Node, Tree};
use crate::format::{self, CaseEdit, LARGEST_CONTROL_FILE, Replacement};
use crate::pattern::Syntax;
use crate::text::Bytes;

pub struct CaseEditor<'a> {
    case: &'a Case,
    /// The case's files with the edits so far.
    files: Tree,
}

impl<'a> CaseEditor<'a> {
    pub fn new(case: &'a Case) -> Self {
        let files = case.files.clone();
        Self { case, files }
    }

    pub fn apply(&mut self, edit: CaseEdit<'_>) -> Result<(), Refusal> {
        let edited = format::get(self.case.format).edit(&mut self.files, edit);
        edited.map_err(|_| Refusal::Inexpressible)?;
        let mut contents = self.files.iter().filter_map(|(_, node)| node.content());
        let is_too_large = |content: &Bytes| content.len() as u64 > LARGEST_CONTROL_FILE;
        if self.case.format.is_single_file() && contents.any(is_too_large) {
            return Err(Refusal::TooLarge);
        }
        Ok(())
    }

    /// Whether the format could write this addition at all. Nothing is changed.
    pub fn check(&self, addition: CaseEdit<'_>) -> Result<(), Refusal> {
        let edited = format::get(self.case.format).edit(&mut Tree::default(), addition);
        edited.map_err(|_| Refusal::Inexpressible)
    }

    /// The case as it would be read after the edits.
    pub fn edited(&self) -> Case {
        format::get(self.case.format).parse(self.case.name.clone(), self.files.clone())
    }

    /// What has to be written to disk.
    pub fn file_edits(&self) -> Vec<FileEdit> {
        file_edits(self.case, &self.files)
    }
}

/// What has to be written to disk for the case to have these files.
pub fn file_edits(case: &Case, files: &Tree) -> Vec<FileEdit> {
    let content = |node: Option<&Node>| node.and_then(Node::content).cloned();
    let mut edits = Vec::new();
    for change in case.files.changes_to(files) {
        let edit = FileEdit {
            format: case.format,
            before: content(case.files.get(&change.path)),
            after: content(change.node.as_ref()),
            file: change.path,
        };
        if edit.before != edit.after {
            edits.push(edit);
        }
    }
    edits
}

/// Plans to put a pattern that the user typed in the place of an expectation's own.
pub fn replace_pattern(
    case: &Case,
    expectation: &Expectation,
    source: &str,
) -> Result<Vec<FileEdit>, Refusal> {
    if Syntax::parse(source)?.matches_every_text() {
        return Err(Refusal::MatchesAnything);
    }
    let replacement = Replacement {
        expectation,
        source: source.to_owned(),
    };
    let mut editor = CaseEditor::new(case);
    editor.apply(CaseEdit::ReplacePatterns(&[replacement]))?;
    Ok(editor.file_edits())
}
