//! One background task at a time, such as a run. A new one cancels the last, and waits for it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use anyhow::Result;
use parking_lot::Mutex;

use super::identify::wait_for_writers;
use super::live::LiveOutput;
use super::queue::{self, EventSender};
use crate::author::{Linter, propose};
use crate::binary::{Binary, BinaryRequest};
use crate::compare::{ComparedCase, Criterion, compare_case};
use crate::corpus::{CaseRef, Corpus};
use crate::explorer::Launch;
use crate::explorer::message::{CaseEvent, FinishedCase, Message};
use crate::explorer::state::{
    EditRequest, LoadedCase, ResultDetails, ResultSource, RunId, Verdict, Warning, held_bytes,
};
use crate::record::MemoryWriter;
use crate::run::{
    CaseResult, Event, Gap, Job, KnownPolicy, Options, Plan, RunInfo, Suspects, Target,
    spawn_thread,
};
use crate::sandbox::{Activity, CancelToken, Wrapper};

pub struct Runner {
    context: Context,
    task: Option<Task>,
}

struct Task {
    cancel: CancelToken,
    thread: JoinHandle<()>,
}

/// What every task needs.
#[derive(Clone)]
pub struct Context {
    pub corpus: Option<Arc<Corpus>>,
    pub options: Options,
    pub wrapper: Option<Wrapper>,
    pub events: EventSender,
    pub known: KnownPolicy,
    criterion: Criterion,
    /// What was last said of the known failures, which need not be said again.
    pub last_notices: Arc<Mutex<Vec<String>>>,
}

impl Task {
    fn wait(self) {
        // A panic has been reported by its hook.
        let _ = self.thread.join();
    }
}

impl Runner {
    pub fn new(launch: &Launch, events: EventSender) -> Self {
        let context = Context {
            corpus: launch.corpus.clone(),
            known: launch.known.clone(),
            criterion: launch.criterion,
            options: launch.options.clone(),
            wrapper: launch.wrapper.clone(),
            events,
            last_notices: Arc::default(),
        };
        Self {
            context,
            task: None,
        }
    }

    /// `None` without a corpus or without a binary.
    pub fn plan(&self, cases: Vec<CaseRef>, binaries: Vec<Binary>) -> Option<Plan> {
        let corpus = self.context.corpus.clone()?;
        let options = self.context.options.clone();
        let mut targets = binaries.into_iter().map(Target::from);
        Some(Plan::new(corpus, cases, targets.next()?, options).with_targets(targets))
    }

    /// Works from the result that is `shown` for its case, and from a new result for any other.
    pub fn propose(
        &mut self,
        request: EditRequest,
        shown: Option<Arc<ResultDetails>>,
        binaries: Vec<Binary>,
    ) {
        let Some(plan) = self.plan(request.cases.clone(), binaries) else {
            return;
        };
        self.start(move |context, cancel| {
            let work = |job: &Job<'_>| {
                let result = match shown.as_ref().map(|details| &details.result) {
                    Some(shown) if shown.case.name == job.case.name => shown.clone(),
                    _ => job.run_again(),
                };
                propose(&plan, &result, &request.request, cancel)
            };
            let proposals = Mutex::new(BTreeMap::new());
            plan.for_each_case(cancel, work, |index, proposal| {
                proposals.lock().insert(index, proposal);
                if !cancel.is_cancelled() {
                    context.events.send(Message::ProposedOne);
                }
            });
            if !cancel.is_cancelled() {
                let proposals = proposals.into_inner().into_values().collect();
                context
                    .events
                    .send(Message::Proposed { request, proposals });
            }
            Ok(())
        });
    }

    pub fn identify(&mut self, binaries: Vec<Binary>) {
        if let Some(mut plan) = self.plan(Vec::new(), binaries) {
            self.start(move |context, cancel| context.identify(&mut plan, cancel));
        }
    }

    pub fn resolve(&mut self, request: BinaryRequest) {
        self.start(move |context, cancel| {
            let binary = request.resolve(context.wrapper.as_ref(), cancel);
            if !cancel.is_cancelled() {
                context.events.send(Message::Resolved(binary));
            }
            Ok(())
        });
    }

    pub fn run(
        &mut self,
        run: RunId,
        cases: Vec<CaseRef>,
        binaries: Vec<Binary>,
        is_watching: bool,
    ) {
        if is_watching {
            self.cancel_urgently();
        }
        let mut plan = self.plan(cases, binaries);
        self.start(move |context, cancel| {
            let outcome = match &mut plan {
                Some(plan) => context.execute(run, plan, is_watching, cancel),
                None => Ok(Suspects::default()),
            };
            context.events.send(Message::RunEnded(run));
            // After the run has ended, so that nobody waits for it.
            if let Some(plan) = &plan
                && let Some(missing) = outcome?.search(plan, cancel)
                && !cancel.is_cancelled()
            {
                context.warn(missing);
            }
            Ok(())
        });
    }

    pub fn use_known(&mut self, policy: KnownPolicy) {
        self.context.known = policy;
    }

    pub fn cancel(&self) {
        if let Some(task) = &self.task {
            task.cancel.cancel();
        }
    }

    fn cancel_urgently(&self) {
        if let Some(task) = &self.task {
            task.cancel.cancel_urgently();
        }
    }

    pub fn start(
        &mut self,
        work: impl FnOnce(&Context, &CancelToken) -> Result<()> + Send + 'static,
    ) {
        self.cancel();
        let earlier = self.task.take();
        let context = self.context.clone();
        let cancel = CancelToken::default();
        let own_cancel = cancel.clone();
        let started = spawn_thread(move || {
            if let Some(earlier) = earlier {
                earlier.wait();
            }
            if let Err(error) = work(&context, &own_cancel) {
                context.events.send_error(format!("Cannot run: {error}"));
            }
        });
        match started {
            Ok(thread) => self.task = Some(Task { cancel, thread }),
            Err(error) => {
                let error = format!("Cannot start a thread: {error}");
                self.context.events.send_error(error);
            }
        }
    }
}

/// Waits, so that no process or working directory outlives the explorer.
impl Drop for Runner {
    fn drop(&mut self) {
        self.cancel();
        if let Some(task) = self.task.take() {
            task.wait();
        }
    }
}

impl Context {
    fn execute(
        &self,
        run: RunId,
        plan: &mut Plan,
        is_watching: bool,
        cancel: &CancelToken,
    ) -> Result<Suspects> {
        if is_watching {
            return self.execute_while_watching(run, plan, cancel);
        }
        self.identify(plan, cancel)?;
        let suspects = self.run_cases(run, plan, |_| true, cancel)?;
        if plan.binary_changed() && !cancel.is_cancelled() {
            self.warn(Gap::BinaryChanged);
            // So that the results of the old build are the ones that show as stale.
            self.identify(plan, cancel)?;
        }
        Ok(suspects)
    }

    fn execute_while_watching(
        &self,
        run: RunId,
        plan: &mut Plan,
        cancel: &CancelToken,
    ) -> Result<Suspects> {
        wait_for_writers(plan, cancel);
        self.find_builds(plan, cancel)?;
        let plan = &*plan;
        // Another build may be half written. The watcher starts a run for it when it is complete.
        let is_of_this_build = |result: &CaseResult| result.binary.is_none();
        // The first verdict must not wait for `--version`, which may take as long as a case.
        thread::scope(|scope| {
            let ask_versions = || self.ask_versions(plan, cancel);
            let asking = thread::Builder::new().spawn_scoped(scope, ask_versions)?;
            let suspects = self.run_cases(run, plan, is_of_this_build, cancel)?;
            // A panic has been reported by its hook.
            asking.join().unwrap_or(Ok(()))?;
            Ok(suspects)
        })
    }

    fn run_cases(
        &self,
        run: RunId,
        plan: &Plan,
        is_wanted: fn(&CaseResult) -> bool,
        cancel: &CancelToken,
    ) -> Result<Suspects> {
        plan.check_ready()?;
        let suspects = Mutex::new(Suspects::default());
        let memory = Mutex::new(begin_memory(plan));
        let linter = Linter::of(&plan.corpus, cancel);
        let work = |job: &Job<'_>| {
            let compared = compare_case(job, self.criterion);
            let counts = |result: &CaseResult| result.status.is_finished() && is_wanted(result);
            if !compared.results.iter().all(counts) {
                return None;
            }
            for result in &compared.results {
                memory.lock().add(result);
            }
            let finished = finished_case(job, compared, &linter)?;
            if let [only] = &finished.verdicts[..] {
                suspects.lock().add(&only.held_details()?.result);
            }
            Some(finished)
        };
        let listener = Listener {
            run,
            live: LiveOutput::new(run),
            events: &self.events,
            cancel,
        };
        plan.execute(cancel, work, |index, event| {
            listener.forward(&plan.cases[index].name, event);
        });
        if let Some(error) = memory.into_inner().commit() {
            self.warn(error);
        }
        Ok(suspects.into_inner())
    }

    fn warn(&self, warning: impl ToString) {
        let warning = Warning::AboutRun(warning.to_string());
        self.events.send(Message::Warning(warning));
    }
}

/// Turns the engine's events into the explorer's.
struct Listener<'a> {
    run: RunId,
    live: LiveOutput,
    events: &'a EventSender,
    cancel: &'a CancelToken,
}

impl Listener<'_> {
    fn forward(&self, name: &str, event: Event<'_, Option<FinishedCase>>) {
        let message = |event| Message::Case {
            run: self.run,
            name: name.to_owned(),
            event,
        };
        match event {
            Event::Activity(Activity::Preparing) => {
                self.live.discard(name);
                self.events.send(message(CaseEvent::Started));
            }
            Event::Activity(Activity::StepStarted { .. }) => {
                self.events.send(message(CaseEvent::StepStarted));
            }
            Event::Activity(Activity::Printed {
                step,
                stream,
                bytes,
            }) => {
                if let Some(output) = self.live.add(name, step, stream, bytes) {
                    self.events.send_event(queue::Event::Printed(output));
                }
            }
            Event::Finished(Some(finished)) => {
                self.live.discard(name);
                let bytes = held_bytes(&finished.verdicts, &finished.differences);
                let message = message(CaseEvent::Finished(Box::new(finished)));
                // The case has ended, so a wait here takes nothing from its time limit.
                self.events.send_results(message, bytes, self.cancel);
            }
            Event::Activity(Activity::StepEnded { .. }) | Event::Finished(None) => {}
        }
    }
}

/// A comparison is not remembered.
fn begin_memory(plan: &Plan) -> MemoryWriter {
    let [only] = plan.targets() else {
        return MemoryWriter::default();
    };
    let info = RunInfo::new(&plan.corpus, &only.binary, &plan.cases, None);
    MemoryWriter::begin(&plan.corpus.folder, &info)
}

/// `None` if the run is cancelled meanwhile, and so has no more use for it.
fn finished_case(job: &Job<'_>, compared: ComparedCase, linter: &Linter) -> Option<FinishedCase> {
    let mut verdicts = Vec::new();
    for (result, target) in compared.results.into_iter().zip(job.plan.targets()) {
        result.explain(job.cancel);
        if job.cancel.is_cancelled() {
            return None;
        }
        let binary = result.binary.as_ref().unwrap_or(&target.binary);
        let digest = binary.sha256.clone();
        verdicts.push(Verdict::with_details(result, ResultSource::Run, digest));
    }
    let case_ref = &job.plan.cases[job.index];
    Some(FinishedCase {
        loaded: LoadedCase::on_disk(Arc::clone(&job.case), case_ref, linter),
        verdicts,
        differences: compared.differences,
    })
}
