//! From flags and the environment to the values that the program works with.

use std::borrow::Cow;
use std::path::{Path, PathBuf, is_separator};
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::CommandFactory;

use super::args::{
    BinaryArg, Cli, CorpusArg, DEFAULT_TIMEOUT, KnownArgs, ReportArgs, RunArgs, SandboxArgs,
    SelectArgs, WatchArgs,
};
use super::{ExitStatus, console};
use crate::binary::{Binary, BinaryError, BinaryRequest};
use crate::compare::Criterion;
use crate::corpus::{CaseRef, Corpus, Selection};
use crate::explorer::{self, Launch, Source};
use crate::format;
use crate::run::{KnownPolicy, Options, Plan, Target};
use crate::sandbox::{CancelToken, EnvMode, EnvPolicy};
use crate::text::shell_line;

impl SelectArgs {
    pub fn selection(&self) -> Selection {
        Selection {
            selectors: self.names.clone(),
            tags: self.tags.clone(),
        }
    }

    pub fn resolve(&self) -> Result<(Arc<Corpus>, Vec<CaseRef>)> {
        if let Some(command) = self
            .names
            .first()
            .filter(|name| Cli::command().find_subcommand(name).is_some())
        {
            bail!(
                "`{command}` is a command, so it goes before the options: casebook {command} ..."
            );
        }
        // A path to a case says where its corpus is.
        let is_path_to_case = |name: &&String| {
            name.trim_end_matches(is_separator).contains(is_separator)
                && format::resembles_case(Path::new(name))
        };
        let holder = self
            .names
            .iter()
            .find(is_path_to_case)
            .and_then(|name| Path::new(name).parent());
        let corpus = Corpus::locate(self.corpus.folder.as_deref().or(holder))?;
        let selected = self.selection().apply(&corpus)?;
        for notice in selected.notices {
            console::note(notice);
        }
        Ok((Arc::new(corpus), selected.cases))
    }
}

impl BinaryArg {
    pub fn request(&self) -> BinaryRequest {
        let named = self
            .bin
            .clone()
            .or_else(|| std::env::var_os("CONFORMANCE_BIN").filter(|value| !value.is_empty()));
        named.map_or(BinaryRequest::Default, |named| BinaryRequest::parse(&named))
    }
}

impl SandboxArgs {
    pub fn options(&self) -> Options {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let jobs = self.jobs.map_or_else(cores, usize::from);
        Options {
            jobs,
            timeout: self.timeout,
            env: self.env_policy(),
            keep: false,
            fail_fast: false,
            repeat: 1,
            snapshots: true,
        }
    }

    fn env_policy(&self) -> EnvPolicy {
        let mode = if self.inherit_env {
            EnvMode::Inherit
        } else if self.clean_env {
            EnvMode::Clean
        } else {
            EnvMode::Default
        };
        EnvPolicy {
            mode,
            ..EnvPolicy::default()
        }
    }
}

impl KnownArgs {
    pub fn policy(&self) -> KnownPolicy {
        match &self.known_failures {
            Some(path) => KnownPolicy::File(path.clone()),
            None if self.no_known_failures => KnownPolicy::Off,
            None => KnownPolicy::Automatic,
        }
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

    pub fn paths(&self) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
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

    pub fn options(&self) -> Options {
        Options {
            keep: self.keep,
            fail_fast: self.fail_fast,
            repeat: self.repeat,
            ..self.sandbox.options()
        }
    }
}

/// Fetches the binary if need be, and shows a spinner meanwhile.
pub fn resolve_binary(
    request: &BinaryRequest,
    cancel: &CancelToken,
) -> Result<Binary, BinaryError> {
    if request.needs_fetch() {
        let message = format!("fetching {request}; this happens once");
        console::with_spinner(message, || request.resolve(cancel))
    } else {
        request.resolve(cancel)
    }
}

/// The usual case: one binary, named by the flags.
pub fn target(
    binary: &BinaryArg,
    policy: &KnownPolicy,
    corpus: &Corpus,
    cancel: &CancelToken,
) -> Result<Target> {
    let binary = resolve_binary(&binary.request(), cancel)?;
    Ok(policy.target(corpus, binary, cancel)?)
}

/// Checks that a plan can run, and says on stderr what it will test.
pub fn announce(plan: &Plan) -> Result<()> {
    plan.check_ready()?;
    for target in plan.targets() {
        console::note(format!("testing {}", target.binary.describe()));
        for notice in target.known.notices(&plan.corpus) {
            console::note(notice);
        }
    }
    Ok(())
}

/// How to open the explorer, so far with no corpus and no binary.
pub fn launch(source: Source, options: Options, known: KnownPolicy) -> Launch {
    Launch {
        source,
        corpus: None,
        binaries: Vec::new(),
        criterion: Criterion::default(),
        reference: None,
        since: None,
        notice: None,
        watch: false,
        watch_paths: Vec::new(),
        has_colour: console::is_coloured(),
        verdict_flags: verdict_flags(&options, &known),
        known,
        options,
    }
}

/// Opens the explorer, and returns when the user leaves it.
pub fn explore(launch: Launch, cancel: &CancelToken) -> Result<ExitStatus> {
    explorer::explore(launch, cancel)?;
    Ok(ExitStatus::AsExpected)
}

/// The flags without which another run could reach another verdict.
pub fn verdict_flags(options: &Options, known: &KnownPolicy) -> Vec<String> {
    let mut flags = Vec::new();
    let timeout = options.timeout.as_secs_f64().to_string();
    if timeout != DEFAULT_TIMEOUT {
        flags.push(format!("--timeout={timeout}"));
    }
    flags.extend(options.env.mode.flag().map(str::to_owned));
    if options.repeat > 1 {
        flags.push(format!("--repeat={}", options.repeat));
    }
    flags.extend(known.flag());
    flags
}

/// A command to suggest, for the same binary and cases as this one.
pub fn command_line(words: &[&str], binary: &BinaryArg, corpus: &CorpusArg) -> String {
    let mut line = vec![Cow::Borrowed("casebook")];
    line.extend(words.iter().copied().map(Cow::Borrowed));
    if let Some(bin) = &binary.bin {
        line.extend(["--bin".into(), bin.to_string_lossy()]);
    }
    if let Some(folder) = &corpus.folder {
        line.extend(["--cases".into(), folder.to_string_lossy()]);
    }
    shell_line(line)
}
