//! Opening a file in the user's editor, at a line.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};

use crate::shell::Foreground;
use crate::text::split_words;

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
    let program = which::which(name)?;
    let mut command = Command::new(&program);
    command
        .args(own_arguments)
        .args(arguments(&program, file, line));
    Ok(command)
}

fn words(editor: &str) -> Option<Vec<String>> {
    if Path::new(editor).is_file() {
        Some(vec![editor.to_owned()])
    } else {
        split_words(editor)
    }
}

/// How an editor is told the line to open a file at.
#[derive(Clone, Copy)]
enum LineSyntax {
    /// `+3 FILE`
    Plus,
    /// `FILE:3`
    Colon,
    /// `--goto FILE:3`
    Goto,
    /// `--line 3 FILE`
    Line,
    /// `-n3 FILE`
    N,
}

#[rustfmt::skip]
const EDITORS: [(LineSyntax, &[&str]); 5] = [
    (LineSyntax::Plus, &[
        "vi", "view", "vim", "vimx", "gvim", "mvim", "nvim", "nvi", "vis", "kak", "nano", "pico",
        "micro", "emacs", "emacsclient", "runemacs", "mg", "jed", "joe", "ne", "mcedit", "gedit",
        "pluma", "geany", "bbedit",
    ]),
    (LineSyntax::Colon, &["zed", "zeditor", "subl", "sublime_text", "hx", "helix"]),
    (LineSyntax::Goto, &["code", "code-insiders", "code-oss", "codium", "cursor", "windsurf"]),
    (LineSyntax::Line, &[
        "idea", "clion", "datagrip", "goland", "phpstorm", "pycharm", "rider", "rubymine",
        "rustrover", "studio", "webstorm", "kate", "kwrite", "mate",
    ]),
    (LineSyntax::N, &["notepad++"]),
];

impl LineSyntax {
    /// A name such as Debian's `editor` is a link to the real one.
    fn of(editor: &Path) -> Option<Self> {
        Self::by_name(editor).or_else(|| Self::by_name(&editor.canonicalize().ok()?))
    }

    fn by_name(editor: &Path) -> Option<Self> {
        let name = editor.file_stem()?.to_str()?.to_lowercase();
        // On Windows, JetBrains' editors have names such as `idea64.exe`.
        let name = name.trim_end_matches("64");
        let known = EDITORS.iter().find(|(_, names)| names.contains(&name));
        known.map(|(syntax, _)| *syntax)
    }
}

/// An unknown editor gets only the file, since it could take anything else for a second one.
fn arguments(editor: &Path, file: &Path, line: Option<usize>) -> Vec<OsString> {
    let Some((line, syntax)) = line.zip(LineSyntax::of(editor)) else {
        return vec![file.into()];
    };
    let mut with_line = OsString::from(file);
    with_line.push(format!(":{line}"));
    match syntax {
        LineSyntax::Plus => vec![format!("+{line}").into(), file.into()],
        LineSyntax::Colon => vec![with_line],
        LineSyntax::Goto => vec!["--goto".into(), with_line],
        LineSyntax::Line => vec!["--line".into(), line.to_string().into(), file.into()],
        LineSyntax::N => vec![format!("-n{line}").into(), file.into()],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(editor: impl AsRef<Path>) -> Vec<OsString> {
        arguments(editor.as_ref(), Path::new("/c/f"), Some(3))
    }

    #[test]
    fn each_editor_is_told_the_line_in_its_own_way() {
        assert_eq!(told("/usr/bin/vim"), ["+3", "/c/f"]);
        assert_eq!(told("Code.cmd"), ["--goto", "/c/f:3"]);
        assert_eq!(told("zed"), ["/c/f:3"]);
        assert_eq!(told("subl"), ["/c/f:3"]);
        assert_eq!(told("pycharm.sh"), ["--line", "3", "/c/f"]);
        assert_eq!(told("idea64.exe"), ["--line", "3", "/c/f"]);
        assert_eq!(told("notepad++.exe"), ["-n3", "/c/f"]);
    }

    #[test]
    fn an_unknown_editor_gets_only_the_file() {
        assert_eq!(told("notepad"), ["/c/f"]);
        assert_eq!(told("my-editor"), ["/c/f"]);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_of_any_name_counts_as_the_editor_that_it_leads_to() {
        let folder = tempfile::tempdir().unwrap();
        let link = folder.path().join("editor");
        std::fs::write(folder.path().join("vim.basic"), "").unwrap();
        std::os::unix::fs::symlink("vim.basic", &link).unwrap();
        assert_eq!(told(link), ["+3", "/c/f"]);
    }
}
