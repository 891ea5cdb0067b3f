//! Keeping the user's Git settings away from a case.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use super::Environment;
use super::variables::same_name;
use crate::sandbox::stand_in::{prepend, quoted, write_script};
use crate::sandbox::workspace::Workspace;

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

pub fn is_setting(name: &OsStr) -> bool {
    // Git takes this for the author's address.
    if same_name(name, "EMAIL") {
        return true;
    }
    let name = name.to_string_lossy().to_ascii_uppercase();
    let Some(rest) = name.strip_prefix("GIT_") else {
        return false;
    };
    GIT_SETTINGS.iter().any(|setting| rest.starts_with(setting))
}

/// Git reads no system config, finds no repository above the workspace, and never prompts.
pub fn isolate(env: &mut Environment, workspace: &Workspace) {
    // Apple's Git has a config of its own that no other variable turns off.
    env.set("GIT_CONFIG_NOSYSTEM", "1");
    env.set("GIT_ATTR_NOSYSTEM", "1");
    env.set("GIT_TERMINAL_PROMPT", "0");
    let ceilings = std::env::join_paths(workspace.path().ancestors().take(2));
    env.set("GIT_CEILING_DIRECTORIES", ceilings.unwrap_or_default());
}

/// For a process that has the user's real home. It works from Git 2.32 on.
pub fn hide_user_config(env: &mut Environment, workspace: &Workspace) {
    env.set("GIT_CONFIG_GLOBAL", workspace.git_config());
    // In case a case turns the system config on again.
    env.set("GIT_CONFIG_SYSTEM", workspace.git_config());
}

/// Lets Git read the config that a case provides. `own` are the variables that the case sets.
pub fn use_own_config(env: &mut Environment, own: &Environment, workspace: &Workspace) {
    if own.get("GIT_CONFIG_SYSTEM").is_some() {
        env.remove("GIT_CONFIG_NOSYSTEM");
    }
    if env.get("GIT_CONFIG_GLOBAL").is_none() {
        return;
    }
    if own.get("HOME").is_some() {
        env.remove("GIT_CONFIG_GLOBAL");
        env.remove("XDG_CONFIG_HOME");
    } else if let Some(folder) = own.get("XDG_CONFIG_HOME") {
        env.set("GIT_CONFIG_GLOBAL", Path::new(folder).join("git/config"));
    } else if own.get("GIT_CONFIG_GLOBAL").is_some() {
        // The config that this replaces is what hid the user's ignore and attributes files.
        env.set("XDG_CONFIG_HOME", workspace.path().join("config"));
    }
}

/// The same for a transcript, which may take another home at any moment. So the choice is made
/// each time that Git starts, by a script that stands in for it on `PATH`.
pub fn follow_home(env: &mut Environment, workspace: &Workspace) -> io::Result<()> {
    let is_hidden = env.get("GIT_CONFIG_GLOBAL") == Some(workspace.git_config().as_os_str());
    let Some(path) = env.get("PATH").filter(|_| is_hidden && cfg!(unix)) else {
        return Ok(());
    };
    let Ok(git) = which::which_in("git", Some(path), workspace.root()) else {
        return Ok(());
    };
    let if_unchanged = |name: &str, then: &str| {
        let value = quoted(env.get(name).unwrap_or_default().as_encoded_bytes());
        let test = format!(r#"if [ "${name}" = "#);
        [
            test.as_bytes(),
            &value,
            b" ]; then ",
            then.as_bytes(),
            b"; fi\n",
        ]
        .concat()
    };
    let code = [
        [
            b"set -- ",
            &*quoted(git.as_os_str().as_encoded_bytes()),
            b" \"$@\"\n",
        ]
        .concat(),
        if_unchanged("HOME", r#"exec "$@""#),
        if_unchanged("GIT_CONFIG_GLOBAL", "unset GIT_CONFIG_GLOBAL"),
        if_unchanged("XDG_CONFIG_HOME", "unset XDG_CONFIG_HOME"),
        b"exec \"$@\"\n".to_vec(),
    ];
    let folder = workspace.path().join("git");
    write_script(&code.concat(), "git".as_ref(), &folder)?;
    env.set("PATH", prepend(&folder, path)?);
    Ok(())
}

/// One of the user's own files that Git would read with these variables, if it could not be told
/// to leave them alone.
pub fn user_config(env: &Environment) -> Option<PathBuf> {
    let folder = |name| env.get(name).filter(|value| !value.is_empty());
    let home = folder("HOME").or(folder("USERPROFILE")).map(Path::new);
    let config_home = folder("XDG_CONFIG_HOME").map(PathBuf::from);
    let mut files = Vec::from_iter(home.map(|home| home.join(".gitconfig")));
    if let Some(config_home) = config_home.or(home.map(|home| home.join(".config"))) {
        let names = ["config", "ignore", "attributes"];
        files.extend(names.map(|name| config_home.join("git").join(name)));
    }
    files.into_iter().find(|file| file.is_file())
}
