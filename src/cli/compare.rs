//! `casebook compare`.

use anyhow::{Result, anyhow, ensure};
use parking_lot::Mutex;

use super::args::CompareArgs;
use super::{Exit, console, settings};
use crate::binary::BinaryRequest;
use crate::compare::compare_case;
use crate::explorer::{Launch, Source};
use crate::report::Comparison;
use crate::run::{Gap, Job, KnownPolicy, Plan, Target};
use crate::sandbox::CancelToken;

pub fn compare(args: &CompareArgs, cancel: &CancelToken) -> Result<Exit> {
    ensure!(
        (2..=8).contains(&args.bin.len()),
        "compare takes two to eight binaries: --bin A --bin B"
    );
    let (corpus, cases) = args.select.resolve()?;
    let mut binaries = Vec::new();
    for named in &args.bin {
        let request = BinaryRequest::parse(named);
        binaries.push(settings::resolve_binary(&request, cancel)?);
    }
    let options = args.sandbox.options();
    if super::has_screen() && args.format.is_none() {
        let source = Source::Corpus {
            cases,
            is_everything: false,
        };
        // A known failure is still a failure when binaries are set side by side.
        let launch = Launch {
            corpus: Some(corpus),
            binaries,
            ..settings::launch(source, options, KnownPolicy::Off)
        };
        return settings::explore(launch, cancel);
    }
    for binary in &mut binaries {
        binary.ask_version(cancel);
    }
    let others = binaries[1..].iter().cloned().map(Target::from);
    let plan = Plan::new(corpus, cases, binaries[0].clone().into(), options).with_targets(others);
    settings::announce(&plan)?;

    let progress = console::progress(plan.cases.len());
    let format = args.format.unwrap_or_default();
    let comparison = Mutex::new(Comparison::new(format, binaries));
    let work = |job: &Job<'_>| format.entry(&job.case.name, &compare_case(job));
    plan.for_each_case(cancel, work, |_, entry| {
        comparison.lock().add(entry);
        progress.inc(1);
    });
    progress.finish_and_clear();
    let comparison = comparison.into_inner();
    for text in comparison.pieces() {
        let text = text.map_err(|error| {
            anyhow!("cannot hold the report in TMPDIR: {error}; make room there")
        })?;
        console::print(&text)?;
    }
    if plan.binary_changed() {
        console::note(Gap::BinaryChanged);
    }
    Ok(Exit::unless(
        comparison.differing() > 0 || plan.binary_changed(),
    ))
}
