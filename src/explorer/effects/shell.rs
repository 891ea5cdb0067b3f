//! A shell in a case's working directory, which is rebuilt by replaying the steps.
//!
//! A snapshot will not do, because files hold the path of the directory that they were made in.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow};

use super::foreground::Foreground;
use crate::explorer::keys::{self, Action};
use crate::run::Plan;
use crate::sandbox::{Activity, Sandbox};
use crate::text::{shell_line, visible};

/// For the plan's first case and first binary, after this many steps.
pub fn open(plan: &Plan, steps: usize, foreground: &Foreground) -> Result<()> {
    let case = plan.cases.first().context("No case is selected")?.load();
    let target = plan.first_target();
    let settings = plan.settings(target, &foreground.interrupt);
    let mut sandbox =
        Sandbox::prepare(&case, settings).map_err(|halt| anyhow!("No shell: {halt}"))?;
    let program = target.binary.file_name();
    let mut commands = Vec::new();
    for step in &case.steps {
        let words = std::iter::once(program.clone()).chain(sandbox.arguments(step));
        commands.push(shell_line(words));
    }

    let root = visible(&sandbox.tokens.root);
    let binary = target.binary.describe();
    print_line(&format!("\n{} in {root}", visible(&case.name)));
    print_line(&format!("`{}` is {binary}", visible(&program)));
    let replayed = replay(&mut sandbox, steps, &commands)?;
    print_line("Leave with `exit`. That removes this folder, and ends what was started in it.");
    print_line(&what_comes_next(&commands, replayed));
    run_shell(&sandbox, &target.binary.path, foreground)
}

/// Returns how many steps ran.
fn replay(sandbox: &mut Sandbox<'_>, steps: usize, commands: &[String]) -> Result<usize> {
    let mut number = 0;
    let replayed = sandbox.run_steps(steps, &mut |activity| match activity {
        Activity::StepStarted { step } => {
            number = step + 1;
            print_line(&format!("Replaying step {number}: {}", commands[step]));
        }
        Activity::StepEnded { exit } if exit.code() != 0 => print_line(&format!("It {exit}.")),
        _ => {}
    });
    let back = keys::name(Action::PreviousStep);
    replayed
        .map_err(|halt| anyhow!("No shell: in step {number}, {halt}; press {back} to go back one"))
}

fn what_comes_next(commands: &[String], replayed: usize) -> String {
    if let Some(next) = commands.get(replayed) {
        return format!("The next command, step {}:\n\n{next}\n", replayed + 1);
    }
    let back = keys::name(Action::PreviousStep);
    let advice = format!("For a shell before the last step, exit and press {back} first.");
    let last = commands.last().map_or("", String::as_str);
    format!("Every step has run. {advice}\nThe last command was:\n\n{last}\n")
}

fn run_shell(sandbox: &Sandbox<'_>, binary: &Path, foreground: &Foreground) -> Result<()> {
    let mut folders = vec![folder_with(binary, sandbox.root())?];
    let inherited = sandbox.env.get("PATH").unwrap_or_default();
    folders.extend(std::env::split_paths(inherited));
    let shell = users_shell();
    let mut command = Command::new(which::which(&shell).unwrap_or(shell.clone().into()));
    command
        .current_dir(sandbox.root())
        .env_clear()
        .envs(sandbox.env.iter())
        .env("PATH", std::env::join_paths(folders)?);
    match foreground.run(&mut command) {
        Ok(_) => Ok(()),
        Err(error) => {
            let shell = shell.display();
            Err(anyhow!("Cannot run the shell {shell}: {error}. Set SHELL"))
        }
    }
}

fn users_shell() -> OsString {
    let mut values = ["SHELL", "COMSPEC"]
        .into_iter()
        .filter_map(std::env::var_os);
    let shell = values.find(|shell| !shell.is_empty());
    shell.unwrap_or("/bin/sh".into())
}

fn print_line(line: &str) {
    // If the terminal is gone, the shell will notice.
    let _ = writeln!(io::stdout(), "{line}");
}

/// A folder that holds only the binary, so that its neighbours do not shadow the case's own tools.
#[cfg(unix)]
fn folder_with(binary: &Path, root: &Path) -> io::Result<PathBuf> {
    use crate::disk::{Node, Tree, TreePath, write_tree};
    use crate::text::Bytes;

    // A script that passes the call on, since a program may look for files beside itself.
    let quoted = Bytes::from(binary.as_os_str().as_encoded_bytes()).replace("'", r"'\''");
    let script = Node::File {
        content: [b"#!/bin/sh\nexec '", &*quoted, b"' \"$@\"\n"]
            .concat()
            .into(),
        mode: 0o755,
    };
    let name = binary.file_name().unwrap_or_default().as_encoded_bytes();
    let mut tree = Tree::default();
    tree.insert(TreePath::new(name), script);

    let folder = root.with_file_name("bin");
    std::fs::create_dir_all(&folder)?;
    write_tree(&tree, &folder)?;
    Ok(folder)
}

#[cfg(not(unix))]
fn folder_with(binary: &Path, _: &Path) -> io::Result<PathBuf> {
    Ok(binary.parent().unwrap_or(binary).to_owned())
}
