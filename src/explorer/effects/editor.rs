//! Opening a file in the user's editor, at a line.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, anyhow, ensure};

use super::loan::Loan;

pub fn edit(file: &Path, line: Option<usize>, loan: &Loan) -> Result<()> {
    let set = ["VISUAL", "EDITOR"]
        .into_iter()
        .filter_map(|name| std::env::var(name).ok())
        .find(|value| !value.trim().is_empty());
    let editor = set.unwrap_or_else(|| if cfg!(windows) { "notepad" } else { "vi" }.to_owned());
    let unusable =
        |cause: String| anyhow!("Cannot run the editor `{editor}`: {cause}. Set VISUAL or EDITOR");
    let words = words(&editor).unwrap_or_default();
    let (name, own_arguments) = words
        .split_first()
        .ok_or_else(|| unusable("a quote is not closed".to_owned()))?;
    let program = which::which(name).map_err(|error| unusable(error.to_string()))?;
    let status = loan
        .run(
            Command::new(program)
                .args(own_arguments)
                .args(arguments(name, file, line)),
        )
        .map_err(|error| unusable(error.to_string()))?;
    ensure!(
        status.success(),
        "The editor `{editor}` ended with {status}"
    );
    Ok(())
}

fn words(editor: &str) -> Option<Vec<String>> {
    if Path::new(editor).is_file() {
        return Some(vec![editor.to_owned()]);
    }
    // On Windows a backslash separates folders, and escapes nothing.
    shlex::split(&if cfg!(windows) {
        editor.replace('\\', "/")
    } else {
        editor.to_owned()
    })
}

fn arguments(editor: &str, file: &Path, line: Option<usize>) -> Vec<OsString> {
    let Some(line) = line else {
        return vec![file.into()];
    };
    let mut with_line = OsString::from(file);
    with_line.push(format!(":{line}"));
    match Path::new(editor)
        .file_stem()
        .and_then(|name| name.to_str())
        .unwrap_or_default()
    {
        "code" | "code-insiders" | "codium" | "cursor" => vec!["--goto".into(), with_line],
        "subl" | "hx" | "helix" | "zed" => vec![with_line],
        "notepad" => vec![file.into()],
        _ => vec![format!("+{line}").into(), file.into()],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_editor_is_told_the_line_in_its_own_way() {
        let told = |editor| arguments(editor, Path::new("/c/f"), Some(3));
        assert_eq!(told("/usr/bin/vim"), ["+3", "/c/f"]);
        assert_eq!(told("code"), ["--goto", "/c/f:3"]);
        assert_eq!(told("hx"), ["/c/f:3"]);
    }
}
