//! Where Casebook keeps its own files.

use std::path::PathBuf;

use etcetera::{BaseStrategy, choose_base_strategy};

pub fn cache_dir() -> Option<PathBuf> {
    let base = choose_base_strategy().ok()?;
    Some(base.cache_dir().join("casebook"))
}

pub fn state_dir() -> Option<PathBuf> {
    let base = choose_base_strategy().ok()?;
    // Windows has no folder for state.
    let parent = base.state_dir().unwrap_or_else(|| base.data_dir());
    Some(parent.join("casebook"))
}

pub fn temp_dir() -> PathBuf {
    let folder = std::env::temp_dir();
    // Other programs treat an empty TMPDIR as unset.
    if folder.as_os_str().is_empty() {
        return PathBuf::from("/tmp");
    }
    folder
}
