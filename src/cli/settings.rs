//! From flags and the environment to the values that the program works with.

use std::path::{Path, is_separator};
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::CommandFactory;

use super::args::{
    BinaryArg, Cli, CorpusArg, DEFAULT_TIMEOUT, KnownArgs, ReportArgs, RunArgs, SandboxArgs,
    SelectArgs,
};
use super::{Exit, console};
use crate::binary::{Binary, BinaryRequest};
use crate::case::{CaseRef, Corpus, Selection, file};
use crate::explorer::{self, Launch, Source};
use crate::run::{KnownPolicy, Options, Plan, Target};
use crate::sandbox::CancelToken;
use crate::text::shell_line;

impl SelectArgs {
    pub fn selection(&self) -> Selection {
        Selection {
            names: self.names.clone(),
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
                && Path::new(name).join(file::COMMAND).exists()
        };
        let holder = self
            .names
            .iter()
            .find(is_path_to_case)
            .and_then(|name| Path::new(name).parent());
        let corpus = Corpus::locate(self.corpus.folder.as_deref().or(holder))?;
        let cases = self.selection().apply(&corpus)?;
        Ok((Arc::new(corpus), cases))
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
            inherit_env: self.inherit_env,
            keep: false,
            fail_fast: false,
            repeat: 1,
            snapshots: true,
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

impl RunArgs {
    pub fn wants_report(&self) -> bool {
        self.report.is_asked_for() || self.write_known_failures.is_some()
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

/// Fetches the binary if need be, with a sign of life.
pub fn resolve_binary(request: &BinaryRequest, cancel: &CancelToken) -> Result<Binary> {
    let resolve = || request.resolve(cancel);
    Ok(if request.needs_fetch() {
        console::with_spinner(format!("fetching {request}; this happens once"), resolve)
    } else {
        resolve()
    }?)
}

/// A plan that is ready to run, announced on stderr.
pub fn plan(
    corpus: Arc<Corpus>,
    cases: Vec<CaseRef>,
    targets: Vec<Target>,
    options: Options,
) -> Result<Plan> {
    let plan = Plan::new(corpus, cases, targets, options);
    plan.check_ready()?;
    for target in &plan.targets {
        console::note(format!("testing {}", target.binary.describe()));
        target
            .known
            .notices(&plan.corpus)
            .into_iter()
            .for_each(console::note);
    }
    Ok(plan)
}

/// The usual case: one binary, named by the flags.
pub fn target(
    binary: &BinaryArg,
    policy: &KnownPolicy,
    corpus: &Corpus,
    cancel: &CancelToken,
) -> Result<Target> {
    Ok(policy.target(corpus, resolve_binary(&binary.request(), cancel)?, cancel)?)
}

/// Opens the explorer, and returns when the user leaves it.
pub fn explore(
    source: Source,
    corpus: Option<Arc<Corpus>>,
    binaries: Vec<Binary>,
    options: Options,
    known: KnownPolicy,
    watch: bool,
    cancel: &CancelToken,
) -> Result<Exit> {
    let (has_colour, verdict_flags) = (console::is_coloured(), verdict_flags(&options, &known));
    explorer::explore(
        Launch {
            source,
            corpus,
            binaries,
            known,
            options,
            watch,
            has_colour,
            verdict_flags,
        },
        cancel,
    )?;
    Ok(Exit::AsExpected)
}

/// The flags without which another run could reach another verdict.
pub fn verdict_flags(options: &Options, known: &KnownPolicy) -> Vec<String> {
    let timeout = options.timeout.as_secs_f64().to_string();
    let known = match known {
        KnownPolicy::Automatic => None,
        KnownPolicy::Off => Some("--no-known-failures".to_owned()),
        KnownPolicy::File(path) => Some(format!(
            "--known-failures={}",
            std::path::absolute(path).as_ref().unwrap_or(path).display()
        )),
    };
    let flags = [
        (timeout != DEFAULT_TIMEOUT).then(|| format!("--timeout={timeout}")),
        options.inherit_env.then(|| "--inherit-env".to_owned()),
        (options.repeat > 1).then(|| format!("--repeat={}", options.repeat)),
        known,
    ];
    flags.into_iter().flatten().collect()
}

/// A command to suggest, for the same binary and cases as this one.
pub fn command_line(words: &[&str], binary: &BinaryArg, corpus: &CorpusArg) -> String {
    let given = [
        ("--bin", binary.bin.as_deref()),
        ("--cases", corpus.folder.as_deref().map(Path::as_os_str)),
    ];
    let flags = given
        .into_iter()
        .filter_map(|(flag, value)| Some([flag.into(), value?.to_string_lossy()]))
        .flatten();
    shell_line(
        ["casebook"]
            .iter()
            .chain(words)
            .map(|word| (*word).into())
            .chain(flags),
    )
}
