//! The environment of a case: what it gets from the caller, from Casebook and from its own files.

mod clean;
mod coverage;
mod git;
mod policy;
mod runners;
mod stand_in;
mod toolchains;
mod variables;
mod withheld;

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::PathBuf;

pub use self::coverage::anchor_coverage;
pub use self::git::follow_home;
pub use self::policy::EnvPolicy;
pub use self::runners::RunnerEnv;
pub use self::variables::Environment;
use self::variables::{is_one_of, same_name};
pub use self::withheld::{Withheld, WithheldValues};
use super::workspace::Workspace;
use super::{Variation, process};
use crate::case::{Tokens, Variable};
use crate::disk::Tree;
use crate::observation::{EnvEntry, EnvMode, EnvSource, EnvSummary};

const TEMP_VARIABLES: &[&str] = if cfg!(windows) {
    &["TMPDIR", "TEMP", "TMP"]
} else {
    &["TMPDIR"]
};
const LIST_SEPARATOR: char = if cfg!(windows) { ';' } else { ':' };

/// Makes the environments of one run.
pub struct EnvMaker {
    policy: EnvPolicy,
    caller: Environment,
    /// The caller's variables that the mode keeps.
    kept: Environment,
    /// Those that `pass` adds. They win over Casebook's own.
    passed: Environment,
}

pub struct CaseEnv {
    /// What each step starts with.
    pub process: Environment,
    /// The names of the variables that the case and the project file set.
    pub own_names: Vec<String>,
    pub summary: EnvSummary,
}

impl EnvMaker {
    pub fn new(policy: EnvPolicy) -> Self {
        let mut caller = Environment::of_caller();
        coverage::anchor(&mut caller);
        let mut kept = caller.clone();
        match policy.mode {
            EnvMode::Inherit => {}
            EnvMode::Default => kept.retain(|name| !git::is_setting(name)),
            EnvMode::Clean => {
                kept.retain(is_needed);
                kept.umask = Some(clean::UMASK);
            }
        }
        Self {
            passed: passed(&policy, &caller),
            policy,
            caller,
            kept,
        }
    }

    pub fn is_clean(&self) -> bool {
        self.policy.mode == EnvMode::Clean
    }

    /// Each layer wins over those before it. `variables` are the case's own.
    pub(super) fn for_case(
        &self,
        variables: &[Variable],
        runner: &RunnerEnv,
        workspace: &Workspace,
        tokens: &Tokens,
        variation: &Variation,
    ) -> io::Result<CaseEnv> {
        let own = self.filled(self.policy.set.iter().chain(variables), tokens);
        let mut env = self.kept.clone();
        let is_inherited = self.policy.mode == EnvMode::Inherit;
        if runner.is_bare && !is_inherited {
            env.retain(is_needed);
            git::isolate(&mut env, workspace);
        } else {
            self.isolate(&mut env, &own, workspace)?;
        }
        let fixed = runner.fixed.iter().filter(|_| !is_inherited);
        for (name, value) in fixed.chain(&runner.places) {
            env.set(name, value);
        }
        env.extend(&self.passed);
        for Variable { name, value } in &variation.variables {
            let is_open = !self.is_clean() && !runner.is_bare;
            if (is_open && !runner.sets(name))
                || self.policy.names(name)
                || self.passed.get(name).is_some()
            {
                env.set(name, value);
            }
        }
        for (name, value) in &variation.added {
            env.set(name, value);
        }
        env.set("PWD", &tokens.root);
        env.extend(&own);
        let summary = self.summary(&env, variables, runner);
        let own_names = own.named().map(|(name, _)| name.to_owned()).collect();
        Ok(CaseEnv {
            process: env,
            own_names,
            summary,
        })
    }

    fn filled<'a>(
        &self,
        variables: impl Iterator<Item = &'a Variable>,
        tokens: &Tokens,
    ) -> Environment {
        let mut env = Environment::default();
        for Variable { name, value } in variables {
            let mut filled = OsString::from(tokens.fill_text(value));
            if same_name(name.as_ref(), "PATH") && value.ends_with(LIST_SEPARATOR) {
                let usual = env.get("PATH").or(self.caller.get("PATH"));
                filled.push(usual.unwrap_or_default());
            }
            env.set(name, filled);
        }
        env
    }

    /// Sets Casebook's variables. `own` are those that the case and the project file will set.
    fn isolate(
        &self,
        env: &mut Environment,
        own: &Environment,
        workspace: &Workspace,
    ) -> io::Result<()> {
        if self.policy.mode == EnvMode::Inherit {
            return Ok(());
        }
        if self.is_clean() {
            clean::make_home(env, workspace)?;
            clean::fix_locale_and_time_zone(env);
            if own.get("HOME").or(self.passed.get("HOME")).is_some() {
                // Unset, they follow that home.
                for (name, _) in clean::XDG_FOLDERS {
                    env.remove(name);
                }
            }
        }
        use_private_temp(env, workspace);
        git::isolate(env, workspace);
        if !self.is_clean() || self.passes_git_folders() {
            git::hide_user_config(env, workspace);
        }
        git::use_own_config(env, own, workspace);
        Ok(())
    }

    fn passes_git_folders(&self) -> bool {
        let names = ["HOME", "XDG_CONFIG_HOME"];
        names.iter().any(|name| self.passed.get(name).is_some())
    }

    fn summary(&self, env: &Environment, of_case: &[Variable], runner: &RunnerEnv) -> EnvSummary {
        let mut variables = Vec::new();
        for (name, value) in env.named() {
            let is_it = |variable: &&Variable| same_name(variable.name.as_ref(), name);
            let source = match self.policy.set.iter().rfind(is_it) {
                _ if of_case.iter().any(|variable| is_it(&variable)) => continue,
                Some(variable) => EnvSource::Project(variable.value.clone()),
                None if self.passed.get(name).is_some() => EnvSource::Caller,
                None if !self.is_clean() => continue,
                None if is_made_when_clean(name) || runner.sets(name) => {
                    EnvSource::Casebook(value.to_string_lossy().into_owned())
                }
                None => EnvSource::Caller,
            };
            let name = name.to_owned();
            variables.push(EnvEntry { name, source });
        }
        EnvSummary {
            id: self.policy.id(),
            variables,
        }
    }

    /// For the Git commands that make a fixture, which are isolated in every mode.
    pub(super) fn for_fixture(
        &self,
        workspace: &Workspace,
        needs_private_home: bool,
    ) -> io::Result<Environment> {
        let mut env = self.caller.clone();
        env.retain(|name| !git::is_setting(name));
        env.umask = self.kept.umask;
        if needs_private_home {
            clean::make_home(&mut env, workspace)?;
        }
        use_private_temp(&mut env, workspace);
        git::isolate(&mut env, workspace);
        git::hide_user_config(&mut env, workspace);
        Ok(env)
    }

    /// A file of the user's that is hidden from a case's Git only by `GIT_CONFIG_GLOBAL`.
    pub(super) fn exposed_git_config(&self) -> Option<PathBuf> {
        match self.policy.mode {
            EnvMode::Inherit => None,
            EnvMode::Default => git::user_config(&self.kept),
            EnvMode::Clean => git::user_config(&self.passed),
        }
    }

    /// In a clean environment, the umask under which the cases were checked out leaves no trace.
    pub(super) fn adjust_modes(&self, initial_tree: &mut Tree) {
        if let Some(umask) = process::caller_umask()
            && self.is_clean()
        {
            clean::undo_umask(initial_tree, umask);
        }
    }
}

/// Whether programs need it to start, or to measure their coverage.
fn is_needed(name: &OsStr) -> bool {
    clean::keeps(name) || coverage::is_variable(name)
}

fn use_private_temp(env: &mut Environment, workspace: &Workspace) {
    for name in TEMP_VARIABLES {
        env.set(name, workspace.temp());
    }
}

fn passed(policy: &EnvPolicy, caller: &Environment) -> Environment {
    let mut passed = Environment::default();
    let is_clean = policy.mode == EnvMode::Clean;
    for (name, value) in caller.named() {
        if policy.names(name) || (is_clean && policy.matches(name) && !protects_user(name)) {
            passed.set(name, value);
        }
    }
    // In the private home, the program's own default would lead nowhere.
    let usual = toolchains::FOLDERS.iter().map(|(name, _)| *name);
    let matched = usual.filter(|name| policy.matches(name));
    for name in policy.pass.iter().map(String::as_str).chain(matched) {
        if is_clean
            && caller.get(name).is_none_or(OsStr::is_empty)
            && let Some(folder) = toolchains::default_folder(name)
        {
            passed.set(name, folder);
        }
    }
    passed
}

/// Whether it is hidden so that a case does no harm. Only its full name passes such a variable.
fn protects_user(name: &str) -> bool {
    clean::is_about_home(name) || git::is_setting(name.as_ref()) || is_one_of(name, TEMP_VARIABLES)
}

fn is_made_when_clean(name: &str) -> bool {
    protects_user(name) || is_one_of(name, &["TZ", "LANG", "LC_COLLATE", "PWD"])
}
