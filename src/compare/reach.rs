//! Whether the cases run the binary at all. A script may well name its program in another way.

use std::sync::Arc;

use crate::binary::Binary;
use crate::corpus::CaseRef;
use crate::disk::ScratchSpace;
use crate::run::{Job, Options, Plan};
use crate::sandbox::{CancelToken, Wrapper};

/// Runs the cases again, behind a wrapper that leaves a mark, until one has started the first
/// binary. That is usually the first case. False where it cannot be told.
pub fn never_runs_binary(plan: &Plan, cancel: &CancelToken) -> bool {
    if cfg!(windows) || plan.cases.iter().any(CaseRef::needs_binary) {
        return false;
    }
    let Ok(scratch) = ScratchSpace::in_temp_dir().and_then(|space| space.new_dir()) else {
        return false;
    };
    let mark = scratch.path().join("ran");
    let binary = &plan.first_target().binary;
    let start = [
        "/bin/sh",
        "-c",
        r#": > "$0"; exec "$@""#,
        &mark.to_string_lossy(),
    ];
    let mut words = start.map(str::to_owned).to_vec();
    words.extend(binary.wrapper.iter().flat_map(Wrapper::words));
    let Ok(wrapper) = Wrapper::find(&words, scratch.path()) else {
        return false;
    };
    let marking = Binary {
        wrapper,
        ..binary.clone()
    };
    let options = Options {
        snapshots: false,
        ..plan.options.clone()
    };
    let corpus = Arc::clone(&plan.corpus);
    let trial = Plan::new(corpus, plan.cases.clone(), marking.into(), options);
    let work = |job: &Job<'_>| {
        if !mark.exists() {
            job.run();
        }
    };
    trial.for_each_case(cancel, work, |_, ()| {});
    !mark.exists() && !cancel.is_cancelled()
}
