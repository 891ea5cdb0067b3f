//! The one driver of a case's steps, from an empty folder to an [`Observation`].

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::environment::CaseEnv;
use super::probe::Prober;
use super::process::{self, Command, Supervisor};
use super::snapshot::SnapshotTaker;
use super::variation::NO_VARIATION;
use super::workspace::{Workspace, initial_date};
use super::{CancelToken, Context, EnvPolicy, Variation, Wrapper, fixture, wrapped};
use crate::case::{Case, Scope, Step, Stream, Tokens};
use crate::disk::{Node, Tree};
use crate::observation::{Exit, Halt, Observation, StepResult};
use crate::text::is_binary;

/// How a case is to be run.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    pub context: &'a Context,
    pub program: &'a Path,
    pub wrapper: Option<&'a Wrapper>,
    pub corpus_root: &'a Path,
    /// For a case that sets none of its own.
    pub timeout: Duration,
    pub snapshots: bool,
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

/// A working directory prepared for one case, and the processes started in it.
/// Dropping it ends the processes, and then removes the directory.
pub struct Sandbox<'a> {
    pub tokens: Tokens,
    pub env: CaseEnv,
    case: &'a Case,
    program: &'a Path,
    wrapper: Option<&'a Wrapper>,
    prober: Prober,
    snapshots: Option<SnapshotTaker>,
    home_snapshots: Option<SnapshotTaker>,
    // Fields are dropped in this order.
    supervisor: Supervisor<'a>,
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
        let mut workspace = settings.context.workspaces.create()?;
        if let Some(name) = variation.root_name {
            workspace.root_name = name;
        }
        let root = workspace.root();
        let tokens = write_initial_tree(case, &workspace, settings)?;
        let timeout = case.timeout.unwrap_or(settings.timeout);
        let environments = &settings.context.environments;
        let env = environments.for_case(&case.env, &workspace, &tokens, variation)?;
        let watches_home = settings.snapshots && environments.is_clean();
        Ok(Self {
            env,
            tokens,
            case,
            program: variation.program.as_deref().unwrap_or(settings.program),
            wrapper: settings.wrapper,
            prober: Prober::new(&root),
            snapshots: settings.snapshots.then(|| SnapshotTaker::start(&root)),
            home_snapshots: watches_home.then(|| SnapshotTaker::start(&workspace.home())),
            supervisor: Supervisor::new(workspace.path(), timeout, settings.cancel),
            workspace,
        })
    }

    pub fn root(&self) -> &Path {
        Path::new(&self.tokens.root)
    }

    /// A step's arguments as the binary gets them.
    pub fn arguments(&self, step: &Step) -> Vec<String> {
        let arguments = step.arguments.iter();
        arguments.map(|text| self.tokens.fill_text(text)).collect()
    }

    /// Runs the first `count` steps.
    /// A step that exits non-zero is the last, unless the case expects an exit code of it.
    pub fn run_steps(
        &mut self,
        count: usize,
        listener: &mut dyn FnMut(Activity<'_>),
    ) -> Result<(), Halt> {
        for (index, step) in self.case.steps.iter().enumerate().take(count) {
            if index > 0 {
                for snapshots in self.snapshots.iter_mut().chain(&mut self.home_snapshots) {
                    snapshots.record_step();
                }
            }
            listener(Activity::StepStarted { step: index });
            let exit = self.run_step(step, listener)?;
            let ends_case = exit.code() != 0 && !self.case.expects_exit_code_of(index);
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

    fn run_step(
        &mut self,
        step: &Step,
        listener: &mut dyn FnMut(Activity<'_>),
    ) -> Result<Exit, Halt> {
        let (program, arguments) = wrapped(self.wrapper, self.program, self.arguments(step));
        let command = Command {
            program,
            arguments: &arguments,
            folder: Path::new(&self.tokens.root),
            env: &self.env.process,
        };
        self.supervisor.run(&command, listener)
    }

    /// Runs the whole case, ends what it left running, and reads the result.
    pub fn observe(&mut self, listener: &mut dyn FnMut(Activity<'_>)) -> Observation {
        let halt = self.run_steps(self.case.steps.len(), listener).err();
        // The result is read only once nothing is left running that could change it.
        let (steps, late_halt) = self.supervisor.finish(listener);
        let snapshots = self.snapshots.take().map(SnapshotTaker::finish);
        self.prober.read(self.case, Scope::Run);
        Observation {
            tokens: self.tokens.clone(),
            env: self.env.summary.clone(),
            steps,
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

/// Writes the case's files and its fixture into the workspace, with their tokens filled in.
fn write_initial_tree(
    case: &Case,
    workspace: &Workspace,
    settings: Settings<'_>,
) -> Result<Tokens, Halt> {
    let root = &workspace.root();
    let mut tree = case.initial_tree.clone();
    settings.context.environments.adjust_modes(&mut tree);
    let mut tokens = Tokens {
        root: root.to_string_lossy().into_owned(),
        corpus_root: settings.corpus_root.to_string_lossy().into_owned(),
        ..Tokens::default()
    };
    let repositories = match &case.fixture {
        Some(fixture) => Some(
            settings
                .context
                .repositories(fixture, &tree, settings.cancel)?,
        ),
        None => None,
    };
    if let Some(repositories) = &repositories {
        repositories.add_to(&mut tree, root);
        tokens.git_url = Some(fixture::url(root));
        tokens.git_commit = Some(repositories.commit.clone());
    }
    fill_tokens(&mut tree, &tokens);
    let date = repositories.map_or_else(initial_date, |repositories| repositories.date);
    workspace.write_root(&tree, date)?;
    Ok(tokens)
}

fn fill_tokens(tree: &mut Tree, tokens: &Tokens) {
    for (_, node) in tree.iter_mut() {
        if let Node::File { content, .. } = node
            && !is_binary(content)
            && let Cow::Owned(filled) = tokens.fill(content)
        {
            *content = filled.into();
        }
    }
}

/// Runs a program once in an empty working directory, isolated as a case is.
pub fn run_isolated(
    program: &Path,
    arguments: &[String],
    policy: &EnvPolicy,
    corpus_root: &Path,
    limit: Duration,
    cancel: &CancelToken,
) -> Result<StepResult, Halt> {
    let context = Context::new(policy.clone());
    let workspace = context.workspaces.create()?;
    fs::create_dir(workspace.root())?;
    let tokens = Tokens {
        root: workspace.root().to_string_lossy().into_owned(),
        corpus_root: corpus_root.to_string_lossy().into_owned(),
        ..Tokens::default()
    };
    let environments = &context.environments;
    let made = environments.for_case(&[], &workspace, &tokens, &NO_VARIATION)?;
    let command = Command {
        program,
        arguments,
        folder: &workspace.root(),
        env: &made.process,
    };
    process::run_alone(&command, workspace.path(), limit, cancel)
}
