//! From flags and the project file to the values that the program works with.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use clap::CommandFactory;

use super::args::{
    BinaryArg, Cli, CorpusArg, KnownArgs, ReportArgs, RunArgs, SandboxArgs, SelectArgs, WatchArgs,
};
use super::{ExitStatus, console, transcripts};
use crate::compare::Criterion;
use crate::corpus::{CaseRef, Corpus, NamedPaths, Origin, Selection};
use crate::disk::{path_label, resolve_output};
use crate::explorer::{self, Launch, Source};
use crate::git_a2a;
use crate::observation::EnvMode;
use crate::project::{FILE_NAME, Project};
use crate::run::{KnownPolicy, Options, Plan};
use crate::sandbox::{CancelToken, EnvPolicy, anchor_coverage};
use crate::text::shell_line;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

impl CorpusArg {
    /// It says what it finds.
    pub fn project(&self) -> Result<Project> {
        self.project_from(self.folder.as_deref())
    }

    fn project_from(&self, cases: Option<&Path>) -> Result<Project> {
        let (project, runner_file) = self.find_project(cases)?;
        for file in project.file.iter().chain(&runner_file) {
            console::note(format!("using {}", path_label(file)));
        }
        Ok(project)
    }

    /// The search starts in the folder of cases if the user has named one. With the project comes
    /// the `.cramrc` that has added to it.
    fn find_project(&self, cases: Option<&Path>) -> Result<(Project, Option<PathBuf>)> {
        let find = |start: &Path| {
            let mut project = Project::find(start)?;
            let runner_file = transcripts::complete(&mut project, self.indent)?;
            Ok((project, runner_file))
        };
        let (project, runner_file) = find(cases.unwrap_or(Path::new(".")))?;
        // `new` puts the file among the cases if it would reach too far from anywhere else.
        if cases.is_none()
            && project.file.is_none()
            && let Some(folder) = Corpus::nearest(&project)?
            && folder.join(FILE_NAME).exists()
        {
            return find(&folder);
        }
        Ok((project, runner_file))
    }
}

pub struct Selected {
    pub project: Project,
    pub corpus: Arc<Corpus>,
    pub cases: Vec<CaseRef>,
}

impl SelectArgs {
    pub fn resolve(&self) -> Result<Selected> {
        let given = self.corpus.folder.as_deref();
        let named = self.named_paths();
        let start = given.or(named.as_ref().map(NamedPaths::holder));
        let project = self.corpus.project_from(start)?;
        let mut corpus = match named {
            Some(named) => named.corpus(&project)?,
            None => Corpus::locate(given, &project)?,
        };
        corpus.admit_files(&self.names);
        if corpus.origin == Origin::Bundled && project.file.is_some() {
            console::note(format!(
                "no folder of cases was found, so these are the bundled cases for {}; \
                 `casebook new` starts a corpus of your own",
                git_a2a::NAME
            ));
        }
        let selection = Selection {
            selectors: self.names.clone(),
            tags: self.tags.clone(),
        };
        let selected = selection.apply(&corpus).or_else(|error| {
            self.check_for_command()?;
            // It may say why the case is missing.
            if let Some(notice) = corpus.skipped_notice() {
                console::note(notice);
            }
            Err(anyhow::Error::from(error))
        })?;
        for notice in selected.notices {
            console::note(notice);
        }
        Ok(Selected {
            project,
            corpus: Arc::new(corpus),
            cases: selected.cases,
        })
    }

    /// The selectors that say where the cases are.
    pub fn named_paths(&self) -> Option<NamedPaths> {
        if self.corpus.folder.is_some() || self.names.is_empty() {
            return None;
        }
        // A project file that cannot be read matters only if it turns out to be the one to use.
        let (usual, _) = self.corpus.find_project(None).unwrap_or_default();
        NamedPaths::among(&self.names, &usual)
    }

    fn check_for_command(&self) -> Result<()> {
        let is_command = |name: &&String| Cli::command().find_subcommand(name).is_some();
        if let Some(command) = self.names.first().filter(is_command) {
            bail!(
                "`{command}` is a command, so it goes before the options: casebook {command} ..."
            );
        }
        Ok(())
    }
}

impl SandboxArgs {
    pub fn options(&self, project: &Project, cases: &[CaseRef]) -> Result<Options> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let jobs = self.jobs.map_or_else(cores, usize::from);
        Ok(Options {
            jobs,
            timeout: self.timeout.or(project.timeout).unwrap_or(DEFAULT_TIMEOUT),
            env: self.env_policy(project),
            keep: false,
            fail_fast: false,
            repeat: 1,
            snapshots: true,
            shell: self.find_shell(project, cases)?,
        })
    }

    fn env_policy(&self, project: &Project) -> EnvPolicy {
        let mode = if self.inherit_env {
            EnvMode::Inherit
        } else if self.clean_env || project.env.clean {
            EnvMode::Clean
        } else {
            EnvMode::Default
        };
        let folder = project.folder().unwrap_or(Path::new(""));
        let set = project.env.set.iter().cloned();
        EnvPolicy {
            mode,
            pass: project.env.pass.clone(),
            set: set.map(|one| anchor_coverage(one, folder)).collect(),
        }
    }

    /// Those of its flags without which another run could reach another verdict.
    pub fn verdict_flags(&self) -> Vec<String> {
        let timeout = self
            .timeout
            .map(|time| format!("--timeout={}", time.as_secs_f64()));
        let mode = self.env_policy(&Project::default()).mode.flag();
        timeout.into_iter().chain(mode.map(str::to_owned)).collect()
    }
}

impl KnownArgs {
    /// What the flags alone ask for.
    pub fn flagged(&self) -> Option<KnownPolicy> {
        let off = self.no_known_failures.then_some(KnownPolicy::Off);
        self.known_failures.clone().map(KnownPolicy::File).or(off)
    }

    pub fn policy(&self, project: &Project, corpus: Option<&Corpus>) -> Result<KnownPolicy> {
        Ok(match (self.flagged(), &project.known_failures) {
            (Some(flagged), _) => flagged,
            (None, Some(list)) if corpus.is_some_and(|one| one.is_subfolder_of(project)) => bail!(
                "{}: the names in this list start from the project's folder of cases; \
                 name the subfolder without --cases, or pass --no-known-failures",
                project.place(list)
            ),
            (None, Some(list)) => KnownPolicy::File(project.existing_path(list)?),
            (None, None) => KnownPolicy::Automatic,
        })
    }
}

impl ReportArgs {
    pub fn is_asked_for(&self) -> bool {
        self.format.is_some() || self.junit.is_some() || self.record.is_some()
    }
}

impl WatchArgs {
    pub fn is_on(&self) -> bool {
        self.watch || !self.watch_paths.is_empty()
    }

    /// The project's paths are for when watching is on. They do not turn it on.
    pub fn paths(&self, project: &Project) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for setting in project.watch.iter().filter(|_| self.watch_paths.is_empty()) {
            paths.push(project.existing_path(setting)?);
        }
        for path in &self.watch_paths {
            if let Err(error) = path.metadata() {
                let path = path.display();
                bail!(
                    "cannot watch {path}: {error}; give --watch-path a file or folder that exists"
                );
            }
            paths.push(std::path::absolute(path)?);
        }
        Ok(paths)
    }
}

impl RunArgs {
    pub fn wants_report(&self) -> bool {
        self.report.is_asked_for() || self.write_known.write_known_failures.is_some()
    }

    /// A list that is still to be written excuses nothing.
    pub fn known_policy(&self, project: &Project, corpus: &Corpus) -> Result<KnownPolicy> {
        let written = self.write_known.write_known_failures.as_deref();
        if let (Some(list), Some(written)) = (&project.known_failures, written)
            && !written.exists()
            && resolve_output(written) == resolve_output(&project.path(list))
        {
            return Ok(self.known.flagged().unwrap_or(KnownPolicy::Off));
        }
        self.known.policy(project, Some(corpus))
    }

    pub fn verdict_flags(&self) -> Vec<String> {
        let mut flags = self.sandbox.verdict_flags();
        if self.repeat > 1 {
            flags.push(format!("--repeat={}", self.repeat));
        }
        flags.extend(self.known.flagged().and_then(|policy| policy.flag()));
        flags
    }

    pub fn options(&self, project: &Project, cases: &[CaseRef]) -> Result<Options> {
        Ok(Options {
            keep: self.keep,
            fail_fast: self.fail_fast,
            repeat: self.repeat,
            ..self.sandbox.options(project, cases)?
        })
    }
}

/// Checks that a plan can run, and says on stderr what it will test.
pub fn announce(plan: &Plan) -> Result<()> {
    plan.check_ready()?;
    for target in plan.targets() {
        if target.binary.is_given() {
            console::note(format!("testing {}", target.binary.describe()));
        }
        for notice in target.known.notices(&plan.corpus) {
            console::note(notice);
        }
    }
    Ok(())
}

/// How to open the explorer, so far with no corpus and no binary.
pub fn launch(
    source: Source,
    project: &Project,
    options: Options,
    known: KnownPolicy,
    mut verdict_flags: Vec<String>,
) -> Launch {
    verdict_flags.extend(transcripts::flags(project, &options));
    Launch {
        source,
        corpus: None,
        project_file: project.label(),
        binaries: Vec::new(),
        untried_binary: None,
        wrapper: None,
        may_ask_versions: true,
        criterion: Criterion::default(),
        reference: None,
        untried_reference: None,
        since: None,
        notice: None,
        watch: false,
        watch_paths: Vec::new(),
        has_colour: console::is_coloured(),
        verdict_flags,
        known,
        options,
    }
}

/// Opens the explorer, and returns when the user leaves it.
pub fn explore(launch: Launch, cancel: &CancelToken) -> Result<ExitStatus> {
    explorer::explore(launch, cancel)?;
    Ok(ExitStatus::AsExpected)
}

/// A command to suggest, for the same binary and cases as this one.
pub fn command_line(
    words: &[&str],
    binary: &BinaryArg,
    corpus: &CorpusArg,
    sandbox: &SandboxArgs,
) -> String {
    let mut line = vec![Cow::Borrowed("casebook")];
    line.extend(words.iter().copied().map(Cow::Borrowed));
    if let Some(bin) = &binary.bin {
        line.extend(["--bin".into(), bin.to_string_lossy()]);
    }
    if let Some(wrapper) = &binary.wrapper.wrapper {
        line.push(format!("--wrapper={wrapper}").into());
    }
    if let Some(folder) = &corpus.folder {
        line.extend(["--cases".into(), folder.to_string_lossy()]);
    }
    if let Some(shell) = &sandbox.shell {
        line.push(format!("--shell={}", shell_line(&shell.0)).into());
    }
    if let Some(indent) = corpus.indent {
        line.push(format!("--indent={indent}").into());
    }
    shell_line(line)
}
