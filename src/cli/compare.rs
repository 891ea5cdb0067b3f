//! `casebook compare`.

use anyhow::{Result, ensure};
use parking_lot::Mutex;

use super::args::CompareArgs;
use super::{Exit, console, settings};
use crate::binary::{Binary, BinaryRequest};
use crate::compare::differences;
use crate::explorer::Source;
use crate::report::Comparison;
use crate::run::{KnownPolicy, Target};
use crate::sandbox::CancelToken;

pub fn compare(args: &CompareArgs, cancel: &CancelToken) -> Result<Exit> {
    ensure!(
        (2..=8).contains(&args.bin.len()),
        "compare takes two to eight binaries: --bin A --bin B"
    );
    let (corpus, cases) = args.select.resolve()?;
    let mut binaries: Vec<Binary> = args
        .bin
        .iter()
        .map(|named| settings::resolve_binary(&BinaryRequest::parse(named), cancel))
        .collect::<Result<_>>()?;
    // A known failure is still a failure when binaries are set side by side.
    let (known, options) = (KnownPolicy::Off, args.sandbox.options());
    if super::has_screen() && args.format.is_none() {
        let source = Source::Corpus {
            cases,
            is_everything: false,
        };
        return settings::explore(
            source,
            Some(corpus),
            binaries,
            options,
            known,
            false,
            cancel,
        );
    }
    binaries
        .iter_mut()
        .for_each(|binary| binary.ask_version(cancel));
    let targets = binaries
        .iter()
        .map(|binary| Target {
            binary: binary.clone(),
            ..Target::default()
        })
        .collect();
    let plan = settings::plan(corpus, cases, targets, options)?;
    let (progress, comparison) = (
        console::progress(plan.cases.len()),
        Mutex::new(Comparison::new(binaries)),
    );
    plan.for_each_case(cancel, &|case, results| {
        let found = differences(&plan, &results, cancel);
        let statuses = results.iter().map(|result| result.status).collect();
        comparison
            .lock()
            .add(plan.cases[case].name.clone(), statuses, found);
        progress.inc(1);
    });
    progress.finish_and_clear();
    let comparison = comparison.into_inner();
    console::print(&comparison.render(args.format.unwrap_or_default()))?;
    Ok(Exit::unless(comparison.differing() > 0))
}
