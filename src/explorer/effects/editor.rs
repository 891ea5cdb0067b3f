//! Opening a file in the user's editor, at a line.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};

use crate::shell::Foreground;

const DEFAULT_EDITOR: &str = if cfg!(windows) { "notepad" } else { "vi" };

pub fn edit(file: &Path, line: Option<usize>, foreground: &Foreground) -> Result<()> {
    let editor = users_editor();
    let status = command(&editor, file, line)
        .and_then(|mut command| Ok(foreground.run(&mut command)?))
        .map_err(|cause| {
            anyhow!("Cannot run the editor `{editor}`: {cause}. Set VISUAL or EDITOR")
        })?;
    ensure!(
        status.success(),
        "The editor `{editor}` ended with {status}"
    );
    Ok(())
}

fn users_editor() -> String {
    let mut values = ["VISUAL", "EDITOR"].into_iter().flat_map(std::env::var);
    let editor = values.find(|value| !value.trim().is_empty());
    editor.unwrap_or_else(|| DEFAULT_EDITOR.to_owned())
}

fn command(editor: &str, file: &Path, line: Option<usize>) -> Result<Command> {
    let words = words(editor).unwrap_or_default();
    let (name, own_arguments) = words.split_first().context("a quote is not closed")?;
    let mut command = Command::new(which::which(name)?);
    command
        .args(own_arguments)
        .args(arguments(name, file, line));
    Ok(command)
}

fn words(editor: &str) -> Option<Vec<String>> {
    if Path::new(editor).is_file() {
        Some(vec![editor.to_owned()])
    } else if cfg!(windows) {
        // There a backslash separates folders, and escapes nothing.
        shlex::split(&editor.replace('\\', "/"))
    } else {
        shlex::split(editor)
    }
}

fn arguments(editor: &str, file: &Path, line: Option<usize>) -> Vec<OsString> {
    let Some(line) = line else {
        return vec![file.into()];
    };
    let mut with_line = OsString::from(file);
    with_line.push(format!(":{line}"));
    let name = Path::new(editor).file_stem().unwrap_or_default();
    match name.to_str().unwrap_or_default() {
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
