//! The temporary folder that holds a case's working directory, and all that lies beside it.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use parking_lot::Mutex;

use crate::disk::{ScratchDir, ScratchSpace, Tree, TreeWriter, create_private_folder, temp_dir};

/// Git reads these files from the home folder even when it has no global config.
const GIT_CONFIG: &str = "[core]\n\texcludesFile = /dev/null\n\tattributesFile = /dev/null\n";

/// Serves one run of one case, and is removed when it is dropped.
///
/// Nothing in it is ever reused: a process that escaped an earlier case could still hold a
/// folder open and write to it. Every workspace has a path of the same length, because output
/// that is padded or wrapped depends on the length of `<ROOT>`.
pub struct Workspace {
    scratch: ScratchDir,
    writer: TreeWriter,
    /// The path of the working directory within it.
    pub root_name: PathBuf,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot work in {}: {error}; set TMPDIR to a writable folder", temp_dir().display())]
pub struct TempDirError {
    error: io::Error,
}

/// Reports an unusable `TMPDIR` once, rather than once for every case.
pub fn check_temp_dir() -> Result<(), TempDirError> {
    match Workspaces::default().create() {
        Ok(_) => Ok(()),
        Err(error) => Err(TempDirError { error }),
    }
}

/// Makes the workspaces of a run. It examines `TMPDIR` only for the first of them.
#[derive(Default)]
pub struct Workspaces(Mutex<Option<Site>>);

#[derive(Clone)]
struct Site {
    space: ScratchSpace,
    writer: TreeWriter,
}

impl Workspaces {
    pub fn create(&self) -> io::Result<Workspace> {
        let Site { space, writer } = self.site()?;
        let scratch = space.new_dir()?;
        let workspace = Workspace {
            scratch,
            writer,
            root_name: "work".into(),
        };
        writer.ensure_folder(&workspace.temp())?;
        fs::write(workspace.git_config(), GIT_CONFIG)?;
        Ok(workspace)
    }

    fn site(&self) -> io::Result<Site> {
        let mut known = self.0.lock();
        match &*known {
            Some(site) => Ok(site.clone()),
            None => Ok(known.insert(Site::open()?).clone()),
        }
    }
}

impl Site {
    fn open() -> io::Result<Self> {
        let space = ScratchSpace::in_temp_dir()?;
        // Tokens are text, and the list of folders that Git must not search has no escapes.
        let is_text = space.path().to_str().is_some();
        let fits_in_path_list = std::env::join_paths([space.path()]).is_ok();
        if !is_text || !fits_in_path_list {
            return Err(io::Error::other(
                "its path is not UTF-8, or holds the PATH separator",
            ));
        }
        let writer = TreeWriter::tried_in(space.new_dir()?.path())?;
        Ok(Self { space, writer })
    }
}

/// The modification time for an initial tree that is written now.
///
/// It is a whole second that lies a little in the past. So whatever a step writes is newer, even
/// to a program that ignores fractions, and on a disk that counts in steps of two seconds.
pub fn initial_date() -> SystemTime {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    SystemTime::UNIX_EPOCH + Duration::from_secs(now.as_secs().saturating_sub(3))
}

impl Workspace {
    /// Makes the working directory, in which everything has `date` as its modification time.
    pub fn write_root(&self, tree: &Tree, date: SystemTime) -> io::Result<()> {
        self.writer.dated(date).write(tree, &self.root())
    }

    pub fn path(&self) -> &Path {
        self.scratch.path()
    }

    /// The value of `<ROOT>`.
    pub fn root(&self) -> PathBuf {
        self.path().join(&self.root_name)
    }

    pub fn temp(&self) -> PathBuf {
        self.path().join("tmp")
    }

    /// Only a clean environment has one.
    pub fn home(&self) -> PathBuf {
        self.path().join("home")
    }

    /// Makes the home, and each folder of this path in it.
    pub fn make_home_folder(&self, path: &str) -> io::Result<PathBuf> {
        let mut folder = self.home();
        self.writer.ensure_folder(&folder)?;
        for name in path.split_terminator('/') {
            folder.push(name);
            self.writer.ensure_folder(&folder)?;
        }
        Ok(folder)
    }

    /// Programs refuse one that others can enter.
    pub fn make_runtime_folder(&self) -> io::Result<PathBuf> {
        let folder = self.path().join("run");
        create_private_folder(&folder)?;
        Ok(folder)
    }

    pub fn git_config(&self) -> PathBuf {
        self.path().join("gitconfig")
    }

    pub fn keep(self) {
        self.scratch.keep();
    }
}
