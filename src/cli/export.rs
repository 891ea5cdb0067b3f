//! `casebook export`.

use std::fs;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};

use super::{ExitStatus, console};
use crate::corpus::{Corpus, bundled_tree};
use crate::disk::write_tree;
use crate::project::Project;
use crate::text::{count, shell_word};

pub fn export(folder: &Path) -> Result<ExitStatus> {
    let unwritable = |error: std::io::Error| {
        anyhow!(
            "cannot write to {}: {error}; name a new folder in a writable place",
            folder.display()
        )
    };
    fs::create_dir_all(folder).map_err(unwritable)?;
    ensure!(
        fs::read_dir(folder).map_err(unwritable)?.next().is_none(),
        "{} is not empty, and is left as it is; name a new folder",
        folder.display()
    );
    write_tree(&bundled_tree(), folder).map_err(unwritable)?;
    let cases = count(
        Corpus::at(folder, &Project::default())?.cases()?.len(),
        "case",
    );
    console::print(&format!(
        "wrote {cases}; use them with --cases {}\n",
        shell_word(&folder.to_string_lossy())
    ))
    .map(|()| ExitStatus::AsExpected)
}
