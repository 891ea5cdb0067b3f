//! Updating a failed expectation from the actual result, where that is safe.

use super::expect::ExpectationWriter;
use super::{Refusal, refit};
use crate::case::{Expectation, Rule, Stream};
use crate::disk::{Node, TreePath};
use crate::format::CaseEdit;
use crate::pattern;
use crate::verdict::{Actual, Outcome};

impl ExpectationWriter<'_> {
    /// Takes the outcome of a failed expectation.
    pub fn bless(&mut self, outcome: &Outcome) -> Result<(), Refusal> {
        let expectation = &outcome.expectation;
        match &expectation.rule {
            Rule::Output { negated: true, .. } => Err(Refusal::Negation),
            Rule::Absent { .. } => Err(Refusal::Absence),
            Rule::FileExists { .. } => Err(Refusal::NoFile),
            Rule::ExitCode { .. } => match &outcome.actual {
                Actual::Exit { exit, .. } => self.editor.apply(CaseEdit::SetExitCode(exit.code())),
                _ => Err(Refusal::StepsNeverRan),
            },
            Rule::FileEquals { path, .. } => {
                let content = outcome.actual.node().and_then(Node::content);
                self.bless_exact_file(path, content.ok_or(Refusal::NoFile)?)
            }
            Rule::Output {
                stream, pattern, ..
            } => self.bless_output(expectation, pattern, *stream),
            Rule::FileMatches { pattern, .. } => {
                let content = self.result.observation.content(expectation);
                self.bless_pattern(expectation, pattern, content.ok_or(Refusal::NoFile)?)
            }
        }
    }

    fn bless_exact_file(&mut self, path: &TreePath, content: &[u8]) -> Result<(), Refusal> {
        if self.generalizer.varies(path) || self.generalizer.for_file().names_root(content) {
            return Err(Refusal::FileVaries);
        }
        self.editor.apply(CaseEdit::SetExactFile { path, content })
    }

    fn bless_output(
        &mut self,
        expectation: &Expectation,
        source: &str,
        stream: Stream,
    ) -> Result<(), Refusal> {
        let other = self.transcript.text_in(expectation.scope, stream.other());
        let is_on_other = !other.is_empty() && pattern::find(source, &other).is_some();
        if is_on_other && !self.has_whole_text_pattern(expectation) {
            return Err(Refusal::OnOtherStream(stream.other()));
        }
        let text = self.transcript.text_in(expectation.scope, stream);
        self.bless_pattern(expectation, source, &text)
    }

    fn bless_pattern(
        &mut self,
        expectation: &Expectation,
        source: &str,
        text: &[u8],
    ) -> Result<(), Refusal> {
        let writer = match expectation.rule.stream() {
            Some(_) => self.generalizer.for_stream(),
            None => self.generalizer.for_file(),
        };
        let siblings = self.sibling_patterns(expectation);
        let siblings: Vec<String> = siblings.iter().map(|one| writer.fill(one)).collect();
        let Some(refitted) = refit::refit(source, text, &siblings, writer) else {
            // A pattern for the whole text says that the line is gone, so nothing goes unchecked.
            if self.has_whole_text_pattern(expectation) && !is_for_whole_text(source) {
                return self.editor.apply(CaseEdit::RemovePattern(expectation));
            }
            return Err(Refusal::NoLine);
        };
        if let Some(span) = writer.find(&refitted, text)
            && self.is_forbidden(expectation, &text[span])
        {
            return Err(Refusal::Forbidden);
        }
        self.editor.apply(CaseEdit::ReplacePattern {
            expectation,
            source: &refitted,
        })
    }

    /// Whether a failed negation on the same stream matches this part of it.
    fn is_forbidden(&self, expectation: &Expectation, part: &[u8]) -> bool {
        self.result
            .mismatches()
            .map(|outcome| &outcome.expectation)
            .filter(|other| other.rule.is_negated() && is_about_same_text(other, expectation))
            .filter_map(|negation| negation.rule.pattern())
            .any(|negation| pattern::find(negation, part).is_some())
    }

    /// The patterns that must match the same text, as edited so far.
    fn sibling_patterns(&self, expectation: &Expectation) -> Vec<String> {
        let edited = self.editor.edited();
        edited
            .expectations
            .iter()
            .filter(|other| !other.rule.is_negated() && is_about_same_text(other, expectation))
            .filter_map(|other| other.rule.pattern().map(str::to_owned))
            .collect()
    }

    fn has_whole_text_pattern(&self, expectation: &Expectation) -> bool {
        let siblings = self.sibling_patterns(expectation);
        siblings.iter().any(|sibling| is_for_whole_text(sibling))
    }
}

fn is_about_same_text(one: &Expectation, other: &Expectation) -> bool {
    one.scope == other.scope
        && one.rule.stream() == other.rule.stream()
        && one.rule.path() == other.rule.path()
}

fn is_for_whole_text(source: &str) -> bool {
    source.starts_with(r"\A") && source.ends_with(r"\z")
}
