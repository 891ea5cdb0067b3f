//! Lists the files of `cases/`, so that the executable carries the corpus with it.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=cases");
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("cases");
    let mut table = String::new();
    for file in files_below(&root)? {
        let name = file
            .strip_prefix(&root)?
            .to_string_lossy()
            .replace('\\', "/");
        writeln!(
            table,
            "({name:?}, {}, include_bytes!({file:?})),",
            is_executable(&file)?
        )?;
    }
    fs::write(
        PathBuf::from(env::var("OUT_DIR")?).join("bundle.rs"),
        format!("&[\n{table}]"),
    )?;
    Ok(())
}

fn files_below(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        files.extend(if path.is_dir() {
            files_below(&path)?
        } else {
            vec![path]
        });
    }
    files.sort();
    Ok(files)
}

#[cfg(unix)]
fn is_executable(file: &Path) -> io::Result<bool> {
    Ok(std::os::unix::fs::MetadataExt::mode(&fs::metadata(file)?) & 0o111 != 0)
}

/// A Windows checkout has no run bits; every executable in the corpus is a script.
#[cfg(not(unix))]
fn is_executable(file: &Path) -> io::Result<bool> {
    Ok(fs::read(file)?.starts_with(b"#!"))
}
