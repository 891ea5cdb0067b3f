//! The one driver of a case's steps, from an empty folder to an [`Observation`].

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::environment::CaseEnv;
use super::prepare::{Prepared, prepare};
use super::probe::Prober;
use super::process::{Command, Input, Supervisor};
use super::script::ScriptRun;
use super::shell::ShellRun;
use super::snapshot::SnapshotTaker;
use super::variation::NO_VARIATION;
use super::workspace::Workspace;
use super::{CancelToken, Context, Shell, Situation, Variation, Wrapper, wrapped};
use crate::case::{Case, FormatId, Place, Rule, Scope, Step, Stream, Tokens};
use crate::observation::{Check, Exit, Halt, Observation};
use crate::pattern::TimeLimit;

/// How a case is to be run.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    pub context: &'a Context,
    /// The binary under test. Only some formats need one.
    pub program: Option<&'a Path>,
    /// What the other formats call it.
    pub program_name: &'a OsStr,
    pub wrapper: Option<&'a Wrapper>,
    pub shell: &'a Shell,
    pub corpus_folder: &'a Path,
    pub corpus_root: &'a Path,
    /// For a case that sets none of its own.
    pub timeout: Duration,
    pub snapshots: bool,
    /// Says whether what a line of a script found is what it wanted, so that the script may go on.
    pub referee: fn(&Rule, &Check, &TimeLimit<'_>) -> bool,
    pub cancel: &'a CancelToken,
}

/// What a running case is doing. Steps count from 0.
pub enum Activity<'a> {
    /// An attempt has begun, and its working directory is being made.
    Preparing,
    StepStarted {
        step: usize,
    },
    Printed {
        step: usize,
        stream: Stream,
        bytes: &'a [u8],
    },
    StepEnded {
        exit: &'a Exit,
        /// No later step runs after such an exit.
        ends_case: bool,
    },
}

pub(super) type Listener<'a> = &'a mut dyn FnMut(Activity<'_>);

/// How a step ended.
pub(super) struct Ending {
    pub exit: Exit,
    pub ends_case: bool,
}

/// Where the steps run.
pub(super) struct Stage<'a> {
    pub root: PathBuf,
    /// The temporary folder that holds the working directory.
    pub home: PathBuf,
    pub env: CaseEnv,
    pub supervisor: Supervisor<'a>,
}

/// What carries out the steps, and what it must remember from one to the next.
enum Runner<'a> {
    Binary(&'a Path),
    Shell(Box<ShellRun<'a>>),
    Script(Box<ScriptRun<'a>>),
}

/// A working directory prepared for one case, and the processes started in it.
/// Dropping it ends the processes, and then removes the directory.
pub struct Sandbox<'a> {
    pub tokens: Tokens,
    case: &'a Case,
    settings: Settings<'a>,
    runner: Runner<'a>,
    prober: Prober,
    snapshots: Option<SnapshotTaker>,
    home_snapshots: Option<SnapshotTaker>,
    // Fields are dropped in this order.
    stage: Stage<'a>,
    workspace: Workspace,
}

impl<'a> Sandbox<'a> {
    pub fn prepare(case: &'a Case, settings: Settings<'a>) -> Result<Self, Halt> {
        Self::prepare_varied(case, settings, &NO_VARIATION)
    }

    pub fn prepare_varied(
        case: &'a Case,
        settings: Settings<'a>,
        variation: &'a Variation,
    ) -> Result<Self, Halt> {
        if case.is_broken() {
            return Err(Halt::Broken);
        }
        let Prepared {
            workspace,
            tokens,
            env,
        } = prepare(case, settings, variation)?;
        let timeout = case.timeout.unwrap_or(settings.timeout);
        let stage = Stage {
            root: workspace.root(),
            home: workspace.path().to_owned(),
            env,
            supervisor: Supervisor::new(workspace.path(), timeout, settings.cancel),
        };
        let runner = match case.format {
            FormatId::Protocol2 => {
                let program = variation.program.as_deref().or(settings.program);
                Runner::Binary(program.ok_or_else(|| Halt::NotStarted {
                    error: "none was given; name it with --bin".to_owned(),
                })?)
            }
            FormatId::Cram { .. } => {
                let folder = stage.home.join("transcript");
                let run = ShellRun::new(case, settings.shell, folder, settings.snapshots)?;
                Runner::Shell(Box::new(run))
            }
            FormatId::Testscript => Runner::Script(Box::new(ScriptRun::new(case, &stage))),
        };
        let watches_home = settings.snapshots && workspace.home().exists();
        Ok(Self {
            tokens,
            case,
            settings,
            runner,
            prober: Prober::new(&stage.root),
            snapshots: settings
                .snapshots
                .then(|| SnapshotTaker::start(&stage.root)),
            home_snapshots: watches_home.then(|| SnapshotTaker::start(&workspace.home())),
            stage,
            workspace,
        })
    }

    /// The temporary folder that holds the working directory.
    pub fn home(&self) -> &Path {
        &self.stage.home
    }

    /// What the first step starts with.
    pub fn env(&self) -> &CaseEnv {
        &self.stage.env
    }

    /// A step's arguments as the binary gets them.
    pub fn arguments(&self, step: &Step) -> Vec<String> {
        let arguments = step.arguments().iter();
        arguments.map(|text| self.tokens.fill_text(text)).collect()
    }

    /// Runs the first `count` steps, unless one of them ends the case.
    fn run_steps(&mut self, count: usize, listener: Listener<'_>) -> Result<(), Halt> {
        for index in 0..count.min(self.case.steps.len()) {
            if index > 0 {
                for snapshots in self.snapshots.iter_mut().chain(&mut self.home_snapshots) {
                    snapshots.record_step();
                }
            }
            listener(Activity::StepStarted { step: index });
            let Ending { exit, ends_case } = self.run_step(index, listener)?;
            listener(Activity::StepEnded {
                exit: &exit,
                ends_case,
            });
            self.prober.read(self.case, Scope::Step(index));
            if ends_case {
                break;
            }
        }
        Ok(())
    }

    /// As [`run_steps`](Self::run_steps), but all that the steps started stays alive afterwards.
    pub fn replay(&mut self, count: usize, listener: Listener<'_>) -> Result<(), Halt> {
        match &mut self.runner {
            Runner::Binary(_) => {}
            Runner::Shell(shell) => shell.pause_after(count)?,
            Runner::Script(script) => script.is_replay = true,
        }
        self.run_steps(count, listener)
    }

    /// To be asked once, after a [`replay`](Self::replay) that was not halted.
    pub fn situation(&mut self) -> Result<Situation, Halt> {
        match &mut self.runner {
            Runner::Binary(_) => Ok(Situation {
                folder: self.stage.root.clone(),
                env: self.stage.env.process.clone(),
                stdin: Default::default(),
                definitions: Default::default(),
            }),
            Runner::Shell(shell) => shell.situation(&mut self.stage),
            Runner::Script(script) => Ok(script.situation()),
        }
    }

    /// The line at which a script has gone wrong.
    pub fn failed_line(&self) -> Option<&Place> {
        match &self.runner {
            Runner::Script(script) => script.failed_line.as_ref(),
            Runner::Binary(_) | Runner::Shell(_) => None,
        }
    }

    fn run_step(&mut self, index: usize, listener: Listener<'_>) -> Result<Ending, Halt> {
        match &mut self.runner {
            Runner::Binary(program) => {
                let program = *program;
                self.run_binary(program, index, listener)
            }
            Runner::Shell(shell) => shell.run_step(&mut self.stage, listener),
            Runner::Script(script) => {
                let settings = self.settings;
                let is_cancelled = || settings.cancel.is_cancelled();
                let referee = |rule: &Rule, check: &Check| {
                    let time = TimeLimit::for_judging(settings.timeout, &is_cancelled);
                    (settings.referee)(rule, check, &time)
                };
                script.run_step(&mut self.stage, &referee, listener)
            }
        }
    }

    /// A step that exits non-zero is the last, unless the case expects an exit code of it.
    fn run_binary(
        &mut self,
        program: &Path,
        index: usize,
        listener: Listener<'_>,
    ) -> Result<Ending, Halt> {
        let arguments = self.arguments(&self.case.steps[index]);
        let (program, arguments) = wrapped(self.settings.wrapper, program, arguments);
        let command = Command {
            program,
            arguments: &arguments,
            folder: &self.stage.root,
            env: &self.stage.env.process,
            input: Input::Null,
        };
        let exit = self.stage.supervisor.run(&command, &mut |printed| {
            listener(Activity::Printed {
                step: printed.process,
                stream: printed.stream,
                bytes: printed.bytes,
            });
        })?;
        let ends_case = exit.code() != 0 && !self.case.expects_exit_code_of(index);
        Ok(Ending { exit, ends_case })
    }

    /// Runs the whole case, ends what it left running, and reads the result.
    pub fn observe(&mut self, listener: Listener<'_>) -> Observation {
        let halt = self.run_steps(self.case.steps.len(), listener).err();
        // The result is read only once nothing is left running that could change it.
        let (processes, late_halt) = self.stage.supervisor.finish();
        let snapshots = self.snapshots.take().map(SnapshotTaker::finish);
        self.prober.read(self.case, Scope::Run);
        let (steps, checks) = match &mut self.runner {
            Runner::Binary(_) => (processes, Default::default()),
            Runner::Shell(shell) => (shell.results(&processes), Default::default()),
            Runner::Script(script) => (
                script.results(&processes),
                std::mem::take(&mut script.checks),
            ),
        };
        Observation {
            tokens: self.tokens.clone(),
            env: self.stage.env.summary.clone(),
            steps,
            checks,
            halt: halt.or(late_halt),
            listing: self.prober.listing_if_missed(),
            readings: std::mem::take(&mut self.prober.readings),
            snapshots,
            home: self.home_snapshots.take().map(SnapshotTaker::finish),
            kept: None,
        }
    }

    /// Leaves the working directory in place for good, and gives its path.
    pub fn keep(self) -> PathBuf {
        let root = self.workspace.root();
        self.workspace.keep();
        root
    }
}
