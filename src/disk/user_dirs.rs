//! Where Casebook keeps its own files.

use std::path::PathBuf;

use etcetera::{BaseStrategy, choose_base_strategy};

pub fn cache_dir() -> Option<PathBuf> {
    Some(choose_base_strategy().ok()?.cache_dir().join("casebook"))
}

pub fn state_dir() -> Option<PathBuf> {
    let base = choose_base_strategy().ok()?;
    Some(base.state_dir().unwrap_or_else(|| base.data_dir()).join("casebook"))
}
