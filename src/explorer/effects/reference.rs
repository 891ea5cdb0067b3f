//! Running the reference on one case, and comparing its result with the user's.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result};

use super::runner::{Context, Runner};
use crate::binary::{Binary, BinaryRequest, ReferenceError, Stamp};
use crate::compare::Pair;
use crate::corpus::Corpus;
use crate::explorer::message::Message;
use crate::explorer::state::{
    ReferenceRequest, ReferenceResult, ReferenceRun, ResultDetails, State,
};
use crate::run::{KnownPolicy, Plan};
use crate::sandbox::{CancelToken, EnvPolicy};

struct ReferenceTask {
    request: ReferenceRequest,
    binary: Binary,
    /// The binary under test, by whose name the reference goes.
    tested: Binary,
    /// Used again if neither the case nor the reference has changed.
    last_run: Option<ReferenceRun>,
    /// Every binary that either result may come from.
    programs: Vec<PathBuf>,
}

impl Runner {
    pub fn resolve_reference(&mut self, request: BinaryRequest) {
        self.start(move |context, cancel| {
            let binary = request.resolve_as_reference(context.wrapper.as_ref(), cancel);
            if !cancel.is_cancelled() {
                context.events.send(Message::ReferenceResolved(binary));
            }
            Ok(())
        });
    }

    /// Works on the request that the state awaits.
    pub fn run_reference(&mut self, state: &State) {
        let Some(task) = ReferenceTask::awaited_by(state) else {
            return;
        };
        self.start(move |context, cancel| {
            let id = task.request.id;
            let result = task.perform(context, cancel);
            if !cancel.is_cancelled() {
                let result = Box::new(result.map_err(|error| error.to_string()));
                context.events.send(Message::ReferenceRan { id, result });
            }
            Ok(())
        });
    }
}

impl ReferenceTask {
    fn awaited_by(state: &State) -> Option<Self> {
        let request = state.reference.awaited.clone()?;
        let binary = state.reference.binary.clone()?;
        let mut binaries = vec![&binary];
        binaries.extend(state.binaries());
        binaries.extend(&state.origin.recorded_with);
        binaries.extend(request.yours.iter().flat_map(|yours| &yours.result.binary));
        Some(Self {
            programs: binaries.iter().map(|one| one.path.clone()).collect(),
            tested: state
                .binary()
                .or(state.origin.recorded_with.as_ref())
                .cloned()
                .unwrap_or_default(),
            last_run: state.reference.last_run(&request.case_ref.name).cloned(),
            request,
            binary,
        })
    }

    fn perform(&self, context: &Context, cancel: &CancelToken) -> Result<ReferenceResult> {
        let run = self.run(context, cancel)?;
        let yours = self.request.yours.as_ref();
        let pair = yours
            .filter(|_| !cancel.is_cancelled())
            .map(|yours| Pair::new([&run.details.result, &yours.result], &self.programs));
        Ok(ReferenceResult { run, pair })
    }

    fn run(&self, context: &Context, cancel: &CancelToken) -> Result<ReferenceRun> {
        let corpus = context.corpus.clone().context("there are no cases")?;
        let env = &context.options.env;
        let binary = self.current_build(env, &corpus, cancel)?;
        let case = self.request.case_ref.load();
        let case_sha256 = case.files.digest();
        if let Some(last) = &self.last_run
            && last.case_sha256 == case_sha256
            && last.binary.stamp == binary.stamp
        {
            return Ok(last.clone());
        }
        // The user's list is about their own binary, but the corpus may explain this one's bugs.
        let target = KnownPolicy::Automatic.target(&corpus, binary.clone(), env, cancel)?;
        let cases = vec![self.request.case_ref.clone()];
        let plan =
            Plan::new(corpus, cases, target, context.options.clone()).in_place_of(&self.tested);
        plan.check_ready()?;
        let result = plan.run_once(case, cancel);
        result.explain(cancel);
        Ok(ReferenceRun {
            binary,
            case_sha256,
            details: Arc::new(ResultDetails::new(result)),
        })
    }

    /// With its version. It may have been rebuilt or removed since it was last looked at.
    fn current_build(
        &self,
        env: &EnvPolicy,
        corpus: &Corpus,
        cancel: &CancelToken,
    ) -> Result<Binary, ReferenceError> {
        let mut binary = self.binary.clone();
        if Stamp::of(&binary.path) != binary.stamp {
            binary = binary.resolve_again(cancel).map_err(ReferenceError)?;
        }
        let is_as_last_run = |last: &ReferenceRun| last.binary.stamp == binary.stamp;
        if binary.version.is_none() && !self.last_run.as_ref().is_some_and(is_as_last_run) {
            _ = binary.ask_version(env, corpus.root(), cancel);
        }
        Ok(binary)
    }
}
