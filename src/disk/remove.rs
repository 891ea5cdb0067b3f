//! Removing whatever a child left behind, without following a link.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

/// Deeper folders are first moved to the top, so that no depth exhausts the path length or the stack.
const DEEPEST: usize = 3;
const SHORT_PATH: usize = 512;

pub fn remove_tree(root: &Path) -> io::Result<()> {
    match fs::symlink_metadata(root) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        Ok(metadata) if !metadata.is_dir() => return remove_file(root),
        _ => {}
    }
    let mut removal = Removal { root, hoisted: 0 };
    loop {
        let before = removal.hoisted;
        removal.empty(root, 0)?;
        if removal.hoisted == before {
            return fs::remove_dir(root);
        }
    }
}

struct Removal<'a> {
    root: &'a Path,
    hoisted: usize,
}

impl Removal<'_> {
    fn empty(&mut self, folder: &Path, depth: usize) -> io::Result<()> {
        for (path, is_folder) in with_access(folder, || list(folder))? {
            if !is_folder {
                with_access(folder, || remove_file(&path))?;
            } else if depth >= DEEPEST && path.as_os_str().len() > SHORT_PATH {
                self.hoisted += 1;
                grant_access(folder)?;
                with_access(&path, || {
                    fs::rename(
                        &path,
                        self.root.join(format!(".casebook-deep-{}", self.hoisted)),
                    )
                })?;
            } else {
                with_access(folder, || {
                    self.empty(&path, depth + 1)
                        .and_then(|()| fs::remove_dir(&path))
                })?;
            }
        }
        Ok(())
    }
}

/// Collected, so that only one folder is open at a time.
fn list(folder: &Path) -> io::Result<Vec<(PathBuf, bool)>> {
    fs::read_dir(folder)?
        .map(|entry| entry.and_then(|entry| Ok((entry.path(), entry.file_type()?.is_dir()))))
        .collect()
}

fn with_access<T>(folder: &Path, mut action: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    match action() {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied && grant_access(folder)? => {
            action()
        }
        result => result,
    }
}

/// Whether that changed anything.
#[cfg(unix)]
fn grant_access(folder: &Path) -> io::Result<bool> {
    use std::os::unix::fs::PermissionsExt;
    let lacking = fs::symlink_metadata(folder)?.permissions().mode() & 0o700 != 0o700;
    if lacking {
        fs::set_permissions(folder, fs::Permissions::from_mode(0o700))?;
    }
    Ok(lacking)
}

#[cfg(not(unix))]
fn grant_access(_: &Path) -> io::Result<bool> {
    Ok(false)
}

fn remove_file(path: &Path) -> io::Result<()> {
    // Windows removes a link to a folder as a folder.
    fs::remove_file(path).or_else(|error| {
        if cfg!(windows) {
            fs::remove_dir(path)
        } else {
            Err(error)
        }
    })
}

/// A private folder that is removed on drop, even if its content was made read-only.
pub struct ScratchDir {
    path: PathBuf,
    kept: bool,
}

impl ScratchDir {
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let path = builder
            .prefix("casebook-")
            .tempdir_in(dunce::canonicalize(parent)?)?
            .keep();
        Ok(Self { path, kept: false })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn rename(&mut self, path: PathBuf) -> io::Result<()> {
        fs::rename(&self.path, &path)?;
        self.path = path;
        Ok(())
    }

    pub fn keep(mut self) {
        self.kept = true;
    }
}

impl Drop for ScratchDir {
    fn drop(&mut self) {
        if !self.kept {
            // Nobody is left to tell, and a leftover changes no verdict.
            let _ = remove_tree(&self.path);
        }
    }
}
