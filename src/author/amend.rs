//! Planning edits to a case in memory. Each touches only the bytes of the expectation it is about.

use std::ops::Range;

use super::Edit;
use super::generalize::Generalizer;
use crate::case::{Case, ControlText, Document, Expectation, Rule, Stream, file};
use crate::disk::{Node, Tree, TreePath};
use crate::pattern::{PatternError, Syntax};
use crate::run::CaseResult;
use crate::sandbox::Halt;
use crate::text::is_binary;

/// Why an edit is not made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("the case is broken; mend it by hand first")]
    Broken,
    #[error("the run gave no result to learn from ({0})")]
    Halted(Halt),
    #[error("the binary was killed by a signal, which is a crash and not a result")]
    Signal,
    #[error("later steps never ran, so accepting this would leave them checking nothing; mend the command instead")]
    StepsNeverRan,
    #[error(
        "the case is listed as a known failure, so its result is known to be wrong; pass --no-known-failures to accept it"
    )]
    Known,
    #[error("the case is flaky, so no one result is the right one")]
    Flaky,
    #[error("a negation says what must never happen; if that is now allowed, remove the line by hand")]
    Negation,
    #[error("an absent path says what must never exist; if that is now allowed, remove the line by hand")]
    Absence,
    #[error("there is no such file in the result; if none is wanted, remove the expectation by hand")]
    NoFile,
    #[error("there is no actual line to put in its place; if none is wanted, remove the pattern by hand")]
    NoLine,
    #[error(
        "the file holds the working directory's path, which differs in every run; expect it in file-patterns.json instead"
    )]
    Unportable,
    #[error("it holds already")]
    Holds,
    #[error("the protocol has no way to expect that")]
    Inexpressible,
    #[error("the pattern is not valid: {0}")]
    BadPattern(#[from] PatternError),
    #[error("that pattern matches any text, so it would check nothing")]
    MatchesAnything,
}

pub struct Amendment<'a> {
    pub(super) result: &'a CaseResult,
    pub(super) generalizer: Generalizer,
    files: Tree,
}

impl<'a> Amendment<'a> {
    /// A second run of the same case shows what varies.
    pub fn new(result: &'a CaseResult, program: &std::path::Path, second_run: Option<&CaseResult>) -> Self {
        Self { result, generalizer: Generalizer::new(result, program, second_run), files: result.case.files.clone() }
    }

    pub fn edits(&self) -> Vec<Edit> {
        let content = |node: Option<&Node>| node.and_then(Node::content).cloned();
        let before = &self.result.case.files;
        let edits = before.changes_to(&self.files).into_iter().map(|change| Edit {
            before: content(before.get(&change.path)),
            after: content(change.node.as_ref()),
            file: change.path,
        });
        edits.filter(|edit| edit.before != edit.after).collect()
    }

    /// The case as it would be read after the edits.
    pub fn amended(&self) -> Case {
        Case::parse(self.result.case.name.clone(), self.files.clone())
    }

    pub fn replace_pattern(&mut self, expectation: &Expectation, source: &str) -> Result<(), Refusal> {
        if Syntax::parse(source)?.matches_every_text() {
            return Err(Refusal::MatchesAnything);
        }
        match &expectation.rule {
            Rule::Output { stream, negated, .. } => {
                let line = format!("{}{}", if *negated { "!" } else { "" }, stream_line(source));
                self.splice(stream.file(), |control| {
                    Some((control.entries().find(|entry| Some(entry.number) == expectation.at.line)?.span, line))
                })
            }
            Rule::FileMatches { path, pattern } => self.splice(file::FILE_PATTERNS, |control| {
                let document = Document::parse(&control.text).ok()?;
                let members = document.root().members()?;
                let lists = members.iter().rev().filter(|member| TreePath::clean(&member.key).as_ref() == Ok(path));
                let item = lists
                    .filter_map(|member| member.value.items())
                    .flatten()
                    .find(|item| item.scalar::<String>().as_ref() == Some(pattern))?;
                Some((item.span(), serde_json::to_string(source).ok()?))
            }),
            _ => Err(Refusal::Inexpressible),
        }
    }

    pub(super) fn set_exit_code(&mut self, code: i64) -> Result<(), Refusal> {
        self.splice(file::EXIT_CODE, |control| Some((control.entries().next()?.span, code.to_string())))
    }

    pub(super) fn set_expected_file(&mut self, path: &TreePath, content: &[u8]) {
        self.files.insert(TreePath::new(file::FILES).join(path), Node::file(content));
    }

    /// Expects one line of a stream, as it stands in the transcript.
    pub fn expect_line(&mut self, stream: Stream, line: &[u8]) -> Result<(), Refusal> {
        let pattern = self.generalizer.for_stream().line_pattern(line);
        self.add_line(stream.file(), &pattern)
    }

    /// Expects a path to be as `node` has it, or absent.
    pub fn expect_path(&mut self, path: &TreePath, node: Option<&Node>) -> Result<(), Refusal> {
        let name =
            path.as_str().filter(|name| TreePath::clean(name).as_ref() == Ok(path)).ok_or(Refusal::Inexpressible)?;
        // As files in the corpus, Git would act on these or refuse them.
        let steers_git = path.is_git_internal() || [&b".gitignore"[..], b".gitattributes"].contains(&path.name());
        match node {
            None if name.contains(char::is_control) => Err(Refusal::Inexpressible),
            None if name.starts_with(['#', '!']) || name.trim() != name => {
                self.add_line(file::ABSENT, &format!("./{name}/"))
            }
            None => self.add_line(file::ABSENT, name),
            Some(Node::File { content, .. })
                if !steers_git && self.generalizer.for_file().is_fixed(content) && !self.generalizer.varies(path) =>
            {
                self.set_expected_file(path, content);
                Ok(())
            }
            Some(Node::File { content, .. }) if !is_binary(content) => {
                self.add_file_patterns(name, &self.generalizer.for_file().text_patterns(content))
            }
            Some(Node::File { .. } | Node::Noted { .. }) => self.add_file_patterns(name, &[]),
            Some(_) => Err(Refusal::Inexpressible),
        }
    }

    pub(super) fn add_line(&mut self, file: &str, line: &str) -> Result<(), Refusal> {
        let mut control = self.control(file)?;
        control.push_line(line);
        self.files.insert(TreePath::new(file), Node::file(control.encode()));
        Ok(())
    }

    pub(super) fn add_file_patterns(&mut self, path: &str, patterns: &[String]) -> Result<(), Refusal> {
        if self.files.at(file::FILE_PATTERNS).is_none() {
            self.add_line(file::FILE_PATTERNS, "{}")?;
        }
        self.splice(file::FILE_PATTERNS, |control| {
            let document = Document::parse(&control.text).ok()?;
            let (root, members) = (document.root(), document.root().members()?);
            // A repeated key would hide the patterns that are there.
            if members.iter().any(|member| member.key == path) {
                return None;
            }
            let object = serde_json::to_string_pretty(&serde_json::json!({ path: patterns }))
                .ok()?
                .replace('\n', control.newline());
            Some(match members.last() {
                Some(last) => (
                    last.value.span().end..last.value.span().end,
                    format!(",{}", object[1..object.len() - 1].trim_end()),
                ),
                None => (root.span(), object),
            })
        })
    }

    fn control(&self, file: &str) -> Result<ControlText, Refusal> {
        ControlText::decode(self.files.at(file).and_then(Node::content).map_or(&[], |content| content))
            .map_err(|_| Refusal::Broken)
    }

    fn splice(
        &mut self,
        file: &str,
        locate: impl FnOnce(&ControlText) -> Option<(Range<usize>, String)>,
    ) -> Result<(), Refusal> {
        let mut control = self.control(file)?;
        let (span, replacement) = locate(&control).ok_or(Refusal::Inexpressible)?;
        control.text.splice(span, replacement.into_bytes());
        self.files.insert(TreePath::new(file), Node::file(control.encode()));
        Ok(())
    }
}

/// The same pattern, written so that trimming, `#` and `!` leave it alone.
fn stream_line(source: &str) -> String {
    let escaped = |character: char| format!(r"\x{{{:X}}}", u32::from(character));
    let mut line = source.replace('\n', r"\n");
    if let Some(last) = line.chars().next_back().filter(|last| last.is_whitespace()) {
        line.pop();
        let backslashes = line.bytes().rev().take_while(|byte| *byte == b'\\').count();
        line.truncate(line.len() - backslashes % 2);
        line += &escaped(last);
    }
    match line.chars().next() {
        Some('#' | '!') => format!("\\{line}"),
        Some(first) if first.is_whitespace() => escaped(first) + &line[first.len_utf8()..],
        _ => line,
    }
}
