//! The corpus that is built into the executable.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::disk::{
    Node, ScratchDir, Tree, TreePath, TreeReader, cache_dir, lock_file, remove_tree, sweep,
    temp_dir, write_tree,
};

/// Path, run bit and content, listed by `build.rs`.
const FILES: &[(&str, bool, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundle.rs"));

/// The bundle's folder in the cache is named by this, and the start of its digest.
const FOLDER_PREFIX: &str = "corpus-";
const DIGEST_DIGITS: usize = 16;

pub fn bundled_tree() -> Tree {
    let node = |executable: bool, content: &[u8]| Node::File {
        content: content.into(),
        mode: if executable && cfg!(unix) {
            0o755
        } else {
            0o644
        },
    };
    FILES
        .iter()
        .map(|(path, executable, content)| (TreePath::new(*path), node(*executable, content)))
        .collect()
}

pub fn has_case(name: &OsStr) -> bool {
    FILES
        .iter()
        .any(|(path, ..)| path.split('/').next() == name.to_str())
}

/// Goes by the path alone, which may be that of another release on another machine.
pub fn is_unpacked_bundle(folder: &Path) -> bool {
    let name = folder.parent().and_then(Path::file_name);
    let digest = name.and_then(|name| name.to_str()?.strip_prefix(FOLDER_PREFIX));
    digest.is_some_and(|digest| {
        digest.len() == DIGEST_DIGITS && digest.bytes().all(|byte| byte.is_ascii_hexdigit())
    })
}

pub struct Unpacked {
    pub folder: PathBuf,
    /// Holds the folder, if the user has no cache for it.
    pub scratch: Option<ScratchDir>,
}

pub fn unpack() -> io::Result<Unpacked> {
    let tree = bundled_tree();
    if let Some(cache) = cache_dir()
        && let Ok(folder) = unpack_into_cache(&tree, &cache)
    {
        return Ok(Unpacked {
            folder,
            scratch: None,
        });
    }
    let scratch = write_draft(&tree, &temp_dir())?;
    Ok(Unpacked {
        folder: scratch.path().join("cases"),
        scratch: Some(scratch),
    })
}

fn unpack_into_cache(tree: &Tree, cache: &Path) -> io::Result<PathBuf> {
    sweep(cache);
    let version_folder = cache.join(format!(
        "{FOLDER_PREFIX}{}",
        &tree.digest()[..DIGEST_DIGITS]
    ));
    let folder = version_folder.join("cases");
    // Checked every time: a cache cleaner that took one file would weaken a case in silence.
    let is_whole = || {
        TreeReader::WHOLE
            .read(&folder)
            .is_ok_and(|scan| scan.tree == *tree)
    };
    if is_whole() {
        return Ok(folder);
    }
    fs::create_dir_all(cache)?;
    let _lock = lock_file(&cache.join("corpus.lock"))?;
    if !is_whole() {
        let draft = write_draft(tree, cache)?;
        remove_tree(&version_folder)?;
        draft.persist(&version_folder)?;
    }
    Ok(folder)
}

fn write_draft(tree: &Tree, parent: &Path) -> io::Result<ScratchDir> {
    let draft = ScratchDir::new_in(parent)?;
    let folder = draft.path().join("cases");
    write_tree(tree, &folder)?;
    Ok(draft)
}
