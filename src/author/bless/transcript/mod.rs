//! Blessing the commands of a transcript. The lines that match stay as they are written.

mod glob;
mod line;

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;
use std::time::Duration;

use regex::bytes::Regex;

use self::line::LineWriter;
use super::Refused;
use crate::author::Refusal;
use crate::author::expect::ExpectationWriter;
use crate::author::template::{Hole, Subject, Template};
use crate::case::{Case, Location, Rule, Scope};
use crate::format::CaseEdit;
use crate::observation::{Exit, Observation};
use crate::pattern::{LineStyle, TimeLimit};
use crate::text::{Bytes, clip, join_lines, line_ranges, visible};
use crate::verdict::{Actual, Alignment, Outcome, Printout, expected_exit_code, judge};

/// For lining up one command's output in all the runs.
const ALIGNING_LIMIT: Duration = Duration::from_secs(30);
const LONGEST_QUOTE: usize = 100;
/// A shell adds 128 to the number of a signal. 129 is left out, as Git exits so on a bad flag.
const SIGNAL_CODES: RangeInclusive<i64> = 130..=159;
/// A shell gives these for a program that it cannot start, and for one that it cannot find.
const NOT_STARTED_CODES: [i64; 2] = [126, 127];

/// What shells print for those, which is all that shows of them in the middle of a pipeline.
static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
    let missing = r"^\S*sh: (line )?\d+: .+: (command )?not found$";
    let crash = r"^(\S*sh: line \d+: +\d+ )?(Segmentation fault|Bus error|Illegal instruction)";
    Regex::new(&format!("{missing}|{crash}")).expect("the pattern is valid")
});

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TranscriptRefusal {
    #[error(
        "the command at {at} exits {code}, as it does when a signal kills it, which is a crash \
         and not a result; if that is wanted, write [{code}] under it by hand"
    )]
    Crash { at: Location, code: i64 },
    #[error(
        "the command at {at} exits {code}, as it does when the shell cannot find or start a \
         program; check PATH or pass --bin, or if that is wanted, write [{code}] under it by hand"
    )]
    NotStarted { at: Location, code: i64 },
    #[error(
        "the shell says `{line}` for the command at {at}, which is not a result; check PATH or \
         pass --bin, or if that is wanted, write the line by hand"
    )]
    ShellComplains { at: Location, line: String },
    #[error(
        "lines of its output come and go or change places from run to run; \
         pipe it through a filter such as grep or sort"
    )]
    LinesMove,
    #[error(
        "line {0} of its output varies so much that a pattern for it would match any line; \
         filter the output, or write the pattern by hand"
    )]
    NothingSteady(usize),
    #[error(
        "no pattern was found that matches line {0} of its output in every run; write one by hand"
    )]
    NoFit(usize),
    #[error("the output is too long for a transcript; pipe it through head, wc or cksum")]
    TooLong,
}

/// The new lines of one command.
struct Rewrite {
    lines: Vec<Bytes>,
    template: Template,
    /// The parts of the template's text that were written out.
    regions: Vec<Range<usize>>,
    /// Those of its holes whose wildcards were written.
    holes: Vec<Hole>,
}

/// Blesses the commands of these outcomes, and gives those that it left.
pub fn bless(
    writer: &mut ExpectationWriter<'_>,
    failed: &[&Outcome],
) -> Result<Vec<Refused>, Refusal> {
    let result = &writer.samples.first().result;
    // What follows such a command is no result either, so nothing of the case is blessed.
    result.mismatches().try_for_each(check_exit)?;
    for outcome in result.mismatches() {
        check_complaints(outcome, &result.observation)?;
    }
    let style = style_of(&result.case);
    let mut outputs = BTreeMap::new();
    let mut refused = Vec::new();
    for outcome in failed {
        let Scope::Step(step) = outcome.expectation.scope else {
            continue;
        };
        match rewrite(writer, outcome, step, &style) {
            Ok(new) => {
                writer.wildcards.add(&new.template, &new.holes);
                writer.note_own_values(&new.template, &new.regions);
                outputs.insert(step, new.lines);
            }
            Err(refusal) => {
                let place = outcome.expectation.place.clone();
                refused.push(Refused { place, refusal });
            }
        }
    }
    writer.editor.apply(CaseEdit::SetPrinted(&outputs))?;
    confirm(writer, &outputs)?;
    Ok(refused)
}

/// A code that the transcript expects already is the author's choice, and is not looked at.
fn check_exit(outcome: &Outcome) -> Result<(), Refusal> {
    let at = outcome.expectation.at().clone();
    let Actual::Exit { exit, .. } = &outcome.actual else {
        return Ok(());
    };
    match *exit {
        Exit::Signal(_) => Err(Refusal::Signal),
        Exit::Code(code) if SIGNAL_CODES.contains(&code) => {
            Err(TranscriptRefusal::Crash { at, code }.into())
        }
        Exit::Code(code) if NOT_STARTED_CODES.contains(&code) => {
            Err(TranscriptRefusal::NotStarted { at, code }.into())
        }
        Exit::Code(_) => Ok(()),
    }
}

/// As with an exit code, one that the transcript expects already is the author's choice.
fn check_complaints(outcome: &Outcome, observation: &Observation) -> Result<(), Refusal> {
    let expectation = &outcome.expectation;
    let (Rule::Prints { lines, indent }, Scope::Step(step)) =
        (&expectation.rule, expectation.scope)
    else {
        return Ok(());
    };
    let code = expected_exit_code(lines);
    let is_expected = NOT_STARTED_CODES.contains(&code) || SIGNAL_CODES.contains(&code);
    let Some(printout) = Printout::of(lines, *indent, step, observation).filter(|_| !is_expected)
    else {
        return Ok(());
    };
    let Alignment { printed, pairs } = printout.align(&TimeLimit::new(ALIGNING_LIMIT));
    for (position, line) in printed.iter().enumerate() {
        if COMPLAINT.is_match(&line.text) && pairs.iter().all(|pair| pair.1 != position) {
            let (at, line) = (
                expectation.at().clone(),
                clip(&visible(&line.text), LONGEST_QUOTE),
            );
            return Err(TranscriptRefusal::ShellComplains { at, line }.into());
        }
    }
    Ok(())
}

fn style_of(case: &Case) -> LineStyle {
    let lines = case.rules().flat_map(|rule| match rule {
        Rule::Prints { lines, .. } => &lines[..],
        _ => &[],
    });
    let mut commands = case.steps.iter().filter_map(|step| step.source());
    let has_crlf = commands.any(|command| command.ends_with(b"\r"));
    LineStyle::of(lines.map(|line| &line[..]), has_crlf)
}

fn rewrite(
    writer: &ExpectationWriter<'_>,
    outcome: &Outcome,
    step: usize,
    style: &LineStyle,
) -> Result<Rewrite, Refusal> {
    let Rule::Prints { lines, indent } = &outcome.expectation.rule else {
        return Err(Refusal::Inexpressible);
    };
    if !outcome.is_judged() {
        return Err(Refusal::TooIntricate);
    }
    let runs = align_runs(writer, lines, *indent, step)?;
    let text_of = |run: &Alignment| join_lines(run.printed.iter().map(|line| &line.text));
    let texts: Vec<Bytes> = runs.iter().map(text_of).collect();
    let subject = Subject::Printed(outcome.expectation.at().clone());
    let template = writer.generalizer.template(subject, &texts);
    if template.text.len() < texts[0].len() {
        return Err(TranscriptRefusal::TooLong.into());
    }
    let ranges: Vec<Range<usize>> = line_ranges(&template.text).collect();
    let line_writer = LineWriter {
        runs: &runs,
        template: &template,
        ranges: &ranges,
        style,
        indent: *indent,
    };
    let (mut new_lines, mut regions, mut holes) = (Vec::new(), Vec::new(), Vec::new());
    let (mut old_start, mut new_start) = (0, 0);
    let ends = (lines.len(), ranges.len());
    for &(old, new) in runs[0].pairs.iter().chain([&ends]) {
        for line in line_writer.replace(&lines[old_start..old], new_start..new)? {
            new_lines.push(line.text.into());
            holes.extend(line.holes);
        }
        regions.extend_from_slice(&ranges[new_start..new]);
        new_lines.extend(lines.get(old).cloned());
        (old_start, new_start) = (old + 1, new + 1);
    }
    Ok(Rewrite {
        lines: new_lines,
        template,
        regions,
        holes,
    })
}

/// Refuses unless the same expected lines match the same printed ones in every run.
fn align_runs(
    writer: &ExpectationWriter<'_>,
    lines: &[Bytes],
    indent: u8,
    step: usize,
) -> Result<Vec<Alignment>, Refusal> {
    let time = TimeLimit::new(ALIGNING_LIMIT);
    let mut runs = Vec::new();
    for sample in writer.samples.iter() {
        let printout = Printout::of(lines, indent, step, &sample.result.observation);
        runs.push(printout.ok_or(Refusal::StepsNeverRan)?.align(&time));
    }
    time.check().map_err(|_| Refusal::TooIntricate)?;
    let first = &runs[0];
    if runs
        .iter()
        .any(|run| run.printed.len() != first.printed.len())
    {
        return Err(TranscriptRefusal::LinesMove.into());
    }
    let matched = |run: &Alignment| -> Vec<usize> { run.pairs.iter().map(|pair| pair.0).collect() };
    if runs.iter().any(|run| matched(run) != matched(first)) {
        return Err(Refusal::HoldsSometimes);
    }
    if runs.iter().any(|run| run.pairs != first.pairs) {
        return Err(TranscriptRefusal::LinesMove.into());
    }
    Ok(runs)
}

/// Reads the edited transcript as a runner would, and judges every run by it.
fn confirm(
    writer: &ExpectationWriter<'_>,
    outputs: &BTreeMap<usize, Vec<Bytes>>,
) -> Result<(), Refusal> {
    let edited = writer.editor.edited();
    let old_steps = &writer.samples.first().result.case.steps;
    if edited.is_broken() || edited.steps.len() != old_steps.len() {
        return Err(Refusal::Inexpressible);
    }
    for sample in writer.samples.iter() {
        let outcomes = judge(&edited, &sample.result.observation);
        let holds = |step: &usize| outcomes.get(*step).is_some_and(|one| one.holds);
        if !outputs.keys().all(holds) {
            return Err(TranscriptRefusal::TooLong.into());
        }
    }
    Ok(())
}
