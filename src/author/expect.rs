//! Adding expectations for what the runs of a case did.

use std::collections::BTreeMap;
use std::ops::Range;
use std::slice;

use bstr::ByteSlice;

use super::Refusal;
use super::caveat::{Caveat, Omission, WildcardList};
use super::editor::CaseEditor;
use super::samples::{Samples, own_names};
use super::template::{Generalizer, Subject, Template};
use crate::case::{Scope, Stream, is_git_internal};
use crate::disk::{Node, TreePath};
use crate::format::{CaseEdit, FilePatterns};
use crate::text::{Bytes, is_binary, line_number, line_ranges};

/// Git abbreviates an id to at least this many digits.
const SHORTEST_COMMIT_ID: usize = 7;

/// Edits a case to expect what its runs agree on, and keeps a list of what that leaves unchecked.
pub struct ExpectationWriter<'a> {
    pub samples: &'a Samples,
    pub generalizer: Generalizer,
    pub editor: CaseEditor<'a>,
    pub wildcards: WildcardList,
    pub caveats: Vec<Caveat>,
    omissions: BTreeMap<Omission, Vec<TreePath>>,
    own_names: Vec<String>,
    // These are written by `finish`, so that their files are rewritten once.
    file_patterns: Vec<FilePatterns>,
    absent: Vec<TreePath>,
}

pub struct Written<'a> {
    pub editor: CaseEditor<'a>,
    pub caveats: Vec<Caveat>,
}

impl<'a> ExpectationWriter<'a> {
    pub fn new(samples: &'a Samples) -> Self {
        let generalizer = Generalizer::new(samples);
        let mut own_names = own_names();
        own_names.retain(|name| !generalizer.inputs.contain(name));
        Self {
            samples,
            generalizer,
            editor: CaseEditor::new(&samples.first().result.case),
            wildcards: WildcardList::default(),
            caveats: Vec::new(),
            omissions: BTreeMap::new(),
            own_names,
            file_patterns: Vec::new(),
            absent: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Result<Written<'a>, Refusal> {
        if !self.file_patterns.is_empty() {
            self.editor
                .apply(CaseEdit::AddFilePatterns(&self.file_patterns))?;
        }
        if !self.absent.is_empty() {
            self.editor.apply(CaseEdit::AddAbsent(&self.absent))?;
        }
        let mut caveats: Vec<Caveat> = self.wildcards.into_caveats().collect();
        caveats.extend(self.caveats);
        for (omission, paths) in self.omissions {
            caveats.push(Caveat::Paths { omission, paths });
        }
        if self.samples.ends_differently_elsewhere {
            caveats.push(Caveat::EndsDifferentlyElsewhere);
        }
        let editor = self.editor;
        Ok(Written { editor, caveats })
    }

    pub fn omit(&mut self, omission: Omission, path: &TreePath) {
        let paths = self.omissions.entry(omission).or_default();
        if paths.last() != Some(path) {
            paths.push(path.clone());
        }
    }

    /// The stream's text in each run.
    pub fn outputs(&self, scope: Scope, stream: Stream) -> Vec<Bytes> {
        let transcripts = self.samples.iter().map(|sample| &sample.transcript);
        transcripts.map(|run| run.text_in(scope, stream)).collect()
    }

    fn stream_template(&self, stream: Stream) -> Template {
        let texts = self.outputs(Scope::Run, stream);
        self.generalizer.template(Subject::Stream(stream), &texts)
    }

    /// Expects all of a stream, and nothing more on it.
    pub fn expect_stream(&mut self, stream: Stream) -> Result<(), Refusal> {
        let template = self.stream_template(stream);
        let patterns = self.text_patterns(&template);
        let is_in_order = !template.holes().iter().any(|hole| hole.spans_lines());
        for source in &patterns {
            let is_whole = source.starts_with(r"\A") && source.ends_with(r"\z");
            let sums_up = is_whole && is_in_order && patterns.len() > 1;
            self.editor.apply(CaseEdit::AddOutputPattern {
                stream,
                source,
                comment: sums_up.then_some("These lines in this order, and no others."),
            })?;
        }
        let mut steps = self.samples.first().result.observation.steps.iter();
        if steps.any(|step| step.output[stream].contains_str("\r\n")) {
            self.caveats.push(Caveat::LineEnds(template.subject));
        }
        Ok(())
    }

    /// `line` counts from 1.
    pub fn expect_line(&mut self, stream: Stream, line: usize) -> Result<(), Refusal> {
        let template = self.stream_template(stream);
        let index = line.saturating_sub(1);
        let text = self.samples.first().transcript.text(stream);
        let range = line_ranges(text).nth(index).ok_or(Refusal::LineVaries)?;
        if range.end > template.text.len() {
            return Err(Refusal::TooLong);
        }
        let source = template.line_pattern(range.clone());
        self.editor.apply(CaseEdit::AddOutputPattern {
            stream,
            source: &source.ok_or(Refusal::LineVaries)?,
            comment: None,
        })?;
        let holes = template.holes_in(&range).iter();
        self.wildcards
            .add(&template, holes.filter(|hole| !hole.spans_lines()));
        self.note_literal_text(&template, &[range]);
        Ok(())
    }

    /// Expects a path to be as it was at the end, or absent.
    pub fn expect_path(&mut self, path: &TreePath) -> Result<(), Refusal> {
        let samples = self.samples;
        let nodes: Vec<&Node> = samples
            .iter()
            .filter_map(|run| run.tree.get(path))
            .collect();
        if nodes.is_empty() {
            let path = slice::from_ref(path);
            self.editor.check(CaseEdit::AddAbsent(path))?;
            self.absent.extend_from_slice(path);
            return Ok(());
        }
        if nodes.len() < samples.iter().count() {
            return Err(Refusal::PathVaries);
        }
        let is_file = |node: &&Node| matches!(node, Node::File { .. } | Node::Noted { .. });
        if !nodes.iter().all(is_file) {
            return Err(Refusal::Inexpressible);
        }
        let contents: Option<Vec<Bytes>> =
            nodes.iter().map(|node| node.content().cloned()).collect();
        match contents {
            Some(contents) => self.expect_content(path, &contents),
            None => self.expect_only_to_exist(path, Omission::TooLarge),
        }
    }

    fn expect_content(&mut self, path: &TreePath, contents: &[Bytes]) -> Result<(), Refusal> {
        // If these were files in the corpus, Git would act on them or refuse to store them.
        let steers_git =
            is_git_internal(path) || matches!(path.name(), b".gitignore" | b".gitattributes");
        let template = self
            .generalizer
            .template(Subject::File(path.clone()), contents);
        if is_fixed(&template, contents) && !steers_git {
            return self.expect_exactly(path, &template, &contents[0]);
        }
        if contents.iter().any(|content| is_binary(content)) {
            return self.expect_only_to_exist(path, Omission::UnsteadyBinary);
        }
        self.check_name(path)?;
        let patterns = self.text_patterns(&template);
        let path = path.clone();
        self.file_patterns.push(FilePatterns { path, patterns });
        Ok(())
    }

    pub fn expect_exactly(
        &mut self,
        path: &TreePath,
        template: &Template,
        content: &[u8],
    ) -> Result<(), Refusal> {
        self.editor
            .apply(CaseEdit::SetExactFile { path, content })?;
        if !is_binary(content) {
            self.note_own_values(template, slice::from_ref(&(0..template.text.len())));
        }
        Ok(())
    }

    pub fn expect_to_exist(&mut self, path: &TreePath) -> Result<(), Refusal> {
        self.check_name(path)?;
        self.file_patterns.push(FilePatterns {
            path: path.clone(),
            patterns: Vec::new(),
        });
        Ok(())
    }

    pub fn expect_only_to_exist(&mut self, path: &TreePath, why: Omission) -> Result<(), Refusal> {
        self.expect_to_exist(path)?;
        self.omit(why, path);
        Ok(())
    }

    fn check_name(&self, path: &TreePath) -> Result<(), Refusal> {
        self.editor.check(CaseEdit::AddFilePatterns(&[FilePatterns {
            path: path.clone(),
            patterns: Vec::new(),
        }]))
    }

    /// A pattern for each line, and then one for the whole text.
    fn text_patterns(&mut self, template: &Template) -> Vec<String> {
        let mut patterns = template.line_patterns();
        let whole = template.whole_pattern();
        let checked = 0..whole.cut_at.unwrap_or(template.text.len());
        if whole.cut_at != Some(0) {
            patterns.push(whole.source);
        }
        self.wildcards.add(template, template.holes_in(&checked));
        self.note_literal_text(template, &[checked]);
        if let Some(cut) = whole.cut_at {
            self.caveats.push(Caveat::TooLong {
                subject: template.subject.clone(),
                line: line_number(&template.text, cut),
            });
        }
        patterns
    }

    /// Takes the parts of a text that were written into patterns.
    pub fn note_literal_text(&mut self, template: &Template, parts: &[Range<usize>]) {
        let mut texts = parts.iter().map(|part| &template.text[part.clone()]);
        if texts.any(|text| !text.is_utf8()) {
            self.caveats.push(Caveat::NotUtf8(template.subject.clone()));
        }
        self.note_own_values(template, parts);
    }

    /// Points out steady text that may still be different elsewhere. It stays checked all the
    /// same, because a wildcard would let a wrong program pass.
    pub fn note_own_values(&mut self, template: &Template, parts: &[Range<usize>]) {
        let subject = &template.subject;
        let literal_spans = |value: &str| -> Vec<Range<usize>> {
            let mut spans = Vec::new();
            for part in parts {
                let found = template.text[part.clone()].find_iter(value);
                let starts = found.map(|start| part.start + start);
                let literal = starts.filter(|start| template.hole_at(*start).is_none());
                spans.extend(literal.map(|start| start..start + value.len()));
            }
            spans
        };
        for name in &self.own_names {
            let mut spans = literal_spans(name).into_iter();
            if spans.any(|span| is_whole_word(&template.text, span)) {
                let (subject, name) = (subject.clone(), name.clone());
                self.caveats.push(Caveat::OwnName { subject, name });
            }
        }
        let commit = &self.samples.first().result.observation.tokens.git_commit;
        let short_id = commit.as_ref().and_then(|id| id.get(..SHORTEST_COMMIT_ID));
        if short_id.is_some_and(|id| !literal_spans(id).is_empty()) {
            self.caveats.push(Caveat::FixtureCommit(subject.clone()));
        }
    }
}

/// Whether a file will have the very same bytes in every run, on every machine.
pub fn is_fixed(template: &Template, contents: &[Bytes]) -> bool {
    let is_steady = contents.iter().all(|content| *content == contents[0]);
    is_steady && (is_binary(&contents[0]) || template.holes().is_empty())
}

fn is_whole_word(text: &[u8], span: Range<usize>) -> bool {
    let neighbours = [text[..span.start].last(), text.get(span.end)];
    !neighbours
        .into_iter()
        .flatten()
        .any(u8::is_ascii_alphanumeric)
}
