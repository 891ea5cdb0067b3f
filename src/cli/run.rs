//! `casebook --list` and `casebook run`.

use anyhow::Result;
use parking_lot::Mutex;

use super::args::RunArgs;
use super::choose::choose;
use super::outputs::{Entry, Outputs};
use super::{ExitStatus, changes, clash, console, known, reference, settings};
use crate::corpus::CaseRef;
use crate::observation::EnvMode;
use crate::record::{Memory, MemoryWriter};
use crate::report::{Header, ReportFormat};
use crate::run::{
    CaseResult, ChangeCounter, Completeness, Gap, Job, KnownFailuresWriter, Options, Plan, RunInfo,
    ShardCases, Suspects,
};
use crate::sandbox::CancelToken;
use crate::text::{count, visible};

pub fn list(args: &RunArgs) -> Result<ExitStatus> {
    let cases = choose(args)?.cases;
    let names: String = cases
        .iter()
        .map(|case| visible(&case.name) + "\n")
        .collect();
    console::print(&names)?;
    Ok(ExitStatus::AsExpected)
}

pub fn run(args: &RunArgs, cancel: &CancelToken) -> Result<ExitStatus> {
    let chosen = choose(args)?;
    let project = &chosen.project;
    let policy = args.known_policy(project, &chosen.corpus)?;
    let options = Options {
        snapshots: args.report.record.is_some(),
        ..args.options(project, &chosen.cases)?
    };
    let env = &options.env;
    let named = args.binary.named(project)?.for_cases(&chosen.selection);
    let mut target = named.target(&policy, &chosen.corpus, env, cancel)?;
    let wrapper = target.binary.wrapper.clone();
    let mut reference = args.reference.resolve(wrapper.as_ref(), cancel)?;
    let reference_path = reference.as_ref().map(|binary| binary.path.as_path());
    clash::check_run(args, project, &target.binary.path, reference_path)?;
    let since = args.since.open(args.report.record.as_deref())?;
    if names_the_binary(args) && target.binary.version.is_none() {
        target.binary.ask_version(env, chosen.corpus.root(), cancel);
    }
    let info = RunInfo::new(
        &chosen.corpus,
        &target.binary,
        &chosen.selection,
        args.shard,
    );
    let known_list = args.write_known.open(chosen.corpus.layout)?;
    let plan = Plan::new(chosen.corpus, chosen.cases, target, options);
    settings::announce(&plan)?;
    let cases = count(plan.cases.len(), "case");
    let manner = match plan.options.env.mode {
        EnvMode::Clean => ", in a clean environment",
        EnvMode::Default | EnvMode::Inherit => "",
    };
    console::note(format!(
        "running {cases} from {}{manner}",
        plan.corpus.label()
    ));
    let header = Header {
        info: &info,
        cases: plan.cases.len(),
    };
    let memory = Memory::of(&plan.corpus.folder, &info.binary);
    let mut writers = Writers {
        outputs: Outputs::open(&args.report, header)?,
        known_list,
        memory: MemoryWriter::begin(&plan.corpus.folder, &info),
        changes: changes::counter(since.as_ref(), memory.as_ref()),
        failed: Vec::new(),
        suspects: Suspects::default(),
    };
    execute(&plan, &mut writers, cancel);

    if let Some(warning) = writers.memory.commit() {
        console::note(warning);
    }
    let has_failures = writers.outputs.tally.failed > 0;
    let completeness = completeness(&plan, &info, chosen.left_out.as_deref());
    let mut gaps = Vec::new();
    // A shard is not expected to be the whole run, so this is the one gap that it can have.
    if completeness.binary_changed {
        console::note(Gap::BinaryChanged);
        gaps.push(Gap::BinaryChanged);
    }
    let exit = writers
        .outputs
        .finish(&completeness, &gaps, writers.changes.changes());
    changes::note(&writers.changes, since.as_ref());
    if let Some(known_list) = &writers.known_list {
        known::write(known_list, &plan.corpus.case_names(), &completeness)?;
    }
    // Last, so that nothing which a trial or the reference does can reach a report.
    if let Some(missing) = writers.suspects.search(&plan, cancel) {
        console::note(missing);
    }
    if reference.is_none() && !writers.failed.is_empty() && !cancel.is_cancelled() {
        reference = reference::of_project(project, wrapper.as_ref(), cancel);
    }
    if let Some(binary) = reference {
        reference::note_verdicts(binary, &plan, writers.failed, cancel);
    }
    if has_failures && writers.known_list.is_none() && super::has_screen() {
        suggest_explorer(args);
    }
    exit
}

fn completeness(plan: &Plan, info: &RunInfo, left_out: Option<&[CaseRef]>) -> Completeness {
    let names = |cases: &[CaseRef]| cases.iter().map(|case| case.name.clone()).collect();
    let part = info.shard.map(|shard| ShardCases {
        selection: info.selection.clone(),
        shard,
        cases: names(&plan.cases),
        left_out: left_out.map(names),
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
    let flags = args.verdict_flags();
    let paths = args
        .select
        .named_paths()
        .map(|named| named.selectors_of_files())
        .unwrap_or_default();
    let mut words = vec!["--failed"];
    words.extend(paths.iter().map(String::as_str));
    words.extend(flags.iter().map(String::as_str));
    let reference = args.reference.reference.as_ref();
    let reference = reference.map(|named| named.to_string_lossy());
    if let Some(named) = &reference {
        words.extend(["--reference", named]);
    }
    let since: Vec<_> = args
        .since
        .since
        .iter()
        .map(|path| path.to_string_lossy())
        .collect();
    // A record that this run has replaced is no longer what it was compared with.
    if !args.since.is_replaced_by(args.report.record.as_deref()) {
        words.extend(since.iter().flat_map(|path| ["--since", path]));
    }
    let command = settings::command_line(&words, &args.binary, &args.select.corpus, &args.sandbox);
    console::note(format!("to look into the failures: {command}"));
}

/// All that takes in the results of a run.
struct Writers<'a> {
    outputs: Outputs<'a>,
    known_list: Option<KnownFailuresWriter>,
    memory: MemoryWriter,
    changes: ChangeCounter,
    /// The cases that failed, apart from the known failures.
    failed: Vec<CaseRef>,
    suspects: Suspects,
}

struct Finished {
    result: CaseResult,
    /// Its entry in the report.
    entry: Entry,
}

fn execute(plan: &Plan, writers: &mut Writers<'_>, cancel: &CancelToken) {
    let progress = console::progress(plan.cases.len());
    let entry_renderer = writers.outputs.entry_renderer();
    let work = |job: &Job<'_>| {
        let result = job.run();
        // Explaining can be cancelled only here, so it is done before it is needed.
        if entry_renderer.shows_evidence(&result) {
            result.explain(job.cancel);
        }
        let entry = entry_renderer.render(job.index, &result);
        Finished { result, entry }
    };
    let writers = Mutex::new(writers);
    plan.for_each_case(cancel, work, |index, Finished { result, entry }| {
        let mut writers = writers.lock();
        if let Some(known_list) = &mut writers.known_list {
            known_list.add(&result);
        }
        writers.memory.add(&result);
        writers.changes.add(&result);
        writers.suspects.add(&result);
        if result.status.fails_the_run() && !result.status.held() {
            writers.failed.push(plan.cases[index].clone());
        }
        if progress.is_hidden() {
            writers.outputs.add(index, &result, entry);
        } else {
            progress.suspend(|| writers.outputs.add(index, &result, entry));
            progress.set_message(writers.outputs.tally.to_string());
            progress.inc(1);
        }
    });
    progress.finish_and_clear();
}
