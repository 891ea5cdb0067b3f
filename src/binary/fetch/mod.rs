//! Fetching a published release with the user's own installer, so that their mirror applies.

mod failure;
mod installer;
mod pip;
mod redact;
mod uv;

use std::path::{Path, PathBuf};
use std::{fs, io};

use self::failure::Failures;
use self::installer::{INSTALLERS, Job, SITE, Trouble};
use crate::disk::{ScratchDir, cache_dir, remove_tree};
use crate::git_a2a;
use crate::sandbox::CancelToken;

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
    #[error("{0}")]
    Failed(Failures),
    #[error("the installer was cancelled")]
    Cancelled,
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
        .join(SITE)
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

/// Tries one pip and one uv, since each has settings and credentials of its own.
fn install(version: &str, staging: &Path, cancel: &CancelToken) -> Result<(), FetchError> {
    let job = Job::new(version, staging, cancel);
    let (mut failed, mut unusable) = (Failures::default(), Failures::default());
    for installer in &INSTALLERS {
        if failed.has(installer.tool) {
            continue;
        }
        match installer.install(&job) {
            Ok(()) => return Ok(()),
            Err(_) if cancel.is_cancelled() => return Err(FetchError::Cancelled),
            Err(Trouble::Missing) => {}
            Err(Trouble::Unusable(failure)) => unusable.add(failure),
            Err(Trouble::Failed(failure)) => failed.add(failure),
        }
        // What one installer left half done must not pass for the work of the next.
        remove_tree(&staging.join(SITE))?;
    }
    let failures = [failed, unusable].into_iter().find(|one| !one.is_empty());
    Err(failures.map_or(FetchError::NoInstaller, FetchError::Failed))
}
