//! `casebook compare`.

use anyhow::{Result, anyhow, ensure};
use parking_lot::Mutex;

use super::args::CompareArgs;
use super::binaries::NamedBinary;
use super::settings::Selected;
use super::{ExitStatus, console, settings};
use crate::compare::{Criterion, compare_case, never_runs_binary};
use crate::explorer::{Launch, Source};
use crate::report::Comparison;
use crate::run::{Gap, Job, KnownPolicy, Plan, Target};
use crate::sandbox::CancelToken;
use crate::text::count;

pub fn compare(args: &CompareArgs, cancel: &CancelToken) -> Result<ExitStatus> {
    ensure!(
        (2..=8).contains(&args.bin.len()),
        "compare takes two to eight binaries: --bin A --bin B"
    );
    let Selected {
        project,
        corpus,
        cases,
    } = args.select.resolve()?;
    if let Some(notice) = corpus.skipped_notice() {
        console::note(notice);
    }
    let mut binaries = Vec::new();
    let wrapper = args.wrapper.find(&project)?;
    for name in &args.bin {
        let named = NamedBinary::typed(name, wrapper.clone(), &project);
        binaries.push(named.resolve(&corpus, cancel)?);
    }
    let options = args.sandbox.options(&project, &cases)?;
    let criterion = if args.verdicts_only {
        Criterion::Verdicts
    } else {
        Criterion::AnyDifference
    };
    if super::has_screen() && args.format.is_none() {
        let source = Source::Corpus {
            cases,
            is_everything: false,
        };
        // A known failure is still a failure when binaries are set side by side.
        let mut verdict_flags = args.sandbox.verdict_flags();
        verdict_flags.extend(args.wrapper.flag(wrapper.as_ref()));
        verdict_flags.extend(KnownPolicy::Off.flag());
        let launch = Launch {
            corpus: Some(corpus),
            binaries,
            criterion,
            ..settings::launch(source, &project, options, KnownPolicy::Off, verdict_flags)
        };
        return settings::explore(launch, cancel);
    }
    for binary in &mut binaries {
        binary.ask_version(&options.env, corpus.root(), cancel);
    }
    let others = binaries[1..].iter().cloned().map(Target::from);
    let plan = Plan::new(corpus, cases, binaries[0].clone().into(), options).with_targets(others);
    settings::announce(&plan)?;

    let progress = console::progress(plan.cases.len());
    let format = args.format.unwrap_or_default();
    let comparison = Mutex::new(Comparison::new(format, criterion, binaries));
    let work = |job: &Job<'_>| format.entry(&job.case.name, &compare_case(job, criterion));
    plan.for_each_case(cancel, work, |_, entry| {
        comparison.lock().add(entry);
        progress.inc(1);
    });
    progress.finish_and_clear();
    let mut comparison = comparison.into_inner();
    if comparison.unfinished() > 0 {
        let cases = count(comparison.unfinished(), "case");
        comparison.gaps.push(format!("{cases} did not finish"));
    }
    if comparison.is_all_skipped() {
        comparison
            .gaps
            .push("every case was skipped, so nothing was compared".to_owned());
    }
    if plan.binary_changed() {
        comparison.gaps.push(Gap::BinaryChanged.to_string());
    }
    for text in comparison.pieces() {
        let text = text.map_err(|error| {
            anyhow!("cannot hold the report in TMPDIR: {error}; make room there")
        })?;
        console::print(&text)?;
    }

    if comparison.gaps.is_empty() && never_runs_binary(&plan, cancel) {
        let name = plan.first_target().binary.file_name();
        console::note(format!(
            "no case runs `{name}` from PATH, so the binaries were not compared; \
             give the first one the name that the cases call, and call it without a folder"
        ));
    }
    Ok(ExitStatus::found_if(
        comparison.differing() > 0 || !comparison.gaps.is_empty(),
    ))
}
