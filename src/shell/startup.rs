//! Starting a shell so that it ends up in the case's environment, with a command ready to run.
//!
//! The user's startup files come first, in the user's own `HOME` and `PATH`. The case's variables
//! are set after them, so that they cannot undo those. Values reach the scripts only through
//! variables and files, or in quotes, so no value from a case is ever read as code.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

use super::definitions::Inheritance;
use super::dialect::{Dialect, is_interactive};
use crate::case::FormatId;
use crate::observation::EnvMode;
use crate::sandbox::{Environment, Sandbox, Situation};

/// Names the folder of the shell's own files.
const FOLDER_VARIABLE: &str = "CASEBOOK_SHELL";
/// Before the name of a variable that is to be set after the user's startup files.
const LATE_PREFIX: &str = "CASEBOOK_LATE_";
/// The scripts read these files if they are there.
const DEFINITIONS: &str = "definitions";
const FISH_DEFINITIONS: &str = "definitions.fish";
/// A clean environment has none of these, but the shell and a debugger need them to draw.
const OF_THE_TERMINAL: [&str; 4] = ["TERM", "TERMINFO", "TERMINFO_DIRS", "COLORTERM"];

pub struct Startup<'a> {
    pub sandbox: &'a Sandbox<'a>,
    pub format: FormatId,
    pub situation: &'a Situation,
    pub inheritance: &'a Inheritance<'a>,
    /// Those that make the binary's name work.
    pub variables: &'a [(&'static str, OsString)],
    pub command_line: &'a [u8],
    pub folder: &'a Path,
}

impl Startup<'_> {
    pub fn command(&self, shell: &Path, dialect: Dialect) -> io::Result<Command> {
        let mut env = self.situation.env.clone();
        env.set("PWD", &self.situation.folder);
        for (name, value) in self.variables {
            env.set(name, value);
        }

        for name in OF_THE_TERMINAL {
            if let (None, Some(value)) = (env.get(name), env::var_os(name)) {
                env.set(name, value);
            }
        }
        let mut command = Command::new(shell);
        #[cfg(unix)]
        crate::sandbox::process::set_umask(&mut command, env.umask);
        command.current_dir(&self.situation.folder);
        command.env_clear().envs(env.iter());
        let has_definitions = matches!(self.format, FormatId::Cram { .. });
        if has_definitions {
            self.write_definitions(dialect)?;
        }
        if dialect.has_prompt() {
            self.set_after_startup_files(&mut command, &env);
            self.write("next", [self.command_line, b"\n"].concat())?;
            self.add_script(&mut command, dialect)?;
        } else if has_definitions {
            self.add_only_definitions(&mut command, dialect, &env)?;
        }
        Ok(command)
    }

    fn set_after_startup_files(&self, command: &mut Command, env: &Environment) {
        let mut late = Vec::from_iter(self.variables.iter().map(|(name, _)| *name));
        late.extend(self.sandbox.env().own_names.iter().map(String::as_str));
        if self.format.is_single_file() {
            // Any of the others may be the runner's, or have been changed by a step.
            let is_own =
                |name: &&str| *name == "PATH" || env.get(name) != env::var_os(name).as_deref();
            late.retain(|name| env.get(name).is_some());
            late.extend(env.named().map(|(name, _)| name).filter(is_own));
        }
        if self.withholds_variables() {
            // The startup files get all the user's variables. The script then withholds them.
            let callers = Environment::of_caller();
            command.envs(callers.named().filter(|(name, _)| is_identifier(name)));
            command.env("CASEBOOK_CLEAN", "1");
            late.extend(env.named().map(|(name, _)| name));
        }
        for name in late
            .into_iter()
            .filter(|name| is_identifier(name) && *name != "PWD")
        {
            set_late(command, name, env.get(name).unwrap_or_default());
        }
        if let Some(umask) = env.umask {
            command.env("CASEBOOK_UMASK", format!("{umask:03o}"));
        }
        command.env("PWD", &self.situation.folder);
        command.env(FOLDER_VARIABLE, self.folder);
        command.env("CASEBOOK_ROOT", &self.situation.folder);
    }

    fn withholds_variables(&self) -> bool {
        match self.sandbox.env().summary.id.mode {
            EnvMode::Clean => true,
            EnvMode::Default => self.format == FormatId::Testscript,
            EnvMode::Inherit => false,
        }
    }

    fn write_definitions(&self, dialect: Dialect) -> io::Result<()> {
        if dialect == Dialect::Fish {
            let code = self
                .inheritance
                .code_for_fish(&self.folder.join(DEFINITIONS));
            self.write(FISH_DEFINITIONS, code)?;
        }
        self.write(DEFINITIONS, self.inheritance.code(dialect))
    }

    /// For a shell that Casebook has no script for, or that reads no startup file.
    fn add_only_definitions(
        &self,
        command: &mut Command,
        dialect: Dialect,
        env: &Environment,
    ) -> io::Result<()> {
        let read = r#". "$0"; . /dev/stdin"#;
        let code = match dialect {
            Dialect::Other => return Ok(()),
            Dialect::Sh if is_interactive() => {
                self.write("shrc", include_str!("scripts/start.sh"))?;
                command.env("CASEBOOK_ENV", env.get("ENV").unwrap_or_default());
                command.env(FOLDER_VARIABLE, self.folder);
                command.env("ENV", format!("${FOLDER_VARIABLE}/shrc"));
                return Ok(());
            }
            Dialect::Fish => {
                let file = self.folder.join(FISH_DEFINITIONS).display().to_string();
                command.args(["-C", &dialect.line(&["source".to_owned(), file])]);
                return Ok(());
            }
            Dialect::Sh => read.to_owned(),
            Dialect::Bash => format!("shopt -s expand_aliases; {read}"),
            Dialect::Zsh => format!("emulate sh; {read}"),
        };
        command
            .args(["-c", &code])
            .arg(self.folder.join(DEFINITIONS));
        Ok(())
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
            Dialect::Sh | Dialect::Other => {}
        }
        Ok(())
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> io::Result<()> {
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
