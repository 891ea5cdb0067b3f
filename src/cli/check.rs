//! `casebook check`.

use std::path::Path;

use anyhow::Result;
use parking_lot::Mutex;

use super::args::CheckArgs;
use super::settings::Selected;
use super::{ExitStatus, console, settings};
use crate::author::{Linter, check_by_running, corpus_findings};
use crate::case::Case;
use crate::format::Finding;
use crate::report::finding_lines;
use crate::run::{Gap, KnownPolicy, Plan};
use crate::sandbox::CancelToken;
use crate::text::count;

pub fn check(args: &CheckArgs, cancel: &CancelToken) -> Result<ExitStatus> {
    let Selected {
        project,
        corpus,
        cases,
    } = args.select.resolve()?;
    let mut from_runs = vec![Vec::new(); cases.len()];
    if args.run {
        let options = args.sandbox.options(&project, &cases)?;
        let named = args.binary.named(&project)?.for_cases(&cases);
        let target = named.target(&KnownPolicy::Automatic, &corpus, &options.env, cancel)?;
        let plan = Plan::new(corpus.clone(), cases.clone(), target, options);
        settings::announce(&plan)?;
        from_runs = run_all(&plan, cancel);
        if plan.binary_changed() {
            console::note(Gap::BinaryChanged);
        }
    }
    let folder = corpus.relative_folder();
    let mut totals = Totals::default();
    if args.select.names.is_empty() {
        totals.print(folder, None, &corpus_findings(&corpus, cancel))?;
        for notice in corpus.skipped_file_notices() {
            console::note(notice);
        }
    } else if let Some(notice) = corpus.skipped_notice() {
        console::note(notice);
    }
    let linter = Linter::of(&corpus, cancel);
    for (case_ref, from_run) in cases.iter().zip(from_runs) {
        if cancel.is_cancelled() {
            return Ok(ExitStatus::Interrupted);
        }
        let case = case_ref.load();
        let mut findings = linter.findings(case_ref, &case);
        findings.extend(from_run);
        totals.print(&folder.join(case_ref.folder_name()), Some(&case), &findings)?;
    }
    console::print(&format!(
        "check: {}, {}, {}\n",
        count(cases.len(), "case"),
        count(totals.mistakes, "mistake"),
        count(totals.notes, "note")
    ))?;
    Ok(ExitStatus::found_if(totals.mistakes > 0))
}

#[derive(Default)]
struct Totals {
    mistakes: usize,
    notes: usize,
}

impl Totals {
    /// Prints the findings, and counts them.
    fn print(&mut self, folder: &Path, case: Option<&Case>, findings: &[Finding]) -> Result<()> {
        let mut text = String::new();
        for finding in findings {
            if finding.kind.is_mistake() {
                self.mistakes += 1;
            } else {
                self.notes += 1;
            }
            text += &finding_lines(folder, case, finding);
        }
        console::print(&text)
    }
}

/// The findings of each case, in the plan's order.
fn run_all(plan: &Plan, cancel: &CancelToken) -> Vec<Vec<Finding>> {
    let progress = console::progress(plan.cases.len());
    let findings = Mutex::new(vec![Vec::new(); plan.cases.len()]);
    plan.for_each_case(cancel, check_by_running, |index, found| {
        findings.lock()[index] = found;
        progress.inc(1);
    });
    progress.finish_and_clear();
    findings.into_inner()
}
