//! The one way from a result to edits of its case, for the command line and the explorer alike.

use super::bless::{Refused, bless, mend_script};
use super::caveat::Caveat;
use super::expect::ExpectationWriter;
use super::samples::Samples;
use super::{FileEdit, Refusal};
use crate::case::{FormatId, Place, Stream};
use crate::disk::TreePath;
use crate::observation::{Exit, Halt};
use crate::run::{CaseResult, Plan, Status};
use crate::sandbox::CancelToken;
use crate::verdict::CauseId;

/// What the user wants taken from a result into its case.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// Bless every failed expectation that may be blessed.
    BlessAll,
    /// Bless one, and with a pattern, the others that find fault with the same line.
    Bless(Place),
    /// Bless those that show this cause, and leave the case's other failures.
    BlessCause(CauseId),
    /// Expect a line of the output, counted from 1.
    ExpectLine { stream: Stream, line: usize },
    /// Expect a path to be as it was at the end.
    ExpectPath(TreePath),
}

impl Request {
    fn is_to_bless(&self) -> bool {
        matches!(self, Self::BlessAll | Self::Bless(_) | Self::BlessCause(_))
    }
}

#[derive(Debug, Default)]
pub struct Proposal {
    pub edits: Vec<FileEdit>,
    /// The expectations that were to be blessed, but are left as they are.
    pub refused: Vec<Refused>,
    /// What the edits leave unchecked, such as each new wildcard.
    pub caveats: Vec<Caveat>,
}

/// Plans the edits and writes nothing. The case runs again, to show what varies between runs.
pub fn propose(
    plan: &Plan,
    result: &CaseResult,
    request: &Request,
    cancel: &CancelToken,
) -> Result<Proposal, Refusal> {
    check_trustworthy(result)?;
    let format = result.case.format;
    if format.is_single_file() && !request.is_to_bless() {
        return Err(Refusal::NothingToAdd(format));
    }
    if format == FormatId::Testscript {
        return mend_script(plan, result, request, cancel);
    }
    carry_out(&Samples::take(plan, result, cancel)?, request)
}

/// What [`propose`] gives for a program that does the same in every run.
#[cfg(test)]
pub fn propose_for_steady_program(
    result: &CaseResult,
    request: &Request,
) -> Result<Proposal, Refusal> {
    check_trustworthy(result)?;
    let samples = Samples::of(result.clone(), std::path::Path::new("/bin/tool"));
    carry_out(&samples, request)
}

/// Whether the run is one to take any expectation from.
pub(super) fn check_trustworthy(result: &CaseResult) -> Result<(), Refusal> {
    let observation = &result.observation;
    match &observation.halt {
        Some(Halt::Broken) => return Err(Refusal::Broken),
        Some(Halt::Skipped { .. }) => return Err(Refusal::Skipped),
        Some(halt) => return Err(Refusal::Halted(halt.clone())),
        None => {}
    }
    // A script ends where it fails or stops, and may kill its own programs.
    let is_script = result.case.format == FormatId::Testscript;
    if !is_script && let Some(Exit::Signal(_)) = observation.last_exit() {
        return Err(Refusal::Signal);
    }
    match result.status {
        Status::Xfail => return Err(Refusal::Known),
        Status::Flaky => return Err(Refusal::Flaky),
        _ => {}
    }
    // Even with the expected exit code, the output is then that of the wrong step.
    if !is_script && observation.steps.len() < result.case.steps.len() {
        return Err(Refusal::StepsNeverRan);
    }
    Ok(())
}

pub(super) fn carry_out(samples: &Samples, request: &Request) -> Result<Proposal, Refusal> {
    let mut writer = ExpectationWriter::new(samples);
    let mut refused = Vec::new();
    match request {
        Request::BlessAll => refused = bless(&mut writer, |_| true)?,
        Request::Bless(place) => {
            let mut mismatches = samples.first().result.mismatches();
            if !mismatches.any(|outcome| outcome.expectation.place == *place) {
                return Err(Refusal::Holds);
            }
            let evidence = samples.first().result.evidence();
            let places: Vec<&Place> = evidence.with_same_lines(place).collect();
            for Refused {
                place: left,
                refusal,
            } in bless(&mut writer, |one| places.contains(&one))?
            {
                if left == *place {
                    return Err(refusal);
                }
                writer.caveats.push(Caveat::StillFails {
                    at: left.at,
                    refusal,
                });
            }
        }
        Request::BlessCause(cause) => refused = bless_cause(&mut writer, *cause)?,
        Request::ExpectLine { stream, line } => writer.expect_line(*stream, *line)?,
        Request::ExpectPath(path) => writer.expect_path(path)?,
    }
    let written = writer.finish()?;
    Ok(Proposal {
        edits: written.editor.file_edits(),
        refused,
        caveats: written.caveats,
    })
}

fn bless_cause(
    writer: &mut ExpectationWriter<'_>,
    cause: CauseId,
) -> Result<Vec<Refused>, Refusal> {
    let result = &writer.samples.first().result;
    let evidence = result.evidence();
    let shown_by = evidence
        .symptoms
        .places_of(cause)
        .ok_or(Refusal::OtherCause)?;
    let with_peers = shown_by
        .iter()
        .flat_map(|one| evidence.with_same_lines(one));
    let places: Vec<&Place> = with_peers.collect();
    let is_wanted = |place: &Place| places.is_empty() || places.contains(&place);
    if result
        .mismatches()
        .any(|one| !is_wanted(&one.expectation.place))
    {
        writer.caveats.push(Caveat::OtherFailures);
    }
    let mut blessed = evidence
        .explanations
        .iter()
        .filter(|one| is_wanted(&one.outcome.expectation.place));
    if blessed.any(|one| one.differing_lines() > 1) {
        writer.caveats.push(Caveat::SeveralLines);
    }
    bless(writer, is_wanted)
}
