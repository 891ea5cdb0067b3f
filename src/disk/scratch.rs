//! Temporary files and folders, which a later run removes if this one is killed.

use std::fs::{self, File};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::ledger::{Entry, Ledger, sweep};
use super::{remove_tree, temp_dir};

/// A folder in which this process makes temporary things. Opening it costs far more than making
/// one of them, so it is worth keeping while there are more to make.
#[derive(Clone)]
pub struct ScratchSpace(Arc<Space>);

struct Space {
    folder: PathBuf,
    prefix: &'static str,
    ledger: Option<Ledger>,
    /// In `TMPDIR`, where every run looks. It leads to `folder`, where no run may write again.
    _signpost: Option<Ledger>,
}

impl ScratchSpace {
    pub fn in_temp_dir() -> io::Result<Self> {
        let folder = dunce::canonicalize(temp_dir())?;
        Ok(Self::open(folder, "casebook-", None))
    }

    /// Among the user's own files, where the temporary ones are hidden.
    fn in_folder(folder: &Path) -> io::Result<Self> {
        let folder = dunce::canonicalize(folder)?;
        let signpost = signpost_to(&folder);
        Ok(Self::open(folder, ".casebook-", signpost))
    }

    fn open(folder: PathBuf, prefix: &'static str, signpost: Option<Ledger>) -> Self {
        sweep(&folder);
        Self(Arc::new(Space {
            ledger: Ledger::create(&folder),
            folder,
            prefix,
            _signpost: signpost,
        }))
    }

    /// Has no symbolic link in it.
    pub fn path(&self) -> &Path {
        &self.0.folder
    }

    /// Makes a folder that only this user can enter.
    pub fn new_dir(&self) -> io::Result<ScratchDir> {
        let (scratch, ()) = self.make(create_private_folder)?;
        Ok(ScratchDir(scratch))
    }

    /// Calls `create` with random paths until it finds one that is not taken.
    fn make<T>(&self, create: fn(&Path) -> io::Result<T>) -> io::Result<(Scratch, T)> {
        let claim_and_create = |path: &Path| {
            self.note(&Entry::Claimed(name_of(path)));
            create(path).inspect_err(|_| self.note(&Entry::Released(name_of(path))))
        };
        let made = tempfile::Builder::new()
            .prefix(self.0.prefix)
            .disable_cleanup(true)
            .make_in(self.path(), claim_and_create)?;
        let scratch = Scratch {
            path: made.path().to_owned(),
            space: self.clone(),
            is_temporary: true,
        };
        Ok((scratch, made.into_file()))
    }

    fn note(&self, entry: &Entry<'_>) {
        if let Some(ledger) = &self.0.ledger {
            ledger.append(entry);
        }
    }
}

fn signpost_to(folder: &Path) -> Option<Ledger> {
    let one_line = folder.to_str().filter(|text| !text.contains('\n'))?;
    let ledger = Ledger::create(&temp_dir())?;
    ledger.append(&Entry::Elsewhere(one_line));
    Some(ledger)
}

fn name_of(path: &Path) -> &str {
    let name = path.file_name().and_then(|name| name.to_str());
    name.unwrap_or_default()
}

#[cfg(unix)]
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::DirBuilder::new().mode(0o700).create(path)
}

#[cfg(not(unix))]
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir(path)
}

/// A private folder that is removed on drop, even if its content was made read-only.
pub struct ScratchDir(Scratch);

impl ScratchDir {
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        ScratchSpace::in_folder(parent)?.new_dir()
    }

    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// Moves the folder to `target`, where it stays.
    pub fn persist(self, target: &Path) -> io::Result<()> {
        self.0.persist(target)
    }

    /// Leaves the folder where it is. No later run removes it, even if this one is killed.
    pub fn keep(mut self) {
        let space = self.0.space.clone();
        self.0.is_temporary = false;
        drop(self);
        if let Some(ledger) = &space.0.ledger {
            ledger.sync();
        }
    }
}

/// A file or folder that is removed on drop.
pub(super) struct Scratch {
    path: PathBuf,
    space: ScratchSpace,
    is_temporary: bool,
}

impl Scratch {
    pub fn file_in(folder: &Path) -> io::Result<(Self, File)> {
        ScratchSpace::in_folder(folder)?.make(|path| File::create_new(path))
    }

    /// Moves it to `target`, where it stays.
    pub fn persist(mut self, target: &Path) -> io::Result<()> {
        fs::rename(&self.path, target)?;
        self.is_temporary = false;
        Ok(())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if self.is_temporary {
            // A drop cannot report an error, and a leftover changes no verdict.
            let _ = remove_tree(&self.path);
        }
        self.space.note(&Entry::Released(name_of(&self.path)));
    }
}
