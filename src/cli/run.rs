//! `casebook`, `casebook --list` and `casebook run`.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, bail};

use super::args::RunArgs;
use super::outputs::Outputs;
use super::{Exit, console, settings};
use crate::case::{CaseRef, Corpus};
use crate::explorer::{self, Launch, Source};
use crate::record::Memory;
use crate::report::{Format, Heading};
use crate::run::{Baseline, Options, Plan, RunInfo};
use crate::sandbox::Cancel;
use crate::subject::Request;
use crate::text::{count, shell_line, visible};

/// The selection, before it is sharded.
fn selected(args: &RunArgs) -> Result<(Arc<Corpus>, Vec<CaseRef>)> {
    let (corpus, mut cases) = args.select.resolve()?;
    if args.failed {
        let latest = Memory::of(&corpus.folder).map(|memory| memory.statuses()).unwrap_or_default();
        cases.retain(|case| latest.get(&case.name).is_some_and(|remembered| remembered.status.fails_the_run()));
        if cases.is_empty() {
            bail!("no selected case failed when it last ran; leave out --failed to run them all");
        }
    }
    Ok((corpus, cases))
}

fn sharded(args: &RunArgs, cases: Vec<CaseRef>) -> Vec<CaseRef> {
    match args.shard {
        Some(shard) => shard.take(cases),
        None => cases,
    }
}

pub fn list(args: &RunArgs) -> Result<Exit> {
    let names: String = sharded(args, selected(args)?.1).iter().map(|case| visible(&case.name) + "\n").collect();
    console::print(&names).map(|()| Exit::AsExpected)
}

pub fn explore(args: &RunArgs, watch: bool, cancel: &Cancel) -> Result<Exit> {
    if !super::has_screen() {
        bail!("--watch opens the explorer, which needs a terminal; use `casebook run` without it");
    }
    let (corpus, cases) = selected(args)?;
    let request = args.binary.request();
    // With no binary at all the cases can still be browsed, but one that was named must be there.
    let subject = if request == Request::Default {
        request.resolve(cancel).ok()
    } else {
        Some(settings::subject(&request, cancel)?)
    };
    let known = args.known.policy();
    known.check()?;
    let is_everything =
        args.select.names.is_empty() && args.select.tags.is_empty() && !args.failed && args.shard.is_none();
    let source = Source::Corpus { cases: sharded(args, cases), is_everything };
    explorer::explore(
        Launch {
            source,
            corpus: Some(corpus),
            subjects: subject.into_iter().collect(),
            known,
            options: args.options(),
            watch,
        },
        cancel,
    )?;
    Ok(Exit::AsExpected)
}

pub fn run(args: &RunArgs, cancel: &Cancel) -> Result<Exit> {
    let (corpus, cases) = selected(args)?;
    let mut target = settings::target(&args.binary, &args.known.policy(), &corpus, cancel)?;
    let names_the_binary = args.report.record.is_some()
        || args.report.junit.is_some()
        || matches!(args.report.format, Some(Format::Json | Format::Markdown));
    if names_the_binary && target.subject.version.is_none() {
        target.subject.ask_version(cancel);
    }
    let info = RunInfo::new(&corpus, &target.subject, &cases, args.shard);
    let options = Options { snapshots: args.report.record.is_some(), ..args.options() };
    let baseline = args.write_known_failures.as_deref().map(Baseline::open).transpose()?;
    let plan = settings::plan(corpus, sharded(args, cases), vec![target], options)?;
    console::note(format!("running {} from {}", count(plan.cases.len(), "case"), plan.corpus.label()));
    let outputs = Outputs::open(&args.report, Heading { info: &info, cases: plan.cases.len() })?;
    let (outputs, baseline) = execute(&plan, &info, outputs, baseline, cancel);

    let has_failures = outputs.tally.failed > 0;
    let exit = outputs.finish(Vec::new());
    if let Some((baseline, path)) = baseline.zip(args.write_known_failures.as_ref()) {
        baseline.write()?;
        console::note(format!("wrote {0}; pass --known-failures {0} to expect these failures", path.display()));
    } else if has_failures && super::has_screen() {
        let given = [
            ("--bin", args.binary.bin.as_deref()),
            ("--cases", args.select.corpus.folder.as_deref().map(AsRef::as_ref)),
        ];
        let flags =
            given.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?.to_string_lossy()])).flatten();
        console::note(format!(
            "to look into the failures: {}",
            shell_line(["casebook".into(), "--failed".into()].into_iter().chain(flags))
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
    cancel: &Cancel,
) -> (Outputs<'a>, Option<Baseline>) {
    let progress = console::progress(plan.cases.len());
    let memory = Memory::of(&plan.corpus.folder).and_then(|memory| memory.begin(info));
    let readers = Mutex::new((outputs, baseline, memory));
    plan.for_each_case(cancel, &|case, results| {
        let Some(result) = results.first() else { return };
        let (outputs, baseline, memory) = &mut *readers.lock().unwrap_or_else(PoisonError::into_inner);
        baseline.iter_mut().for_each(|baseline| baseline.add(result));
        memory.iter_mut().for_each(|memory| memory.add(result));
        let due = outputs.add(case, result);
        if progress.is_hidden() {
            return outputs.print(&due);
        }
        progress.set_message(outputs.tally.to_string());
        progress.inc(1);
        progress.suspend(|| outputs.print(&due));
    });
    progress.finish_and_clear();
    let (outputs, baseline, memory) = readers.into_inner().unwrap_or_else(PoisonError::into_inner);
    if let Some(Err(error)) = memory.map(|memory| memory.commit()) {
        console::note(format!("these results will not be remembered: {error}"));
    }
    (outputs, baseline)
}
