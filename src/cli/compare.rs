//! `casebook compare`.

use anyhow::{Result, ensure};
use parking_lot::Mutex;

use super::args::CompareArgs;
use super::{Exit, console, settings};
use crate::binary::BinaryRequest;
use crate::compare::compare_case;
use crate::explorer::{Launch, Source};
use crate::report::Comparison;
use crate::run::{KnownPolicy, Plan, Target};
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
    let comparison = Mutex::new(Comparison::new(binaries));
    plan.for_each_case(cancel, compare_case, |index, compared| {
        comparison.lock().add(&plan.cases[index].name, compared);
        progress.inc(1);
    });
    progress.finish_and_clear();
    let comparison = comparison.into_inner();
    console::print(&comparison.render(args.format.unwrap_or_default()))?;
    Ok(Exit::unless(comparison.differing() > 0))
}
