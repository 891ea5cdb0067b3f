//! Running one program outside any case.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::environment::RunnerEnv;
use super::process::{self, Command, Input};
use super::{CancelToken, Context, EnvPolicy, NO_VARIATION};
use crate::case::Tokens;
use crate::observation::{Halt, StepResult};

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
    let made = environments.for_case(
        &[],
        &RunnerEnv::default(),
        &workspace,
        &tokens,
        &NO_VARIATION,
    )?;
    let command = Command {
        program,
        arguments,
        folder: &workspace.root(),
        env: &made.process,
        input: Input::Null,
    };
    process::run_alone(&command, workspace.path(), limit, cancel)
}
