//! What a clean environment keeps, and what it puts in place of the rest.

use std::ffi::OsStr;
use std::io;

use super::Environment;
use super::variables::is_one_of;
use crate::disk::{Node, Tree};
use crate::sandbox::workspace::Workspace;

pub const UMASK: u32 = 0o022;

/// What the system needs to start programs.
const KEPT: &[&str] = if cfg!(windows) {
    &[
        "PATH",
        "PATHEXT",
        "ComSpec",
        "SystemRoot",
        "SystemDrive",
        "windir",
        "OS",
        "PROCESSOR_ARCHITECTURE",
        "ProgramData",
        "ProgramFiles",
        "ProgramFiles(x86)",
        "ProgramW6432",
        "CommonProgramFiles",
        "GIT_EXEC_PATH",
    ]
} else {
    &[
        "PATH",
        "LD_LIBRARY_PATH",
        "DYLD_LIBRARY_PATH",
        "DYLD_FALLBACK_LIBRARY_PATH",
        "DYLD_FRAMEWORK_PATH",
        "NIX_LD",
        "NIX_LD_LIBRARY_PATH",
        "GIT_EXEC_PATH",
    ]
};

/// `LANG` and not `LC_ALL`, so that whichever of them a case sets takes effect.
const FIXED: &[(&str, &str)] = if cfg!(target_vendor = "apple") {
    // Most releases of macOS have no C.UTF-8.
    &[("TZ", "UTC"), ("LANG", "en_US.UTF-8"), ("LC_COLLATE", "C")]
} else {
    &[("TZ", "UTC"), ("LANG", "C.UTF-8")]
};

/// Each with its usual place in the home.
pub const XDG_FOLDERS: [(&str, &str); 4] = [
    ("XDG_CONFIG_HOME", ".config"),
    ("XDG_CACHE_HOME", ".cache"),
    ("XDG_DATA_HOME", ".local/share"),
    ("XDG_STATE_HOME", ".local/state"),
];
const WINDOWS_FOLDERS: [(&str, &str); 2] = [
    ("APPDATA", "AppData/Roaming"),
    ("LOCALAPPDATA", "AppData/Local"),
];

pub fn keeps(name: &OsStr) -> bool {
    is_one_of(name, KEPT)
}

/// Whether the variable leads to the user's own settings and data as a whole.
pub fn is_about_home(name: &str) -> bool {
    let homes = [
        "HOME",
        "USERPROFILE",
        "HOMEDRIVE",
        "HOMEPATH",
        "APPDATA",
        "LOCALAPPDATA",
    ];
    is_one_of(name, &homes) || name.starts_with("XDG_")
}

pub fn fix_locale_and_time_zone(env: &mut Environment) {
    for (name, value) in FIXED {
        env.set(name, value);
    }
}

/// Makes the workspace's home, and leads programs there.
pub fn make_home(env: &mut Environment, workspace: &Workspace) -> io::Result<()> {
    let home = workspace.make_home_folder("")?;
    env.set("HOME", &home);
    for (name, folder) in XDG_FOLDERS {
        env.set(name, workspace.make_home_folder(folder)?);
    }
    if cfg!(windows) {
        env.set("USERPROFILE", &home);
        if let Some((drive, path)) = home.to_string_lossy().split_once(':') {
            env.set("HOMEDRIVE", format!("{drive}:"));
            env.set("HOMEPATH", path);
        }
        for (name, folder) in WINDOWS_FOLDERS {
            env.set(name, workspace.make_home_folder(folder)?);
        }
    } else {
        env.set("XDG_RUNTIME_DIR", workspace.make_runtime_folder()?);
    }
    Ok(())
}

/// Gives the files the modes that they would have if they had been checked out under [`UMASK`]
/// instead of `umask`. Any other mode was somebody's choice, and stays.
pub fn undo_umask(tree: &mut Tree, umask: u32) {
    for (_, node) in tree.iter_mut() {
        if let Node::File { mode, .. } = node
            && let Some(asked) = [0o666, 0o777].iter().find(|one| *one & !umask == *mode)
        {
            *mode = asked & !UMASK;
        }
    }
}
