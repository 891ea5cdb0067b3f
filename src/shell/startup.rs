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
use crate::observation::EnvMode;
use crate::sandbox::{Environment, Sandbox};

/// Names the folder of the shell's own files.
const FOLDER_VARIABLE: &str = "CASEBOOK_SHELL";
/// Before the name of a variable that is to be set after the user's startup files.
const LATE_PREFIX: &str = "CASEBOOK_LATE_";
/// A clean environment has none of these, but the shell and a debugger need them to draw.
const OF_THE_TERMINAL: [&str; 4] = ["TERM", "TERMINFO", "TERMINFO_DIRS", "COLORTERM"];

pub struct Startup<'a> {
    pub sandbox: &'a Sandbox<'a>,
    /// Those that make the binary's name work.
    pub variables: &'a [(&'static str, OsString)],
    pub command_line: &'a str,
    pub folder: &'a Path,
}

impl Startup<'_> {
    pub fn command(&self, shell: &Path, dialect: Dialect) -> io::Result<Command> {
        let mut env = self.sandbox.env().process.clone();
        for (name, value) in self.variables {
            env.set(name, value);
        }
        let is_clean = self.sandbox.env().summary.id.mode == EnvMode::Clean;
        for name in OF_THE_TERMINAL {
            if let (None, Some(value)) = (env.get(name), env::var_os(name)) {
                env.set(name, value);
            }
        }
        let mut command = Command::new(shell);
        #[cfg(unix)]
        crate::sandbox::process::set_umask(&mut command, env.umask);
        command.current_dir(self.sandbox.root());
        command.env_clear().envs(env.iter());
        if !dialect.has_prompt() {
            return Ok(command);
        }
        let mut late = Vec::from_iter(self.variables.iter().map(|(name, _)| *name));
        late.extend(self.sandbox.env().own_names.iter().map(String::as_str));
        if is_clean {
            // The startup files get all the user's variables. The script then withholds them.
            let callers = Environment::of_caller();
            command.envs(callers.named().filter(|(name, _)| is_identifier(name)));
            command.env("CASEBOOK_CLEAN", "1");
            late.extend(env.named().map(|(name, _)| name));
            late.retain(|name| *name != "PWD");
            command.env("PWD", self.sandbox.root());
        }
        for name in late.into_iter().filter(|name| is_identifier(name)) {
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
