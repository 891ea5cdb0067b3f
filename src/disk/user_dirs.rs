//! Where Casebook keeps its own files.

use std::path::PathBuf;

use etcetera::{BaseStrategy, choose_base_strategy};

pub fn cache_dir() -> Option<PathBuf> {
    Some(choose_base_strategy().ok()?.cache_dir().join("casebook"))
}

pub fn state_dir() -> Option<PathBuf> {
    let base = choose_base_strategy().ok()?;
    Some(
        base.state_dir()
            .unwrap_or_else(|| base.data_dir())
            .join("casebook"),
    )
}

pub fn temp_dir() -> PathBuf {
    // Other programs take an empty TMPDIR as unset.
    Some(std::env::temp_dir())
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or_else(|| "/tmp".into())
}
