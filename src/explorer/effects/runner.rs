//! One background job at a time: a run, or getting a binary. A new one cancels and follows the last.

use std::sync::Arc;
use std::thread::JoinHandle;

use parking_lot::Mutex;

use super::Outbox;
use crate::author::{Refusal, ignored_files, propose};
use crate::binary::{Binary, BinaryRequest};
use crate::compare::{ComparedCase, compare_case};
use crate::corpus::{CaseRef, Corpus};
use crate::disk::TreePath;
use crate::explorer::Launch;
use crate::explorer::message::{CaseEvent, EditRequest, Message, RunId};
use crate::explorer::state::{Inspection, Reading, Verdict};
use crate::observation::Halt;
use crate::record::MemoryWriter;
use crate::run::{Event, Job, KnownPolicy, Options, Plan, RunInfo, Target, spawn_thread};
use crate::sandbox::{Activity, CancelToken};

pub struct Runner {
    setup: Setup,
    job: Option<(CancelToken, JoinHandle<()>)>,
}

#[derive(Clone)]
struct Setup {
    corpus: Option<Arc<Corpus>>,
    known: KnownPolicy,
    options: Options,
    outbox: Outbox,
    /// What was last said of the known failures, which need not be said again.
    notices: Arc<Mutex<Vec<String>>>,
}

impl Runner {
    pub fn new(launch: &Launch, outbox: Outbox) -> Self {
        let setup = Setup {
            corpus: launch.corpus.clone(),
            known: launch.known.clone(),
            options: launch.options.clone(),
            outbox,
            notices: Arc::default(),
        };
        Self { setup, job: None }
    }

    pub fn plan(&self, cases: Vec<CaseRef>, binaries: Vec<Binary>) -> Option<Plan> {
        let mut targets = binaries.into_iter().map(Target::from);
        let (corpus, options) = (self.setup.corpus.clone()?, self.setup.options.clone());
        Some(Plan::new(corpus, cases, targets.next()?, options).with_targets(targets))
    }

    pub fn propose(
        &mut self,
        asked: EditRequest,
        inspection: Arc<Inspection>,
        binaries: Vec<Binary>,
    ) {
        let plan = self.plan(Vec::new(), binaries);
        self.start(move |setup, cancel| {
            let proposal = match &plan {
                Some(plan) => propose(plan, &inspection.result, &asked.request, cancel),
                None => Err(Refusal::Halted(Halt::Skipped)),
            };
            if !cancel.is_cancelled() {
                let edits = proposal.map(|proposal| proposal.edits);
                setup.outbox.send(Message::Proposed { asked, edits });
            }
            Ok(())
        });
    }

    pub fn identify(&mut self, binaries: Vec<Binary>) {
        if let Some(mut plan) = self.plan(Vec::new(), binaries) {
            self.start(move |setup, cancel| setup.identify(&mut plan, cancel));
        }
    }

    pub fn resolve(&mut self, request: BinaryRequest) {
        self.start(move |setup, cancel| {
            let binary = request.resolve(cancel);
            if !cancel.is_cancelled() {
                setup.outbox.send(Message::Resolved(binary));
            }
            Ok(())
        });
    }

    pub fn run(&mut self, run: RunId, cases: Vec<CaseRef>, binaries: Vec<Binary>) {
        let plan = self.plan(cases, binaries);
        self.start(move |setup, cancel| {
            let outcome = plan.map_or(Ok(()), |plan| setup.execute(run, plan, cancel));
            setup.outbox.send(Message::RunEnded(run));
            outcome
        });
    }

    pub fn cancel(&self) {
        if let Some((cancel, _)) = &self.job {
            cancel.cancel();
        }
    }

    fn start(
        &mut self,
        job: impl FnOnce(&Setup, &CancelToken) -> anyhow::Result<()> + Send + 'static,
    ) {
        self.cancel();
        let (earlier, setup, cancel) =
            (self.job.take(), self.setup.clone(), CancelToken::default());
        let own = cancel.clone();
        let started = spawn_thread(move || {
            // A panic has been reported by its hook.
            let _ = earlier.map(|(_, thread)| thread.join());
            if let Err(error) = job(&setup, &own) {
                setup
                    .outbox
                    .send(Message::Failed(format!("Cannot run: {error}.")));
            }
        });
        match started {
            Ok(thread) => self.job = Some((cancel, thread)),
            Err(error) => {
                _ = self
                    .setup
                    .outbox
                    .send(Message::Failed(format!("Cannot start a thread: {error}.")))
            }
        }
    }
}

/// Waits, so that no process or working directory outlives the explorer.
impl Drop for Runner {
    fn drop(&mut self) {
        self.cancel();
        let _ = self.job.take().map(|(_, thread)| thread.join());
    }
}

impl Setup {
    /// A build may have replaced the binary since it was last looked at.
    fn identify(&self, plan: &mut Plan, cancel: &CancelToken) -> anyhow::Result<()> {
        let corpus = Arc::clone(&plan.corpus);
        for target in plan.targets_mut() {
            let mut binary = BinaryRequest::File(target.binary.path.clone()).resolve(cancel)?;
            match &target.binary.version {
                Some(version) if binary.sha256 == target.binary.sha256 => {
                    binary.version = Some(version.clone())
                }
                _ => _ = binary.ask_version(cancel),
            }
            *target = self.known.target(&corpus, binary, cancel)?;
        }
        if !cancel.is_cancelled() {
            let notices: Vec<String> = plan
                .targets()
                .iter()
                .flat_map(|target| target.known.notices(&plan.corpus))
                .collect();
            let is_news = std::mem::replace(&mut *self.notices.lock(), notices.clone()) != notices;
            let binaries = plan
                .targets()
                .iter()
                .map(|target| target.binary.clone())
                .collect();
            self.outbox.send(Message::Identified {
                binaries,
                notices: if is_news { notices } else { Vec::new() },
            });
        }
        Ok(())
    }

    fn execute(&self, run: RunId, mut plan: Plan, cancel: &CancelToken) -> anyhow::Result<()> {
        self.identify(&mut plan, cancel)?;
        plan.check_ready()?;
        let memory = Mutex::new(match plan.targets() {
            [only] => MemoryWriter::begin(
                &plan.corpus.folder,
                &RunInfo::new(&plan.corpus, &only.binary, &plan.cases, None),
            ),
            _ => MemoryWriter::default(),
        });
        let ignored = ignored_files(&plan.corpus, cancel);
        let tell = |case: usize, event| {
            _ = self.outbox.send(Message::Case {
                run,
                name: plan.cases[case].name.clone(),
                event,
            })
        };
        let work = |job: &Job<'_>| {
            let compared = compare_case(job);
            if !compared
                .results
                .iter()
                .all(|result| result.status.has_verdict())
            {
                return None;
            }
            for result in &compared.results {
                memory.lock().add(result);
            }
            Some(finished(job, compared, &ignored))
        };
        plan.execute(cancel, work, |case, event| match event {
            Event::Activity(Activity::Preparing) => tell(case, CaseEvent::Started),
            Event::Activity(Activity::StepStarted { .. }) => tell(case, CaseEvent::StepStarted),
            Event::Activity(Activity::Printed {
                step,
                stream,
                bytes,
            }) => tell(
                case,
                CaseEvent::Printed {
                    step,
                    stream,
                    bytes: bytes.to_vec(),
                },
            ),
            Event::Finished(Some(finished)) => tell(case, finished),
            Event::Activity(Activity::StepEnded { .. }) | Event::Finished(None) => {}
        });
        memory.into_inner().commit();
        Ok(())
    }
}

fn finished(job: &Job<'_>, compared: ComparedCase, ignored: &[TreePath]) -> CaseEvent {
    let binaries = job.plan.targets().iter().map(|target| &target.binary);
    let on_disk = (&job.plan.cases[job.index], ignored);
    CaseEvent::Finished {
        reading: Box::new(Reading::new(Arc::clone(&job.case), Some(on_disk))),
        differences: compared.differences,
        verdicts: compared
            .results
            .into_iter()
            .zip(binaries)
            .map(|(result, binary)| Verdict::new(result, binary.sha256.clone()))
            .collect(),
    }
}
