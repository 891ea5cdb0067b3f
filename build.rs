//! Lists the files of `cases/`, so that the executable carries the corpus with it.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=cases");
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("cases");
    // The source of a slice with the path, the executable bit and the content of each file.
    let mut table = String::from("&[\n");
    for file in files_below(&root)? {
        let relative = file.strip_prefix(&root)?;
        let name = relative.to_string_lossy().replace('\\', "/");
        let executable = is_executable(&file)?;
        writeln!(table, "({name:?}, {executable}, include_bytes!({file:?})),")?;
    }
    table.push(']');
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out_dir.join("bundle.rs"), table)?;
    Ok(())
}

fn files_below(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(files_below(&path)?);
        } else {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

#[cfg(unix)]
fn is_executable(file: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;

    Ok(fs::metadata(file)?.mode() & 0o111 != 0)
}

/// A Windows checkout has no executable bits, but every executable in the corpus is a script.
#[cfg(not(unix))]
fn is_executable(file: &Path) -> io::Result<bool> {
    Ok(fs::read(file)?.starts_with(b"#!"))
}
