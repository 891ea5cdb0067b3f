//! The temporary folder that holds a case's working directory, its `TMPDIR` and its Git config.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::disk::{ScratchDir, TreePath, remove_tree};

/// Git reads these files from the home folder even when it has no global config.
const GIT_CONFIG: &str = "[core]\n\texcludesFile = /dev/null\n\tattributesFile = /dev/null\n";

pub struct Workspace {
    scratch: ScratchDir,
    first_path: PathBuf,
    uses: usize,
    first_marks: [Option<Marks>; 3],
}

/// What a case could change about a path, beside its content.
#[derive(PartialEq)]
struct Marks {
    kind: fs::FileType,
    permissions: fs::Permissions,
    attribute_bytes: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot work in {}: {error}; set TMPDIR to a writable folder", std::env::temp_dir().display())]
pub struct TempDirError {
    error: io::Error,
}

/// Tells of an unusable `TMPDIR` once, rather than once for every case.
pub fn check_temp_dir() -> Result<(), TempDirError> {
    Workspace::new().map(drop).map_err(|error| TempDirError { error })
}

impl Workspace {
    pub fn new() -> io::Result<Self> {
        let scratch = ScratchDir::new_in(&std::env::temp_dir())?;
        // Tokens are text, and the list of folders that Git must not search has no escapes.
        if scratch.path().to_str().is_none() || std::env::join_paths([scratch.path()]).is_err() {
            return Err(io::Error::other("its path is not UTF-8, or holds the PATH separator"));
        }
        let mut workspace =
            Self { first_path: scratch.path().to_owned(), scratch, uses: 0, first_marks: Default::default() };
        fs::create_dir(workspace.temp())?;
        fs::write(workspace.git_config(), GIT_CONFIG)?;
        workspace.first_marks = workspace.marks();
        Ok(workspace)
    }

    pub fn path(&self) -> &Path {
        self.scratch.path()
    }

    /// The value of `<ROOT>`.
    pub fn root(&self) -> PathBuf {
        self.path().join("work")
    }

    pub fn temp(&self) -> PathBuf {
        self.path().join("tmp")
    }

    pub fn git_config(&self) -> PathBuf {
        self.path().join("gitconfig")
    }

    fn marks(&self) -> [Option<Marks>; 3] {
        [self.path(), &self.temp(), &self.git_config()].map(|path| {
            let found = fs::symlink_metadata(path).ok()?;
            Some(Marks {
                kind: found.file_type(),
                permissions: found.permissions(),
                attribute_bytes: attribute_bytes(path),
            })
        })
    }

    /// Making and removing folders is most of a small case's cost, so an untouched workspace serves again,
    /// and so do the emptied folders in it that are `wanted` next. No file does.
    /// It gets a new name, so that nothing keyed by a path carries over.
    pub fn recycle(mut self, wanted: &dyn Fn(&TreePath) -> bool) -> Option<Self> {
        let entries = |path: &Path| fs::read_dir(path).ok().map(|entries| entries.take(4).count());
        if self.marks() != self.first_marks {
            return None;
        }
        clear(&self.root(), &TreePath::default(), &fs::metadata(self.path()).ok()?, wanted).ok()?;
        let config = crate::disk::read_bounded(&self.git_config(), GIT_CONFIG.len() as u64).ok()?;
        let untouched = entries(self.path()) == Some(2 + usize::from(self.root().exists()))
            && entries(&self.temp()) == Some(0)
            && **config.content()? == *GIT_CONFIG.as_bytes();
        self.uses += 1;
        let mut name = self.first_path.clone().into_os_string();
        name.push(format!("-{}", self.uses));
        (untouched && self.scratch.rename(name.into()).is_ok()).then_some(self)
    }

    pub fn keep(self) {
        self.scratch.keep();
    }
}

/// Empties `folder`, or removes it if a case has left any mark on the folder itself.
fn clear(root: &Path, folder: &TreePath, own: &fs::Metadata, wanted: &dyn Fn(&TreePath) -> bool) -> io::Result<()> {
    let place = folder.under(root);
    if !is_as_new(&place, own) {
        return remove_tree(&place);
    }
    for entry in fs::read_dir(&place)?.collect::<io::Result<Vec<_>>>()? {
        let path = folder.join(entry.file_name().as_encoded_bytes());
        match entry.file_type()?.is_dir() {
            true if wanted(&path) => clear(root, &path, own, wanted)?,
            true => remove_tree(&entry.path())?,
            false => fs::remove_file(entry.path())?,
        }
    }
    Ok(())
}

/// A real folder with a new one's mode, owner and size, and no attribute or access list.
#[cfg(target_os = "linux")]
fn is_as_new(folder: &Path, own: &fs::Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    let is_alike = |found: fs::Metadata| {
        found.mode() == 0o040_755 && (found.uid(), found.gid()) == (own.uid(), own.gid()) && found.size() <= 4096
    };
    fs::symlink_metadata(folder).is_ok_and(is_alike) && attribute_bytes(folder) == 0
}

#[cfg(not(target_os = "linux"))]
fn is_as_new(_: &Path, _: &fs::Metadata) -> bool {
    false
}

/// The length of the names of a path's extended attributes, among which are its access lists.
#[cfg(target_os = "linux")]
fn attribute_bytes(path: &Path) -> usize {
    // A file system that cannot list them has none.
    rustix::fs::llistxattr(path, &mut [0u8; 0]).unwrap_or(0)
}

#[cfg(not(target_os = "linux"))]
fn attribute_bytes(_: &Path) -> usize {
    0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::disk::write_tree;
    use crate::testing::tree;

    #[test]
    fn a_workspace_serves_again_under_a_new_name_unless_it_was_littered() {
        let first = Workspace::new().unwrap();
        write_tree(&tree(&[("wanted/f", ""), ("other/f", "")]), &first.root()).unwrap();
        let first_root = first.root();
        let second = first.recycle(&|path| path.as_bytes() == b"wanted").unwrap();
        assert_ne!(second.root(), first_root);
        assert!(!second.root().join("wanted/f").exists() && !second.root().join("other").exists());
        fs::write(second.path().join("litter"), "").unwrap();
        assert!(second.recycle(&|_| true).is_none());
    }

    #[cfg(unix)]
    #[test]
    fn a_workspace_whose_modes_were_changed_does_not_serve_again() {
        use std::os::unix::fs::PermissionsExt;
        for name in ["", "tmp", "gitconfig"] {
            let workspace = Workspace::new().unwrap();
            fs::set_permissions(workspace.path().join(name), fs::Permissions::from_mode(0o2777)).unwrap();
            assert!(workspace.recycle(&|_| true).is_none(), "{name:?}");
        }
    }
}
