//! Starting a shell so that it ends up in the case's environment, with a command ready to run.
//!
//! The user's startup files come first, in the user's own `HOME` and `PATH`. The case's variables
//! are set after them, so that they cannot undo those. Values reach the scripts only through
//! variables and files, so nothing from a case is ever read as code.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

use super::dialect::Dialect;
use crate::case::Case;
use crate::sandbox::Sandbox;

/// Names the folder of the shell's own files.
const FOLDER_VARIABLE: &str = "CASEBOOK_SHELL";
/// Before the name of a variable that is to be set after the user's startup files.
const LATE_PREFIX: &str = "CASEBOOK_LATE_";

pub struct Startup<'a> {
    pub case: &'a Case,
    pub sandbox: &'a Sandbox<'a>,
    /// Those that make the binary's name work.
    pub variables: &'a [(&'static str, OsString)],
    pub command_line: &'a str,
    pub folder: &'a Path,
}

impl Startup<'_> {
    pub fn command(&self, shell: &Path, dialect: Dialect) -> io::Result<Command> {
        let mut env = self.sandbox.env.clone();
        for (name, value) in self.variables {
            env.set(name, value);
        }
        let mut command = Command::new(shell);
        command.current_dir(self.sandbox.root());
        command.env_clear().envs(env.iter());
        if !dialect.has_prompt() {
            return Ok(command);
        }
        let of_case = self.case.env.iter().map(|variable| variable.name.as_str());
        let ours = self.variables.iter().map(|(name, _)| *name);
        for name in of_case.chain(ours).filter(|name| is_identifier(name)) {
            set_late(&mut command, name, env.get(name).unwrap_or_default());
        }
        command.env(FOLDER_VARIABLE, self.folder);
        command.env("CASEBOOK_ROOT", self.sandbox.root());
        self.write("next", &format!("{}\n", self.command_line))?;
        self.add_script(&mut command, dialect)?;
        Ok(command)
    }

    fn add_script(&self, command: &mut Command, dialect: Dialect) -> io::Result<()> {
        match dialect {
            Dialect::Bash => {
                self.write("bashrc", include_str!("scripts/start.bash"))?;
                command.arg("--rcfile").arg(self.folder.join("bashrc"));
            }
            Dialect::Zsh => {
                self.write(".zshenv", include_str!("scripts/start.zsh"))?;
                if let Some(own) = env::var_os("ZDOTDIR") {
                    command.env("CASEBOOK_ZDOTDIR", own);
                }
                command.env("ZDOTDIR", self.folder);
            }
            Dialect::Fish => _ = command.args(["-C", include_str!("scripts/start.fish")]),
            Dialect::Other => {}
        }
        Ok(())
    }

    fn write(&self, name: &str, content: &str) -> io::Result<()> {
        fs::write(self.folder.join(name), content)
    }
}

/// Until the script sets it, the variable is as the user has it.
fn set_late(command: &mut Command, name: &str, value: &OsStr) {
    command.env(format!("{LATE_PREFIX}{name}"), value);
    match env::var_os(name) {
        Some(own) => command.env(name, own),
        None => command.env_remove(name),
    };
}

fn is_identifier(name: &str) -> bool {
    let is_allowed = |one: char| one.is_ascii_alphanumeric() || one == '_';
    name.chars().all(is_allowed) && name.starts_with(|one: char| !one.is_ascii_digit())
}
