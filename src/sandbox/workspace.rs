//! The temporary folder that holds a case's working directory, its `TMPDIR` and its Git config.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::marks::Marks;
use crate::disk::{ScratchDir, Tree, TreePath, remove_tree, temp_dir, write_tree};

/// Git reads these files from the home folder even when it has no global config.
const GIT_CONFIG: &str = "[core]\n\texcludesFile = /dev/null\n\tattributesFile = /dev/null\n";

pub struct Workspace {
    scratch: ScratchDir,
    first_path: PathBuf,
    uses: usize,
    /// `None` where they cannot be read, and so nothing is reused.
    first_marks: Option<[Marks; 3]>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot work in {}: {error}; set TMPDIR to a writable folder", temp_dir().display())]
pub struct TempDirError {
    error: io::Error,
}

/// Tells of an unusable `TMPDIR` once, rather than once for every case.
pub fn check_temp_dir() -> Result<(), TempDirError> {
    Workspace::new()
        .map(drop)
        .map_err(|error| TempDirError { error })
}

impl Workspace {
    pub fn new() -> io::Result<Self> {
        let scratch = ScratchDir::new_in(&temp_dir())?;
        // Tokens are text, and the list of folders that Git must not search has no escapes.
        if scratch.path().to_str().is_none() || std::env::join_paths([scratch.path()]).is_err() {
            return Err(io::Error::other(
                "its path is not UTF-8, or holds the PATH separator",
            ));
        }
        let mut workspace = Self {
            first_path: scratch.path().to_owned(),
            scratch,
            uses: 0,
            first_marks: None,
        };
        // Made as a case's folders are, so that its marks are those of any new one.
        write_tree(&Tree::default(), &workspace.temp())?;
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

    fn marks(&self) -> Option<[Marks; 3]> {
        let of = |path: &Path| Marks::read_and_touch(path).ok();
        Some([of(self.path())?, of(&self.temp())?, of(&self.git_config())?])
    }

    /// Making and removing folders is most of a small case's cost, so an untouched workspace serves again,
    /// and so do the emptied folders in it that are `wanted` next. No file does.
    /// It gets a new name, so that nothing keyed by a path carries over.
    pub fn recycle(mut self, wanted: &dyn Fn(&TreePath) -> bool) -> Option<Self> {
        let entries = |path: &Path| {
            fs::read_dir(path)
                .ok()
                .map(|entries| entries.take(4).count())
        };
        let [_, new_folder, _] = self
            .marks()
            .filter(|marks| Some(marks) == self.first_marks.as_ref())?;
        clear(&self.root(), &TreePath::default(), &new_folder, wanted).ok()?;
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
fn clear(
    root: &Path,
    folder: &TreePath,
    new_folder: &Marks,
    wanted: &dyn Fn(&TreePath) -> bool,
) -> io::Result<()> {
    let place = folder.under(root);
    if !Marks::read_and_touch(&place).is_ok_and(|marks| marks == *new_folder) {
        return remove_tree(&place);
    }
    for entry in fs::read_dir(&place)?.collect::<io::Result<Vec<_>>>()? {
        let path = folder.join(entry.file_name().as_encoded_bytes());
        match entry.file_type()?.is_dir() {
            true if wanted(&path) => clear(root, &path, new_folder, wanted)?,
            true => remove_tree(&entry.path())?,
            false => fs::remove_file(entry.path())?,
        }
    }
    Ok(())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use crate::testing::tree;

    #[test]
    fn a_workspace_serves_again_under_a_new_name_unless_it_was_littered() {
        let first = Workspace::new().unwrap();
        write_tree(&tree(&[("wanted/f", ""), ("other/f", "")]), &first.root()).unwrap();
        let first_root = first.root();
        let second = first.recycle(&|path| path.as_bytes() == b"wanted").unwrap();
        assert_ne!(second.root(), first_root);
        assert!(second.root().join("wanted").is_dir());
        assert!(!second.root().join("wanted/f").exists() && !second.root().join("other").exists());
        fs::write(second.path().join("litter"), "").unwrap();
        assert!(second.recycle(&|_| true).is_none());
    }

    #[test]
    fn no_mark_on_a_folder_reaches_the_next_case() {
        use std::os::unix::fs::{PermissionsExt, chown};

        use rustix::fs::{IFlags, XattrFlags, ioctl_getflags, ioctl_setflags, setxattr};

        let markings: [fn(&Path) -> io::Result<()>; 4] = [
            |path| fs::set_permissions(path, fs::Permissions::from_mode(0o2777)),
            |path| chown(path, Some(12345), None),
            |path| Ok(setxattr(path, "user.mark", b"1", XattrFlags::empty())?),
            |path| {
                let file = fs::File::open(path)?;
                Ok(ioctl_setflags(
                    &file,
                    ioctl_getflags(&file)? | IFlags::NOATIME,
                )?)
            },
        ];
        for (index, mark) in markings.into_iter().enumerate() {
            for name in ["", "tmp", "gitconfig", "work", "work/wanted"] {
                let workspace = Workspace::new().unwrap();
                write_tree(&tree(&[("wanted/f", "")]), &workspace.root()).unwrap();
                // Not every user or file system can make each mark.
                if mark(&workspace.path().join(name)).is_ok() {
                    let is_gone = workspace
                        .recycle(&|_| true)
                        .is_none_or(|next| !next.path().join(name).exists());
                    assert!(is_gone, "marking {index} on {name:?}");
                }
            }
        }
    }
}
