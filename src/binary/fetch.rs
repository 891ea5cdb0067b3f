//! Fetching a published release with the user's own installer, so that their mirror applies.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use crate::disk::{ScratchDir, cache_dir};
use crate::git_a2a;
use crate::observation::{Halt, StepResult};
use crate::sandbox::process::{Command, run_alone};
use crate::sandbox::{CancelToken, Environment};
use crate::text::{clip, visible};

const TIME_LIMIT: Duration = Duration::from_secs(600);

const PIP_OPTIONS: &[&str] = &[
    "--no-input",
    "--no-compile",
    "--disable-pip-version-check",
    "--retries=1",
];
const UV_OPTIONS: &[&str] = &["--no-python-downloads", "--link-mode=copy"];

/// A way to run `pip install`.
struct Installer {
    program: &'static str,
    /// The arguments that come before `install`.
    prefix: &'static [&'static str],
    options: &'static [&'static str],
}

/// In the order in which they are tried.
const INSTALLERS: [Installer; 6] = [
    Installer::pip("pip", &[]),
    Installer::pip("pip3", &[]),
    Installer {
        program: "uv",
        prefix: &["pip"],
        options: UV_OPTIONS,
    },
    Installer::pip("python3", &["-m", "pip"]),
    Installer::pip("python", &["-m", "pip"]),
    Installer::pip("py", &["-m", "pip"]),
];

impl Installer {
    const fn pip(program: &'static str, prefix: &'static [&'static str]) -> Self {
        Self {
            program,
            prefix,
            options: PIP_OPTIONS,
        }
    }

    fn run(
        &self,
        arguments: &[&str],
        folder: &Path,
        cancel: &CancelToken,
    ) -> Result<StepResult, Halt> {
        let program = which::which(self.program).map_err(|error| Halt::NotStarted {
            error: error.to_string(),
        })?;
        let arguments = self.prefix.iter().chain(arguments);
        let arguments: Vec<String> = arguments.map(ToString::to_string).collect();
        let mut env = Environment::of_caller();
        env.set("TMPDIR", folder);
        // Either setting would make pip refuse `--target`.
        env.set("PIP_REQUIRE_VIRTUALENV", "0");
        env.set("PIP_USER", "0");
        let command = Command {
            program: &program,
            arguments: &arguments,
            folder,
            env: &env,
        };
        run_alone(&command, folder, TIME_LIMIT, cancel)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum FetchError {
    #[error("that is not a version number such as 2.0.0")]
    BadVersion,
    #[error("there is no cache folder to keep it in; set HOME or XDG_CACHE_HOME")]
    NoCache,
    #[error("the cache folder cannot be written: {0}")]
    Cache(#[from] io::Error),
    #[error("neither pip nor uv is installed; install one of them")]
    NoInstaller,
    #[error("the package index cannot be reached; check the network and any proxy")]
    Offline,
    #[error("the package index has no such version for this system{0}")]
    UnknownVersion(String),
    #[error("the installer failed: {0}")]
    Installer(String),
    #[error("the installer {0}")]
    Halted(Halt),
    #[error("its package holds no native binary")]
    NoBinary,
}

/// The folder in the cache that is for this release.
fn release_folder(version: &str) -> Result<PathBuf, FetchError> {
    let starts_with_digit = version.starts_with(|c: char| c.is_ascii_digit());
    let is_plain = version
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || c == '.');
    if !starts_with_digit || !is_plain {
        return Err(FetchError::BadVersion);
    }
    Ok(releases_folder()?.join(version))
}

fn releases_folder() -> Result<PathBuf, FetchError> {
    Ok(cache_dir().ok_or(FetchError::NoCache)?.join("releases"))
}

pub fn is_cached(version: &str) -> bool {
    release_folder(version).is_ok_and(|folder| folder.join(file_name()).is_file())
}

fn file_name() -> String {
    format!("{}{}", git_a2a::NAME, std::env::consts::EXE_SUFFIX)
}

/// The binary arrives by one rename, so an interrupted or doubled fetch leaves nothing half done.
pub fn release(version: &str, cancel: &CancelToken) -> Result<PathBuf, FetchError> {
    let folder = release_folder(version)?;
    let binary = folder.join(file_name());
    if binary.is_file() {
        return Ok(binary);
    }
    let releases = releases_folder()?;
    fs::create_dir_all(&releases)?;
    let staging = ScratchDir::new_in(&releases)?;
    install(version, staging.path(), cancel)?;
    let fetched = staging
        .path()
        .join("site")
        .join(git_a2a::PACKAGE_FOLDER)
        .join(file_name());
    if !fetched.is_file() {
        return Err(FetchError::NoBinary);
    }
    #[cfg(unix)]
    fs::set_permissions(
        &fetched,
        std::os::unix::fs::PermissionsExt::from_mode(0o755),
    )?;
    fs::create_dir_all(folder)?;
    match fs::rename(fetched, &binary) {
        Err(error) if !binary.is_file() => Err(error.into()),
        _ => Ok(binary),
    }
}

fn install(version: &str, staging: &Path, cancel: &CancelToken) -> Result<(), FetchError> {
    // A name on PATH may be a shim with nothing behind it, or a Python without pip.
    let works = |installer: &&Installer| {
        let help = installer.run(&["--help"], staging, cancel);
        help.is_ok_and(|step| step.succeeded())
    };
    let Some(installer) = INSTALLERS.iter().find(works) else {
        if cancel.is_cancelled() {
            return Err(FetchError::Halted(Halt::Cancelled));
        }
        return Err(FetchError::NoInstaller);
    };
    let package = format!("{}=={version}", git_a2a::NAME);
    let mut arguments = vec!["install", "--no-deps", "--only-binary=:all:"];
    arguments.extend(["--target=site", &package]);
    arguments.extend(installer.options);
    match installer.run(&arguments, staging, cancel) {
        Ok(step) if step.succeeded() => Ok(()),
        Ok(step) => Err(diagnose(&String::from_utf8_lossy(&step.output.stderr))),
        Err(halt) => Err(FetchError::Halted(halt)),
    }
}

/// Without a network, pip also says that no version matches. So the network is ruled out first.
fn diagnose(said: &str) -> FetchError {
    const OFFLINE: [&str; 6] = [
        "(from versions: none)",
        "Retrying",
        "Failed to fetch",
        "error sending request",
        "network was disabled",
        "Network connectivity",
    ];
    const NO_VERSION: [&str; 2] = ["No solution found", "No matching distribution"];

    let mentions = |signs: &[&str]| signs.iter().any(|sign| said.contains(sign));
    if let Some(latest) = latest_offered(said) {
        FetchError::UnknownVersion(format!(" (its latest are {latest})"))
    } else if mentions(&OFFLINE) {
        FetchError::Offline
    } else if mentions(&NO_VERSION) {
        FetchError::UnknownVersion(String::new())
    } else {
        let last_line = said.trim().lines().last().unwrap_or("it said nothing");
        FetchError::Installer(clip(&visible(last_line), 300))
    }
}

/// The last three of the versions that pip says the index has.
fn latest_offered(said: &str) -> Option<String> {
    let (_, rest) = said.split_once("(from versions: ")?;
    let (list, _) = rest.split_once(')')?;
    if list == "none" {
        return None;
    }
    let versions: Vec<&str> = list.split(", ").collect();
    let latest = &versions[versions.len().saturating_sub(3)..];
    Some(visible(latest.join(", ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_version_is_told_from_a_missing_network() {
        let said = |text| diagnose(text).to_string();
        assert!(
            said("ERROR: (from versions: 1.0, 2.0.0, 2.1.0, 2.1.1)\nNo matching distribution")
                .ends_with("are 2.0.0, 2.1.0, 2.1.1)")
        );
        assert!(
            said("WARNING: Retrying\nERROR: (from versions: none)\nNo matching distribution")
                .contains("cannot be reached")
        );
        assert!(said("No solution found when resolving dependencies").contains("no such version"));
        assert!(said("first\ndisk full\n").ends_with("failed: disk full"));
    }
}
