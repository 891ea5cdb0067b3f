//! Removing whatever a child left behind, without following a link.

use std::fs;
#[cfg(not(target_os = "linux"))]
use std::fs::remove_dir;
#[cfg(unix)]
use std::fs::remove_file;
use std::io;
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

#[cfg(target_os = "linux")]
use super::rmdir::remove_dir;
use super::verbatim;

// A folder that is past both of these is moved up to the root and removed from there, so that no
// tree is deep enough to exceed the limit on paths or to overflow the stack.
const MAX_DEPTH: usize = 3;
const MAX_PATH_BYTES: usize = 512;

/// Removes `root` and all that it holds. It is no error if it does not exist.
pub fn remove_tree(root: &Path) -> io::Result<()> {
    let root = &*verbatim(root);
    match fs::symlink_metadata(root) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        Ok(metadata) if !metadata.is_dir() => return remove_file(root),
        _ => {}
    }
    let mut removal = Removal { root, moved_up: 0 };
    // Each pass removes the folders that the one before moved up.
    loop {
        let moved_before = removal.moved_up;
        removal.remove_contents(root, 0)?;
        if removal.moved_up == moved_before {
            return retry_with_access(root, || remove_dir(root));
        }
    }
}

struct Removal<'a> {
    root: &'a Path,
    /// How many folders have been moved up to the root.
    moved_up: usize,
}

impl Removal<'_> {
    fn remove_contents(&mut self, folder: &Path, depth: usize) -> io::Result<()> {
        let entries = retry_with_access(folder, || list(folder))?;
        for Entry { path, is_folder } in entries {
            let is_too_deep = depth >= MAX_DEPTH && path.as_os_str().len() > MAX_PATH_BYTES;
            if !is_folder {
                retry_with_access(folder, || remove_file(&path))?;
            } else if is_too_deep {
                grant_access(folder)?;
                self.move_up(&path)?;
            } else {
                retry_with_access(folder, || {
                    self.remove_contents(&path, depth + 1)?;
                    retry_with_access(&path, || remove_dir(&path))
                })?;
            }
        }
        Ok(())
    }

    fn move_up(&mut self, folder: &Path) -> io::Result<()> {
        self.moved_up += 1;
        let destination = self.root.join(format!(".casebook-deep-{}", self.moved_up));
        retry_with_access(folder, || fs::rename(folder, &destination))
    }
}

struct Entry {
    path: PathBuf,
    /// False for a link to a folder.
    is_folder: bool,
}

/// Reads the whole list at once, so that only one folder is open at a time.
fn list(folder: &Path) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        entries.push(Entry {
            path: entry.path(),
            is_folder: entry.file_type()?.is_dir(),
        });
    }
    Ok(entries)
}

/// Runs `action`. If the permissions of `folder` were in its way, widens them and runs it again.
fn retry_with_access<T>(folder: &Path, mut action: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let result = action();
    let was_denied = result
        .as_ref()
        .is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied);
    if was_denied && grant_access(folder)? {
        return action();
    }
    result
}

/// Gives the owner full access to a folder, and returns whether that was lacking.
#[cfg(unix)]
fn grant_access(folder: &Path) -> io::Result<bool> {
    let mode = fs::symlink_metadata(folder)?.permissions().mode();
    let was_lacking = mode & 0o700 != 0o700;
    if was_lacking {
        fs::set_permissions(folder, fs::Permissions::from_mode(0o700))?;
    }
    Ok(was_lacking)
}

/// Windows does not remove a file or folder that is itself read-only, as Git's objects are.
#[cfg(windows)]
#[expect(clippy::permissions_set_readonly_false, reason = "it warns of Unix")]
fn grant_access(path: &Path) -> io::Result<bool> {
    let metadata = fs::symlink_metadata(path)?;
    let mut permissions = metadata.permissions();
    let was_lacking = permissions.readonly() && !metadata.is_symlink();
    if was_lacking {
        permissions.set_readonly(false);
        fs::set_permissions(path, permissions)?;
    }
    Ok(was_lacking)
}

#[cfg(windows)]
fn remove_file(path: &Path) -> io::Result<()> {
    // A link to a folder has to be removed as a folder.
    fs::remove_file(path)
        .or_else(|_| remove_dir(path))
        .or_else(|_| {
            grant_access(path)?;
            fs::remove_file(path)
        })
}
