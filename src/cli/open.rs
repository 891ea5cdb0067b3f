//! `casebook open`.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;

use super::args::OpenArgs;
use super::outputs::Outputs;
use super::{ExitStatus, changes, clash, console, known, settings};
use crate::binary::{Binary, BinaryRequest};
use crate::corpus::{Corpus, Layout, Origin};
use crate::explorer::{Launch, Source};
use crate::observation::EnvMode;
use crate::project::Project;
use crate::record::{Merged, Record, ResultStore, merge};
use crate::report::Header;
use crate::sandbox::CancelToken;

pub fn open(args: &OpenArgs, cancel: &CancelToken) -> Result<ExitStatus> {
    let project = args.corpus.project()?;
    clash::check_open(args, &project)?;
    // With neither flag, the results keep the known failures that they were recorded with.
    let store = ResultStore::new(args.known.flagged().unwrap_or_default().named_list()?);
    let mut records = Vec::new();
    for path in &args.records {
        records.push(Record::open(path, &store)?);
    }
    let merged = merge(records);
    let writes_list = args.write_known.write_known_failures.is_some();
    if super::has_screen() && !args.report.is_asked_for() && !writes_list {
        explore(args, &project, merged, cancel)
    } else {
        report(args, &project, &merged, cancel)
    }
}

fn explore(
    args: &OpenArgs,
    project: &Project,
    merged: Merged,
    cancel: &CancelToken,
) -> Result<ExitStatus> {
    // A record is data from elsewhere, so the paths in it are never run or read.
    let corpus = match &args.corpus.folder {
        Some(folder) => Some(Corpus::at(folder, project)?),
        None => Corpus::locate(None, project).ok(),
    };
    let label = match &args.records[..] {
        [only] => format!("record {}", only.file_name().unwrap_or_default().display()),
        several => format!("{} records", several.len()),
    };
    let mut options = args.sandbox.options(project, &[])?;
    let recorded = merged.env().cloned().unwrap_or_default();
    let mut verdict_flags = args.sandbox.verdict_flags();
    // A record may ask for more isolation, but never for less, nor for any variable.
    if options.env.mode == EnvMode::Default && recorded.mode == EnvMode::Clean {
        options.env.mode = EnvMode::Clean;
        verdict_flags.extend(EnvMode::Clean.flag().map(str::to_owned));
    }
    let named = args.binary.named(project)?;
    let is_unnamed = named.request == BinaryRequest::Default;
    let needs_none = is_unnamed && !merged.info.binary.is_given();
    let may_look = !is_unnamed || needs_binary(&merged, corpus.as_ref());
    let source = Source::Record {
        label,
        merged: Box::new(merged),
    };
    let wrapper = named.wrapper.as_ref();
    let known = args.known.policy(project, corpus.as_ref())?;
    verdict_flags.extend(args.binary.wrapper.flag(wrapper));
    verdict_flags.extend(args.known.flagged().and_then(|policy| policy.flag()));
    let launch = Launch {
        corpus: corpus.map(Arc::new),
        binaries: Vec::from_iter(needs_none.then(Binary::default)),
        untried_binary: may_look.then(|| named.request.clone()),
        wrapper: wrapper.cloned(),
        reference: args.reference.resolve(wrapper, cancel)?,
        untried_reference: args.reference.of_project(project),
        since: args.since.open(None)?,
        ..settings::launch(source, project, options, known, verdict_flags)
    };
    settings::explore(launch, cancel)
}

/// Whether some recorded case is on disk, and cannot run again without a binary.
fn needs_binary(merged: &Merged, corpus: Option<&Corpus>) -> bool {
    let recorded: HashSet<&String> = merged.results.iter().map(|one| &one.name).collect();
    let cases = corpus.and_then(|one| one.cases().ok()).unwrap_or_default();
    cases
        .iter()
        .any(|case| case.needs_binary() && recorded.contains(&case.name))
}

fn report(
    args: &OpenArgs,
    project: &Project,
    merged: &Merged,
    cancel: &CancelToken,
) -> Result<ExitStatus> {
    console::note(format!("recorded with {}", merged.info.binary.describe()));
    if let Some(env) = merged.env().filter(|env| env.mode != EnvMode::Default) {
        console::note(format!("recorded in {}", env.mode));
    }
    for warning in &merged.warnings {
        console::note(warning);
    }
    if args.reference.reference.is_some() {
        console::note("a report of a record runs nothing, so --reference is not used");
    }
    let header = Header {
        info: &merged.info,
        cases: merged.results.len(),
    };
    let since = args.since.open(args.report.record.as_deref())?;
    let corpus = own_corpus(args, project);
    let mut counter = changes::counter(since.as_ref(), None);
    let layout = corpus
        .as_ref()
        .map_or(Layout::Nested, |corpus| corpus.layout);
    let mut known_list = args.write_known.open(layout)?;
    let mut outputs = Outputs::open(&args.report, header)?;
    for (index, stored) in merged.results.iter().enumerate() {
        if cancel.is_cancelled() {
            return Ok(ExitStatus::Interrupted);
        }
        let result = stored.load()?;
        result.explain(cancel);
        let entry = outputs.entry_renderer().render(index, &result);
        outputs.add(index, &result, entry);
        counter.add(&result);
        if let Some(known_list) = &mut known_list {
            known_list.add(&result);
        }
    }
    let exit = outputs.finish(&merged.completeness, &merged.gaps(), counter.changes());
    changes::note(&counter, since.as_ref());
    if let Some(known_list) = &known_list {
        known::write(
            known_list,
            &all_cases(merged, corpus.as_ref()),
            &merged.completeness,
        )?;
    }
    exit
}

/// The cases that the user has on disk. Only a list of known failures needs them.
fn own_corpus(args: &OpenArgs, project: &Project) -> Option<Corpus> {
    args.write_known.write_known_failures.as_ref()?;
    let corpus = Corpus::locate(args.corpus.folder.as_deref(), project).ok()?;
    (corpus.origin == Origin::Folder).then_some(corpus)
}

/// Those of the record, and any others on disk.
fn all_cases(merged: &Merged, corpus: Option<&Corpus>) -> Vec<String> {
    let mut names: Vec<String> = merged.results.iter().map(|one| one.name.clone()).collect();
    names.extend(corpus.into_iter().flat_map(Corpus::case_names));
    names
}
