//! `casebook`, `casebook --list` and `casebook run`.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, bail};
use parking_lot::Mutex;

use super::args::RunArgs;
use super::outputs::Outputs;
use super::{Exit, clash, console, settings};
use crate::binary::BinaryRequest;
use crate::corpus::{CaseRef, Corpus};
use crate::explorer::{Launch, Source};
use crate::record::{Memory, MemoryWriter};
use crate::report::{Header, ReportFormat};
use crate::run::{
    CaseResult, Completeness, Gap, Job, KnownFailuresWriter, Options, Part, Plan, RunInfo,
};
use crate::sandbox::CancelToken;
use crate::text::{count, visible};

struct Chosen {
    corpus: Arc<Corpus>,
    /// Before sharding.
    selection: Vec<CaseRef>,
    cases: Vec<CaseRef>,
    /// The cases of this shard that `--failed` left out.
    left_out: Vec<CaseRef>,
}

/// Sharding comes before `--failed`, so that one shard's run cannot move cases between the others.
fn choose(args: &RunArgs) -> Result<Chosen> {
    let (corpus, selection) = args.select.resolve()?;
    if let Some(notice) = corpus.skipped_notice() {
        console::note(notice);
    }
    let mut cases = match args.shard {
        Some(shard) => shard.take(&selection),
        None => selection.clone(),
    };
    let mut left_out = Vec::new();
    if args.failed {
        let failed = match Memory::of(&corpus.folder) {
            Some(memory) => memory.failed(&selection)?,
            None => BTreeSet::new(),
        };
        if failed.is_empty() {
            bail!("no selected case failed when it last ran; leave out --failed to run them all");
        }
        (cases, left_out) = cases
            .into_iter()
            .partition(|case| failed.contains(&case.name));
    }
    if let Some(shard) = args.shard
        && cases.is_empty()
    {
        console::note(format!(
            "shard {shard} has no case to run; the other shards have them all"
        ));
    }
    Ok(Chosen {
        corpus,
        selection,
        cases,
        left_out,
    })
}

pub fn list(args: &RunArgs) -> Result<Exit> {
    let cases = choose(args)?.cases;
    let names: String = cases
        .iter()
        .map(|case| visible(&case.name) + "\n")
        .collect();
    console::print(&names)?;
    Ok(Exit::AsExpected)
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
    let launch = Launch {
        corpus: Some(corpus),
        binaries: binary.into_iter().collect(),
        watch,
        ..settings::launch(source, args.options(), known)
    };
    settings::explore(launch, cancel)
}

pub fn run(args: &RunArgs, cancel: &CancelToken) -> Result<Exit> {
    let chosen = choose(args)?;
    let mut target = settings::target(&args.binary, &args.known.policy(), &chosen.corpus, cancel)?;
    clash::check_run(args, &target.binary.path)?;
    if names_the_binary(args) && target.binary.version.is_none() {
        target.binary.ask_version(cancel);
    }
    let info = RunInfo::new(
        &chosen.corpus,
        &target.binary,
        &chosen.selection,
        args.shard,
    );
    let options = Options {
        snapshots: args.report.record.is_some(),
        ..args.options()
    };
    let known_list = match &args.write_known_failures {
        Some(path) => Some(KnownFailuresWriter::open(path)?),
        None => None,
    };
    let plan = Plan::new(chosen.corpus, chosen.cases, target, options);
    settings::announce(&plan)?;
    let cases = count(plan.cases.len(), "case");
    console::note(format!("running {cases} from {}", plan.corpus.label()));
    let header = Header {
        info: &info,
        cases: plan.cases.len(),
    };
    let mut readers = Readers {
        outputs: Outputs::open(&args.report, header)?,
        known_list,
        memory: MemoryWriter::begin(&plan.corpus.folder, &info),
    };
    execute(&plan, &mut readers, cancel);

    if let Some(warning) = readers.memory.commit() {
        console::note(warning);
    }
    let has_failures = readers.outputs.tally.failed > 0;
    let completeness = completeness(&plan, &info, &chosen.left_out);
    // A shard is not expected to be the whole run, so this is the one gap that it can have.
    let gaps = Vec::from_iter(completeness.binary_changed.then_some(Gap::BinaryChanged));
    for gap in &gaps {
        console::note(gap);
    }
    let exit = readers.outputs.finish(&completeness, &gaps);
    if let Some(known_list) = readers.known_list {
        known_list.write()?;
        let path = known_list.path().display();
        console::note(format!(
            "wrote {path}; pass --known-failures {path} to expect these failures"
        ));
    } else if has_failures && super::has_screen() {
        suggest_explorer(args);
    }
    exit
}

fn completeness(plan: &Plan, info: &RunInfo, left_out: &[CaseRef]) -> Completeness {
    let names = |cases: &[CaseRef]| cases.iter().map(|case| case.name.clone()).collect();
    let part = info.shard.map(|shard| Part {
        selection: info.selection.clone(),
        shard,
        cases: names(&plan.cases),
        left_out: names(left_out),
    });
    Completeness {
        parts: Vec::from_iter(part),
        binary_changed: plan.binary_changed(),
    }
}

/// Whether some output of this run says which binary it was.
fn names_the_binary(args: &RunArgs) -> bool {
    let report = &args.report;
    let format = report.format.unwrap_or_default();
    let is_in_report = matches!(format, ReportFormat::Json | ReportFormat::Markdown);
    is_in_report || report.record.is_some() || report.junit.is_some()
}

fn suggest_explorer(args: &RunArgs) {
    let flags = settings::verdict_flags(&args.options(), &args.known.policy());
    let mut words = vec!["--failed"];
    words.extend(flags.iter().map(String::as_str));
    let command = settings::command_line(&words, &args.binary, &args.select.corpus);
    console::note(format!("to look into the failures: {command}"));
}

/// All that takes in the results of a run.
struct Readers<'a> {
    outputs: Outputs<'a>,
    known_list: Option<KnownFailuresWriter>,
    memory: MemoryWriter,
}

struct Finished {
    result: CaseResult,
    /// Its entry in the report.
    entry: String,
}

fn execute(plan: &Plan, readers: &mut Readers<'_>, cancel: &CancelToken) {
    let progress = console::progress(plan.cases.len());
    let entry_writer = readers.outputs.entry_writer();
    let work = |job: &Job<'_>| {
        let result = job.run();
        if result.status.fails_the_run() {
            result.explain(job.cancel);
        }
        let entry = entry_writer.write(job.index, &result);
        Finished { result, entry }
    };
    let readers = Mutex::new(readers);
    plan.for_each_case(cancel, work, |index, Finished { result, entry }| {
        let mut readers = readers.lock();
        if let Some(known_list) = &mut readers.known_list {
            known_list.add(&result);
        }
        readers.memory.add(&result);
        if progress.is_hidden() {
            readers.outputs.add(index, &result, entry);
        } else {
            progress.suspend(|| readers.outputs.add(index, &result, entry));
            progress.set_message(readers.outputs.tally.to_string());
            progress.inc(1);
        }
    });
    progress.finish_and_clear();
}
