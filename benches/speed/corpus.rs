//! The same work, written out for each contender.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Outcome;

pub const FILES: [(&str, &str); 3] = [("a.txt", "one\n"), ("b.txt", "two\n"), ("c.txt", "three\n")];

pub fn write(path: &Path, content: &str) -> Outcome {
    fs::create_dir_all(path.parent().ok_or("a path without a folder")?)?;
    Ok(fs::write(path, content)?)
}

pub fn write_files(folder: &Path) -> Outcome {
    FILES
        .iter()
        .try_for_each(|(name, content)| write(&folder.join(name), content))
}

/// Cases for `/bin/echo`, each with three files and one pattern.
pub fn for_casebook(folder: &Path, cases: usize, with_fixture: bool) -> Outcome<PathBuf> {
    let folder = folder.join(format!("{cases}-cases"));
    let files: serde_json::Value = FILES.into_iter().collect();
    for number in 0..cases {
        let case = folder.join(format!("{:03}-{}-echo", number % 1000, number / 1000));
        write_files(&case.join("manifest"))?;
        write(
            &case.join("command"),
            &format!(r#"[["hello", "{number}"]]"#),
        )?;
        write(&case.join("expected/exit-code"), "0\n")?;
        write(&case.join("expected/stdout"), "^hello \\d+\\n$\n")?;
        if with_fixture {
            write(
                &case.join("git-fixture.json"),
                &format!(r#"{{"files": {files}, "initWorktree": true}}"#),
            )?;
        }
    }
    Ok(folder)
}

/// Gives the glob for them.
pub fn for_trycmd(folder: &Path, cases: usize) -> Outcome<PathBuf> {
    let folder = folder.join("trycmd");
    for number in 0..cases {
        write_files(&folder.join(format!("{number}.in")))?;
        let case = format!(
            "bin.path = \"/bin/echo\"\nargs = [\"hello\", \"{number}\"]\nfs.sandbox = true\nstdout = \"hello [..]\\n\"\n"
        );
        write(&folder.join(format!("{number}.toml")), &case)?;
    }
    Ok(folder.join("*.toml"))
}
