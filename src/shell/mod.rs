//! A shell in a case's working directory, which is rebuilt by replaying the steps.
//!
//! A snapshot will not do, because files hold the path of the directory that they were made in.

mod dialect;
mod foreground;
mod program;
mod replay;
mod startup;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use self::dialect::Dialect;
pub use self::foreground::Foreground;
use self::program::Program;
use self::replay::Replay;
pub use self::replay::Stop;
use self::startup::Startup;
use crate::binary::Binary;
use crate::corpus::CaseRef;
use crate::observation::Halt;
use crate::run::Plan;
use crate::sandbox::Sandbox;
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
    let binary = &plan.first_target().binary;
    let shell = users_shell();
    let dialect = Dialect::of(&shell);
    let replay = Replay {
        case: &case,
        settings: plan.settings(plan.first_target(), &foreground.interrupt),
        name: binary.file_name(),
        dialect,
    };
    say(&format!(
        "\n{}: `{}` is {}",
        visible(&case.name),
        replay.name,
        binary.describe()
    ));
    let (sandbox, steps_run) = replay.until(stop).map_err(ShellError::Halted)?;

    // Beside the working directory, which must stay as the case has it.
    let folder = sandbox.home().join("shell");
    std::fs::create_dir_all(&folder)?;
    let program = Program::install(binary, &sandbox.env().process, &folder)?;
    let total = case.steps.len();
    let next = steps_run.min(total.saturating_sub(1));
    let step = case.steps.get(next);
    let line = step.map(|step| replay.command_line(&sandbox, step));
    let startup = Startup {
        sandbox: &sandbox,
        variables: &program.variables,
        command_line: line.as_deref().unwrap_or_default(),
        folder: &folder,
    };
    let mut command = startup.command(&shell, dialect)?;

    greet(&sandbox, binary, &program);
    let ready = dialect.where_command_is();
    if steps_run < total {
        say(&format!("Next is step {} of {total}{ready}:", next + 1));
    } else {
        say(&format!("Every step has run. This was the last{ready}:"));
    }
    say(&format!("\n{}\n", startup.command_line));
    match foreground.run(&mut command) {
        Ok(_) => Ok(()),
        Err(error) => Err(ShellError::NotStarted { shell, error }),
    }
}

fn greet(sandbox: &Sandbox<'_>, binary: &Binary, program: &Program) {
    say(&format!("You are in {}.", visible(&sandbox.tokens.root)));
    say("Leave with `exit`. That removes this folder, and ends what was started in it.");
    for line in program.advice(&binary.file_name()) {
        say(&line);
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
