//! The binary under test and its wrapper, as the flags, the environment or the project name them.

use std::ffi::OsStr;
use std::path::is_separator;

use anyhow::{Context, Result, anyhow};

use super::args::{BinaryArg, WrapperArg};
use super::console;
use crate::binary::{Binary, BinaryError, BinaryRequest};
use crate::corpus::{CaseRef, Corpus};
use crate::git_a2a::{self, DEFAULT_RELEASE};
use crate::project::{Project, Setting};
use crate::run::{KnownPolicy, Target};
use crate::sandbox::{CancelToken, EnvPolicy, Wrapper};
use crate::text::split_words;

pub struct NamedBinary<'a> {
    pub request: BinaryRequest,
    pub wrapper: Option<Wrapper>,
    project: &'a Project,
    /// `None` unless it is the project file that names it.
    setting: Option<&'a Setting<String>>,
    /// Whether some case cannot run without it.
    is_needed: bool,
}

impl BinaryArg {
    pub fn named<'a>(&self, project: &'a Project) -> Result<NamedBinary<'a>> {
        let from_env = || std::env::var_os("CONFORMANCE_BIN").filter(|value| !value.is_empty());
        let wrapper = self.wrapper.find(project)?;
        let typed = self.bin.clone().or_else(from_env);
        Ok(match (typed, &project.bin) {
            (Some(typed), _) => NamedBinary::typed(&typed, wrapper, project),
            (None, setting) => NamedBinary {
                request: setting
                    .as_ref()
                    .map_or(BinaryRequest::Default, |one| request_in(project, one)),
                wrapper,
                project,
                setting: setting.as_ref(),
                is_needed: true,
            },
        })
    }
}

impl<'a> NamedBinary<'a> {
    pub fn typed(name: &OsStr, wrapper: Option<Wrapper>, project: &'a Project) -> Self {
        Self {
            request: BinaryRequest::parse(name),
            wrapper,
            project,
            setting: None,
            is_needed: true,
        }
    }

    /// No binary is looked for if none was named, and none of these cases needs one.
    pub fn for_cases(self, cases: &[CaseRef]) -> Self {
        let is_needed = cases.iter().any(CaseRef::needs_binary);
        Self { is_needed, ..self }
    }

    fn is_left_out(&self) -> bool {
        !self.is_needed && self.request == BinaryRequest::Default
    }

    /// The usual case: one binary, with the failures that are expected of it.
    pub fn target(
        &self,
        policy: &KnownPolicy,
        corpus: &Corpus,
        env: &EnvPolicy,
        cancel: &CancelToken,
    ) -> Result<Target> {
        Ok(policy.target(corpus, self.resolve(corpus, cancel)?, env, cancel)?)
    }

    /// Whether running it would run something that the project file names.
    pub fn is_from_project(&self) -> bool {
        self.setting.is_some() || self.project.wrapper.is_some()
    }

    pub fn is_typed(&self) -> bool {
        self.setting.is_none() && self.request != BinaryRequest::Default
    }

    pub fn resolve(&self, corpus: &Corpus, cancel: &CancelToken) -> Result<Binary> {
        if self.is_left_out() {
            if self.wrapper.is_some() {
                console::note("the wrapper is not used, because no binary is named; pass --bin");
            }
            return Ok(Binary::default());
        }
        let resolve = || self.request.resolve(self.wrapper.as_ref(), cancel);
        while_fetching(&self.request, resolve).map_err(|error| self.explain(error, corpus))
    }

    /// Runs and fetches nothing. `None` for a release that is still to be fetched.
    pub fn locate(&self, corpus: &Corpus) -> Result<Option<Binary>> {
        if self.is_left_out() {
            return Ok(Some(Binary::default()));
        }
        let found = self.request.locate(self.wrapper.as_ref());
        found.map_err(|error| self.explain(error, corpus))
    }

    fn explain(&self, error: BinaryError, corpus: &Corpus) -> anyhow::Error {
        if let Some(setting) = self.setting {
            return anyhow!(blame("binary", self.project, setting, &error));
        }
        let is_missing = matches!(error, BinaryError::NoneGiven | BinaryError::NotFound(_));
        let is_misspelt_release = matches!(&error, BinaryError::NotFound(path)
            if path.to_string_lossy().contains(git_a2a::NAME));
        if is_misspelt_release || (is_missing && corpus.is_for_git_a2a()) {
            anyhow!("{error}, or fetch a release with --bin {DEFAULT_RELEASE}")
        } else {
            error.into()
        }
    }
}

/// As for `--bin`, but from the project's folder.
pub fn request_in(project: &Project, setting: &Setting<String>) -> BinaryRequest {
    let name = &setting.value;
    if let release @ BinaryRequest::Release(_) = BinaryRequest::parse(name.as_ref()) {
        return release;
    }
    let path = project.path(setting);
    if name.contains(is_separator) || path.is_file() || which::which(&path).is_ok() {
        return BinaryRequest::File(path);
    }
    BinaryRequest::File(which::which(name).unwrap_or(path))
}

/// An error about a binary that the project file names, in words that lead to its line.
pub fn blame(
    role: &str,
    project: &Project,
    setting: &Setting<String>,
    error: &BinaryError,
) -> String {
    let place = project.place(setting);
    if !matches!(error, BinaryError::NotFound(_)) {
        return format!("{place}: {error}");
    }
    let fix = match project.likely_path(setting) {
        _ if is_command_line(&setting.value) => "name its interpreter with `wrapper`".to_owned(),
        Some(likely) => format!("build it, or did you mean `{likely}`?"),
        None => "build it, or correct this line".to_owned(),
    };
    format!("{place}: cannot find the {role} `{}`; {fix}", setting.value)
}

/// Such as `python3 tool.py`.
fn is_command_line(text: &str) -> bool {
    text.split_once(' ')
        .is_some_and(|(program, _)| which::which(program).is_ok())
}

/// Shows a spinner during `resolve`, if that has to fetch the binary.
pub fn while_fetching<T>(request: &BinaryRequest, resolve: impl FnOnce() -> T) -> T {
    if request.needs_fetch() {
        console::with_spinner(format!("fetching {request}; this happens once"), resolve)
    } else {
        resolve()
    }
}

impl WrapperArg {
    pub fn find(&self, project: &Project) -> Result<Option<Wrapper>> {
        if let Some(line) = &self.wrapper {
            let words = split_words(line).context("--wrapper has an open quote; close it")?;
            return Ok(Wrapper::find(&words, &std::env::current_dir()?)?);
        }
        let (Some(setting), Some(folder)) = (&project.wrapper, project.folder()) else {
            return Ok(None);
        };
        Wrapper::find(&setting.value, folder)
            .map_err(|error| anyhow!("{}: {error}", project.place(setting)))
    }

    /// The flag that gives the same `wrapper` in any folder, if a flag gave it.
    pub fn flag(&self, wrapper: Option<&Wrapper>) -> Option<String> {
        let line = wrapper.map(Wrapper::to_string).unwrap_or_default();
        self.wrapper.as_ref().map(|_| format!("--wrapper={line}"))
    }
}
