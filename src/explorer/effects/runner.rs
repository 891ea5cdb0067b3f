//! One background job at a time: a run, or getting a binary. A new one cancels and follows the last.

use std::sync::Arc;
use std::thread::JoinHandle;

use parking_lot::Mutex;

use super::Outbox;
use crate::author::ignored_files;
use crate::binary::{Binary, BinaryRequest};
use crate::case::{CaseRef, Corpus};
use crate::compare::differences;
use crate::disk::TreePath;
use crate::explorer::Launch;
use crate::explorer::message::{CaseEvent, Message, RunId};
use crate::explorer::state::{Reading, Verdict};
use crate::record::Draft;
use crate::run::{
    CaseResult, EventKind, KnownPolicy, Options, Plan, RunInfo, Target, spawn_thread,
};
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
        let targets = binaries
            .into_iter()
            .map(|binary| Target {
                binary,
                ..Target::default()
            })
            .collect();
        Some(Plan::new(
            self.setup.corpus.clone()?,
            cases,
            targets,
            self.setup.options.clone(),
        ))
    }

    pub fn identify(&mut self, binaries: Vec<Binary>) {
        if let Some(mut plan) = self
            .plan(Vec::new(), binaries)
            .filter(|plan| !plan.targets.is_empty())
        {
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
        for target in &mut plan.targets {
            let mut binary = BinaryRequest::File(target.binary.path.clone()).resolve(cancel)?;
            match &target.binary.version {
                Some(version) if binary.sha256 == target.binary.sha256 => {
                    binary.version = Some(version.clone())
                }
                _ => binary.ask_version(cancel),
            }
            *target = self.known.target(&plan.corpus, binary, cancel)?;
        }
        if !cancel.is_cancelled() {
            let notices: Vec<String> = plan
                .targets
                .iter()
                .flat_map(|target| target.known.notices(&plan.corpus))
                .collect();
            let is_news = std::mem::replace(&mut *self.notices.lock(), notices.clone()) != notices;
            let binaries = plan
                .targets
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
        let memory = Mutex::new(match &plan.targets[..] {
            [only] => Draft::begin(
                &plan.corpus.folder,
                &RunInfo::new(&plan.corpus, &only.binary, &plan.cases, None),
            ),
            _ => Draft::default(),
        });
        let ignored = ignored_files(&plan.corpus, cancel);
        let tell = |case: usize, event| {
            _ = self.outbox.send(Message::Case {
                run,
                name: plan.cases[case].name.clone(),
                event,
            })
        };
        plan.execute(cancel, &|event| match event.kind {
            EventKind::Started => tell(event.case, CaseEvent::Started),
            EventKind::Activity(Activity::StepStarted) => tell(event.case, CaseEvent::StepStarted),
            EventKind::Activity(Activity::Printed {
                step,
                stream,
                bytes,
            }) => tell(
                event.case,
                CaseEvent::Printed {
                    step,
                    stream,
                    bytes: bytes.to_vec(),
                },
            ),
            EventKind::Finished(results)
                if results.iter().all(|result| result.status.has_verdict()) =>
            {
                results.iter().for_each(|result| memory.lock().add(result));
                if let Some(finished) = finished(&plan, event.case, results, &ignored, cancel) {
                    tell(event.case, finished);
                }
            }
            EventKind::Finished(_) => {}
        });
        memory.into_inner().commit();
        Ok(())
    }
}

fn finished(
    plan: &Plan,
    case: usize,
    results: Vec<CaseResult>,
    ignored: &[TreePath],
    cancel: &CancelToken,
) -> Option<CaseEvent> {
    let binaries = plan.targets.iter().map(|target| &target.binary);
    Some(CaseEvent::Finished {
        reading: Box::new(Reading::new(
            Arc::clone(&results.first()?.case),
            Some((&plan.cases[case], ignored)),
        )),
        differences: differences(plan, &results, cancel),
        verdicts: results
            .into_iter()
            .zip(binaries)
            .map(|(result, binary)| Verdict::new(result, binary.sha256.clone()))
            .collect(),
    })
}
