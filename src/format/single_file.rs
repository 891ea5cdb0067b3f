//! What the formats share in which a case is one file.

use std::path::Path;

use super::LARGEST_CONTROL_FILE;
use crate::case::{Case, CaseError, CaseErrorKind, FormatId, Location};
use crate::disk::{Node, Tree, TreePath, read_bounded};
use crate::text::{Bytes, size};

/// A tree of just that file, under its own name.
pub fn read(path: &Path) -> Result<Tree, CaseErrorKind> {
    let node = read_bounded(path, LARGEST_CONTROL_FILE).unwrap_or_else(|error| Node::Unreadable {
        error: error.to_string(),
    });
    match node {
        Node::File { .. } => {
            let name = path.file_name().unwrap_or_default().as_encoded_bytes();
            Ok(Tree::from_iter([(TreePath::new(name), node)]))
        }
        Node::Noted { .. } => Err(CaseErrorKind::TooLarge {
            limit: size(LARGEST_CONTROL_FILE),
        }),
        found => Err(CaseErrorKind::WrongKind {
            found,
            wanted: "a readable file",
        }),
    }
}

/// The name and the content of the one file.
pub fn only_file(files: &Tree) -> (TreePath, Bytes) {
    let mut contents = files.iter();
    let first = contents.find_map(|(path, node)| Some((path.clone(), node.content()?.clone())));
    first.unwrap_or_default()
}

/// Gives the one file another content, and leaves its mode as it is.
pub fn set_content(files: &mut Tree, new: Vec<u8>) {
    if let Some((_, Node::File { content, .. })) = files.iter_mut().next() {
        *content = new.into();
    }
}

/// Collects the parts of a case as its file is read from the top.
pub struct CaseBuilder {
    pub case: Case,
    pub content: Bytes,
    file: TreePath,
    /// The prose since the last step.
    prose: Vec<String>,
    paragraphs: Vec<String>,
}

impl CaseBuilder {
    pub fn new(name: String, format: FormatId, files: Tree) -> Self {
        let (file, content) = only_file(&files);
        Self {
            case: Case {
                name,
                format,
                files,
                ..Case::default()
            },
            content,
            file,
            prose: Vec::new(),
            paragraphs: Vec::new(),
        }
    }

    pub fn at(&self, line: usize) -> Location {
        Location::line_of(self.file.as_bytes(), line)
    }

    pub fn error(&mut self, line: usize, kind: CaseErrorKind) {
        let at = self.at(line);
        self.case.errors.push(CaseError { at, kind });
    }

    pub fn add_prose(&mut self, line: &[u8]) {
        let line = String::from_utf8_lossy(line.trim_ascii());
        if !line.is_empty() {
            self.prose.push(line.into_owned());
        }
    }

    /// The prose that was added since this was last called, as one paragraph.
    pub fn take_comment(&mut self) -> String {
        let comment = std::mem::take(&mut self.prose).join(" ");
        if !comment.is_empty() {
            self.paragraphs.push(comment.clone());
        }
        comment
    }

    pub fn finish(mut self) -> Case {
        self.take_comment();
        self.case.description = self.paragraphs.join("\n");
        self.case.errors.sort_by_key(|error| error.at.line);
        if self.case.steps.is_empty() && self.case.errors.is_empty() {
            self.case.errors.push(CaseError {
                at: Location::of(self.file.as_bytes()),
                kind: CaseErrorKind::NoCommands,
            });
        }
        self.case
    }
}
