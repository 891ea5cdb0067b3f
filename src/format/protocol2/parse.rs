//! From a case folder's files to a [`Case`]. This file reads all but `expected/`.

use std::time::Duration;

use super::json::{Json, Member};
use super::layout::{self, file};
use super::parser::Parser;
use crate::case::{Case, CaseError, CaseErrorKind, Fixture, FormatId, Location, Step, Variable};
use crate::disk::{Node, Tree, TreePath};
use crate::git_a2a;

const COMMAND_SHAPE: CaseErrorKind = CaseErrorKind::WrongShape {
    wanted: r#"one or more lists of arguments, such as [["init"], ["list", "--json"]]"#,
};

pub fn parse(name: String, files: Tree) -> Parser {
    let mut parser = Parser::new(Case {
        name,
        format: FormatId::Protocol2,
        initial_tree: files.subtree(file::MANIFEST),
        errors: layout_errors(&files),
        files,
        ..Case::default()
    });
    parser.require(file::COMMAND, r#"[["--help"]]"#);
    parser.json_file(file::COMMAND, Parser::steps);
    parser.json_file(file::ENV, Parser::env);
    parser.json_file(file::FIXTURE, Parser::fixture);
    parser.json_file(file::ABOUT, Parser::about);
    parser.expectations();
    parser
}

fn layout_errors(files: &Tree) -> Vec<CaseError> {
    let mut errors = Vec::new();
    for (path, node) in files.iter() {
        if let Some(kind) = layout::check_entry(path, node) {
            let at = Location::of(path);
            errors.push(CaseError { at, kind });
        }
    }
    errors
}

impl Parser {
    fn steps(&mut self, root: Json<'_>) {
        let steps = root.items().unwrap_or_default();
        let Some(first) = steps.first() else {
            return self.error(root.line(), COMMAND_SHAPE);
        };
        if !first.is_null() && first.scalar::<String>().is_some() {
            let fix = r#"wrap the flat list in another, as in [["list", "--json"]]"#;
            return self.error(root.line(), CaseErrorKind::Version1 { fix });
        }
        for step in steps {
            let mut arguments = Vec::new();
            for argument in step.items().unwrap_or_default() {
                arguments.push(self.os_string(argument, "each argument as a string"));
            }
            if arguments.is_empty() {
                self.error(step.line(), COMMAND_SHAPE);
            }
            self.case.steps.push(Step::of_binary(arguments));
        }
    }

    fn env(&mut self, root: Json<'_>) {
        let wanted = r#"an object of strings, such as {"NAME": "value"}"#;
        for Member { key: name, value } in self.object(root, wanted) {
            if name.contains('\0') {
                self.error(value.line(), CaseErrorKind::HoldsNul);
            }
            let value = self.os_string(value, "each value as a string");
            self.case.env.push(Variable { name, value });
        }
    }

    fn fixture(&mut self, root: Json<'_>) {
        let errors_before = self.case.errors.len();
        let mut fixture = Fixture::default();
        for member in self.object(root, r#"an object, such as {"files": {"README": "text"}}"#) {
            // Go matches the keys of a struct in any letter case.
            match member.key.to_lowercase().as_str() {
                "files" => fixture.files = self.fixture_files(member.value),
                "initworktree" => {
                    fixture.init_worktree = self.expect(member.value, Json::scalar, "true or false")
                }
                _ => self.unknown_key(member, &["files", "initWorktree"]),
            }
        }
        let manifest_has_source = self.case.initial_tree.at(git_a2a::FIXTURE_SOURCE).is_some();
        let was_read_whole = self.case.errors.len() == errors_before;
        if fixture.files.is_empty() && !manifest_has_source && was_read_whole {
            self.file_error(file::FIXTURE, CaseErrorKind::EmptyFixture);
        }
        self.case.fixture = Some(fixture);
    }

    fn fixture_files(&mut self, object: Json<'_>) -> Tree {
        let mut files = Tree::default();
        for Member { key, value } in self.object(object, "an object from path to text") {
            let text: String = self.expect(value, Json::scalar, "each file's text as a string");
            let Some(path) = self.path(&key, value.line()) else {
                continue;
            };
            if !can_hold_file(&files, &path) {
                self.error(value.line(), CaseErrorKind::PathConflict(key));
            }
            files.insert(path, Node::file(text));
        }
        files
    }

    fn about(&mut self, root: Json<'_>) {
        let wanted = r#"an object, such as {"description": "What it shows."}"#;
        for member in self.object(root, wanted) {
            match member.key.as_str() {
                "description" => {
                    let wanted = "the description as a string";
                    self.case.description = self.expect(member.value, Json::scalar, wanted);
                }
                "tags" => {
                    let wanted = "the tags as a list of strings";
                    self.case.tags = self.expect(member.value, Json::scalar, wanted);
                }
                "timeout" => {
                    let wanted = "the timeout as a positive number of seconds";
                    self.case.timeout = self.expect(member.value, timeout, wanted);
                }
                _ => self.unknown_key(member, &["description", "tags", "timeout"]),
            }
        }
    }
}

/// False if `path` is a folder already, or lies below a file.
fn can_hold_file(tree: &Tree, path: &TreePath) -> bool {
    let is_folder = path.is_root() || tree.get(path) == Some(&Node::Folder);
    let is_below_file = path
        .ancestors()
        .any(|folder| tree.get(&folder).is_some_and(|node| *node != Node::Folder));
    !is_folder && !is_below_file
}

/// `None` if the value is not valid, and `Some(None)` if it is `null`.
fn timeout(value: Json<'_>) -> Option<Option<Duration>> {
    let Some(seconds) = value.scalar::<Option<f64>>()? else {
        return Some(None);
    };
    let timeout = Duration::try_from_secs_f64(seconds).ok()?;
    (!timeout.is_zero()).then_some(Some(timeout))
}
