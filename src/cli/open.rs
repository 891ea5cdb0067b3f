//! `casebook open`.

use std::sync::Arc;

use anyhow::Result;

use super::args::OpenArgs;
use super::outputs::Outputs;
use super::{Exit, clash, console, settings};
use crate::corpus::Corpus;
use crate::explorer::{Launch, Source};
use crate::record::{Merged, Record, merge};
use crate::report::Header;
use crate::sandbox::CancelToken;

pub fn open(args: &OpenArgs, cancel: &CancelToken) -> Result<Exit> {
    clash::check_open(args)?;
    let mut records = Vec::new();
    for path in &args.records {
        records.push(Record::open(path)?);
    }
    let merged = merge(records);
    if super::has_screen() && !args.report.is_asked_for() {
        explore(args, merged, cancel)
    } else {
        report(args, &merged)
    }
}

fn explore(args: &OpenArgs, merged: Merged, cancel: &CancelToken) -> Result<Exit> {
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
        ..settings::launch(source, args.sandbox.options(), args.known.policy())
    };
    settings::explore(launch, cancel)
}

fn report(args: &OpenArgs, merged: &Merged) -> Result<Exit> {
    console::note(format!("recorded with {}", merged.info.binary.describe()));
    for warning in &merged.warnings {
        console::note(warning);
    }
    let header = Header {
        info: &merged.info,
        cases: merged.results.len(),
    };
    let mut outputs = Outputs::open(&args.report, header)?;
    for (index, result) in merged.results.iter().enumerate() {
        let entry = outputs.entry_writer().write(index, result);
        outputs.add(index, result, entry);
    }
    outputs.finish(merged.gaps())
}
