//! Making the binary's name work in the shell, for debuggers too.

use std::ffi::{OsStr, OsString};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{env, fs};

use bstr::ByteSlice;

use crate::binary::Binary;
use crate::sandbox::{Environment, Wrapper};
use crate::text::shell_word;

/// Linux reads no more of a script's first line.
const LONGEST_SHEBANG: u64 = 256;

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
        let mut start = Vec::new();
        // What can be run but not read is no script.
        let _ = fs::File::open(binary)
            .and_then(|file| file.take(LONGEST_SHEBANG).read_to_end(&mut start));
        match start.lines().next() {
            Some(line) if !line.starts_with(b"#!") => Self::Native,
            Some(line) if line.contains_str("python") => Self::Python,
            Some(_) => Self::Script,
            None => Self::Native,
        }
    }
}

impl Program {
    /// Writes what is needed into `folder`.
    pub fn install(binary: &Binary, env: &Environment, folder: &Path) -> io::Result<Self> {
        let (wrapper, binary) = (binary.wrapper.as_ref(), &*binary.path);
        let kind = wrapper.map_or_else(|| Kind::of(binary), |_| Kind::Wrapped);
        let path = env.get("PATH").unwrap_or_default();
        let found = which::which_in(binary.file_name().unwrap_or_default(), Some(path), folder);
        let own_folder = binary.parent().unwrap_or(binary);
        let is_plain = kind != Kind::Wrapped;
        let mut path = if is_plain && found.is_ok_and(|found| found == binary) {
            path.to_owned()
        } else if is_plain && is_harmless_on_path(binary, path) {
            prepend(own_folder, path)?
        } else {
            prepend(&stand_in(binary, wrapper, kind, folder)?, path)?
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

fn prepend(folder: &Path, list: &OsStr) -> io::Result<OsString> {
    let rest = env::split_paths(list).filter(|_| !list.is_empty());
    join(std::iter::once(folder.to_owned()).chain(rest))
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

/// Makes a folder in which nothing but the binary's name is found.
#[cfg(unix)]
fn stand_in(
    binary: &Path,
    wrapper: Option<&Wrapper>,
    kind: Kind,
    parent: &Path,
) -> io::Result<PathBuf> {
    use crate::disk::{Node, Tree, TreePath, write_tree};

    let folder = parent.join("bin");
    fs::create_dir_all(&folder)?;
    let name = binary.file_name().unwrap_or_default();
    if kind == Kind::Native {
        // The system tells a native program its real path, and a debugger reads through the link.
        std::os::unix::fs::symlink(binary, folder.join(name))?;
        return Ok(folder);
    }
    // A script knows only the path that it was called by, so the call is passed on.
    let words = wrapper.map(Wrapper::words).unwrap_or_default();
    let words = words.iter().map(String::as_bytes);
    let mut content = b"#!/bin/sh\nexec".to_vec();
    for word in words.chain([binary.as_os_str().as_encoded_bytes()]) {
        content.extend([b" '", &*word.replace("'", r"'\''"), b"'"].concat());
    }
    content.extend(b" \"$@\"\n");
    let script = Node::File {
        content: content.into(),
        mode: 0o755,
    };
    let mut tree = Tree::default();
    tree.insert(TreePath::new(name.as_encoded_bytes()), script);
    write_tree(&tree, &folder)?;
    Ok(folder)
}

/// Windows has neither of those means, so the neighbours have to come along.
#[cfg(not(unix))]
fn stand_in(binary: &Path, _: Option<&Wrapper>, _: Kind, _: &Path) -> io::Result<PathBuf> {
    Ok(binary.parent().unwrap_or(binary).to_owned())
}
