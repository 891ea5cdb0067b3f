//! `--reference`: finding the binary and, after a run, saying how it fares on the failed cases.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;

use super::args::ReferenceArg;
use super::{console, settings};
use crate::binary::{Binary, BinaryRequest, ReferenceError};
use crate::corpus::CaseRef;
use crate::run::{Job, Options, Plan};
use crate::sandbox::CancelToken;
use crate::text::count;

impl ReferenceArg {
    pub fn resolve(&self, cancel: &CancelToken) -> Result<Option<Binary>> {
        let Some(named) = &self.reference else {
            return Ok(None);
        };
        let binary = settings::resolve_binary(&BinaryRequest::parse(named), cancel);
        Ok(Some(binary.map_err(ReferenceError)?))
    }
}

/// Runs the reference on the cases of `run` that failed. All that this says goes to stderr.
pub fn note_verdicts(mut binary: Binary, run: &Plan, failed: Vec<CaseRef>, cancel: &CancelToken) {
    if cancel.is_cancelled() {
        return;
    }
    if failed.is_empty() {
        console::note("no case failed, so the reference was not run");
        return;
    }
    binary.ask_version(cancel);
    let label = binary.label();
    let options = Options {
        keep: false,
        fail_fast: false,
        repeat: 1,
        snapshots: false,
        ..run.options.clone()
    };
    let plan = Plan::new(Arc::clone(&run.corpus), failed, binary.into(), options);
    let causes = failures(&plan, cancel);
    if cancel.is_cancelled() {
        return;
    }
    let passed = plan.cases.len() - causes.len();
    let cases = count(plan.cases.len(), "case");
    console::note(format!(
        "the reference, {label}, passes {passed} of the {cases} that failed"
    ));
    for (name, cause) in causes {
        console::note(format!("the reference also fails {name}: {cause}"));
    }
}

/// The cause of each failure, by the name of its case.
fn failures(plan: &Plan, cancel: &CancelToken) -> BTreeMap<String, String> {
    let progress = console::progress(plan.cases.len());
    progress.set_message("running the reference");
    let causes = Mutex::new(BTreeMap::new());
    let work = |job: &Job<'_>| job.run().reason();
    plan.for_each_case(cancel, work, |index, cause| {
        if let Some(cause) = cause {
            causes.lock().insert(plan.cases[index].name.clone(), cause);
        }
        progress.inc(1);
    });
    progress.finish_and_clear();
    causes.into_inner()
}
