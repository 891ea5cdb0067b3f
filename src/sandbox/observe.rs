//! One run of one case, from an empty folder to an [`Observation`].

use std::borrow::Cow;
use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use super::process::{self, Command, Supervisor};
use super::snapshot::Recorder;
use super::workspace::Workspace;
use super::{CancelToken, Environment, Host, fixture, probe};
use crate::case::{Case, Stream, Tokens};
use crate::disk::{Node, Tree, TreePath, write_tree};
use crate::observation::{Exit, Halt, Observation, ProbeKind, StepResult};
use crate::text::is_binary;

#[derive(Clone, Copy)]
pub struct Conditions<'a> {
    pub program: &'a Path,
    pub corpus_root: &'a Path,
    /// For a case that sets none of its own.
    pub timeout: Duration,
    pub snapshots: bool,
    pub cancel: &'a CancelToken,
}

/// What a running case is doing.
pub enum Activity<'a> {
    StepStarted,
    Printed {
        step: usize,
        stream: Stream,
        bytes: &'a [u8],
    },
}

/// Runs cases one after another.
pub struct Sandbox<'a> {
    host: &'a Host,
    /// Where the latest case ran.
    used: Option<Workspace>,
}

/// A prepared working directory and the processes started in it, which end when it is dropped.
pub struct Session<'a> {
    pub tokens: Tokens,
    pub env: Environment,
    program: &'a Path,
    supervisor: Supervisor<'a>,
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Self {
        Self::Setup {
            error: error.to_string(),
        }
    }
}

/// Runs a program once in an empty working directory, isolated as a case is.
pub fn run_isolated(
    program: &Path,
    arguments: &[String],
    limit: Duration,
    cancel: &CancelToken,
) -> Result<StepResult, Halt> {
    let workspace = Workspace::new()?;
    fs::create_dir(workspace.root())?;
    let env = Host::new(false).isolated(&workspace);
    process::run_alone(
        &Command {
            program,
            arguments,
            folder: &workspace.root(),
            env: &env,
        },
        workspace.path(),
        limit,
        cancel,
    )
}

impl<'a> Sandbox<'a> {
    pub fn new(host: &'a Host) -> Self {
        Self { host, used: None }
    }

    /// The working directory lasts until the next case, or until the sandbox is dropped.
    pub fn prepare<'s>(
        &mut self,
        case: &Case,
        conditions: Conditions<'s>,
    ) -> Result<Session<'s>, Halt> {
        if !case.problems.is_empty() {
            return Err(Halt::Broken);
        }
        let mut tree = case.manifest();
        let repositories = case
            .fixture
            .as_ref()
            .map(|fixture| self.host.repositories(fixture, &tree, conditions.cancel))
            .transpose()?;
        let workspace = self.used.insert(Workspace::new()?);
        let root = workspace.root();
        if let Some(repositories) = &repositories {
            repositories.add_to(&mut tree, &root);
        }
        let tokens = Tokens {
            root: root.to_string_lossy().into_owned(),
            corpus_root: conditions.corpus_root.to_string_lossy().into_owned(),
            git_url: repositories.as_ref().map(|_| fixture::url(&root)),
            git_commit: repositories
                .as_ref()
                .map(|repositories| repositories.commit.clone()),
        };
        fill_tokens(&mut tree, &tokens);
        write_tree(&tree, &root)?;
        if let Some(repositories) = &repositories {
            repositories.settle(&tree, &root)?;
        }
        Ok(Session {
            env: self.host.for_case(workspace, &case.env, &tokens),
            tokens,
            program: conditions.program,
            supervisor: Supervisor::new(
                workspace.path(),
                case.timeout.unwrap_or(conditions.timeout),
                conditions.cancel,
            ),
        })
    }

    pub fn observe(
        &mut self,
        case: &Case,
        conditions: Conditions<'_>,
        asked: Vec<(TreePath, ProbeKind)>,
        report: &mut dyn FnMut(Activity<'_>),
    ) -> Observation {
        let mut session = match self.prepare(case, conditions) {
            Ok(session) => session,
            Err(halt) => return Observation::halted(halt),
        };
        let root = session.root().to_owned();
        let mut recorder = conditions.snapshots.then(|| Recorder::start(&root));
        let mut halt = None;
        for (index, arguments) in case.commands.iter().enumerate() {
            if let Some(recorder) = recorder.as_mut().filter(|_| index > 0) {
                recorder.record_step(&root);
            }
            report(Activity::StepStarted);
            match session.run(arguments, report) {
                Ok(Exit::Code(0)) => continue,
                Ok(_) => {}
                Err(reason) => halt = Some(reason),
            }
            break;
        }
        // The result is read only once nothing is left running that could change it.
        let (steps, late_halt) = session.supervisor.finish(report);
        if let Some(recorder) = &mut recorder {
            recorder.record_step(&root);
        }
        let probes = probe::probe(&root, asked);
        let misses_a_file = probes
            .iter()
            .any(|probe| probe.question == ProbeKind::Content && probe.reading.is_none());
        Observation {
            tokens: session.tokens,
            steps,
            halt: halt.or(late_halt),
            probes,
            listing: if misses_a_file {
                probe::listing(&root)
            } else {
                Vec::new()
            },
            history: recorder.map(|recorder| recorder.history),
            kept: None,
        }
    }

    /// Leaves the latest working directory in place for good, and notes that in its observation.
    pub fn keep(&mut self, observation: &mut Observation) {
        if !observation.steps.is_empty()
            && let Some(workspace) = self.used.take()
        {
            observation.kept = Some(workspace.root());
            workspace.keep();
        }
    }
}

impl Session<'_> {
    pub fn root(&self) -> &Path {
        Path::new(&self.tokens.root)
    }

    /// Runs the binary with a step's arguments, as the case wrote them.
    pub fn run(
        &mut self,
        arguments: &[String],
        report: &mut dyn FnMut(Activity<'_>),
    ) -> Result<Exit, Halt> {
        let arguments: Vec<String> = arguments
            .iter()
            .map(|argument| self.tokens.fill_text(argument))
            .collect();
        let command = Command {
            program: self.program,
            arguments: &arguments,
            folder: Path::new(&self.tokens.root),
            env: &self.env,
        };
        self.supervisor.run(&command, report)
    }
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
