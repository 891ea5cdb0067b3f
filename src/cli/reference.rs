//! `--reference`: finding the binary and, after a run, saying how it fares on the failed cases.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;

use super::args::ReferenceArg;
use super::binaries::{blame, request_in, while_fetching};
use super::console;
use crate::binary::{Binary, BinaryError, BinaryRequest, ReferenceError};
use crate::corpus::CaseRef;
use crate::project::Project;
use crate::run::{Job, Options, Plan, Status};
use crate::sandbox::{CancelToken, Wrapper};
use crate::text::count;

impl ReferenceArg {
    /// The one that the flag names.
    pub fn resolve(
        &self,
        wrapper: Option<&Wrapper>,
        cancel: &CancelToken,
    ) -> Result<Option<Binary>> {
        let Some(named) = &self.reference else {
            return Ok(None);
        };
        let binary = resolve(&BinaryRequest::parse(named), wrapper, cancel);
        Ok(Some(binary.map_err(ReferenceError)?))
    }

    /// The project's, if no flag replaces it. It is looked for only once it is needed.
    pub fn of_project(&self, project: &Project) -> Option<BinaryRequest> {
        let setting = project
            .reference
            .as_ref()
            .filter(|_| self.reference.is_none());
        Some(request_in(project, setting?))
    }
}

fn resolve(
    request: &BinaryRequest,
    wrapper: Option<&Wrapper>,
    cancel: &CancelToken,
) -> Result<Binary, BinaryError> {
    while_fetching(request, || request.resolve_as_reference(wrapper, cancel))
}

/// A reference changes no verdict, so a machine that lacks the project's gets only a note.
pub fn of_project(
    project: &Project,
    wrapper: Option<&Wrapper>,
    cancel: &CancelToken,
) -> Option<Binary> {
    let setting = project.reference.as_ref()?;
    let binary = resolve(&request_in(project, setting), wrapper, cancel);
    let note = |error: &BinaryError| console::note(blame("reference", project, setting, error));
    binary.inspect_err(note).ok()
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
    binary.ask_version(&run.options.env, run.corpus.root(), cancel);
    let label = binary.label();
    let options = Options {
        keep: false,
        fail_fast: false,
        repeat: 1,
        snapshots: false,
        ..run.options.clone()
    };
    let plan = Plan::new(Arc::clone(&run.corpus), failed, binary.into(), options)
        .in_place_of(&run.first_target().binary);
    let causes = failures(&plan, cancel);
    if cancel.is_cancelled() {
        return;
    }
    let passed = plan.cases.len() - causes.len();
    let cases = count(plan.cases.len(), "case");
    console::note(format!(
        "the reference, {label}, passes {passed} of the {cases} that failed"
    ));
    for (name, (status, cause)) in causes {
        let verb = if status == Status::Skipped {
            "skips"
        } else {
            "also fails"
        };
        console::note(format!("the reference {verb} {name}: {cause}"));
    }
}

/// What became of each case that did not pass, and why, by its name.
fn failures(plan: &Plan, cancel: &CancelToken) -> BTreeMap<String, (Status, String)> {
    let progress = console::progress(plan.cases.len());
    progress.set_message("running the reference");
    let causes = Mutex::new(BTreeMap::new());
    let work = |job: &Job<'_>| {
        let result = job.run();
        Some((result.status, result.reason()?))
    };
    plan.for_each_case(cancel, work, |index, cause| {
        if let Some(cause) = cause {
            causes.lock().insert(plan.cases[index].name.clone(), cause);
        }
        progress.inc(1);
    });
    progress.finish_and_clear();
    causes.into_inner()
}
