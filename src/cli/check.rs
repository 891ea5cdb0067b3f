//! `casebook check`.

use anyhow::Result;
use parking_lot::Mutex;

use super::args::CheckArgs;
use super::{Exit, console, settings};
use crate::author::{
    Finding, clone_findings, corpus_findings, idle_finding, ignored_files, lint, run_findings,
};
use crate::report::finding_lines;
use crate::run::{KnownPolicy, Plan, Status};
use crate::sandbox::CancelToken;
use crate::text::count;

pub fn check(args: &CheckArgs, cancel: &CancelToken) -> Result<Exit> {
    let (corpus, cases) = args.select.resolve()?;
    let mut from_runs = vec![Vec::new(); cases.len()];
    if args.run {
        let target = settings::target(&args.binary, &KnownPolicy::Automatic, &corpus, cancel)?;
        from_runs = run_all(
            &settings::plan(
                corpus.clone(),
                cases.clone(),
                vec![target],
                args.sandbox.options(),
            )?,
            cancel,
        );
    }
    let general = if args.select.names.is_empty() {
        corpus_findings(&corpus, cancel)
    } else {
        Vec::new()
    };
    let ignored = ignored_files(&corpus, cancel);
    let folder = corpus.relative_folder();
    console::print(
        &general
            .iter()
            .map(|finding| finding_lines(folder, None, finding))
            .collect::<String>(),
    )?;
    let (mut mistakes, mut total) = (0, general.len());
    for (place, from_run) in cases
        .iter()
        .zip(from_runs)
        .take_while(|_| !cancel.is_cancelled())
    {
        let case = place.load();
        let findings = [
            lint(&case),
            clone_findings(place, &case, &ignored),
            from_run,
        ]
        .concat();
        mistakes += findings
            .iter()
            .filter(|finding| finding.issue.is_mistake())
            .count();
        total += findings.len();
        console::print(
            &findings
                .iter()
                .map(|finding| finding_lines(&folder.join(&case.name), Some(&case), finding))
                .collect::<String>(),
        )?;
    }
    if !cancel.is_cancelled() {
        console::print(&format!(
            "check: {}, {}, {}\n",
            count(cases.len(), "case"),
            count(mistakes, "mistake"),
            count(total - mistakes, "note")
        ))?;
    }
    Ok(Exit::unless(mistakes > 0))
}

fn run_all(plan: &Plan, cancel: &CancelToken) -> Vec<Vec<Finding>> {
    let (progress, findings) = (
        console::progress(plan.cases.len()),
        Mutex::new(vec![Vec::new(); plan.cases.len()]),
    );
    plan.for_each_case(cancel, &|case, results| {
        for result in results {
            // What a known failure left undone says nothing about the case.
            let mut found = if result.status == Status::Xfail {
                Vec::new()
            } else {
                run_findings(&result)
            };
            found.extend(idle_finding(plan, &result.case, cancel));
            findings.lock()[case] = found;
        }
        progress.inc(1);
    });
    progress.finish_and_clear();
    findings.into_inner()
}
