//! Fetching a published release with the user's own installer, so that their mirror and proxy apply.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use crate::disk::{ScratchDir, cache_dir};
use crate::git_a2a;
use crate::observation::Halt;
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
/// The program, what comes before `install`, and its own options.
const INSTALLERS: [(&str, &[&str], &[&str]); 6] = [
    ("pip", &[], PIP_OPTIONS),
    ("pip3", &[], PIP_OPTIONS),
    (
        "uv",
        &["pip"],
        &["--no-python-downloads", "--link-mode=copy"],
    ),
    ("python3", &["-m", "pip"], PIP_OPTIONS),
    ("python", &["-m", "pip"], PIP_OPTIONS),
    ("py", &["-m", "pip"], PIP_OPTIONS),
];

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

fn place(version: &str) -> Result<PathBuf, FetchError> {
    let is_version = version.starts_with(|c: char| c.is_ascii_digit())
        && version
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || c == '.');
    if !is_version {
        return Err(FetchError::BadVersion);
    }
    Ok(cache_dir()
        .ok_or(FetchError::NoCache)?
        .join("releases")
        .join(version)
        .join(file_name()))
}

pub fn cached(version: &str) -> Option<PathBuf> {
    place(version).ok().filter(|binary| binary.is_file())
}

fn file_name() -> String {
    format!("{}{}", git_a2a::NAME, std::env::consts::EXE_SUFFIX)
}

/// The binary arrives by one rename, so an interrupted or doubled fetch leaves nothing half done.
pub fn release(version: &str, cancel: &CancelToken) -> Result<PathBuf, FetchError> {
    let binary = place(version)?;
    let (Some(home), Some(releases), false) =
        (binary.parent(), binary.ancestors().nth(2), binary.is_file())
    else {
        return Ok(binary);
    };
    fs::create_dir_all(releases)?;
    let staging = ScratchDir::new_in(releases)?;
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
    fs::create_dir_all(home)?;
    match fs::rename(fetched, &binary) {
        Err(error) if !binary.is_file() => Err(error.into()),
        _ => Ok(binary),
    }
}

fn install(version: &str, staging: &Path, cancel: &CancelToken) -> Result<(), FetchError> {
    let mut env = Environment::of_caller();
    env.set("TMPDIR", staging);
    // Either setting would make pip refuse `--target`.
    env.set("PIP_REQUIRE_VIRTUALENV", "0");
    env.set("PIP_USER", "0");
    let run = |program: &Path, parts: &[&[&str]]| {
        let arguments: Vec<String> = parts.concat().into_iter().map(str::to_owned).collect();
        run_alone(
            &Command {
                program,
                arguments: &arguments,
                folder: staging,
                env: &env,
            },
            staging,
            TIME_LIMIT,
            cancel,
        )
    };
    for (name, lead, options) in INSTALLERS {
        // A name on PATH may be a shim with nothing behind it, or a Python without pip.
        let Some(program) = which::which(name).ok().filter(|program| {
            run(program, &[lead, &["--help"]]).is_ok_and(|step| step.succeeded())
        }) else {
            continue;
        };
        let wanted = [
            "install",
            "--no-deps",
            "--only-binary=:all:",
            "--target=site",
            &format!("{}=={version}", git_a2a::NAME),
        ];
        let step = run(&program, &[lead, &wanted, options]).map_err(FetchError::Halted)?;
        return if step.succeeded() {
            Ok(())
        } else {
            Err(diagnose(&String::from_utf8_lossy(&step.output.stderr)))
        };
    }
    Err(if cancel.is_cancelled() {
        FetchError::Halted(Halt::Cancelled)
    } else {
        FetchError::NoInstaller
    })
}

/// Without a network pip also says that no version matches, so that is asked first.
fn diagnose(said: &str) -> FetchError {
    let mentions = |signs: &[&str]| signs.iter().any(|sign| said.contains(sign));
    let offered = said
        .split_once("(from versions: ")
        .and_then(|(_, rest)| rest.split_once(')'))
        .map(|(versions, _)| versions);
    if let Some(versions) = offered.filter(|versions| *versions != "none") {
        let latest: Vec<&str> = versions.split(", ").collect();
        FetchError::UnknownVersion(format!(
            " (its latest are {})",
            visible(latest[latest.len().saturating_sub(3)..].join(", "))
        ))
    } else if offered.is_some()
        || mentions(&[
            "Retrying",
            "Failed to fetch",
            "error sending request",
            "network was disabled",
            "Network connectivity",
        ])
    {
        FetchError::Offline
    } else if mentions(&["No solution found", "No matching distribution"]) {
        FetchError::UnknownVersion(String::new())
    } else {
        FetchError::Installer(clip(
            &visible(said.trim().lines().last().unwrap_or("it said nothing")),
            300,
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_version_is_told_from_a_missing_network() {
        let said = |text| diagnose(text).to_string();
        assert!(
            said("ERROR: no version (from versions: 1.0, 2.0.0, 2.1.0, 2.1.1)\nNo matching distribution")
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
