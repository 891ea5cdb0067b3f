//! Writing trees, and replacing files so that a reader sees the old content or the new, never half.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use parking_lot::{RwLock, RwLockReadGuard};
use tempfile::NamedTempFile;

use super::{Node, Tree};

/// A child spawned while an executable is open for writing inherits the handle for a moment,
/// and running that executable then fails with "text file busy". This keeps the two apart.
static EXECUTABLES: RwLock<()> = RwLock::new(());

/// Hold this while spawning a process.
pub fn spawn_permit() -> RwLockReadGuard<'static, ()> {
    EXECUTABLES.read()
}

/// Writes the folders and files of `tree` into `root`. Folders may be there already; no file is overwritten.
pub fn write_tree(tree: &Tree, root: &Path) -> io::Result<()> {
    ensure_folder(root)?;
    for (path, node) in tree.iter() {
        let target = path.under(root);
        let written = match node {
            Node::Folder => ensure_folder(&target),
            Node::File { content, mode } => {
                let _no_spawns = node.is_executable().then(|| EXECUTABLES.write());
                create_file(&target, content, *mode)
            }
            other => Err(io::Error::other(format!("it is {other}"))),
        };
        written.map_err(|error| io::Error::new(error.kind(), format!("{path}: {error}")))?;
    }
    Ok(())
}

fn ensure_folder(path: &Path) -> io::Result<()> {
    create_folder(path).or_else(|error| if path.is_dir() { Ok(()) } else { Err(error) })
}

#[cfg(unix)]
fn create_folder(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
    // The umask is the same for every folder, so the first one tells whether it gets in the way.
    static UMASK_INTERFERES: std::sync::OnceLock<bool> = std::sync::OnceLock::new();
    fs::DirBuilder::new().mode(0o755).create(path)?;
    if *UMASK_INTERFERES.get_or_init(|| {
        fs::metadata(path).map_or(true, |made| made.permissions().mode() & 0o777 != 0o755)
    }) {
        fs::set_permissions(path, fs::Permissions::from_mode(0o755))?;
    }
    Ok(())
}

#[cfg(not(unix))]
fn create_folder(path: &Path) -> io::Result<()> {
    fs::create_dir(path)
}

#[cfg_attr(not(unix), expect(unused_variables))]
fn create_file(path: &Path, content: &[u8], mode: u32) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    #[cfg(unix)]
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(mode))?;
    file.write_all(content)
}

/// A file that takes its place only on [`commit`](Self::commit).
pub struct AtomicFile {
    draft: BufWriter<NamedTempFile>,
    target: PathBuf,
}

impl AtomicFile {
    pub fn create(target: &Path) -> io::Result<Self> {
        // Write through a link, as an editor does.
        let target = dunce::canonicalize(target).or_else(|_| std::path::absolute(target))?;
        let existing = fs::metadata(&target).ok();
        if existing
            .as_ref()
            .is_some_and(|existing| !existing.is_file())
        {
            return Err(io::Error::other("it is not a regular file"));
        }
        if existing.as_ref().is_some_and(is_own_output) {
            return Err(io::Error::other("stdout or stderr goes there already"));
        }
        let folder = target.parent().unwrap_or(&target);
        fs::create_dir_all(folder)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let draft = builder.prefix(".casebook-").tempfile_in(folder)?;
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Self {
            draft: BufWriter::with_capacity(1 << 16, draft),
            target,
        })
    }

    /// Reaches the disk before it replaces the old file, so that a crash cannot lose both.
    pub fn commit(mut self) -> io::Result<()> {
        self.draft.flush()?;
        self.draft.get_ref().as_file().sync_all()?;
        self.commit_unsynced()
    }

    /// For data that can be made again.
    pub fn commit_unsynced(self) -> io::Result<()> {
        self.draft.into_inner()?.persist(self.target)?;
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}

/// Replacing such a file would throw away what has been printed to it.
#[cfg(unix)]
fn is_own_output(file: &fs::Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    [
        rustix::fs::fstat(io::stdout()),
        rustix::fs::fstat(io::stderr()),
    ]
    .into_iter()
    .flatten()
    .any(|own| i128::from(own.st_dev) == i128::from(file.dev()) && own.st_ino == file.ino())
}

/// Windows refuses to replace a file that is open.
#[cfg(not(unix))]
fn is_own_output(_: &fs::Metadata) -> bool {
    false
}

pub fn write_atomically(target: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = AtomicFile::create(target)?;
    file.write_all(content)?;
    file.commit()
}
