//! `casebook open`.

use std::sync::Arc;

use anyhow::Result;

use super::args::OpenArgs;
use super::outputs::Outputs;
use super::{ExitStatus, changes, clash, console, known, settings};
use crate::corpus::{Corpus, Origin};
use crate::explorer::{Launch, Source};
use crate::record::{Merged, Record, ResultStore, merge};
use crate::report::Header;
use crate::sandbox::CancelToken;

pub fn open(args: &OpenArgs, cancel: &CancelToken) -> Result<ExitStatus> {
    clash::check_open(args)?;
    // With neither flag, the results keep the known failures that they were recorded with.
    let store = ResultStore::new(args.known.policy().named_list()?);
    let mut records = Vec::new();
    for path in &args.records {
        records.push(Record::open(path, &store)?);
    }
    let merged = merge(records);
    let writes_list = args.write_known.write_known_failures.is_some();
    if super::has_screen() && !args.report.is_asked_for() && !writes_list {
        explore(args, merged, cancel)
    } else {
        report(args, &merged, cancel)
    }
}

fn explore(args: &OpenArgs, merged: Merged, cancel: &CancelToken) -> Result<ExitStatus> {
    // A record is data from elsewhere, so the paths in it are never run or read.
    let corpus = match &args.corpus.folder {
        Some(folder) => Some(Corpus::at(folder)?),
        None => Corpus::locate(None).ok(),
    };
    let label = match &args.records[..] {
        [only] => format!("record {}", only.file_name().unwrap_or_default().display()),
        several => format!("{} records", several.len()),
    };
    let source = Source::Record {
        label,
        merged: Box::new(merged),
        binary: args.binary.request(),
    };
    let launch = Launch {
        corpus: corpus.map(Arc::new),
        reference: args.reference.resolve(cancel)?,
        since: args.since.open(None)?,
        ..settings::launch(source, args.sandbox.options(), args.known.policy())
    };
    settings::explore(launch, cancel)
}

fn report(args: &OpenArgs, merged: &Merged, cancel: &CancelToken) -> Result<ExitStatus> {
    console::note(format!("recorded with {}", merged.info.binary.describe()));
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
    let mut counter = changes::counter(since.as_ref(), None);
    let mut known_list = args.write_known.open()?;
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
        known::write(known_list, &all_cases(args, merged), &merged.completeness)?;
    }
    exit
}

/// Those of the record, and any others that the user has on disk.
fn all_cases(args: &OpenArgs, merged: &Merged) -> Vec<String> {
    let mut names: Vec<String> = merged.results.iter().map(|one| one.name.clone()).collect();
    if let Ok(corpus) = Corpus::locate(args.corpus.folder.as_deref())
        && corpus.origin == Origin::Folder
    {
        names.extend(corpus.case_names());
    }
    names
}
