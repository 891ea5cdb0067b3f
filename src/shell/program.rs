//! Making the binary's name work in the shell, for debuggers too.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::{env, fs};

use bstr::ByteSlice;

use crate::binary::Binary;
use crate::sandbox::{Environment, prepend, shebang, stand_in};
use crate::text::shell_word;

pub struct Program {
    kind: Kind,
    /// The debuggers that the case's own `PATH` hides.
    added_tools: Vec<&'static str>,
    /// To be set in the shell.
    pub variables: Vec<(&'static str, OsString)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Native,
    Python,
    Script,
    /// It runs through a wrapper.
    Wrapped,
}

impl Kind {
    fn of(binary: &Path) -> Self {
        match shebang(binary) {
            Some(line) if line.contains_str("python") => Self::Python,
            Some(_) => Self::Script,
            None => Self::Native,
        }
    }
}

impl Program {
    /// Writes what is needed into `folder`. Unless it `needs_path`, the case has seen to that.
    pub fn install(
        binary: &Binary,
        needs_path: bool,
        env: &Environment,
        folder: &Path,
    ) -> io::Result<Self> {
        let (wrapper, binary) = (binary.wrapper.as_ref(), &*binary.path);
        let kind = wrapper.map_or_else(|| Kind::of(binary), |_| Kind::Wrapped);
        let path = env.get("PATH").unwrap_or_default();
        let name = binary.file_name().unwrap_or_default();
        let found = which::which_in(name, Some(path), folder);
        let own_folder = binary.parent().unwrap_or(binary);
        let is_plain = kind != Kind::Wrapped;
        let mut path = if !needs_path || (is_plain && found.is_ok_and(|found| found == binary)) {
            path.to_owned()
        } else if is_plain && is_harmless_on_path(binary, path) {
            prepend(own_folder, path)?
        } else {
            prepend(&stand_in(binary, wrapper, name, folder)?, path)?
        };
        let tools = folder.join("tools");
        let added_tools = link_hidden_debuggers(kind, &path, &tools)?;
        if !added_tools.is_empty() {
            path = join(env::split_paths(&path).chain([tools]))?;
        }
        let mut variables = vec![("PATH", path), ("CASEBOOK_BIN", binary.into())];
        if kind == Kind::Python {
            let modules = folder.join("python");
            fs::create_dir_all(&modules)?;
            fs::write(modules.join("pdb.py"), include_str!("scripts/pdb.py"))?;
            let path = prepend(&modules, env.get("PYTHONPATH").unwrap_or_default())?;
            variables.push(("PYTHONPATH", path));
        }
        Ok(Self {
            kind,
            added_tools,
            variables,
        })
    }

    /// Lines for the greeting.
    pub fn advice(&self, name: &str) -> Vec<String> {
        let name = shell_word(name);
        let trace = format!("`strace -f {name} ...`");
        let mut lines = match self.kind {
            _ if cfg!(windows) => Vec::new(),
            Kind::Native => vec![format!("To debug it: `gdb --args {name} ...` or {trace}.")],
            Kind::Python => vec![
                format!("To debug it: `python -m pdb {name} ...` or {trace}."),
                "pdb does not search PATH, so a module on PYTHONPATH gives it that name's path."
                    .to_owned(),
            ],
            Kind::Wrapped => vec![format!(
                "`{name}` goes through the wrapper. The binary itself is \"$CASEBOOK_BIN\"."
            )],
            Kind::Script => vec![format!(
                "To debug it: {trace}, or give \"$CASEBOOK_BIN\" to its interpreter."
            )],
        };
        if !self.added_tools.is_empty() {
            let tools = self.added_tools.join(", ");
            lines.push(format!(
                "This case's PATH hides your usual tools. Added to it: {tools}."
            ));
        }
        lines
    }
}

fn join(folders: impl Iterator<Item = PathBuf>) -> io::Result<OsString> {
    env::join_paths(folders).map_err(io::Error::other)
}

/// Gives the names of the links that it makes in `folder`.
#[cfg(unix)]
fn link_hidden_debuggers(kind: Kind, path: &OsStr, folder: &Path) -> io::Result<Vec<&'static str>> {
    let python = (kind == Kind::Python).then_some("python");
    let mut linked = Vec::new();
    for name in ["gdb", "strace"].into_iter().chain(python) {
        if let Ok(tool) = which::which(name)
            && which::which_in(name, Some(path), folder).is_err()
        {
            fs::create_dir_all(folder)?;
            std::os::unix::fs::symlink(tool, folder.join(name))?;
            linked.push(name);
        }
    }
    Ok(linked)
}

#[cfg(not(unix))]
fn link_hidden_debuggers(_: Kind, _: &OsStr, _: &Path) -> io::Result<Vec<&'static str>> {
    Ok(Vec::new())
}

/// With its own folder on `PATH`, the name is the very file, and its neighbours are where it looks
/// for them. But no neighbour may shadow a tool of the case's, or bring back one that it hides.
fn is_harmless_on_path(binary: &Path, case_path: &OsStr) -> bool {
    let folder = binary.parent().unwrap_or(binary);
    let (Ok(entries), Ok(_)) = (fs::read_dir(folder), env::join_paths([folder])) else {
        return false;
    };
    let is_tool = |name: &OsStr| {
        which::which(name).is_ok() || which::which_in(name, Some(case_path), folder).is_ok()
    };
    let mut neighbours = entries.flatten().filter(|entry| entry.path() != binary);
    !neighbours.any(|entry| which::which(entry.path()).is_ok() && is_tool(&entry.file_name()))
}
