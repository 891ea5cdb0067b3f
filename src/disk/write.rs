//! Writing trees to disk.

use std::fs::{self, File, FileTimes};
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::time::SystemTime;

use parking_lot::{RwLock, RwLockReadGuard};

use super::{Node, Tree, verbatim};

#[cfg(unix)]
const FOLDER_MODE: u32 = 0o755;

/// A child spawned while an executable is open for writing inherits the handle for a moment,
/// and running that executable then fails with "text file busy". So spawning takes this lock to
/// read, and writing an executable takes it to write.
static SPAWN_LOCK: RwLock<()> = RwLock::new(());

/// Hold this while spawning a process.
pub fn spawn_permit() -> RwLockReadGuard<'static, ()> {
    SPAWN_LOCK.read()
}

/// For writing a file that may be run, or making one runnable that was written a moment ago.
pub fn without_spawns<T>(action: impl FnOnce() -> T) -> T {
    let _no_spawns = SPAWN_LOCK.write();
    action()
}

/// Writes the folders and files of `tree` into `root`.
/// Folders may be there already, but no file is overwritten.
pub fn write_tree(tree: &Tree, root: &Path) -> io::Result<()> {
    TreeWriter::default().write(tree, root)
}

/// Gives files their own modes and folders mode 0755, whatever the umask is.
#[derive(Clone, Copy, Default)]
pub struct TreeWriter {
    /// The mode bits that a new file is known to get if it asks for them. Others take a `chmod`.
    #[cfg(unix)]
    granted_bits: u32,
    date: Option<SystemTime>,
}

impl TreeWriter {
    /// A faster writer for one part of the disk. It finds out what the umask or an ACL takes away
    /// there, by leaving a file and a folder in the empty folder `sample`.
    #[cfg(unix)]
    pub fn tried_in(sample: &Path) -> io::Result<Self> {
        let folder = sample.join("folder");
        fs::DirBuilder::new().mode(0o777).create(&folder)?;
        let file = create_with_mode(&sample.join("file"), 0o777)?;
        Ok(Self {
            granted_bits: fs::metadata(folder)?.mode() & file.metadata()?.mode() & 0o777,
            date: None,
        })
    }

    #[cfg(not(unix))]
    pub fn tried_in(_: &Path) -> io::Result<Self> {
        Ok(Self::default())
    }

    /// Makes `date` the modification time of every file and folder, including the root.
    pub fn dated(mut self, date: SystemTime) -> Self {
        self.date = Some(date);
        self
    }

    /// See [`write_tree`].
    pub fn write(self, tree: &Tree, root: &Path) -> io::Result<()> {
        let root = &*verbatim(root);
        self.ensure_folder(root)?;
        for (path, node) in tree.iter() {
            self.write_node(node, &path.under(root))
                .map_err(|error| io::Error::new(error.kind(), format!("{path}: {error}")))?;
        }
        // Folders come last, because each new entry changes the date of its folder.
        if let Some(date) = self.date {
            for (path, _) in tree.iter().filter(|(_, node)| **node == Node::Folder) {
                set_folder_date(&path.under(root), date)?;
            }
            set_folder_date(root, date)?;
        }
        Ok(())
    }

    fn write_node(self, node: &Node, path: &Path) -> io::Result<()> {
        match node {
            Node::Folder => self.ensure_folder(path),
            Node::File { content, mode } => {
                let _no_spawns = node.is_executable().then(|| SPAWN_LOCK.write());
                self.write_file(path, content, *mode)
            }
            other => Err(io::Error::other(format!("it is {other}"))),
        }
    }

    fn write_file(self, path: &Path, content: &[u8], mode: u32) -> io::Result<()> {
        let mut file = create_with_mode(path, mode)?;
        #[cfg(unix)]
        if !self.grants(mode) {
            file.set_permissions(fs::Permissions::from_mode(mode))?;
        }
        file.write_all(content)?;
        if let Some(date) = self.date {
            file.set_times(FileTimes::new().set_accessed(date).set_modified(date))?;
        }
        Ok(())
    }

    pub fn ensure_folder(self, path: &Path) -> io::Result<()> {
        match self.create_folder(path) {
            Err(_) if path.is_dir() => Ok(()),
            result => result,
        }
    }

    #[cfg(unix)]
    fn create_folder(self, path: &Path) -> io::Result<()> {
        fs::DirBuilder::new().mode(FOLDER_MODE).create(path)?;
        if !self.grants(FOLDER_MODE) {
            fs::set_permissions(path, fs::Permissions::from_mode(FOLDER_MODE))?;
        }
        Ok(())
    }

    #[cfg(not(unix))]
    fn create_folder(self, path: &Path) -> io::Result<()> {
        fs::create_dir(path)
    }

    #[cfg(unix)]
    fn grants(self, mode: u32) -> bool {
        mode & self.granted_bits == mode
    }
}

#[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix has modes"))]
fn create_with_mode(path: &Path, mode: u32) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    options.mode(mode);
    options.write(true).create_new(true).open(path)
}

/// One system call, where the standard library would need three.
#[cfg(unix)]
fn set_folder_date(folder: &Path, date: SystemTime) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, Timespec, Timestamps, utimensat};

    let since_1970 = date.duration_since(SystemTime::UNIX_EPOCH);
    let time = Timespec::try_from(since_1970.unwrap_or_default()).map_err(io::Error::other)?;
    let times = Timestamps {
        last_access: time,
        last_modification: time,
    };
    Ok(utimensat(CWD, folder, &times, AtFlags::empty())?)
}

#[cfg(windows)]
fn set_folder_date(folder: &Path, date: SystemTime) -> io::Result<()> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_WRITE_ATTRIBUTES: u32 = 0x0100;
    /// Without this, a folder cannot be opened.
    const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;

    let folder = File::options()
        .access_mode(FILE_WRITE_ATTRIBUTES)
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS)
        .open(folder)?;
    folder.set_times(FileTimes::new().set_accessed(date).set_modified(date))
}
