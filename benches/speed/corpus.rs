//! The same work, written out for each runner that is measured.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Result;

pub const FILES: [(&str, &str); 3] = [("a.txt", "one\n"), ("b.txt", "two\n"), ("c.txt", "three\n")];

pub fn write(path: &Path, content: &str) -> Result {
    fs::create_dir_all(path.parent().ok_or("a path without a folder")?)?;
    Ok(fs::write(path, content)?)
}

pub fn write_files(folder: &Path) -> Result {
    for (name, content) in FILES {
        write(&folder.join(name), content)?;
    }
    Ok(())
}

/// Cases for `/bin/echo`, each with three files and one pattern. Returns their folder.
pub fn for_casebook(folder: &Path, cases: usize, with_fixture: bool) -> Result<PathBuf> {
    let folder = folder.join(format!("{cases}-cases"));
    let files: serde_json::Value = FILES.into_iter().collect();
    let fixture = format!(r#"{{"files": {files}, "initWorktree": true}}"#);
    for number in 0..cases {
        // The number in a case's name has three digits, so the thousands come after it.
        let case = folder.join(format!("{:03}-{}-echo", number % 1000, number / 1000));
        write_files(&case.join("manifest"))?;
        let command = format!(r#"[["hello", "{number}"]]"#);
        write(&case.join("command"), &command)?;
        write(&case.join("expected/exit-code"), "0\n")?;
        write(&case.join("expected/stdout"), "^hello \\d+\\n$\n")?;
        if with_fixture {
            write(&case.join("git-fixture.json"), &fixture)?;
        }
    }
    Ok(folder)
}

/// The same cases in trycmd's format. Returns the glob that matches them.
pub fn for_trycmd(folder: &Path, cases: usize) -> Result<PathBuf> {
    let folder = folder.join("trycmd");
    for number in 0..cases {
        write_files(&folder.join(format!("{number}.in")))?;
        let case = format!(
            r#"bin.path = "/bin/echo"
args = ["hello", "{number}"]
fs.sandbox = true
stdout = "hello [..]\n"
"#
        );
        write(&folder.join(format!("{number}.toml")), &case)?;
    }
    Ok(folder.join("*.toml"))
}
