//! `casebook bless`.

use anyhow::Result;

use super::args::BlessArgs;
use super::settings::Selected;
use super::{ExitStatus, console, settings};
use crate::author::{CaseChange, Proposal, Request, apply, propose};
use crate::corpus::CaseRef;
use crate::record::MemoryWriter;
use crate::report::{ReportFormat, edit_lines};
use crate::run::{CaseResult, Plan, RunInfo, Status};
use crate::sandbox::CancelToken;
use crate::text::visible;

pub fn bless(args: &BlessArgs, cancel: &CancelToken) -> Result<ExitStatus> {
    let Selected {
        project,
        corpus,
        cases,
    } = args.select.resolve()?;
    corpus.check_writable()?;
    let known = args.known.policy(&project, Some(&corpus))?;
    let options = args.sandbox.options(&project, &cases)?;
    let named = args.binary.named(&project)?.for_cases(&cases);
    let target = named.target(&known, &corpus, &options.env, cancel)?;
    let info = RunInfo::new(&corpus, &target.binary, &cases, None);
    let plan = Plan::new(corpus, cases, target, options);
    settings::announce(&plan)?;
    let mut memory = MemoryWriter::begin(&plan.corpus.folder, &info);
    let mut still_failing = false;
    let mut changed_in_vain = Vec::new();
    for case_ref in plan.cases.iter().take_while(|_| !cancel.is_cancelled()) {
        let mut result = plan.run_once(case_ref.load(), cancel);
        let was_edited =
            !is_fine(&result) && bless_case(&plan, case_ref, &result, args.yes, cancel)?;
        if was_edited {
            result = plan.run_once(case_ref.load(), cancel);
        }
        if was_edited || is_fine(&result) {
            let entry = ReportFormat::Text.entry(0, &result, console::is_coloured());
            console::print(&entry)?;
        }
        still_failing |= !is_fine(&result);
        if was_edited && !result.status.held() && result.status.has_verdict() {
            changed_in_vain.push(visible(&case_ref.name));
        }
        memory.add(&result);
    }
    if let Some(warning) = memory.commit() {
        console::note(warning);
    }
    for name in changed_in_vain {
        console::print(&format!("bless changed {name}, but it still fails\n"))?;
    }
    Ok(ExitStatus::found_if(still_failing))
}

fn is_fine(result: &CaseResult) -> bool {
    matches!(result.status, Status::Pass | Status::Skipped)
}

/// Shows what would change, asks, and writes it. Gives whether anything was written.
fn bless_case(
    plan: &Plan,
    case_ref: &CaseRef,
    result: &CaseResult,
    yes: bool,
    cancel: &CancelToken,
) -> Result<bool> {
    let name = visible(&case_ref.name);
    if result.status.held() {
        let reason = result.reason().unwrap_or_default();
        console::print(&format!("{name} {reason}\n"))?;
        return Ok(false);
    }
    let proposal = match propose(plan, result, &Request::BlessAll, cancel) {
        Ok(proposal) => proposal,
        Err(refusal) => {
            let cause = result.first_failure().unwrap_or_default();
            let text = format!("{name} is not blessed: {refusal}\n    {cause}\n");
            console::print(&text)?;
            return Ok(false);
        }
    };
    console::print(&preview(plan, case_ref, &proposal))?;
    for caveat in &proposal.caveats {
        console::note(format!("{}: {caveat}", case_ref.name));
    }
    if proposal.edits.is_empty() || cancel.is_cancelled() || !(yes || is_approved(cancel)?) {
        return Ok(false);
    }
    let change = CaseChange {
        case_ref: case_ref.clone(),
        edits: proposal.edits,
    };
    if let Err(error) = apply(&[change]) {
        console::note(error);
        return Ok(false);
    }
    Ok(true)
}

fn preview(plan: &Plan, case_ref: &CaseRef, proposal: &Proposal) -> String {
    let folder = plan.corpus.relative_folder().join(case_ref.folder_name());
    let mut lines = Vec::new();
    for refused in &proposal.refused {
        let (at, refusal) = (&refused.place.at, &refused.refusal);
        let place = format!("{}/{at}", visible(case_ref.folder_name()));
        let place = place.trim_start_matches('/');
        lines.push(format!("{place} is not blessed: {refusal}"));
    }
    for edit in &proposal.edits {
        let path = edit.file.under(&folder);
        lines.push(format!("{}:", visible(path.as_os_str().as_encoded_bytes())));
        lines.extend(edit_lines(edit));
    }
    lines.join("\n") + "\n"
}

fn is_approved(cancel: &CancelToken) -> Result<bool> {
    if console::can_ask() {
        return console::confirm("Write this?", cancel);
    }
    console::note("nothing was written; pass --yes to write this");
    Ok(false)
}
