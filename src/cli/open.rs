//! `casebook open`.

use std::sync::Arc;

use anyhow::Result;

use super::args::OpenArgs;
use super::outputs::Outputs;
use super::{Exit, console, settings};
use crate::case::Corpus;
use crate::explorer::Source;
use crate::record::{Record, merge};
use crate::report::Heading;
use crate::sandbox::CancelToken;

pub fn open(args: &OpenArgs, cancel: &CancelToken) -> Result<Exit> {
    let merged = merge(
        args.records
            .iter()
            .map(|path| Record::open(path))
            .collect::<Result<_, _>>()?,
    );
    if super::has_screen() && !args.report.is_asked_for() {
        // A record is data from elsewhere, so the paths in it are never run or read.
        let folder = args.corpus.folder.as_deref();
        let corpus = if folder.is_some() {
            Some(Corpus::locate(folder)?)
        } else {
            Corpus::locate(None).ok()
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
        let (known, options) = (args.known.policy(), args.sandbox.options());
        return settings::explore(
            source,
            corpus.map(Arc::new),
            Vec::new(),
            options,
            known,
            false,
            cancel,
        );
    }
    console::note(format!("recorded with {}", merged.info.binary.describe()));
    merged.cautions.iter().for_each(console::note);
    let mut outputs = Outputs::open(
        &args.report,
        Heading {
            info: &merged.info,
            cases: merged.results.len(),
        },
    )?;
    for (index, result) in merged.results.iter().enumerate() {
        outputs.add(index, result, outputs.pen()(index, result));
    }
    outputs.finish(merged.gaps())
}
