//! Finding out how to start a container on this machine, and what to report if there is no way.

use libtest_mimic::{Completion, Trial};

use crate::support::{Finished, Project};

/// Root needs no user namespace, and may be on a machine that forbids them.
const USER_OPTIONS: [&str; 2] = ["", "--map-root-user"];
/// The least that shows whether PID namespaces are allowed.
const NAMESPACE_OPTIONS: &str = "--pid --fork";
/// What the tests need.
const CONTAINER_OPTIONS: &str = "--pid --kill-child --mount-proc";
/// The shell's exit codes for a program that cannot be run or cannot be found.
const NOT_STARTED: [i32; 2] = [126, 127];

pub struct Container {
    unshare: String,
}

/// Why there is no container, in the words of `unshare` or the shell.
enum Unavailable {
    /// The machine does not allow PID namespaces.
    Forbidden(String),
    /// It does, or might, but something else is missing.
    Broken(String),
}

/// A test that is ignored if no container can be started.
///
/// When `CI` is set, only a machine that forbids namespaces is an excuse. Any other obstacle fails
/// the test, because it would otherwise go unnoticed that the test never runs.
pub fn trial(name: &str, test: fn(&Container)) -> Trial {
    let is_ci = std::env::var_os("CI").is_some_and(|value| !value.is_empty());
    Trial::ignorable_test(name, move || match Container::find() {
        Ok(container) => {
            test(&container);
            Ok(Completion::Completed)
        }
        Err(Unavailable::Forbidden(error)) => {
            let reason = format!("this machine forbids PID namespaces: {error}");
            Ok(Completion::ignored_with(reason))
        }
        Err(Unavailable::Broken(error)) if is_ci => {
            Err(format!("CI is set, but no container can be set up: {error}").into())
        }
        Err(Unavailable::Broken(error)) => {
            let reason = format!("no container can be set up: {error}");
            Ok(Completion::ignored_with(reason))
        }
    })
}

impl Container {
    fn find() -> Result<Self, Unavailable> {
        match working_unshare(CONTAINER_OPTIONS) {
            Ok(unshare) => Ok(Self { unshare }),
            Err(failure) => Err(diagnose(&failure)),
        }
    }

    /// A shell command that runs `command` as the first process of a new container.
    pub fn wrap(&self, command: &str) -> String {
        format!("{} {command}", self.unshare)
    }
}

fn diagnose(failure: &Finished) -> Unavailable {
    let error = failure.stderr.trim().replace('\n', " ");
    let did_not_start = failure.code.is_some_and(|code| NOT_STARTED.contains(&code));
    if did_not_start || working_unshare(NAMESPACE_OPTIONS).is_ok() {
        Unavailable::Broken(error)
    } else {
        Unavailable::Forbidden(error)
    }
}

/// An `unshare` command with these options that works here, or else how the last one failed.
fn working_unshare(options: &str) -> Result<String, Finished> {
    let project = Project::new();
    let mut last_failure = None;
    for user_option in USER_OPTIONS {
        let unshare = format!("unshare {user_option} {options}");
        let probe = project.shell(&format!("{unshare} true"));
        if probe.code == Some(0) {
            return Ok(unshare);
        }
        last_failure = Some(probe);
    }
    Err(last_failure.unwrap())
}
