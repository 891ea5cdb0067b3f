//! A shell in a case's working directory, which is rebuilt by replaying the steps.
//!
//! A snapshot will not do, because files hold the path of the directory that they were made in.

mod definitions;
mod dialect;
mod foreground;
mod next;
mod program;
mod replay;
mod startup;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use self::definitions::Inheritance;
use self::dialect::Dialect;
pub use self::foreground::Foreground;
use self::next::Offer;
use self::program::Program;
use self::replay::Replay;
pub use self::replay::Stop;
use self::startup::Startup;

use crate::corpus::CaseRef;
use crate::observation::Halt;
use crate::run::Plan;

use crate::text::visible;

#[derive(Debug, thiserror::Error)]
pub enum ShellError {
    #[error("the case is broken: {0}")]
    Broken(String),
    #[error("{0}")]
    Halted(Halt),
    #[error("its files cannot be written: {0}")]
    Setup(#[from] io::Error),
    #[error("{} cannot be run: {error}; set SHELL to another", shell.display())]
    NotStarted { shell: PathBuf, error: io::Error },
}

/// For the plan's first binary. Returns when the user leaves the shell.
pub fn open(
    plan: &Plan,
    case_ref: &CaseRef,
    stop: Stop,
    foreground: &Foreground,
) -> Result<(), ShellError> {
    let case = case_ref.load();
    if let Some(error) = case.errors.first() {
        return Err(ShellError::Broken(error.to_string()));
    }
    let target = plan.first_target();
    let binary = &target.binary;
    let needs_binary = case.format.needs_binary();
    let settings = plan.settings(target, &foreground.interrupt);
    let shell = users_shell();
    let dialect = Dialect::of(&shell);
    let replay = Replay {
        case: &case,
        settings,
        name: if needs_binary {
            binary.file_name()
        } else {
            visible(settings.program_name.as_encoded_bytes())
        },
        dialect,
    };
    let name = visible(&case.name);
    if binary.is_given() {
        say(&format!(
            "\n{name}: `{}` is {}",
            replay.name,
            binary.describe()
        ));
    } else {
        say(&format!("\n{name}"));
    }
    let (mut sandbox, steps_run) = replay.until(stop).map_err(ShellError::Halted)?;
    let mut situation = sandbox.situation().map_err(ShellError::Halted)?;
    if !situation.folder.is_dir() {
        say("The steps have removed the folder that they were in.");
        sandbox.home().clone_into(&mut situation.folder);
    }

    // Beside the working directory, which must stay as the case has it.
    let folder = sandbox.home().join("shell");
    std::fs::create_dir_all(&folder)?;
    let install = || Program::install(binary, needs_binary, &situation.env, &folder);
    let program = binary.is_given().then(install).transpose()?;
    let inheritance = Inheritance {
        definitions: &situation.definitions,
        steps: &case.steps[..steps_run],
        shell: &plan.options.shell,
    };
    let offer = Offer::new(&replay, &sandbox, &situation, steps_run, &folder)?;
    let startup = Startup {
        sandbox: &sandbox,
        format: case.format,
        situation: &situation,
        inheritance: &inheritance,
        variables: program.as_ref().map_or(&[], |program| &program.variables),
        command_line: offer.command.as_deref().unwrap_or_default(),
        folder: &folder,
    };
    let mut command = startup.command(&shell, dialect)?;

    say(&format!(
        "You are in {}.",
        visible(situation.folder.as_os_str().as_encoded_bytes())
    ));
    say("Leave with `exit`. That removes this folder, and ends what was started in it.");
    let about_program = program
        .iter()
        .flat_map(|program| program.advice(&replay.name));
    for line in inheritance.advice(dialect).into_iter().chain(about_program) {
        say(&line);
    }
    offer.announce(&replay, steps_run);
    match foreground.run(&mut command) {
        Ok(_) => Ok(()),
        Err(error) => Err(ShellError::NotStarted { shell, error }),
    }
}

/// Found on the user's own `PATH`, since the case's may lack it.
fn users_shell() -> PathBuf {
    let mut values = ["SHELL", "COMSPEC"]
        .into_iter()
        .filter_map(std::env::var_os);
    let shell: OsString = values
        .find(|one| !one.is_empty())
        .unwrap_or("/bin/sh".into());
    let found = which::which(&shell);
    found.unwrap_or_else(|_| shell.into())
}

/// Keeps out of what the user's commands print, if that is being captured.
fn say(line: &str) {
    let line = crate::report::inert(line);
    // If the terminal is gone, the shell will notice.
    let _ = if io::stdout().is_terminal() {
        writeln!(io::stdout(), "{line}")
    } else {
        writeln!(io::stderr(), "{line}")
    };
}
