//! What all the cases of a run share, and the environment that each of them gets.

use std::ffi::{OsStr, OsString};
use std::sync::Arc;

use super::environment::same_name;
use super::fixture::{FixtureCache, Repositories};
use super::workspace::{Workspace, Workspaces};
use super::{CancelToken, EnvMode, EnvPolicy, Environment};
use crate::case::{Fixture, Tokens, Variable};
use crate::disk::Tree;
use crate::observation::Halt;

/// What follows `GIT_` in the names of Git's own settings.
/// The program under test may have `GIT_` variables of its own, and those are inherited.
const GIT_SETTINGS: &[&str] = &[
    "ADVICE",
    "ALLOW_PROTOCOL",
    "ALTERNATE_OBJECT_DIRECTORIES",
    "ASKPASS",
    "ATTR_",
    "AUTHOR_",
    "CEILING_DIRECTORIES",
    "COMMITTER_",
    "COMMON_DIR",
    "CONFIG",
    "DEFAULT_",
    "DIFF_",
    "DIR",
    "DISCOVERY_",
    "EDITOR",
    "EXTERNAL_DIFF",
    "GLOB_PATHSPECS",
    "GRAFT_FILE",
    "ICASE_PATHSPECS",
    "IMPLICIT_WORK_TREE",
    "INDEX_",
    "INTERNAL_",
    "LITERAL_PATHSPECS",
    "MERGE_",
    "NAMESPACE",
    "NOGLOB_PATHSPECS",
    "NOTES_",
    "NO_LAZY_FETCH",
    "NO_REPLACE_OBJECTS",
    "OBJECT_DIRECTORY",
    "OPTIONAL_LOCKS",
    "PAGER",
    "PREFIX",
    "PROTOCOL",
    "QUARANTINE_PATH",
    "REDIRECT_",
    "REFERENCE_BACKEND",
    "REFLOG_ACTION",
    "REF_PARANOIA",
    "REPLACE_REF_BASE",
    "SEQUENCE_EDITOR",
    "SHALLOW_FILE",
    "TEMPLATE_DIR",
    "TERMINAL_PROMPT",
    "TEST_",
    "TRACE",
    "WORK_TREE",
];
const TEMP_VARIABLES: &[&str] = if cfg!(windows) {
    &["TMPDIR", "TEMP", "TMP"]
} else {
    &["TMPDIR"]
};
const LIST_SEPARATOR: char = if cfg!(windows) { ';' } else { ':' };

pub struct Context {
    caller: Environment,
    without_git: Environment,
    policy: EnvPolicy,
    fixtures: FixtureCache,
    pub(super) workspaces: Workspaces,
}

impl Context {
    pub fn new(policy: EnvPolicy) -> Self {
        let caller = Environment::of_caller();
        let mut without_git = caller.clone();
        without_git.retain(|name| !is_git_setting(name));
        // Git takes this for the author's address.
        without_git.remove("EMAIL");
        Self {
            caller,
            without_git,
            policy,
            fixtures: FixtureCache::default(),
            workspaces: Workspaces::default(),
        }
    }

    pub(super) fn repositories(
        &self,
        fixture: &Fixture,
        initial_tree: &Tree,
        cancel: &CancelToken,
    ) -> Result<Arc<Repositories>, Halt> {
        self.fixtures.get(fixture, initial_tree, self, cancel)
    }

    /// The caller's environment, less anything that steers Git, with a `TMPDIR` of its own.
    pub(super) fn isolated_env(&self, workspace: &Workspace) -> Environment {
        let mut env = self.without_git.clone();
        // Both, so that the user's config stays hidden if a case replaces either.
        env.set("GIT_CONFIG_SYSTEM", workspace.git_config());
        env.set("GIT_CONFIG_GLOBAL", workspace.git_config());
        env.set("GIT_ATTR_NOSYSTEM", "1");
        env.set("GIT_TERMINAL_PROMPT", "0");
        let ceilings = std::env::join_paths(workspace.path().ancestors().take(2));
        env.set("GIT_CEILING_DIRECTORIES", ceilings.unwrap_or_default());
        for name in TEMP_VARIABLES {
            env.set(name, workspace.temp());
        }
        env
    }

    /// The environment of a case that sets these variables.
    pub(super) fn env_for(
        &self,
        variables: &[Variable],
        workspace: &Workspace,
        tokens: &Tokens,
    ) -> Environment {
        let mut env = if self.policy.mode == EnvMode::Inherit {
            self.caller.clone()
        } else {
            let mut isolated = self.isolated_env(workspace);
            use_own_git_config(&mut isolated, variables, tokens);
            isolated
        };
        env.set("PWD", &tokens.root);
        for Variable { name, value } in self.policy.set.iter().chain(variables) {
            let mut filled = OsString::from(tokens.fill_text(value));
            if same_name(name.as_ref(), "PATH") && value.ends_with(LIST_SEPARATOR) {
                filled.push(self.caller.get("PATH").unwrap_or_default());
            }
            env.set(name, filled);
        }
        env
    }
}

fn is_git_setting(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_ascii_uppercase();
    let Some(rest) = name.strip_prefix("GIT_") else {
        return false;
    };
    GIT_SETTINGS.iter().any(|setting| rest.starts_with(setting))
}

/// A case that sets its own home folder wants Git to read the config in it.
fn use_own_git_config(env: &mut Environment, variables: &[Variable], tokens: &Tokens) {
    let own = |name: &str| variables.iter().find(|variable| variable.name == name);
    if own("HOME").is_some() {
        env.remove("GIT_CONFIG_GLOBAL");
        env.remove("XDG_CONFIG_HOME");
        env.set("GIT_CONFIG_NOSYSTEM", "1");
    } else if let Some(config_home) = own("XDG_CONFIG_HOME") {
        let folder = tokens.fill_text(&config_home.value);
        env.set("GIT_CONFIG_GLOBAL", format!("{folder}/git/config"));
        env.set("GIT_CONFIG_NOSYSTEM", "1");
    }
}
