//! Planning edits to a case in memory. Each touches only the bytes of the expectation it is about.

use std::ops::Range;

use super::generalize::Generalizer;
use super::{Edit, Refusal};
use crate::case::{Case, ControlText, Document, Expectation, Rule, Stream, file};
use crate::disk::{Node, Tree, TreePath};
use crate::pattern::Syntax;
use crate::run::CaseResult;
use crate::text::{is_binary, line_around};

pub struct Amendment<'a> {
    pub(super) result: &'a CaseResult,
    pub(super) generalizer: Generalizer,
    files: Tree,
}

impl<'a> Amendment<'a> {
    /// A second run of the same case shows what varies.
    pub fn new(
        result: &'a CaseResult,
        program: &std::path::Path,
        second_run: Option<&CaseResult>,
    ) -> Self {
        Self {
            result,
            generalizer: Generalizer::new(result, program, second_run),
            files: result.case.files.clone(),
        }
    }

    pub fn edits(&self) -> Vec<Edit> {
        let content = |node: Option<&Node>| node.and_then(Node::content).cloned();
        let before = &self.result.case.files;
        let edits = before
            .changes_to(&self.files)
            .into_iter()
            .map(|change| Edit {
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

    pub fn replace_pattern(
        &mut self,
        expectation: &Expectation,
        source: &str,
    ) -> Result<(), Refusal> {
        if Syntax::parse(source)?.matches_every_text() {
            return Err(Refusal::MatchesAnything);
        }
        let written = match &expectation.rule {
            Rule::Output { negated, .. } => {
                format!("{}{}", if *negated { "!" } else { "" }, stream_line(source))
            }
            _ => serde_json::Value::from(source).to_string(),
        };
        self.splice(pattern_file(&expectation.rule), |control| {
            Some((find_pattern(control, expectation)?.itself, written))
        })
    }

    pub(super) fn remove_pattern(&mut self, expectation: &Expectation) -> Result<(), Refusal> {
        self.splice(pattern_file(&expectation.rule), |control| {
            Some((
                find_pattern(control, expectation)?.with_separator,
                String::new(),
            ))
        })
    }

    pub(super) fn set_exit_code(&mut self, code: i64) -> Result<(), Refusal> {
        self.splice(file::EXIT_CODE, |control| {
            Some((control.entries().next()?.span, code.to_string()))
        })
    }

    pub(super) fn set_expected_file(&mut self, path: &TreePath, content: &[u8]) {
        self.files
            .insert(TreePath::new(file::FILES).join(path), Node::file(content));
    }

    /// Expects one line of a stream, as it stands in the transcript.
    pub fn expect_line(&mut self, stream: Stream, line: &[u8]) -> Result<(), Refusal> {
        let pattern = self.generalizer.for_stream().line_pattern(line);
        self.add_line(stream.file(), &pattern)
    }

    /// Expects a path to be as `node` has it, or absent.
    pub fn expect_path(&mut self, path: &TreePath, node: Option<&Node>) -> Result<(), Refusal> {
        let name = path
            .as_str()
            .filter(|name| TreePath::clean(name).as_ref() == Ok(path))
            .ok_or(Refusal::Inexpressible)?;
        // As files in the corpus, Git would act on these or refuse them.
        let steers_git = path.is_git_internal()
            || [&b".gitignore"[..], b".gitattributes"].contains(&path.name());
        match node {
            None if name.contains(char::is_control) => Err(Refusal::Inexpressible),
            None if name.starts_with(['#', '!']) || name.trim() != name => {
                self.add_line(file::ABSENT, &format!("./{name}/"))
            }
            None => self.add_line(file::ABSENT, name),
            Some(Node::File { content, .. })
                if !steers_git
                    && self.generalizer.for_file().is_fixed(content)
                    && !self.generalizer.varies(path) =>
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
        self.files
            .insert(TreePath::new(file), Node::file(control.encode()));
        Ok(())
    }

    pub(super) fn add_file_patterns(
        &mut self,
        path: &str,
        patterns: &[String],
    ) -> Result<(), Refusal> {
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
        ControlText::decode(
            self.files
                .at(file)
                .and_then(Node::content)
                .map_or(&[], |content| content),
        )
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
        self.files
            .insert(TreePath::new(file), Node::file(control.encode()));
        Ok(())
    }
}

fn pattern_file(rule: &Rule) -> &'static str {
    if let Rule::Output { stream, .. } = rule {
        stream.file()
    } else {
        file::FILE_PATTERNS
    }
}

struct PatternSpans {
    itself: Range<usize>,
    with_separator: Range<usize>,
}

/// By its text, since an earlier edit may have moved its line.
fn find_pattern(control: &ControlText, expectation: &Expectation) -> Option<PatternSpans> {
    match &expectation.rule {
        Rule::Output {
            pattern, negated, ..
        } => {
            let written = format!("{}{pattern}", if *negated { "!" } else { "" });
            let same = control.entries().filter(|entry| entry.text == Ok(&written));
            let itself = same
                .min_by_key(|entry| entry.number.abs_diff(expectation.at.line.unwrap_or(0)))?
                .span;
            let line = line_around(&control.text, itself.start);
            Some(PatternSpans {
                itself,
                with_separator: line.start..control.text.len().min(line.end + 1),
            })
        }
        Rule::FileMatches { path, pattern } => {
            let document = Document::parse(&control.text).ok()?;
            let members = document.root().members()?;
            let lists = members
                .iter()
                .rev()
                .filter(|member| TreePath::clean(&member.key).as_ref() == Ok(path));
            lists
                .filter_map(|member| member.value.items())
                .find_map(|items| {
                    let index = items
                        .iter()
                        .position(|item| item.scalar::<String>().as_ref() == Some(pattern))?;
                    let itself = items[index].span();
                    let with_separator = match (items.get(index + 1), items[..index].last()) {
                        (Some(next), _) => itself.start..next.span().start,
                        (None, before) => {
                            before.map_or(itself.start, |before| before.span().end)..itself.end
                        }
                    };
                    Some(PatternSpans {
                        itself,
                        with_separator,
                    })
                })
        }
        _ => None,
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
