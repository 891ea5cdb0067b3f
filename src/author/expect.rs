//! Adding expectations for what a run did.

use std::path::Path;

use super::Refusal;
use super::editor::CaseEditor;
use super::generalize::Generalizer;
use crate::case::{Stream, is_git_internal};
use crate::disk::{Node, TreePath};
use crate::format::CaseEdit;
use crate::run::CaseResult;
use crate::text::{is_binary, line_ranges};
use crate::verdict::Transcript;

/// Edits a case to expect what one of its runs showed, less what a second run shows to vary.
pub struct ExpectationWriter<'a> {
    pub result: &'a CaseResult,
    pub transcript: Transcript,
    pub generalizer: Generalizer,
    pub editor: CaseEditor<'a>,
}

impl<'a> ExpectationWriter<'a> {
    pub fn new(result: &'a CaseResult, second_run: &CaseResult, program: &Path) -> Self {
        Self {
            result,
            transcript: Transcript::new(&result.observation),
            generalizer: Generalizer::new(result, second_run, program),
            editor: CaseEditor::new(&result.case),
        }
    }

    /// `line` counts from 1.
    pub fn expect_line(&mut self, stream: Stream, line: usize) -> Result<(), Refusal> {
        let text = self.transcript.text(stream);
        let range = line_ranges(text).nth(line.saturating_sub(1));
        let range = range.ok_or(Refusal::SecondRunDiffers)?;
        self.editor.apply(CaseEdit::AddOutputPattern {
            stream,
            source: &self.generalizer.for_stream().line_pattern(&text[range]),
            comment: None,
        })
    }

    /// Expects a path to be as `node` has it, or absent.
    pub fn expect_path(&mut self, path: &TreePath, node: Option<&Node>) -> Result<(), Refusal> {
        let patterns = match node {
            None => return self.editor.apply(CaseEdit::AddAbsent(path)),
            Some(Node::File { content, .. }) if self.can_expect_exactly(path, content) => {
                return self.editor.apply(CaseEdit::SetExactFile { path, content });
            }
            Some(Node::File { content, .. }) if !is_binary(content) => {
                self.generalizer.for_file().text_patterns(content)
            }
            Some(Node::File { .. } | Node::Noted { .. }) => Vec::new(),
            Some(_) => return Err(Refusal::Inexpressible),
        };
        let patterns = &patterns;
        self.editor
            .apply(CaseEdit::AddFilePatterns { path, patterns })
    }

    fn can_expect_exactly(&self, path: &TreePath, content: &[u8]) -> bool {
        // If these were files in the corpus, Git would act on them or refuse to store them.
        let steers_git =
            is_git_internal(path) || matches!(path.name(), b".gitignore" | b".gitattributes");
        !steers_git
            && !self.generalizer.varies(path)
            && self.generalizer.for_file().is_fixed(content)
    }
}
