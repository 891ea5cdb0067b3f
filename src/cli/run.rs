//! `casebook`, `casebook --list` and `casebook run`.

use std::sync::Arc;

use anyhow::{Result, bail};
use parking_lot::Mutex;

use super::args::RunArgs;
use super::outputs::Outputs;
use super::{Exit, console, settings};
use crate::binary::BinaryRequest;
use crate::case::{CaseRef, Corpus};
use crate::explorer::Source;
use crate::record::{Draft, Memory};
use crate::report::{Format, Heading};
use crate::run::{Baseline, Options, Plan, RunInfo};
use crate::sandbox::CancelToken;
use crate::text::{count, visible};

struct Chosen {
    corpus: Arc<Corpus>,
    /// Before sharding.
    selection: Vec<CaseRef>,
    cases: Vec<CaseRef>,
}

/// Sharding comes before `--failed`, so that one shard's run cannot move cases between the others.
fn choose(args: &RunArgs) -> Result<Chosen> {
    let (corpus, selection) = args.select.resolve()?;
    let mut cases = args
        .shard
        .map_or_else(|| selection.clone(), |shard| shard.take(&selection));
    if args.failed {
        let latest = Memory::of(&corpus.folder)
            .map(|memory| memory.statuses())
            .unwrap_or_default();
        cases.retain(|case| {
            latest
                .get(&case.name)
                .is_some_and(|remembered| remembered.status.fails_the_run())
        });
        if cases.is_empty() && args.shard.is_none() {
            bail!("no selected case failed when it last ran; leave out --failed to run them all");
        }
    }
    Ok(Chosen {
        corpus,
        selection,
        cases,
    })
}

pub fn list(args: &RunArgs) -> Result<Exit> {
    let names: String = choose(args)?
        .cases
        .iter()
        .map(|case| visible(&case.name) + "\n")
        .collect();
    console::print(&names).map(|()| Exit::AsExpected)
}

pub fn explore(args: &RunArgs, watch: bool, cancel: &CancelToken) -> Result<Exit> {
    if !super::has_screen() {
        bail!("--watch opens the explorer, which needs a terminal; use `casebook run` without it");
    }
    let Chosen { corpus, cases, .. } = choose(args)?;
    let request = args.binary.request();
    // With no binary at all the cases can still be browsed, but one that was named must be there.
    let binary = if request == BinaryRequest::Default {
        request.resolve(cancel).ok()
    } else {
        Some(settings::resolve_binary(&request, cancel)?)
    };
    let known = args.known.policy();
    known.check()?;
    let is_everything = args.select.names.is_empty()
        && args.select.tags.is_empty()
        && !args.failed
        && args.shard.is_none();
    let source = Source::Corpus {
        cases,
        is_everything,
    };
    settings::explore(
        source,
        Some(corpus),
        binary.into_iter().collect(),
        args.options(),
        known,
        watch,
        cancel,
    )
}

pub fn run(args: &RunArgs, cancel: &CancelToken) -> Result<Exit> {
    let Chosen {
        corpus,
        selection,
        cases,
    } = choose(args)?;
    let mut target = settings::target(&args.binary, &args.known.policy(), &corpus, cancel)?;
    let names_the_binary = args.report.record.is_some()
        || args.report.junit.is_some()
        || matches!(args.report.format, Some(Format::Json | Format::Markdown));
    if names_the_binary && target.binary.version.is_none() {
        target.binary.ask_version(cancel);
    }
    let info = RunInfo::new(&corpus, &target.binary, &selection, args.shard);
    let options = Options {
        snapshots: args.report.record.is_some(),
        ..args.options()
    };
    let baseline = args
        .write_known_failures
        .as_deref()
        .map(Baseline::open)
        .transpose()?;
    let plan = settings::plan(corpus, cases, vec![target], options)?;
    console::note(format!(
        "running {} from {}",
        count(plan.cases.len(), "case"),
        plan.corpus.label()
    ));
    let outputs = Outputs::open(
        &args.report,
        Heading {
            info: &info,
            cases: plan.cases.len(),
        },
    )?;
    let (outputs, baseline) = execute(&plan, &info, outputs, baseline, cancel);

    let has_failures = outputs.tally.failed > 0;
    let exit = outputs.finish(Vec::new());
    if let Some((baseline, path)) = baseline.zip(args.write_known_failures.as_ref()) {
        baseline.write()?;
        console::note(format!(
            "wrote {0}; pass --known-failures {0} to expect these failures",
            path.display()
        ));
    } else if has_failures && super::has_screen() {
        let flags = settings::verdict_flags(&plan.options, &args.known.policy());
        let words: Vec<&str> = ["--failed"]
            .into_iter()
            .chain(flags.iter().map(String::as_str))
            .collect();
        console::note(format!(
            "to look into the failures: {}",
            settings::command_line(&words, &args.binary, &args.select.corpus)
        ));
    }
    exit
}

/// Feeds each result to the outputs, the list being written, and the memory between runs.
fn execute<'a>(
    plan: &Plan,
    info: &RunInfo,
    outputs: Outputs<'a>,
    baseline: Option<Baseline>,
    cancel: &CancelToken,
) -> (Outputs<'a>, Option<Baseline>) {
    let progress = console::progress(plan.cases.len());
    let pen = outputs.pen();
    let readers = Mutex::new((outputs, baseline, Draft::begin(&plan.corpus.folder, info)));
    plan.for_each_case(cancel, &|case, results| {
        let Some(result) = results.first() else {
            return;
        };
        // Explaining a failure can take a while, which the other workers need not wait for.
        let entry = pen(case, result);
        let (outputs, baseline, memory) = &mut *readers.lock();
        if let Some(baseline) = baseline {
            baseline.add(result);
        }
        memory.add(result);
        if progress.is_hidden() {
            return outputs.add(case, result, entry);
        }
        progress.suspend(|| outputs.add(case, result, entry));
        progress.set_message(outputs.tally.to_string());
        progress.inc(1);
    });
    progress.finish_and_clear();
    let (outputs, baseline, memory) = readers.into_inner();
    memory.commit();
    (outputs, baseline)
}
