//! Running pip or uv as the user would, but with the package going to a folder of ours.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::failure::{Cause, Failure, Tool};
use super::{pip, uv};
use crate::git_a2a;
use crate::observation::{Halt, StepResult};
use crate::sandbox::process::{Command, Input, run_alone};
use crate::sandbox::{CancelToken, Environment};

/// Where in the staging folder the package is installed.
pub const SITE: &str = "site";
const PIP_LOG: &str = "pip.log";
const TIME_LIMIT: Duration = Duration::from_secs(600);

/// A way to run `pip install`.
pub struct Installer {
    pub tool: Tool,
    program: &'static str,
    /// The arguments that come before `install`.
    prefix: &'static [&'static str],
}

/// In the order in which they are tried.
pub const INSTALLERS: [Installer; 6] = [
    Installer::new(Tool::Pip, "pip", &[]),
    Installer::new(Tool::Pip, "pip3", &[]),
    Installer::new(Tool::Uv, "uv", &["pip"]),
    Installer::new(Tool::Pip, "python3", &["-m", "pip"]),
    Installer::new(Tool::Pip, "python", &["-m", "pip"]),
    Installer::new(Tool::Pip, "py", &["-m", "pip"]),
];

pub enum Trouble {
    Missing,
    /// A name on `PATH` may be a shim with nothing behind it, or a Python without pip.
    Unusable(Failure),
    Failed(Failure),
}

/// One release to install.
pub struct Job<'a> {
    version: &'a str,
    staging: &'a Path,
    /// The user's current folder, from which the relative paths in their settings start.
    folder: PathBuf,
    /// The staging folder, as seen from there.
    staging_argument: &'a Path,
    cancel: &'a CancelToken,
}

impl<'a> Job<'a> {
    pub fn new(version: &'a str, staging: &'a Path, cancel: &'a CancelToken) -> Self {
        // An argument has to be text.
        let can_be_named = staging.is_absolute() && staging.to_str().is_some();
        let (folder, staging_argument) = match std::env::current_dir() {
            Ok(here) if can_be_named => (here, staging),
            _ => (staging.to_owned(), Path::new(".")),
        };
        Self {
            version,
            staging,
            folder,
            staging_argument,
            cancel,
        }
    }

    fn path_option(&self, option: &str, name: &str) -> String {
        format!("{option}={}", self.staging_argument.join(name).display())
    }

    fn environment(&self) -> Environment {
        let mut env = Environment::of_caller();
        env.set("TMPDIR", self.staging);
        // These are about the user's own packages, and no option of every pip undoes them.
        env.set("PIP_REQUIRE_VIRTUALENV", "0");
        env.set("PIP_USER", "0");
        env.set("PIP_DRY_RUN", "0");
        // `python -m pip` must not import the user's own modules from the current folder.
        env.set("PYTHONSAFEPATH", "1");
        // What the installer says is read here, and not on a terminal.
        env.set("NO_COLOR", "1");
        env.set("UV_NO_WRAP", "1");
        env
    }
}

impl Installer {
    const fn new(tool: Tool, program: &'static str, prefix: &'static [&'static str]) -> Self {
        Self {
            tool,
            program,
            prefix,
        }
    }

    pub fn install(&self, job: &Job<'_>) -> Result<(), Trouble> {
        let program = which::which(self.program).map_err(|_| Trouble::Missing)?;
        let run = |arguments: &[String]| self.run(&program, arguments, job);
        let failure = |cause, reason: &str| Failure::new(self.tool, cause, reason);
        let unusable = |reason: &str| Trouble::Unusable(failure(Cause::Unusable, reason));

        let help = run(&["--help".to_owned()]).map_err(|halt| unusable(&halt.to_string()))?;
        if !help.succeeded() {
            return Err(unusable(&unusable_reason(&help)));
        }
        let mut arguments = self.arguments(job);
        let mut outcome = run(&arguments);
        // `--no-input` also turns off the keyring, so it comes only once pip has tried to ask for
        // a password. With it, pip goes on to any other index, and logs what this one answered.
        if outcome.as_ref().is_ok_and(has_tried_to_ask) && self.tool == Tool::Pip {
            let _ = fs::remove_file(job.staging.join(PIP_LOG));
            arguments.push("--no-input".to_owned());
            outcome = run(&arguments);
        }
        match outcome {
            Ok(step) if step.succeeded() => Ok(()),
            Ok(step) => Err(Trouble::Failed(self.diagnose(&step, job))),
            Err(halt) => Err(Trouble::Failed(failure(Cause::Other, &halt.to_string()))),
        }
    }

    fn arguments(&self, job: &Job<'_>) -> Vec<String> {
        let target = job.path_option("--target", SITE);
        let package = format!("{}=={}", git_a2a::NAME, job.version);
        let log = job.path_option("--log", PIP_LOG);
        let root = job.staging.ancestors().last().unwrap_or(job.staging);
        let root = format!("--root={}", root.display());
        let common = [
            "install",
            "--no-deps",
            "--only-binary=:all:",
            &target,
            &package,
        ];
        let own: &[&str] = match self.tool {
            Tool::Pip => &[
                "--no-compile",
                "--disable-pip-version-check",
                "--retries=1",
                // Only its log says why pip passed over an index or a file.
                &log,
                // These undo a prefix or a root in the user's settings, which would move the files.
                "--prefix=",
                &root,
            ],
            Tool::Uv => &["--no-python-downloads", "--link-mode=copy", "--color=never"],
        };
        common.iter().chain(own).map(ToString::to_string).collect()
    }

    fn run(&self, program: &Path, arguments: &[String], job: &Job<'_>) -> Result<StepResult, Halt> {
        let prefix = self.prefix.iter().map(ToString::to_string);
        let arguments: Vec<String> = prefix.chain(arguments.iter().cloned()).collect();
        let command = Command {
            program,
            arguments: &arguments,
            folder: &job.folder,
            env: &job.environment(),
            input: Input::Null,
        };
        run_alone(&command, job.staging, TIME_LIMIT, job.cancel)
    }

    fn diagnose(&self, step: &StepResult, job: &Job<'_>) -> Failure {
        let stderr = String::from_utf8_lossy(&step.output.stderr);
        match self.tool {
            Tool::Pip => {
                let log = fs::read(job.staging.join(PIP_LOG)).unwrap_or_default();
                // pip complains of a file of settings on stdout.
                let printed = String::from_utf8_lossy(&step.output.stdout) + "\n" + stderr;
                pip::diagnose(&String::from_utf8_lossy(&log), &printed, job.version)
            }
            Tool::Uv => uv::diagnose(&stderr),
        }
    }
}

/// Its input is empty, so a question ends it.
fn has_tried_to_ask(step: &StepResult) -> bool {
    !step.succeeded() && String::from_utf8_lossy(&step.output.stderr).contains("EOFError")
}

/// Python gives its reason after the traceback, and a shim before its advice.
fn unusable_reason(step: &StepResult) -> String {
    let printed = [&step.output.stderr[..], &step.output.stdout[..]].concat();
    let printed = String::from_utf8_lossy(&printed);
    let mut lines = printed.trim().lines();
    let line = if printed.contains("Traceback") {
        lines.next_back()
    } else {
        lines.next()
    };
    line.unwrap_or_default().to_owned()
}
