//! `casebook bless`.

use anyhow::Result;

use super::args::BlessArgs;
use super::{Exit, console, settings};
use crate::author::{Amendment, Edit, apply};
use crate::case::CaseRef;
use crate::record::Draft;
use crate::report::{Format, Heading, edit_lines, inert};
use crate::run::{CaseResult, Plan, RunInfo, Status};
use crate::sandbox::CancelToken;
use crate::text::visible;

pub fn bless(args: &BlessArgs, cancel: &CancelToken) -> Result<Exit> {
    let (corpus, cases) = args.select.resolve()?;
    corpus.check_writable()?;
    let target = settings::target(&args.binary, &args.known.policy(), &corpus, cancel)?;
    let info = RunInfo::new(&corpus, &target.binary, &cases, None);
    let plan = settings::plan(corpus, cases, vec![target], args.sandbox.options())?;
    let mut memory = Draft::begin(&plan.corpus.folder, &info);
    let mut still_failing = false;
    for place in plan.cases.iter().take_while(|_| !cancel.is_cancelled()) {
        let mut result = plan.try_case(place.load(), cancel);
        let is_mended =
            result.status != Status::Pass && mend(&plan, place, &result, &info, args.yes, cancel)?;
        if is_mended {
            result = plan.try_case(place.load(), cancel);
        }
        if is_mended || result.status == Status::Pass {
            console::print(&Format::Text.entry(
                &Heading {
                    info: &info,
                    cases: 1,
                },
                0,
                &result,
                console::is_coloured(),
            ))?;
        }
        still_failing |= result.status != Status::Pass;
        memory.add(&result);
    }
    memory.commit();
    Ok(Exit::unless(still_failing))
}

/// Gives whether anything was written.
fn mend(
    plan: &Plan,
    place: &CaseRef,
    result: &CaseResult,
    info: &RunInfo,
    yes: bool,
    cancel: &CancelToken,
) -> Result<bool> {
    let (edits, mut lines) = propose(plan, result, info, cancel);
    for edit in &edits {
        lines.push(format!(
            "{}:",
            visible(
                edit.file
                    .under(&plan.corpus.relative_folder().join(&place.name))
                    .as_os_str()
                    .as_encoded_bytes()
            )
        ));
        lines.extend(edit_lines(edit));
    }
    console::print(&inert(&(lines.join("\n") + "\n")))?;
    if edits.is_empty() || cancel.is_cancelled() {
        return Ok(false);
    } else if !yes && !console::can_ask() {
        console::note("nothing was written; pass --yes to write this");
        return Ok(false);
    } else if !yes && !console::confirm("Write this?", cancel)? {
        return Ok(false);
    }
    Ok(apply(&place.folder, &edits).map_err(console::note).is_ok())
}

/// The edits, and a line for each thing that is not blessed.
fn propose(
    plan: &Plan,
    result: &CaseResult,
    info: &RunInfo,
    cancel: &CancelToken,
) -> (Vec<Edit>, Vec<String>) {
    let name = visible(&result.case.name);
    if let Err(refusal) = crate::author::check_trustworthy(result) {
        return (
            Vec::new(),
            vec![
                format!("{name} is not blessed: {refusal}"),
                format!("    {}", result.cause().unwrap_or_default()),
            ],
        );
    } else if result.status.held() {
        return (
            Vec::new(),
            vec![format!("{name} {}", result.reason().unwrap_or_default())],
        );
    }
    let again = plan.try_case((*result.case).clone(), cancel);
    // Set beside a run that went otherwise, every word would seem to vary.
    let exits = |run: &CaseResult| {
        run.observation
            .steps
            .iter()
            .map(|step| step.exit.clone())
            .collect::<Vec<_>>()
    };
    if again.observation.halt.is_some() || exits(&again) != exits(result) {
        return (
            Vec::new(),
            vec![format!(
                "{name} is not blessed: a second run ended differently"
            )],
        );
    }
    let mut amendment = Amendment::new(result, &info.binary.path, Some(&again));
    let refused = result
        .mismatches()
        .filter_map(|outcome| {
            Some(format!(
                "{name}/{} is not blessed: {}",
                outcome.expectation.at,
                amendment.bless(outcome).err()?
            ))
        })
        .collect();
    (amendment.edits(), refused)
}
