//! Telling whether two paths name one file, though it may not exist yet.

use std::path::{Component, Path, PathBuf};

/// The file that writing to `path` would replace or create, with links and `..` resolved.
pub fn resolve_output(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut resolved = PathBuf::new();
    for component in absolute.components() {
        if component == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(component);
        }
        if resolved.has_root()
            && let Ok(existing) = dunce::canonicalize(&resolved)
        {
            resolved = existing;
        }
    }
    resolved
}
