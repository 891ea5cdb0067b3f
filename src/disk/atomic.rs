//! Replacing files so that a reader never sees one half written.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::scratch::Scratch;

/// A file that is written as a draft, and replaces its target on [`commit`](Self::commit).
pub struct AtomicFile {
    // Fields are dropped in this order, so the file is closed before it is removed.
    file: BufWriter<File>,
    draft: Scratch,
    target: PathBuf,
}

impl AtomicFile {
    /// The draft lies beside the target.
    pub fn create(target: &Path) -> io::Result<Self> {
        // Write through a link, as an editor does.
        let target = dunce::canonicalize(target).or_else(|_| std::path::absolute(target))?;
        let folder = target.parent().unwrap_or(&target);
        fs::create_dir_all(folder)?;
        Self::drafted_in(folder, &target)
    }

    /// The draft lies in `folder`, which must be on the same disk as the target.
    pub fn drafted_in(folder: &Path, target: &Path) -> io::Result<Self> {
        let existing = fs::metadata(target).ok();
        if let Some(existing) = &existing {
            check_replaceable(existing)?;
        }
        let (draft, file) = Scratch::file_in(folder)?;
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self {
            file: BufWriter::with_capacity(64 << 10, file),
            draft,
            target: target.to_owned(),
        })
    }

    /// Changes the first bytes of what has been written. Nothing more may be written after it.
    pub fn overwrite_start(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.rewind()?;
        self.file.write_all(bytes)
    }

    /// Syncs the new file before it replaces the old one, so that a crash cannot lose both.
    pub fn commit(mut self) -> io::Result<()> {
        self.file.flush()?;
        self.file.get_ref().sync_all()?;
        self.commit_unsynced()
    }

    /// Faster than `commit`, for data that can be made again after a crash.
    pub fn commit_unsynced(self) -> io::Result<()> {
        drop(self.file.into_inner()?);
        if let Some(folder) = self.target.parent() {
            fs::create_dir_all(folder)?;
        }
        self.draft.persist(&self.target)
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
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
