//! The shell and the indentation of transcripts: from the flags, else the project, else `.cramrc`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::args::SandboxArgs;

use crate::corpus::CaseRef;
use crate::project::{CramSettings, Project, ShellSetting};
use crate::run::Options;
use crate::sandbox::Shell;
use crate::text::shell_line;

/// Puts the flag over the project's settings, and cram's own file under them. Gives that file, if
/// it has any.
pub fn complete(project: &mut Project, indent: Option<u8>) -> Result<Option<PathBuf>> {
    let (file, of_runner) = CramSettings::of_runners()?.unzip();
    let of_runner = of_runner.unwrap_or_default();
    let cram = &mut project.cram;
    cram.indent = indent.or(cram.indent).or(of_runner.indent);
    cram.shell = cram.shell.take().or(of_runner.shell);
    Ok(file)
}

impl SandboxArgs {
    /// A file may name a shell that this machine lacks, as long as none of the `cases` needs it.
    pub fn find_shell(&self, project: &Project, cases: &[CaseRef]) -> Result<Shell> {
        let flagged = self.shell.as_ref().map(|words| ShellSetting {
            words: words.0.clone(),
            folder: std::env::current_dir().unwrap_or_default(),
            place: "--shell".to_owned(),
        });
        let Some(setting) = flagged.as_ref().or(project.cram.shell.as_ref()) else {
            return Ok(Shell::default());
        };

        match Shell::find(&setting.words, &setting.folder) {
            Ok(shell) => Ok(shell),
            Err(error) if flagged.is_some() || cases.iter().any(CaseRef::is_transcript) => {
                Err(anyhow!("{}: {error}", setting.place))
            }
            // A transcript that is added later fails, and does not get another shell.
            Err(missing) => Ok(Shell {
                program: missing.0.into(),
                arguments: Vec::new(),
            }),
        }
    }
}

/// The flags that give the same shell and indentation in any folder.
pub fn flags(project: &Project, options: &Options) -> Vec<String> {
    let mut flags = Vec::new();
    if options.shell != Shell::default() || project.cram.shell.is_some() {
        flags.push(format!("--shell={}", shell_line(options.shell.words())));
    }
    if project.cram.indent.is_some() {
        flags.push(format!("--indent={}", project.indent()));
    }
    flags
}
