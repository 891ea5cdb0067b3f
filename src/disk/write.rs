//! Writing trees, and replacing files so that a reader never sees one half written.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use parking_lot::{RwLock, RwLockReadGuard};
use tempfile::NamedTempFile;

use super::{Node, Tree};

/// A child spawned while an executable is open for writing inherits the handle for a moment,
/// and running that executable then fails with "text file busy". So spawning takes this lock to
/// read, and writing an executable takes it to write.
static SPAWN_LOCK: RwLock<()> = RwLock::new(());

/// Hold this while spawning a process.
pub fn spawn_permit() -> RwLockReadGuard<'static, ()> {
    SPAWN_LOCK.read()
}

/// Writes the folders and files of `tree` into `root`.
/// Folders may be there already, but no file is overwritten.
pub fn write_tree(tree: &Tree, root: &Path) -> io::Result<()> {
    ensure_folder(root)?;
    for (path, node) in tree.iter() {
        write_node(node, &path.under(root))
            .map_err(|error| io::Error::new(error.kind(), format!("{path}: {error}")))?;
    }
    Ok(())
}

fn write_node(node: &Node, path: &Path) -> io::Result<()> {
    match node {
        Node::Folder => ensure_folder(path),
        Node::File { content, mode } if node.is_executable() => {
            let _no_spawns = SPAWN_LOCK.write();
            create_file(path, content, *mode)
        }
        Node::File { content, mode } => create_file(path, content, *mode),
        other => Err(io::Error::other(format!("it is {other}"))),
    }
}

fn ensure_folder(path: &Path) -> io::Result<()> {
    match create_folder(path) {
        Err(_) if path.is_dir() => Ok(()),
        result => result,
    }
}

/// The folder gets the same mode whatever the umask is.
#[cfg(unix)]
fn create_folder(path: &Path) -> io::Result<()> {
    use std::sync::OnceLock;

    const MODE: u32 = 0o755;
    // The umask is the same for every folder, so only the first one needs to be checked.
    static UMASK_CHANGES_MODE: OnceLock<bool> = OnceLock::new();

    fs::DirBuilder::new().mode(MODE).create(path)?;
    let umask_changes_mode = *UMASK_CHANGES_MODE.get_or_init(|| {
        let has_mode = fs::metadata(path).is_ok_and(|folder| folder.mode() & 0o777 == MODE);
        !has_mode
    });
    if umask_changes_mode {
        fs::set_permissions(path, fs::Permissions::from_mode(MODE))?;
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
    file.set_permissions(fs::Permissions::from_mode(mode))?;
    file.write_all(content)
}

/// A file that is written beside its target, and replaces it on [`commit`](Self::commit).
pub struct AtomicFile {
    temporary: BufWriter<NamedTempFile>,
    target: PathBuf,
}

impl AtomicFile {
    pub fn create(target: &Path) -> io::Result<Self> {
        // Write through a link, as an editor does.
        let target = dunce::canonicalize(target).or_else(|_| std::path::absolute(target))?;
        let existing = fs::metadata(&target).ok();
        if let Some(existing) = &existing {
            check_replaceable(existing)?;
        }
        let folder = target.parent().unwrap_or(&target);
        fs::create_dir_all(folder)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(fs::Permissions::from_mode(0o666));
        let temporary = builder.prefix(".casebook-").tempfile_in(folder)?;
        if let Some(existing) = existing {
            temporary
                .as_file()
                .set_permissions(existing.permissions())?;
        }
        Ok(Self {
            temporary: BufWriter::with_capacity(64 << 10, temporary),
            target,
        })
    }

    /// Syncs the new file before it replaces the old one, so that a crash cannot lose both.
    pub fn commit(mut self) -> io::Result<()> {
        self.temporary.flush()?;
        self.temporary.get_ref().as_file().sync_all()?;
        self.commit_unsynced()
    }

    /// Faster than `commit`, for data that can be made again after a crash.
    pub fn commit_unsynced(self) -> io::Result<()> {
        let file = self.temporary.into_inner()?;
        file.persist(self.target)?;
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.temporary.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.temporary.flush()
    }
}

fn check_replaceable(file: &fs::Metadata) -> io::Result<()> {
    if !file.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    // Replacing it would throw away what has been printed to it.
    if is_own_output(file) {
        return Err(io::Error::other("stdout or stderr goes there already"));
    }
    Ok(())
}

/// Whether this process's stdout or stderr goes to the file.
#[cfg(unix)]
fn is_own_output(file: &fs::Metadata) -> bool {
    use rustix::fs::{Stat, fstat};

    let is_same_file = |stream: Stat| {
        // The type of a device number differs between systems.
        i128::from(stream.st_dev) == i128::from(file.dev()) && stream.st_ino == file.ino()
    };
    fstat(io::stdout()).is_ok_and(is_same_file) || fstat(io::stderr()).is_ok_and(is_same_file)
}

/// No check is needed, because Windows refuses to replace a file that is open.
#[cfg(not(unix))]
fn is_own_output(_: &fs::Metadata) -> bool {
    false
}

pub fn write_atomically(target: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = AtomicFile::create(target)?;
    file.write_all(content)?;
    file.commit()
}
