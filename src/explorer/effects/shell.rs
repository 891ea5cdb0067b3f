//! A shell in a case's working directory, rebuilt by replaying its steps.
//!
//! A snapshot will not do, because files hold the path of the directory that they were made in.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow};

use super::loan::Loan;
use crate::run::Plan;
use crate::sandbox::{Activity, Sandbox};
use crate::text::{shell_line, visible};

/// For the plan's first case and first binary.
pub fn open(plan: &Plan, steps: usize, loan: &Loan) -> Result<()> {
    let place = plan
        .cases
        .first()
        .context("There is no case to open a shell in")?;
    let target = plan.first_target();
    let case = place.load();
    let mut sandbox = Sandbox::prepare(&case, plan.settings(target, &loan.interrupt))
        .map_err(|halt| anyhow!("No shell: {halt}"))?;
    let name = target
        .binary
        .path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let commands: Vec<String> = case
        .steps
        .iter()
        .map(|step| shell_line(std::iter::once(name.clone()).chain(sandbox.arguments(step))))
        .collect();

    say(&format!(
        "\n{} in {}",
        visible(&case.name),
        visible(&sandbox.tokens.root)
    ));
    say(&format!(
        "`{}` is {}",
        visible(&name),
        target.binary.describe()
    ));
    let mut current = 0;
    let replayed = sandbox.run_steps(steps, &mut |activity| match activity {
        Activity::StepStarted { step } => {
            current = step + 1;
            say(&format!("Replaying step {current}: {}", commands[step]));
        }
        Activity::StepEnded { exit } if exit.code() != 0 => say(&format!("It {exit}.")),
        _ => {}
    });
    let done = replayed
        .map_err(|halt| anyhow!("No shell: in step {current}, {halt}; press [ to go back one"))?;
    say("Leave with `exit`. That removes this folder, and ends what was started in it.");
    match (commands.get(done), commands.last()) {
        (Some(next), _) => say(&format!("The next command, step {}:\n\n{next}\n", done + 1)),
        (None, last) => say(&format!(
            "No step is left; for a shell before the last, press [ first. It was:\n\n{}\n",
            last.cloned().unwrap_or_default()
        )),
    }

    let inherited =
        std::env::split_paths(sandbox.env.get("PATH").unwrap_or_default()).collect::<Vec<_>>();
    let path = std::env::join_paths(
        std::iter::once(folder_with(&target.binary.path, sandbox.root())?).chain(inherited),
    )?;
    let shell = ["SHELL", "COMSPEC"]
        .into_iter()
        .filter_map(std::env::var_os)
        .find(|shell| !shell.is_empty())
        .unwrap_or("/bin/sh".into());
    let mut command = Command::new(which::which(&shell).unwrap_or(shell.clone().into()));
    command
        .current_dir(sandbox.root())
        .env_clear()
        .envs(sandbox.env.iter())
        .env("PATH", path);
    loan.run(&mut command).map(drop).map_err(|error| {
        anyhow!(
            "Cannot run the shell {}: {error}. Set SHELL",
            shell.display()
        )
    })
}

fn say(line: &str) {
    // If the terminal is gone, the shell will notice.
    let _ = writeln!(std::io::stdout(), "{line}");
}

/// A folder that holds only the binary, so that its neighbours do not shadow the case's own tools.
#[cfg(unix)]
fn folder_with(binary: &Path, root: &Path) -> std::io::Result<PathBuf> {
    let folder = root.with_file_name("bin");
    std::fs::create_dir_all(&folder)?;
    // A script that passes the call on, since a program may look for files beside itself.
    let script = [
        b"#!/bin/sh\nexec '",
        &*crate::text::Bytes::from(binary.as_os_str().as_encoded_bytes()).replace("'", r"'\''"),
        b"' \"$@\"\n",
    ]
    .concat();
    let name =
        crate::disk::TreePath::new(binary.file_name().unwrap_or_default().as_encoded_bytes());
    crate::disk::write_tree(
        &[(
            name,
            crate::disk::Node::File {
                content: script.into(),
                mode: 0o755,
            },
        )]
        .into_iter()
        .collect(),
        &folder,
    )?;
    Ok(folder)
}

#[cfg(not(unix))]
fn folder_with(binary: &Path, _: &Path) -> std::io::Result<PathBuf> {
    Ok(binary.parent().unwrap_or(binary).to_owned())
}
