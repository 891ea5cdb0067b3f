//! `casebook compare`.

use anyhow::{Result, ensure};
use parking_lot::Mutex;

use super::args::CompareArgs;
use super::{Exit, console, settings};
use crate::compare::differences;
use crate::explorer::Source;
use crate::report::Comparison;
use crate::run::{KnownPolicy, Target};
use crate::sandbox::Cancel;
use crate::subject::{Request, Subject};

pub fn compare(args: &CompareArgs, cancel: &Cancel) -> Result<Exit> {
    ensure!(
        (2..=8).contains(&args.bin.len()),
        "compare takes two to eight binaries: --bin A --bin B"
    );
    let (corpus, cases) = args.select.resolve()?;
    let mut subjects: Vec<Subject> = args
        .bin
        .iter()
        .map(|named| settings::subject(&Request::parse(named), cancel))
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
            subjects,
            options,
            known,
            false,
            cancel,
        );
    }
    subjects
        .iter_mut()
        .for_each(|subject| subject.ask_version(cancel));
    let targets = subjects
        .iter()
        .map(|subject| Target {
            subject: subject.clone(),
            ..Target::default()
        })
        .collect();
    let plan = settings::plan(corpus, cases, targets, options)?;
    let (progress, comparison) = (
        console::progress(plan.cases.len()),
        Mutex::new(Comparison::new(subjects)),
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
