//! The new content for the archive's file behind one failed `cmp`, which is its golden file.

use bstr::ByteSlice;

use super::ScriptRefusal;
use super::lines;
use super::variables::VariableWriter;
use crate::author::Refusal;
use crate::author::caveat::Caveat;
use crate::author::expect::{ExpectationWriter, is_fixed};
use crate::author::samples::{Sample, Samples};
use crate::author::template::Subject;
use crate::case::{Assertion, Case, Operation, Place, Rule, quote_file, unquote_file};
use crate::disk::{Node, TreePath};
use crate::format::CaseEdit;
use crate::observation::{Check, Exit, Sight};
use crate::run::CaseResult;
use crate::text::Bytes;
use crate::verdict::{Actual, Outcome};

/// A failed `cmp` or `cmpenv` with a file of the archive.
pub struct Comparison {
    pub place: Place,
    pub golden: TreePath,
    expands: bool,
}

impl Comparison {
    /// Refuses any other failure. This needs no more runs.
    pub fn of(result: &CaseResult, failure: &Outcome) -> Result<Self, Refusal> {
        let place = failure.expectation.place.clone();
        let (expected, expands) = match &failure.expectation.rule {
            Rule::Succeeds { .. } => return Err(ScriptRefusal::Command.into()),
            Rule::Asserts(Assertion::Exists { negated: true, .. }) => return Err(Refusal::Absence),
            rule if rule.is_negated() => return Err(Refusal::Negation),
            Rule::Asserts(Assertion::Equals {
                expected, expands, ..
            }) => (expected, *expands),
            _ => return Err(ScriptRefusal::NotCompared.into()),
        };
        match failure.actual {
            Actual::NoText { side: 0, .. } => return Err(Refusal::NoFile),
            Actual::Unjudged { .. } => return Err(Refusal::TooLarge),
            _ => {}
        }
        // `! exec` lets both of these pass.
        match latest_exit(result) {
            Some(Exit::Signal(_)) => return Err(Refusal::Signal),
            Some(&Exit::NOT_FOUND) => return Err(ScriptRefusal::NotStarted.into()),
            _ => {}
        }
        let archived = |side| {
            let path = compared_file(result, &place, side)?;
            archived(&result.case, path).map(|_| path.clone())
        };
        match (archived(0), archived(1)) {
            (_, Some(golden)) => Ok(Self {
                place,
                golden,
                expands,
            }),
            (Some(first), None)
                if failure.actual == Actual::Different
                    && is_as_archived(result, &place, &first) =>
            {
                Err(ScriptRefusal::Swapped(first).into())
            }
            _ => Err(ScriptRefusal::NotInArchive(expected.clone()).into()),
        }
    }

    /// The case with the golden file mended, and what its author has to be told.
    pub fn mend(&self, samples: &Samples) -> Result<(Case, Vec<Caveat>), Refusal> {
        let mut writer = ExpectationWriter::new(samples);
        let path = &self.golden;
        let is_quoted = self.is_quoted(samples.first())?;
        let contents = samples.iter().map(|sample| self.new_content(sample));
        let (contents, mut lost): (Vec<Bytes>, Vec<_>) = contents.collect::<Result<_, _>>()?;
        let root = &samples.first().result.observation.tokens.root;
        if contents[0].contains_str(root) {
            return Err(ScriptRefusal::HoldsWork.into());
        }
        let template = writer
            .generalizer
            .template(Subject::File(path.clone()), &contents);
        if !is_fixed(&template, &contents) {
            return Err(ScriptRefusal::Varies.into());
        }
        if contents[0].last().is_some_and(|last| *last != b'\n') {
            return Err(ScriptRefusal::NoFinalNewline.into());
        }
        let content = &match is_quoted {
            true => quote_file(&contents[0]),
            false => contents[0].to_vec(),
        };
        match writer
            .editor
            .apply(CaseEdit::SetInitialFile { path, content })
        {
            Err(Refusal::Inexpressible) => Err(ScriptRefusal::MarkerLine(path.clone()).into()),
            other => other,
        }?;
        writer.note_own_values(&template, &Vec::from_iter(Some(0..template.text.len())));
        for name in lost.swap_remove(0) {
            let path = path.clone();
            writer.caveats.push(Caveat::LostVariable { path, name });
        }
        if let Some(line) = lines::reading(&samples.first().result.case, path) {
            let path = path.clone();
            writer.caveats.push(Caveat::AlsoInput { path, line });
        }
        let written = writer.finish()?;
        Ok((written.editor.edited(), written.caveats))
    }

    /// The golden file when it was compared, with no variable filled in.
    fn as_compared<'a>(&self, sample: &'a Sample) -> Result<&'a Bytes, Refusal> {
        let content = match self.expands {
            // The script ended at that line.
            true => sample.tree.get(&self.golden).and_then(Node::content),
            false => sight(&sample.result, &self.place, 1).and_then(Sight::content),
        };
        content.ok_or_else(|| ScriptRefusal::Changed(self.golden.clone()).into())
    }

    /// Refuses a file that was changed in any other way than by `unquote`.
    fn is_quoted(&self, sample: &Sample) -> Result<bool, Refusal> {
        let compared = self.as_compared(sample)?;
        let archived = archived(&sample.result.case, &self.golden);
        let unquoted = archived.and_then(|content| unquote_file(content));
        if lines::has_unquoted(&sample.result, &self.golden)
            && unquoted.as_deref() == Some(compared)
        {
            Ok(true)
        } else if archived == Some(compared) {
            Ok(false)
        } else {
            Err(ScriptRefusal::Changed(self.golden.clone()).into())
        }
    }

    /// What would have been right in this run, and the variables that it no longer has.
    fn new_content(&self, sample: &Sample) -> Result<(Bytes, Vec<String>), Refusal> {
        let result = &sample.result;
        let side = |side| sight(result, &self.place, side).and_then(Sight::content);
        let (actual, expected) = side(0).zip(side(1)).ok_or(Refusal::PathVaries)?;
        if actual == expected {
            return Err(Refusal::HoldsSometimes);
        }
        if !self.expands {
            return Ok((actual.clone(), Vec::new()));
        }
        let root = &result.observation.tokens.root;
        let writer = VariableWriter::new(self.as_compared(sample)?, expected, root);
        let content = writer.write(actual);
        let lost = writer.lost_in(&content);
        Ok((content.into(), lost))
    }
}

fn archived<'a>(case: &'a Case, path: &TreePath) -> Option<&'a Bytes> {
    case.initial_tree.get(path)?.content()
}

fn is_as_archived(result: &CaseResult, place: &Place, path: &TreePath) -> bool {
    sight(result, place, 0).and_then(Sight::content) == archived(&result.case, path)
}

fn sight<'a>(result: &'a CaseResult, place: &Place, side: usize) -> Option<&'a Sight> {
    result.observation.checks.get(place)?.sights().get(side)
}

/// The file on the actual side of a check, which is 0, or on its expected side.
pub fn compared_file<'a>(
    result: &'a CaseResult,
    place: &Place,
    side: usize,
) -> Option<&'a TreePath> {
    sight(result, place, side)?.path()
}

/// How the latest program in the foreground ended.
fn latest_exit(result: &CaseResult) -> Option<&Exit> {
    let is_foreground = |operation: &Operation| {
        matches!(
            operation,
            Operation::Exec {
                background: None,
                ..
            }
        )
    };
    let programs = result
        .case
        .script_lines()
        .filter(|line| is_foreground(&line.operation));
    let checks = programs.filter_map(|line| result.observation.checks.get(&line.place));
    let latest = checks.filter(|check| **check != Check::Waived).last();
    match latest? {
        Check::Ended(exit) => Some(exit),
        _ => None,
    }
}
