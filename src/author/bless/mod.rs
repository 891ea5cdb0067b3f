//! Updating failed expectations from the actual result, where that is safe.
//!
//! No expectation is ever removed. Where that is the only edit left, it is the author's to make.

mod by_diff;
mod fit;
mod locate;
mod outline;
mod patterns;
mod resemblance;
mod script;
mod transcript;
mod whole;
mod words;

use std::collections::{HashMap, HashSet};

use self::patterns::{PatternBlesser, Refitted};
pub use self::script::{ScriptRefusal, mend_script};
pub use self::transcript::TranscriptRefusal;
use super::Refusal;
use super::caveat::Caveat;
use super::expect::{ExpectationWriter, is_fixed};
use super::template::{Hole, Subject, Template};
use crate::case::{Expectation, FormatId, Place, Rule, Scope};
use crate::disk::TreePath;
use crate::format::{CaseEdit, Replacement};
use crate::text::Bytes;
use crate::verdict::{Actual, Outcome};

#[derive(Debug)]
pub struct Refused {
    pub place: Place,
    pub refusal: Refusal,
}

/// A text that patterns are searched in.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Searched {
    scope: Scope,
    subject: Subject,
}

struct Blesser<'a, 'w> {
    writer: &'w mut ExpectationWriter<'a>,
    /// The expectations to bless, less those that have been refused.
    wanted: HashSet<&'a Place>,
    replacements: Vec<Replacement<'a>>,
    refused: Vec<Refused>,
}

/// Blesses the failed expectations that `is_wanted` picks, and gives those that it left.
pub fn bless(
    writer: &mut ExpectationWriter<'_>,
    is_wanted: impl Fn(&Place) -> bool,
) -> Result<Vec<Refused>, Refusal> {
    let samples = writer.samples;
    let result = &samples.first().result;
    let mut failed: Vec<&Outcome> = result.mismatches().collect();
    failed.retain(|outcome| is_wanted(&outcome.expectation.place));
    if let FormatId::Cram { .. } = result.case.format {
        return transcript::bless(writer, &failed);
    }
    let mut blesser = Blesser {
        writer,
        wanted: failed.iter().map(|one| &one.expectation.place).collect(),
        replacements: Vec::new(),
        refused: Vec::new(),
    };
    // Such a result may be the very fault that the expectation is there to catch.
    for outcome in samples.iter().flat_map(|run| &run.result.outcomes) {
        if outcome.holds {
            blesser.refuse(&outcome.expectation, Refusal::HoldsSometimes);
        }
    }
    for outcome in failed {
        if let Err(refusal) = blesser.bless_unless_pattern(outcome) {
            blesser.refuse(&outcome.expectation, refusal);
        }
    }
    for (searched, outcomes) in patterns_by_text(&result.outcomes) {
        blesser.bless_patterns(searched, &outcomes);
    }
    if !blesser.replacements.is_empty() {
        let edit = CaseEdit::ReplacePatterns(&blesser.replacements);
        blesser.writer.editor.apply(edit)?;
    }
    blesser
        .refused
        .sort_by(|one, other| one.place.cmp(&other.place));
    Ok(blesser.refused)
}

/// In the order in which the texts first appear.
fn patterns_by_text(outcomes: &[Outcome]) -> Vec<(Searched, Vec<&Outcome>)> {
    let mut groups = Vec::new();
    let mut index_of = HashMap::new();
    for outcome in outcomes {
        let subject = match &outcome.expectation.rule {
            Rule::Output { stream, .. } => Subject::Stream(*stream),
            Rule::FileMatches { path, .. } => Subject::File(path.clone()),
            _ => continue,
        };
        let scope = outcome.expectation.scope;
        let searched = Searched { scope, subject };
        let index = *index_of.entry(searched.clone()).or_insert(groups.len());
        if index == groups.len() {
            groups.push((searched, Vec::new()));
        }
        groups[index].1.push(outcome);
    }
    groups
}

impl<'a> Blesser<'a, '_> {
    fn refuse(&mut self, expectation: &Expectation, refusal: Refusal) {
        if self.wanted.remove(&expectation.place) {
            let place = expectation.place.clone();
            self.refused.push(Refused { place, refusal });
        }
    }

    fn is_wanted(&self, expectation: &Expectation) -> bool {
        self.wanted.contains(&expectation.place)
    }

    /// The patterns for one text are blessed together, since they compete for its lines.
    fn bless_unless_pattern(&mut self, outcome: &Outcome) -> Result<(), Refusal> {
        let expectation = &outcome.expectation;
        match &expectation.rule {
            _ if !self.is_wanted(expectation) => Ok(()),
            Rule::Output { negated: true, .. } => Err(Refusal::Negation),
            Rule::Absent { .. } => Err(Refusal::Absence),
            Rule::FileExists { .. } => Err(Refusal::NoFile),
            Rule::ExitCode { .. } => match &outcome.actual {
                Actual::Exit { exit, .. } => {
                    self.writer.editor.apply(CaseEdit::SetExitCode(exit.code()))
                }
                _ => Err(Refusal::StepsNeverRan),
            },
            Rule::FileEquals { path, .. } => self.bless_exact_file(expectation, path),
            Rule::Output { .. } | Rule::FileMatches { .. } => Ok(()),
            Rule::Prints { .. } | Rule::Succeeds { .. } | Rule::Asserts(_) => {
                Err(Refusal::Inexpressible)
            }
        }
    }

    fn bless_exact_file(
        &mut self,
        expectation: &Expectation,
        path: &TreePath,
    ) -> Result<(), Refusal> {
        let contents = self.contents(expectation)?;
        let subject = Subject::File(path.clone());
        let template = self.writer.generalizer.template(subject, &contents);
        if !is_fixed(&template, &contents) {
            return Err(Refusal::FileVaries);
        }
        self.writer.expect_exactly(path, &template, &contents[0])
    }

    /// The file that an expectation is about, in each run.
    fn contents(&self, expectation: &Expectation) -> Result<Vec<Bytes>, Refusal> {
        let mut contents = Vec::new();
        for sample in self.writer.samples.iter() {
            match sample.result.observation.content(expectation) {
                Some(content) => contents.push(content.clone()),
                None if contents.is_empty() => return Err(Refusal::NoFile),
                None => return Err(Refusal::PathVaries),
            }
        }
        Ok(contents)
    }

    fn bless_patterns(&mut self, searched: Searched, outcomes: &[&'a Outcome]) {
        let mut expectations = outcomes.iter().map(|outcome| &outcome.expectation);
        let Some(wanted) = expectations.find(|one| self.is_wanted(one)) else {
            return;
        };
        let texts = match &searched.subject {
            Subject::Stream(stream) => Ok(self.writer.outputs(searched.scope, *stream)),
            Subject::File(_) | Subject::Printed(_) => self.contents(wanted),
        };
        let texts = match texts {
            Ok(texts) => texts,
            Err(refusal) => {
                for outcome in outcomes {
                    self.refuse(&outcome.expectation, refusal.clone());
                }
                return;
            }
        };
        let template = self.writer.generalizer.template(searched.subject, &texts);
        let blesser = PatternBlesser::new(self.writer.samples, &template, &texts, outcomes);
        let mut blessed = Vec::new();
        for (expectation, refitted) in blesser.refit_failed() {
            match refitted {
                _ if !self.is_wanted(expectation) => {}
                Ok(refitted) => {
                    let source = refitted.source.clone();
                    self.replacements.push(Replacement {
                        expectation,
                        source,
                    });
                    blessed.push(refitted);
                }
                Err(refusal) => self.refuse(expectation, refusal),
            }
        }
        self.note_caveats(&template, &blessed);
    }

    fn note_caveats(&mut self, template: &Template, blessed: &[Refitted]) {
        if template.text.is_empty() && !blessed.is_empty() {
            let caveat = Caveat::NowEmpty(template.subject.clone());
            self.writer.caveats.push(caveat);
        }
        let mut holes: Vec<&Hole> = Vec::new();
        for Refitted { source, region } in blessed {
            // A part of the old pattern may have been kept in a hole's place.
            let mut is_written = HashMap::new();
            holes.extend(template.holes_in(region).iter().filter(|hole| {
                let entry = is_written.entry(&hole.pattern);
                *entry.or_insert_with(|| source.contains(&hole.pattern))
            }));
        }
        holes.sort_by_key(|hole| hole.range.start);
        holes.dedup_by_key(|hole| hole.range.clone());
        self.writer.wildcards.add(template, holes);
        let regions: Vec<_> = blessed.iter().map(|one| one.region.clone()).collect();
        self.writer.note_literal_text(template, &regions);
    }
}
