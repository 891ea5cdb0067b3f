//! Making a name on `PATH` run the binary under test.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::{env, fs};

use bstr::ByteSlice;

use super::Wrapper;
use crate::disk::{Node, Tree, TreePath, read_start, write_tree};

/// Linux reads no more of a script's first line.
const LONGEST_SHEBANG: u64 = 256;

/// The first line of a program that is a script.
pub fn shebang(program: &Path) -> Option<Vec<u8>> {
    // What can be run but not read is no script.
    let start = read_start(program, LONGEST_SHEBANG).ok()??;
    let line = start.lines().next().filter(|line| line.starts_with(b"#!"));
    line.map(<[u8]>::to_vec)
}

pub fn prepend(folder: &Path, list: &OsStr) -> io::Result<OsString> {
    let rest = env::split_paths(list).filter(|_| !list.is_empty());
    env::join_paths(std::iter::once(folder.to_owned()).chain(rest)).map_err(io::Error::other)
}

/// Gives a folder in which `name` is the binary, and makes it in `parent` with nothing else in it.
#[cfg(unix)]
pub fn stand_in(
    binary: &Path,
    wrapper: Option<&Wrapper>,
    name: &OsStr,
    parent: &Path,
) -> io::Result<PathBuf> {
    let folder = parent.join("bin");
    fs::create_dir_all(&folder)?;
    if wrapper.is_none() && shebang(binary).is_none() {
        // The system tells a native program its real path, and a debugger reads through the link.
        std::os::unix::fs::symlink(binary, folder.join(name))?;
        return Ok(folder);
    }
    // A script knows only the path that it was called by, so the call is passed on.
    let words = wrapper.map(Wrapper::words).unwrap_or_default();
    let words = words.iter().map(String::as_bytes);
    let words = words
        .chain([binary.as_os_str().as_encoded_bytes()])
        .map(quoted);
    let code = [b"exec ", &*bstr::join(" ", words), b" \"$@\"\n"].concat();
    write_script(&code, name, &folder)?;
    Ok(folder)
}

/// One word for `/bin/sh`, whatever its bytes.
pub fn quoted(word: &[u8]) -> Vec<u8> {
    [b"'", &*word.replace("'", r"'\''"), b"'"].concat()
}

pub fn write_script(code: &[u8], name: &OsStr, folder: &Path) -> io::Result<()> {
    let script = Node::File {
        content: [b"#!/bin/sh\n", code].concat().into(),
        mode: 0o755,
    };
    let path = TreePath::new(name.as_encoded_bytes());
    write_tree(&Tree::from_iter([(path, script)]), folder)
}

/// Windows has neither of those means. So the neighbours come along, or else it is copied.
#[cfg(not(unix))]
pub fn stand_in(
    binary: &Path,
    _: Option<&Wrapper>,
    name: &OsStr,
    parent: &Path,
) -> io::Result<PathBuf> {
    if binary.file_name() == Some(name) {
        return Ok(binary.parent().unwrap_or(binary).to_owned());
    }
    let folder = parent.join("bin");
    fs::create_dir_all(&folder)?;
    fs::copy(binary, folder.join(name))?;
    Ok(folder)
}
