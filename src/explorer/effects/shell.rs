//! A shell in a case's working directory, rebuilt by replaying its steps.
//!
//! A snapshot will not do, because files hold the path of the directory that they were made in.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow};

use super::loan::Loan;
use crate::run::Plan;
use crate::text::{shell_line, visible};

/// For the plan's first case and first binary.
pub fn open(plan: &Plan, steps: usize, loan: &Loan) -> Result<()> {
    let (place, target) = plan
        .cases
        .first()
        .zip(plan.targets.first())
        .context("There is no case to open a shell in")?;
    let (case, mut sandbox) = (place.load(), plan.sandbox());
    let mut session = sandbox
        .prepare(&case, plan.conditions(target, &loan.interrupt))
        .map_err(|halt| anyhow!("No shell: {halt}"))?;
    let name = target
        .binary
        .path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let commands: Vec<String> = case
        .commands
        .iter()
        .map(|step| {
            shell_line(
                std::iter::once(name.clone()).chain(
                    step.iter()
                        .map(|argument| session.tokens.fill_text(argument)),
                ),
            )
        })
        .collect();

    say(&format!(
        "\n{} in {}",
        visible(&case.name),
        visible(&session.tokens.root)
    ));
    say(&format!(
        "`{}` is {}",
        visible(&name),
        target.binary.describe()
    ));
    let mut done = 0;
    for (arguments, command) in case.commands.iter().zip(&commands).take(steps) {
        say(&format!("Replaying step {}: {command}", done + 1));
        let exit = session.run(arguments, &mut |_| {}).map_err(|halt| {
            anyhow!(
                "No shell: in step {}, {halt}; press [ to go back one",
                done + 1
            )
        })?;
        done += 1;
        if exit.code() != 0 {
            say(&format!("It {exit}."));
            break;
        }
    }
    say("Leave with `exit`. That removes this folder, and ends what was started in it.");
    match (commands.get(done), commands.last()) {
        (Some(next), _) => say(&format!("The next command, step {}:\n\n{next}\n", done + 1)),
        (None, last) => say(&format!(
            "No step is left; for a shell before the last, press [ first. It was:\n\n{}\n",
            last.cloned().unwrap_or_default()
        )),
    }

    let inherited =
        std::env::split_paths(session.env.get("PATH").unwrap_or_default()).collect::<Vec<_>>();
    let path = std::env::join_paths(
        std::iter::once(folder_with(&target.binary.path, session.root())?).chain(inherited),
    )?;
    let shell = ["SHELL", "COMSPEC"]
        .into_iter()
        .filter_map(std::env::var_os)
        .find(|shell| !shell.is_empty())
        .unwrap_or("/bin/sh".into());
    let mut command = Command::new(which::which(&shell).unwrap_or(shell.clone().into()));
    command
        .current_dir(session.root())
        .env_clear()
        .envs(session.env.iter())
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
