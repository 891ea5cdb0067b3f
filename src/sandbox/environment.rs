//! The environment of a case: the caller's, less anything that steers Git, plus its own.

use std::ffi::{OsStr, OsString};
use std::sync::Arc;

use super::fixture::Fixtures;
use super::workspace::Workspace;
use crate::case::Tokens;

/// What follows `GIT_` in the names of Git's own settings. Others, such as `GIT_A2A_*`, are inherited.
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

/// Shares its strings, since every case starts from a copy of the caller's.
#[derive(Clone, Debug, Default)]
pub struct Environment(Vec<(Arc<OsStr>, Arc<OsStr>)>);

impl Environment {
    pub fn of_caller() -> Self {
        Self(
            std::env::vars_os()
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
        )
    }

    pub fn get(&self, name: &str) -> Option<&OsStr> {
        self.iter()
            .find(|(own, _)| same_name(own, name))
            .map(|(_, value)| value)
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.remove(name);
        self.0
            .push((OsStr::new(name).into(), value.as_ref().into()));
    }

    pub fn remove(&mut self, name: &str) {
        self.0.retain(|(own, _)| !same_name(own, name));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&OsStr, &OsStr)> {
        self.0.iter().map(|(name, value)| (&**name, &**value))
    }
}

fn same_name(one: &OsStr, other: &str) -> bool {
    if cfg!(windows) {
        one.eq_ignore_ascii_case(other)
    } else {
        one == other
    }
}

/// What all the cases of a run share.
pub struct Host {
    caller: Environment,
    without_git: Environment,
    /// Whether the binary gets the caller's environment as it is.
    inherit: bool,
    pub(super) fixtures: Fixtures,
}

impl Host {
    pub fn new(inherit: bool) -> Self {
        let caller = Environment::of_caller();
        let mut without_git = caller.clone();
        without_git.0.retain(|(name, _)| {
            let name = name.to_string_lossy().to_ascii_uppercase();
            !name
                .strip_prefix("GIT_")
                .is_some_and(|rest| GIT_SETTINGS.iter().any(|setting| rest.starts_with(setting)))
        });
        // Git takes this for the author's address.
        without_git.remove("EMAIL");
        Self {
            caller,
            without_git,
            inherit,
            fixtures: Fixtures::default(),
        }
    }

    pub(super) fn isolated(&self, workspace: &Workspace) -> Environment {
        let mut env = self.without_git.clone();
        // Both, so that the host stays hidden if a case replaces either.
        env.set("GIT_CONFIG_SYSTEM", workspace.git_config());
        env.set("GIT_CONFIG_GLOBAL", workspace.git_config());
        env.set("GIT_ATTR_NOSYSTEM", "1");
        env.set("GIT_TERMINAL_PROMPT", "0");
        env.set(
            "GIT_CEILING_DIRECTORIES",
            std::env::join_paths(workspace.path().ancestors().take(2)).unwrap_or_default(),
        );
        TEMP_VARIABLES
            .iter()
            .for_each(|name| env.set(name, workspace.temp()));
        env
    }

    pub(super) fn for_case(
        &self,
        workspace: &Workspace,
        own: &[(String, String)],
        tokens: &Tokens,
    ) -> Environment {
        let mut env = if self.inherit {
            self.caller.clone()
        } else {
            self.isolated(workspace)
        };
        // A case that brings its own home means the Git config in it.
        let brought = |wanted: &str| {
            own.iter()
                .find(|(name, _)| name == wanted && !self.inherit)
                .map(|(_, value)| tokens.fill_text(value))
        };
        if brought("HOME").is_some() {
            env.remove("GIT_CONFIG_GLOBAL");
            env.remove("XDG_CONFIG_HOME");
            env.set("GIT_CONFIG_NOSYSTEM", "1");
        } else if let Some(folder) = brought("XDG_CONFIG_HOME") {
            env.set("GIT_CONFIG_GLOBAL", format!("{folder}/git/config"));
            env.set("GIT_CONFIG_NOSYSTEM", "1");
        }
        env.set("PWD", &tokens.root);
        for (name, value) in own {
            let mut filled = OsString::from(tokens.fill_text(value));
            if same_name(name.as_ref(), "PATH") && value.ends_with(LIST_SEPARATOR) {
                filled.push(self.caller.get("PATH").unwrap_or_default());
            }
            env.set(name, filled);
        }
        env
    }
}
